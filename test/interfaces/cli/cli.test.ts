// The command as people and scripts use it.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CLI, createRepo, runCli, tempFolder, writeFiles } from '../../support/repo.ts';
import { manyFiles, SHOP } from '../../support/shop.ts';

const repo = createRepo({ ...SHOP, 'notes.txt': 'push --force\nbell \x1b]0;title\x07 rings\n' });
const ESCAPE = '\x1b';

it('prints a plain answer, or the result of the library', async () => {
  expect(await repo.cli(['read', 'Cache.flush'])).toEqual({
    status: 0,
    stdout: expect.stringMatching(/^src\/cache.ts#Cache.flush {2}lines 4-6 of 7 {2}hash \w{8}\n4 {4}flush\(\) \{\n5 /),
    stderr: '',
  });
  const { stdout } = await repo.cli(['search', 'run', 'a', 'task', 'again', '--limit', '1', '--json']);
  expect(JSON.parse(stdout)).toEqual(await (await repo.open()).search({ query: 'run a task again', limit: 1 }));
});

it.each([
  [0, ['search', '--mode', 'text', 'nowhere'], 'No match for "nowhere".'],
  [0, ['search', '--mode', 'text', '--', '--force'], '1  push --force'],
  [0, ['search', '--mode', 'text', 'bell'], 'bell \\x1b]0;title\\x07 rings'],
  [0, ['search', '-i', '--mode', 'text', 'PUSH'], '1  push --force'],
  [0, ['search', '--case-sensitive', '-i', '--mode', 'text', 'PUSH'], '1  push --force'],
  [0, ['search', '-i', '--case-sensitive', '--mode', 'text', 'PUSH'], 'No match'],
  [0, ['search', '--help'], 'Examples:'],
  [1, ['read', 'src/cach.ts'], 'Did you mean src/cache.ts?'],
  [1, ['read', '../x', '--json'], '{"error":{"code":"outside-root"'],
  [2, ['serch', 'x'], 'Did you mean search?'],
  [2, ['search', 'x', '--limt', '1'], 'Did you mean --limit?'],
  [2, ['search', '--force'], 'Put -- before'],
  [2, ['search'], 'query is required'],
  [2, ['search', 'x', '--limit', 'ten'], 'must be a number'],
  [2, ['search', 'x', '--mode', 'regx'], 'mode must be one of: auto, semantic, text, regex'],
  [2, ['search', '--input', 'no-such.json'], '--input needs one JSON object'],
  [2, ['serve', '--tools', 'al'], 'Choose from know'],
])('exits %i for %j', async (expected, args, message) => {
  const { status, stdout, stderr } = await repo.cli(args);
  expect(expected === 0 ? stdout : stdout + stderr).toContain(message);
  expect(status).toBe(expected);
});

it('takes arguments from standard input or a file, and flags win', async () => {
  const input = JSON.stringify({ query: 'size', mode: 'text', limit: 1 });
  expect((await repo.cli(['search', '--input', '-'], { input })).stdout).toContain('1 of 2 matches');
  const cwd = tempFolder();
  writeFiles(cwd, { 'in.json': `\uFEFF${input}\r\n` });
  expect((await repo.cli(['search', '--input', 'in.json', '--limit', '5'], { cwd })).stdout).toContain('\n2 matches');
});

it('takes the root from -C, PROJECT_ROOT, CLAUDE_PROJECT_DIR or the working folder, in that order', async () => {
  const [src, docs, test] = ['src', 'docs', 'test'].map((name) => join(repo.root, name));
  const rootOf = async (args, env) =>
    JSON.parse((await runCli([...args, 'status', '--json'], { env, cwd: repo.root })).stdout).root;
  expect(await rootOf(['-C', 'src'], { PROJECT_ROOT: docs })).toBe(src);
  expect(await rootOf([], { PROJECT_ROOT: docs, CLAUDE_PROJECT_DIR: test })).toBe(docs);
  expect(await rootOf([], { CLAUDE_PROJECT_DIR: test })).toBe(test);
  expect(await rootOf([], {})).toBe(repo.root);
});

it.runIf(process.platform === 'linux')('shows a progress bar and colour in a terminal', () => {
  const { root } = createRepo(manyFiles(200));
  const inTerminal = (env) =>
    execFileSync('script', ['-qec', '"$NODE" "$CLI" search step7x3', '/dev/null'], {
      cwd: root,
      env: { ...process.env, NODE: process.execPath, CLI, SHELL: '/bin/sh', TERM: 'xterm', NO_COLOR: '', ...env },
      encoding: 'utf8',
    });
  const cold = inTerminal();
  expect(cold).toMatch(/Indexing [█░]{24} \d+%/);
  expect(cold).toContain(`\r${ESCAPE}[2K${ESCAPE}[1m${ESCAPE}[36msrc/m7.ts#step7x3`);
  expect(inTerminal({ NO_COLOR: '1' })).not.toContain(ESCAPE);
});

it('lists the everyday commands first', async () => {
  const { stdout } = await runCli(['--help']);
  const [, first] = stdout.split(/^Options:[\s\S]*?\n\n/m)[1].match(/^Everyday:\n([\s\S]*?)\n\n/);
  expect(first.match(/(?<=^ {2})\w+/gm)).toEqual(expect.arrayContaining(['setup', 'search', 'read', 'edit']));
  expect(first).not.toContain('credentials');
});

it.runIf(process.platform !== 'win32')('completes commands, flags and values in bash', () => {
  const lines = [
    'sea',
    '-C search tr',
    'search --mod',
    'search x --mode se',
    'analyze dead',
    'serve --approval al',
    'read sr',
  ];
  const script = `codelore() { "$NODE" "$CLI" "$@"; }
    eval "$(codelore completion bash)"
    for line in "$@"; do
      COMP_WORDS=(codelore $line); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _codelore; echo "\${COMPREPLY[*]}"
    done`;
  const env = { ...process.env, NODE: process.execPath, CLI };
  const output = execFileSync('bash', ['-c', script, 'bash', ...lines], { env, encoding: 'utf8' });
  expect(output.split('\n')).toEqual(['search', 'trace', '--mode', 'semantic', 'dead-code', 'always', '', '']);
});
