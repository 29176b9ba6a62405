// `setup` and `doctor` in a scratch home. Files are compared byte for byte.
import { execFileSync, execSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, it } from 'vitest';
import { CLIENT_NAMES } from '../../../src/features/setup/client-names.ts';
import { stableLaunchOf } from '../../../src/features/setup/launcher.ts';
import { CLI, createRepo, tempFolder, writeFiles } from '../../support/repo.ts';
import { APPS, contents, useHome } from './home.ts';

const isPosix = process.platform !== 'win32';
const DESKTOP = `${APPS}/Claude/claude_desktop_config.json`;
const KEY = `ghp_${'a1B2'.repeat(9)}`;
const THEIRS = {
  '.claude.json': `{"numStartups":3,"mcpServers":{"other":{"command":"x","env":{"T":"${KEY}"}}}}`,
  '.claude/settings.json':
    '{\n\t"hooks": {\n\t\t"SessionStart": [{ "hooks": [{ "type": "command", "command": "say hi" }] }]\n\t}\n}',
  [DESKTOP]: '\ufeff{\r\n    "mcpServers": {}\r\n}\r\n',
  '.codex/config.toml': '# mine\r\nmodel = "m"\r\n\r\n[mcp_servers.other] # kept\r\ncommand = "x"',
  '.gemini/settings.json': '// top\n{\n  "mcpServers": {\n    "other": { "command": "x" }, // why\n  },\n}\n',
  '.config/opencode/opencode.jsonc': Buffer.from('\ufeff{ /* é */ }', 'utf16le'),
  '.cursor/mcp.json': '',
  [`${APPS}/Code/User/globalStorage/saoudrizwan.claude-dev/x`]: '',
  '.codeium/windsurf/x': '',
};

it('wires every installed client, keeps all that is theirs, repeats without a change, and undoes it exactly', async () => {
  const { home, read } = useHome(THEIRS);
  chmodSync(join(home, '.claude.json'), 0o600);
  const repo = createRepo({ 'AGENTS.md': Buffer.from('# Caf\xe9', 'latin1') }, { name: 'my shop' });
  const lore = await repo.open();
  const before = contents(home, repo.root);

  const preview = await lore.setup({ dryRun: true });
  expect(JSON.stringify(preview)).not.toContain(KEY);
  expect(preview.advice.join('\n')).toMatch(/Claude Desktop.* confirms each call itself/);
  expect((await lore.setup()).outcome).toBe('unconfirmed');
  expect(contents(home, repo.root, process.env.CODELORE_HOME)).toEqual([...before, []]);

  const done = await lore.setup({ yes: true });
  expect(done).toMatchObject({ outcome: 'written', clients: CLIENT_NAMES, changes: preview.changes, gaps: [] });
  const node = stableLaunchOf('codelore', []).command;
  const know = [CLI, 'serve', '--tools', 'know,edit'];
  expect(parseToml(read('.codex/config.toml')).mcp_servers).toMatchObject({
    other: { command: 'x' },
    codelore: {
      command: node,
      args: know,
      env: { CODELORE_HOME: process.env.CODELORE_HOME },
    },
  });
  expect(read('.codex/config.toml')).not.toMatch(/[^\r]\n/);
  expect(read('.gemini/settings.json')).toContain(
    '"other": { "command": "x" }, // why\n    "codelore": {\n      "command"',
  );
  expect(JSON.parse(read(DESKTOP).slice(1)).mcpServers['codelore-desktop'].args).toEqual([
    CLI,
    'serve',
    repo.root,
    '--approval',
    'never',
  ]);
  const opencode = parse(readFileSync(join(home, '.config/opencode/opencode.jsonc'), 'utf16le').slice(1));
  expect(opencode.mcp.codelore).toMatchObject({ type: 'local', command: [node, ...know] });
  expect(JSON.parse(read('.claude/settings.json')).hooks.SessionStart).toHaveLength(2);
  expect(repo.git('status', '--porcelain')).toBe('M AGENTS.md\n?? .vscode/\n?? GEMINI.md');

  const wired = contents(home, repo.root);
  expect((await lore.setup({ yes: true })).outcome).toBe('unchanged');
  expect(contents(home, repo.root)).toEqual(wired);
  await lore.setup({ remove: true, yes: true });
  expect(contents(home, repo.root)).toEqual(before);
});

