// Set-up writes where each client really reads, and `doctor --fix` corrects what earlier versions wrote.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { expect, it, onTestFinished, vi } from 'vitest';
import { knownClients } from '../../../src/features/setup/clients.ts';
import { CLI, createRepo, tempFolder, writeFiles } from '../../support/repo.ts';
import { APPS, useHome } from './home.ts';

const DESKTOP = `${APPS}/Claude/claude_desktop_config.json`;
const OLD_CLINE = `${APPS}/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json`;
const CLINE = '.cline/data/settings/cline_mcp_settings.json';
const DEVIN = `${process.platform === 'win32' ? APPS : '.config'}/devin/mcp_config.json`;
const BLOCK = '<!-- codelore -->\ncodelore indexes this repository.\n<!-- /codelore -->\n';
const checkOf = async (lore, name, fix = false) => (await lore.doctor({ fix })).checks.find((row) => row.name === name);

it('does not hide AGENTS.md from Claude Code, and corrects a set-up that did', async () => {
  useHome({ '.claude.json': '{}' });
  const repo = createRepo({ 'AGENTS.md': '# Rules\n' });
  const lore = await repo.open();
  await lore.setup({ yes: true });
  expect(existsSync(join(repo.root, 'CLAUDE.md'))).toBe(false);
  expect(repo.read('AGENTS.md')).toMatch(/^# Rules\n\n<!-- codelore -->/);

  repo.write({ 'AGENTS.md': '# Rules\n', 'CLAUDE.md': BLOCK });
  expect(await checkOf(lore, 'claude-code')).toMatchObject({
    state: 'warning',
    message: expect.stringContaining('hides'),
    fixable: true,
  });
  expect(await checkOf(lore, 'claude-code', true)).toMatchObject({ state: 'ok', fixed: true });
  expect(repo.read('CLAUDE.md')).toBe('<!-- codelore -->\n@AGENTS.md\n<!-- /codelore -->\n');
  expect(repo.read('AGENTS.md')).toContain('codelore brief');

  // A CLAUDE.md that the team wrote is their choice.
  repo.write({ 'CLAUDE.md': `# Ours\n\n${BLOCK}` });
  expect((await lore.setup({ yes: true })).outcome).toBe('unchanged');
});

it('gives Gemini CLI its lines in the file that it reads', async () => {
  const { home } = useHome({ '.gemini/settings.json': '{"context": {"fileName": ["AGENTS.md"]}}' });
  const repo = createRepo({ 'AGENTS.md': '# Rules\n' });
  const lore = await repo.open();
  await lore.setup({ yes: true });
  expect(repo.git('status', '--porcelain')).toBe('M AGENTS.md');
  writeFiles(home, { '.gemini/settings.json': '{}' });
  expect(await checkOf(lore, 'gemini', true)).toMatchObject({ fixed: true });
  expect(repo.read('GEMINI.md')).toContain('codelore brief');
});

it('doctor finds the entries that earlier set-ups left unread or unsafe, and corrects them', async () => {
  const repo = createRepo();
  const args = [CLI, 'serve', repo.root, '--allow-sync', '--approval', 'never'];
  const old = JSON.stringify({ mcpServers: { codelore: { command: process.execPath, args, env: { MINE: '1' } } } });
  const { read } = useHome({
    [DESKTOP]: old,
    [OLD_CLINE]: old,
    [CLINE]: '{}',
    '.codeium/windsurf/mcp_config.json': old,
    [DEVIN]: '{}',
    '.codex/config.toml': `[mcp_servers.codelore]\ncommand = "/gone/node"\nargs = ["x", "serve"]\nrequired = true\n`,
  });
  const lore = await repo.open();
  const { checks } = await lore.doctor({ fix: true });
  expect(checks.filter(({ fixed }) => fixed).map(({ name }) => name)).toEqual(
    expect.arrayContaining(['claude-desktop', 'codex', 'windsurf', 'cline']),
  );
  const serversIn = (path) => JSON.parse(read(path)).mcpServers;
  expect(Object.keys(serversIn(DESKTOP))).toEqual(['codelore-desktop']);
  expect(serversIn(DESKTOP)['codelore-desktop']).toMatchObject({ args, env: { MINE: '1' } });
  expect(serversIn(DEVIN).codelore).toMatchObject({ args, env: { MINE: '1' } });
  // Cline's command line asks nobody, so codelore has to.
  expect(serversIn(CLINE).codelore.args).toEqual(args.slice(0, -2));
  const codex = parseToml(read('.codex/config.toml'));
  expect([codex.mcp_optional_startup_grace_ms, codex.mcp_servers.codelore.required]).toEqual([10_000, undefined]);

  await lore.setup({ remove: true, yes: true });
  for (const path of [DESKTOP, OLD_CLINE, CLINE, DEVIN, '.codex/config.toml'])
    expect(read(path)).not.toContain('codelore');
});

it('finds the packaged Claude Desktop of Windows', () => {
  const home = tempFolder();
  const fileOf = () => knownClients({}, 'win32', home).find(({ name }) => name === 'claude-desktop').file;
  expect(fileOf()).toBe(join(home, 'AppData/Roaming/Claude/claude_desktop_config.json'));
  mkdirSync(join(home, 'AppData/Local/Packages/Claude_abc'), { recursive: true });
  expect(fileOf()).toBe(
    join(home, 'AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json'),
  );
});

it('carries proxy and certificate variables into an entry, but no login', async () => {
  const { read } = useHome({ '.claude.json': '{}' });
  const carried = { HTTPS_PROXY: 'http://127.0.0.1:9', NO_PROXY: 'localhost', NODE_EXTRA_CA_CERTS: '/etc/ours.pem' };
  for (const [name, value] of Object.entries(carried)) vi.stubEnv(name, value);
  vi.stubEnv('HTTP_PROXY', 'http://me:hunter2@127.0.0.1:9');
  const { advice } = await (await createRepo().open()).setup({ yes: true });
  expect(JSON.parse(read('.claude.json')).mcpServers.codelore.env).toMatchObject(carried);
  expect(read('.claude.json')).not.toContain('hunter2');
  expect(advice.join('\n')).toContain('holds a login');
});

it.runIf(process.platform !== 'win32')("an entry outlasts a version manager's upgrade of Node", async () => {
  const { home, read } = useHome({ '.claude.json': '{}' });
  const version = (name) => join(home, '.nvm/versions/node', name);
  const install = (name) => {
    mkdirSync(join(version(name), 'bin'), { recursive: true });
    symlinkSync(realNode, join(version(name), 'bin/node'));
  };
  const realNode = process.execPath;
  onTestFinished(() => {
    process.execPath = realNode;
  });
  install('v20.1.0');
  process.execPath = join(version('v20.1.0'), 'bin/node');
  await (await createRepo().open()).setup({ yes: true });
  const { command, args } = JSON.parse(read('.claude.json')).mcpServers.codelore;
  const start = (script) => spawnSync(command, [script, '--version'], { encoding: 'utf8' });
  const { version: own } = JSON.parse(readFileSync('package.json', 'utf8'));

  rmSync(version('v20.1.0'), { recursive: true });
  expect(start(args[0])).toMatchObject({ status: 1, stderr: expect.stringContaining('no longer installed') });
  install('v22.2.0');
  expect(start(args[0]).stdout.trim()).toBe(own);
  // A global package moves with its Node.
  const inside = 'lib/node_modules/codelore/dist/js/codelore.js';
  writeFiles(version('v22.2.0'), { [inside]: 'console.log("reinstalled")' });
  expect(start(join(version('v20.1.0'), inside)).stdout).toBe('reinstalled\n');
});

it('config, doctor and help say what is so', async () => {
  useHome();
  const repo = createRepo();
  const lore = await repo.open();
  vi.stubEnv('CODELORE_OFFLINE', '1');
  expect((await repo.cli(['config', 'get', 'offline'])).stdout).toBe('true\n');
  expect((await repo.cli(['config'])).stdout).toContain('offline = true (set by CODELORE_OFFLINE');
  await lore.init();
  expect((await checkOf(lore, 'context')).message).toContain('CONTEXT.md has no text outside comments');
  expect((await repo.cli(['index', '--help'])).stdout).toContain('Do not fetch the embedding model');
});
