// `init`, `config` and `tokens`, and the page that lists the settings.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { settingKeys } from '../../../src/features/setup/setting-keys.ts';
import { projectSettings, userSettings } from '../../../src/platform/config/settings.ts';
import { createRepo, runCli, writeFiles } from '../../support/repo.ts';
import { useHome } from './home.ts';

it('docs/settings.md lists exactly the keys of both files, and each variable that the source reads', () => {
  const page = readFileSync('docs/settings.md', 'utf8');
  const keysUnder = (heading) => {
    const section = page.split(/^## /m).find((text) => text.startsWith(heading));
    return [...section.matchAll(/^\| `([\w.]+)`/gm)].map(([, key]) => key).sort();
  };
  expect(keysUnder('Your settings')).toEqual(settingKeys(userSettings).sort());
  expect(keysUnder("The repository's settings")).toEqual(settingKeys(projectSettings).sort());
  const sources = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));
  const read = sources.flatMap((file) => [
    ...readFileSync(join('src', file), 'utf8').matchAll(/\benv\.([A-Z][A-Z_]+)\b/g),
  ]);
  expect([...new Set(read.map(([, name]) => name))].filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

it('init creates what is missing, replaces nothing, and hides nothing', async () => {
  const repo = createRepo({ 'a.ts': 'export const a = 1;\n', 'CONTEXT.md': 'Ours.' });
  const lore = await repo.open();
  await lore.init({ dryRun: true });
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(await lore.init()).toEqual({ created: ['codelore.json', '.mcpignore'], kept: ['CONTEXT.md'], gaps: [] });
  expect((await lore.init()).created).toEqual([]);
  expect(repo.read('CONTEXT.md')).toBe('Ours.');
  expect((await lore.read({ targets: ['a.ts'] })).items[0].text).toContain('export const a');
});

it('config changes one key, keeps comments, and writes nothing that the schema refuses', async () => {
  const original = '\ufeff{\r\n  "offline": true // on the train\r\n}\r\n';
  writeFiles(process.env.CODELORE_HOME, { 'config/config.json': original });
  const repo = createRepo();
  const lore = await repo.open();
  const file = () => readFileSync(join(process.env.CODELORE_HOME, 'config/config.json'), 'utf8');
  const set = (key, value, project) => lore.config({ action: 'set', key, value, project });

  await set('cacheMegabytes', '500');
  expect(file()).toBe('\ufeff{\r\n  "offline": true, // on the train\r\n  "cacheMegabytes": 500\r\n}\r\n');
  expect((await lore.config({ action: 'unset', key: 'cacheMegabytes' })).settings).toEqual([
    { key: 'cacheMegabytes', value: 4000, isDefault: true },
  ]);
  await expect(set('cacheMegabytes', 'lots')).rejects.toThrow('expected number');
  await expect(set('ofline', 'true')).rejects.toThrow('Did you mean offline?');
  await expect(set('embeddings.provider', 'openai')).rejects.toThrow('needs the name of its embedding model');
  await expect(set('embeddings.model', `ghp_${'a1B2'.repeat(9)}`)).rejects.toThrow('credentials set');
  await expect(set('offline', 'false', true)).rejects.toThrow('Only the user can set it');
  await expect(set('contextFile', '../outside.md', true)).rejects.toThrow('outside the project');
  expect([file(), existsSync(join(repo.root, 'codelore.json'))]).toEqual([original, false]);

  await set('ignore', 'vendor/', true);
  await set('brief.description', '2048', true);
  expect(JSON.parse(repo.read('codelore.json'))).toEqual({ ignore: ['vendor/'], brief: { description: '2048' } });
  expect((await repo.cli(['config', 'get', 'brief.description', '--project'])).stdout).toBe('2048\n');
});

it('config works in the home folder', async () => {
  const { home } = useHome();
  expect((await runCli(['config', 'set', 'offline', 'true'], { cwd: home })).stdout).toContain('offline = true');
  expect((await runCli(['config', '--project'], { cwd: home })).status).toBe(1);
  const { root } = createRepo({ 'codelore.json': '{"ignore": ["a"]}' }, { git: false });
  expect((await runCli(['config', 'get', 'ignore', '--project'], { cwd: root })).stdout).toBe('["a"]\n');
});

it("tokens grades each kind, counts only a skill's front matter, and shows an agent nothing of the home", async () => {
  const skill = `---\nname: ship\ndescription: Ships it\n---\n${'step '.repeat(5000)}`;
  useHome({ '.claude/CLAUDE.md': 'Be brief.', '.claude/skills/private/SKILL.md': skill });
  const repo = createRepo({ 'AGENTS.md': 'word '.repeat(5000), '.claude/skills/ship/SKILL.md': skill });
  const { kinds, total } = await (await repo.open()).tokens();
  expect(Object.values(kinds).map(({ grade }) => grade)).toEqual(['A', 'A', 'C', 'A']);
  expect(total).toBe(Object.values(kinds).reduce((sum, { tokens }) => sum + tokens, 0));
  expect(kinds.tools.items.map(({ name }) => name)).toEqual(expect.arrayContaining(['search', 'instructions']));
  expect(kinds.instructions.items.map(({ name }) => name)).toEqual(['AGENTS.md', '~/.claude/CLAUDE.md']);
  expect(kinds.skills.items).toHaveLength(2);
  const told = await (await repo.mcp()).call('brief', { section: 'tokens' });
  expect(told).toMatch(/^C {2}Instruction files: 500\d \(AGENTS\.md 500\d\)/m);
  expect(told).not.toContain('~');
});