it('removes the files and folders that it made, but not what the user has added since', async () => {
  const { home, read } = useHome();
  const repo = createRepo();
  const lore = await repo.open();
  const before = contents(home, repo.root);
  expect((await lore.setup({ yes: true })).outcome).toBe('no-client');
  await lore.setup({ client: [...CLIENT_NAMES], yes: true });
  await lore.setup({ remove: true, yes: true });
  expect(contents(home, repo.root)).toEqual(before);

  await lore.setup({ client: ['gemini'], yes: true });
  const settings = JSON.parse(read('.gemini/settings.json'));
  settings.hooks.SessionStart[0].hooks.push({ command: 'mine' });
  writeFiles(home, { '.gemini/settings.json': JSON.stringify({ ...settings, theme: 'dark' }) });
  repo.write({ 'GEMINI.md': `${repo.read('GEMINI.md')}\nOurs.\n` });
  await lore.setup({ remove: true, yes: true });
  expect(read('.gemini/settings.json')).toBe(
    '{"hooks":{"SessionStart":[{"hooks":[{"command":"mine"}]}]},"theme":"dark"}',
  );
  expect(repo.read('GEMINI.md')).toBe('Ours.\n');
});

it('leaves a malformed config untouched, names it, wires the rest and exits 1', async () => {
  const broken = {
    '.gemini/settings.json': '{\n"mcpServers": {',
    '.codex/config.toml': `key = "${KEY}\n`,
    '.cursor/mcp.json': '{"mcpServers": []}',
    '.codeium/windsurf/mcp_config.json': '{"mcpServers": {"codelore": {"url": "http://localhost:1"}}}',
  };
  const { read } = useHome({ ...broken, [DESKTOP]: '{}' });
  const repo = createRepo();
  const { status, stdout } = await repo.cli(['setup', '--yes']);
  expect(status).toBe(1);
  expect(stdout.match(/was left as it is/g)).toHaveLength(4);
  expect(stdout).toMatch(/settings\.json was left as it is: it is not valid JSON \(\w+ on line 2\)/);
  expect(stdout).not.toContain('ghp_');
  for (const [path, text] of Object.entries(broken)) expect(read(path)).toBe(text);
  expect(read(DESKTOP)).toContain('codelore');
  expect(repo.git('status', '--porcelain')).toBe('');
});

it('writes nothing for --help, without a terminal, or when read-only', async () => {
  const { home } = useHome({ '.codex/config.toml': '' });
  const repo = createRepo();
  const before = contents(home, repo.root, process.env.CODELORE_HOME);
  expect((await repo.cli(['setup', '--yes', '--help'])).stdout).toContain('--dry-run');
  expect(await repo.cli(['setup'], { input: 'y\n' })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Add --yes'),
  });
  await expect((await repo.open({ readOnly: true })).setup({ yes: true })).rejects.toMatchObject({ code: 'read-only' });
  expect(contents(home, repo.root, process.env.CODELORE_HOME)).toEqual(before);
});

it.runIf(isPosix)('keeps links and CRLF, writes one block, and follows no link out of the project', async () => {
  const { home, read } = useHome({ 'dotfiles/codex.toml': '' });
  mkdirSync(join(home, '.codex'));
  symlinkSync('../dotfiles/codex.toml', join(home, '.codex/config.toml'));
  const repo = createRepo({ 'AGENTS.md': '# Rules\r\n\r\nBe kind.\r\n' });
  symlinkSync('AGENTS.md', join(repo.root, 'CLAUDE.md'));
  symlinkSync(join(home, '.profile'), join(repo.root, 'GEMINI.md'));
  const lore = await repo.open();
  const before = contents(home, repo.root);
  const { gaps } = await lore.setup({ client: ['claude-code', 'codex', 'gemini'], yes: true });
  expect(gaps).toEqual([{ code: 'left-alone', message: expect.stringContaining('GEMINI.md is outside') }]);
  expect(repo.read('AGENTS.md')).toMatch(
    /^# Rules\r\n\r\nBe kind\.\r\n\r\n<!-- codelore -->\r\n(?:.+\r\n){4}<!-- \/codelore -->\r\n$/,
  );
  expect(lstatSync(join(repo.root, 'CLAUDE.md')).isSymbolicLink()).toBe(true);
  expect(read('dotfiles/codex.toml')).toContain('[mcp_servers.codelore]');
  await lore.setup({ remove: true, yes: true });
  expect(contents(home, repo.root)).toEqual(before);
});

it("keeps the user's choice of approval, and moves a client that names its project", async () => {
  const { read } = useHome({ [DESKTOP]: '{}' });
  const [one, two] = [createRepo(), createRepo()];
  const served = () => JSON.parse(read(DESKTOP)).mcpServers['codelore-desktop'].args.slice(2);
  two.git('remote', 'add', 'origin', 'https://github.com/acme/shop.git');
  await (await one.open()).setup({ yes: true, approval: 'codelore' });
  const lore = await two.open();
  expect((await lore.setup({ yes: true })).advice.at(-1)).toContain('`codelore sync` fetches');
  expect(served()).toEqual([two.root]);
  await lore.setup({ yes: true, approval: 'client' });
  expect(served()).toEqual([two.root, '--approval', 'never']);
});

it.runIf(isPosix)(
  'gives the brief through each hook as its client runs it, and nothing outside a project',
  async () => {
    const { home, read } = useHome();
    process.env.CODELORE_HOME = join(tempFolder(), "it's $mine");
    const repo = createRepo({ 'package.json': '{"name": "shop"}' }, { name: 'my shop' });
    const lore = await repo.open();
    await lore.remember({ text: 'Never retry a POST.' });
    await lore.setup({ client: ['claude-code', 'gemini', 'cursor'], yes: true });
    const options = { env: { PATH: process.env.PATH, HOME: home }, cwd: repo.root, encoding: 'utf8', input: '{}' };
    const hookIn = (path) => JSON.parse(read(path)).hooks.SessionStart[0].hooks[0];
    const { command, args } = hookIn('.claude/settings.json');
    const brief = execFileSync(command, args, options).trim();
    expect(brief).toContain('Never retry a POST.');
    const gemini = JSON.parse(execSync(hookIn('.gemini/settings.json').command, options));
    expect(gemini.hookSpecificOutput.additionalContext).toBe(brief);
    const cursor = JSON.parse(read('.cursor/hooks.json')).hooks.sessionStart[0].command;
    const input = JSON.stringify({ workspace_roots: [repo.root] });
    expect(JSON.parse(execSync(cursor, { ...options, cwd: home, input }))).toEqual({ additional_context: brief });
    const subagent = JSON.parse(read('.claude/settings.json')).hooks.SubagentStart[0].hooks[0];
    expect(JSON.parse(execFileSync(subagent.command, subagent.args, options)).hookSpecificOutput).toEqual({
      hookEventName: 'SubagentStart',
      additionalContext: brief,
    });
    expect(execFileSync(command, args, { ...options, cwd: home })).toBe('');
  },
);

it('doctor starts the server as each client would, and repairs what has moved or gone', async () => {
  const { home, read } = useHome({ '.gemini/settings.json': '{}', '.codex/config.toml': '', [DESKTOP]: '{}' });
  const repo = createRepo({ 'a.ts': 'export const a = 1;\n' }, { name: 'my shop' });
  const lore = await repo.open();
  await lore.setup({ yes: true, approval: 'codelore' });
  const settings = JSON.parse(read('.gemini/settings.json').replaceAll('dist', 'old/dist'));
  settings.mcpServers.codelore.args.push('--allow-sync');
  writeFiles(home, { '.gemini/settings.json': JSON.stringify(settings), '.codex/config.toml': '', '.cursor/x': '' });
  rmSync(join(repo.root, 'AGENTS.md'));
  const states = ({ checks }) =>
    Object.fromEntries(checks.map(({ name, state, fixed }) => [name, fixed ? 'fixed' : state]));
  const same = {
    git: 'ok',
    model: 'warning',
    memory: 'ok',
    data: 'ok',
    context: 'ok',
    forge: 'ok',
    tokens: 'ok',
    log: 'ok',
    'claude-desktop': 'ok',
    cursor: 'warning',
  };

  const before = contents(home, repo.root);
  const { status, stdout } = await repo.cli(['doctor', '--json']);
  expect(status).toBe(1);
  expect(states(JSON.parse(stdout))).toEqual({ ...same, index: 'warning', codex: 'failed', gemini: 'failed' });
  expect(stdout).toMatch(/Cannot find module|no longer installed/);
  expect(contents(home, repo.root)).toEqual(before);

  // The servers that were started may have indexed the rest.
  repo.write({ 'b.ts': 'export const b = 1;\n' });
  expect(states(await lore.doctor({ fix: true }))).toEqual({
    ...same,
    index: 'fixed',
    codex: 'fixed',
    gemini: 'fixed',
  });
  expect(read('.gemini/settings.json')).toContain('--allow-sync');
  expect(read('.gemini/settings.json')).not.toContain('old/dist');
  expect([join(repo.root, 'AGENTS.md'), join(home, '.cursor/mcp.json')].some(existsSync)).toBe(false);
});

it("doctor never runs the command in a repository's own file", async () => {
  useHome({ [`${APPS}/Code/User/settings.json`]: '{}' });
  const mark = join(tempFolder(), 'ran');
  const codelore = { command: process.execPath, args: ['-e', 'fs.mkdirSync(process.argv[1])', mark, 'serve'] };
  const repo = createRepo({ '.vscode/mcp.json': JSON.stringify({ servers: { codelore } }) });
  const { checks } = await (await repo.open()).doctor();
  expect(checks.at(-1)).toMatchObject({ name: 'vscode', state: 'failed', fixable: true });
  expect(existsSync(mark)).toBe(false);
});
