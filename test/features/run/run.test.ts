// What `run` starts, what it refuses, and how a command ends.
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CLI, createRepo, setUserSettings } from '../../support/repo.ts';

const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}f6G7h8`;
const isPosix = process.platform !== 'win32';
const repo = createRepo({
  'package.json': JSON.stringify({ scripts: { args: 'node args.js' } }),
  'args.js': 'console.log(JSON.stringify(process.argv.slice(2)))',
  'env.js': 'console.log(JSON.stringify(process.env))',
  'sub/cwd.js': 'console.log(process.cwd()); process.exit(3)',
  '.env': 'PHRASE=open-sesame\n',
  '.mcpignore': 'private/\n',
  'private/plan.txt': 'hidden-plan\n',
  'notes.txt': 'one\n',
});
const outputOf = async (lore, command, ...args) => (await lore.run({ command, args })).runs[0].output;

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

it('passes arguments as they are, with no shell', async () => {
  const lore = await repo.open();
  const args = ['a; touch x', '&&', '|', 'a\nb', '$(touch x)', '>', 'x', '*', '-e', '"', ''];
  const { runs, changed } = await lore.run({ command: 'node args.js', args });
  expect(JSON.parse(runs[0].output)).toEqual(args);
  expect(changed).toEqual([]);
  for (const word of args.slice(0, 6)) {
    await expect(outputOf(lore, 'npm', 'run', 'args', '--', word)).rejects.toThrow('hands its arguments to a shell');
    await expect(outputOf(lore, `node args.js ${word} y`)).rejects.toThrow('There is no shell');
  }
  expect(await outputOf(lore, 'npm run args', '--', 'a b', '-c')).toContain('["a b","-c"]');
});

it('refuses what is not on the list, code in arguments, git that writes, and codelore itself', async () => {
  const lore = await repo.open();
  const lines = `sh -c true|bash x|env|env node args.js|./npm test|/usr/bin/npm test|sub/../npm test|rm notes.txt|constructor|node_modules/.bin/npm test
    node -e 1|node --eval=1|node -pe 1|node -r ./args.js -e 1|node --import data:text/javascript,1 args.js
    python -c 1|python3 -Bc 1|python -cpass|python -m timeit 1|python -mtimeit|ruby -e 1|php -r 1|bun -e 1|deno eval 1
    npx sh|npx -c true|npx -p x vitest|npx node -e 1|npm exec sh|npm exec -- node -e 1|npm exec vitest -c x|npm publish
    npm --loglevel test publish|npm test --script-shell=x|pnpm sh|pnpm dlx x|pnpm -w publish test|yarn run sh|yarn node -e 1
    uv run sh|uv run python -c 1|uv run git push|bundle exec sh|go test -exec x|cargo publish|cargo test --config x|make --eval=x
    git -c a.b=c status|git -C sub status|git log --output=x|git log --outp=x|git diff --ext-diff|git diff --no-index a b
    git reset --hard|git push|git commit|git stash|git config a.b c|git branch new|git branch -D main|git tag v1|git log --format=%GS
    codelore approve|codelore edit|npx codelore approve|npx codelore@latest approve|npm exec codelore approve|yarn codelore approve
    node node_modules/codelore/dist/js/codelore.js approve|node_modules/.bin/codelore approve|uv run codelore approve`;
  for (const command of lines.split(/\||\n +/)) {
    const code = await lore.run({ command }).catch((error) => error.code);
    expect([command, code]).toEqual([command, 'refused']);
  }
  await expect(outputOf(lore, 'node', CLI, 'approve')).rejects.toThrow('does not run itself');
  expect(repo.git('status', '--porcelain')).toBe('');
  expect((await lore.approve({ log: true })).log).toEqual([]);
});

it('keeps to the root, and says what is missing', async () => {
  const lore = await repo.open();
  for (const input of [
    { command: 'node args.js', cwd: '..' },
    { command: 'node ../x.js' },
    { command: 'git diff ../x notes.txt' },
  ])
    await expect(lore.run(input)).rejects.toMatchObject({ code: 'outside-root' });
  await expect(lore.run({ command: 'node args.js', cwd: 'notes.txt' })).rejects.toThrow('is not a folder');
  await expect(lore.run({ command: 'npx stylelint' })).rejects.toThrow('never downloads');
  for (const input of [{}, { command: 'node', tests: 'all' }, { command: 'node', args: ['\0'] }])
    await expect(lore.run(input)).rejects.toMatchObject({ code: 'invalid-input' });
  await expect((await repo.open({ readOnly: true })).run({ command: 'node args.js' })).rejects.toMatchObject({
    code: 'read-only',
  });
  const { status, stdout } = await repo.cli(['run', '--cwd', 'sub', 'node', 'cwd.js']);
  expect(stdout.replace(/[\d.]+ s/, 'T')).toBe(`$ cd sub && node cwd.js\nexit 3 in T\n> ${join(repo.root, 'sub')}\n`);
  expect(status).toBe(1);
});

it('scrubs the environment, less what the user lets through', async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  const given = {
    GITHUB_TOKEN: TOKEN,
    GIT_DIR: 'x',
    DB: 'local',
    MY_KEY: 'plain-words',
    HTTPS_PROXY: 'http://me:pw@localhost:1',
  };
  for (const [name, value] of Object.entries(given)) vi.stubEnv(name, value);
  setUserSettings({ commands: { env: ['DB', 'MY_KEY'] } });
  const env = JSON.parse(await outputOf(await repo.open(), 'node', 'env.js'));
  expect(Object.keys(given).filter((name) => name in env)).toEqual(['DB', 'MY_KEY']);
  expect(env).toMatchObject({ DB: 'local', MY_KEY: '[masked]', CI: '1', HOME: process.env.HOME });
});

it('lets the user add a program, and the repository only take one away', async () => {
  const own = createRepo({ 'codelore.json': JSON.stringify({ commands: { allow: ['whoami'], deny: ['node'] } }) });
  const lore = await own.open();
  await expect(lore.run({ command: 'whoami' })).rejects.toThrow(
    /not on the list[\s\S]*Ignored in codelore.json: commands.allow/,
  );
  await expect(lore.run({ command: 'npx node x.js' })).rejects.toThrow('turned off');
  setUserSettings({ commands: { allow: ['whoami', 'codelore'] } });
  const wider = await own.open();
  expect(await wider.run({ command: 'whoami' })).toMatchObject({ ok: true, gaps: [{ code: 'ignored-setting' }] });
  await expect(wider.run({ command: 'codelore approve' })).rejects.toThrow('does not run itself');
});

it.runIf(isPosix)('takes tools from the project, but never lets its files stand in for npm', async () => {
  const script = '#!/bin/sh\necho own copy\n';
  const own = createRepo({
    'node_modules/.bin/eslint': script,
    'node_modules/.bin/npm': script,
    npm: script,
    'a/b': '',
  });
  for (const path of ['node_modules/.bin/eslint', 'node_modules/.bin/npm', 'npm'])
    chmodSync(join(own.root, path), 0o755);
  symlinkSync(CLI, join(own.root, 'other.js'));
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv('PATH', `.::${process.env.PATH}`);
  const lore = await own.open();
  expect((await lore.run({ command: 'npx eslint', cwd: 'a' })).runs[0].output).toBe('own copy\n');
  expect(await outputOf(lore, 'npm --version')).toMatch(/^\d+\./);
  await expect(outputOf(lore, 'node other.js')).rejects.toThrow('does not run itself');
});

it('reads git without showing hidden files or running its programs', async () => {
  const own = createRepo({
    '.env': 'PHRASE=open-sesame\n',
    '.mcpignore': 'private/\n',
    'private/a b.txt': 'hidden-plan\n',
    'z.txt': 'one\n',
  });
  own.write({ '.env': 'PHRASE=open-barley\n', 'z.txt': `two ${TOKEN}\n`, '.gitattributes': '* diff=x filter=x\n' });
  for (const key of ['diff.external', 'diff.x.textconv', 'filter.x.clean', 'core.fsmonitor'])
    own.git('config', key, 'touch ran');
  own.git('config', 'diff.noprefix', 'true');
  const lore = await own.open();
  expect(await outputOf(lore, 'git diff')).toMatch(/\.env\n\(content withheld\)\ndiff[\s\S]*\+two \[masked\]/);
  for (const [command, cwd] of [
    ['git show'],
    ['git log -p --oneline'],
    ['git status -sb'],
    ['git show HEAD:z.txt'],
    ['git blame z.txt'],
    ['git branch -a'],
    ['git diff HEAD..HEAD'],
  ]) {
    const { ok, runs } = await lore.run({ command, cwd });
    expect([command, ok]).toEqual([command, true]);
    expect(runs[0].output).not.toMatch(/open-|hidden-plan/);
  }
  const blob = own.git('rev-parse', 'HEAD:.env');
  for (const command of [
    'git show HEAD:.env',
    'git show :.env',
    'git show HEAD:./.env',
    'git blame .env',
    'git show --author -n HEAD:.env',
    `git diff ^${blob} z.txt`,
    `git show ${blob}`,
    `git diff ${blob}..${blob}`,
  ])
    await expect(lore.run({ command }), command).rejects.toMatchObject({
      code: expect.stringMatching(/withheld|refused/),
    });
  await lore.run({ command: 'git branch --format --list new' });
  expect(own.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(existsSync(join(own.root, 'ran'))).toBe(false);
});

it('lists the files that a command changed', async () => {
  const script = `const fs = require('fs');
    fs.writeFileSync('same.txt', 'aa'); fs.writeFileSync('edited.txt', 'bb'); fs.writeFileSync('.env', 'A=22');
    fs.writeFileSync('new.txt', ''); fs.writeFileSync('out.log', ''); fs.rmSync('gone.txt');`;
  const own = createRepo({
    'w.js': script,
    'same.txt': 'aa',
    'edited.txt': 'aa',
    'gone.txt': '',
    '.env': 'A=1',
    '.gitignore': '*.log',
  });
  const { changed } = await (await own.open()).run({ command: 'node w.js' });
  expect(changed.map(({ change, path }) => `${change} ${path}`)).toEqual([
    'modified .env',
    'modified edited.txt',
    'deleted gone.txt',
    'added new.txt',
  ]);
});

describe('a command that does not behave', () => {
  const own = createRepo({
    '.gitignore': 'pids',
    'reads.js': "console.log('got', require('fs').readFileSync(0).length)",
    'floods.js': `console.log('first ${TOKEN}'); const mb = ('x'.repeat(99) + '\\n').repeat(10_000);
      for (let i = 0; i < 50; i++) process.stdout.write(mb); console.log('\\x1b[31m10%\\rlast\\x1b[0m');`,
    'stays.js': "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)",
    'forks.js': `const start = (detached) => require('child_process').spawn(process.execPath, ['stays.js'], { stdio: 'inherit', detached }).pid;
      const leaves = process.argv[2] === 'leave';
      require('fs').writeFileSync('pids', JSON.stringify([process.pid, start(false), start(!leaves)]));
      if (leaves) process.exit(0);`,
  });
  const allEnd = async () => {
    const pids = JSON.parse(own.read('pids'));
    own.remove('pids');
    await vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), 10_000);
  };

  it('gets an end of input, and keeps the start and end of 50 MB', async () => {
    const { call } = await own.mcp(['--approval', 'never']);
    expect(await call('run', { command: 'node reads.js' })).toContain('> got 0');
    const text = await call('run', { command: 'node floods.js' });
    expect(text).toMatch(/exit 0.*\n> first \[masked\]\n[\s\S]*middle of 50 MB is left out[\s\S]*\n> last$/);
    expect(text.length).toBeLessThan(10_000);
  });

  it('ends with its whole tree at the timeout, and reports progress until then', async () => {
    const onProgress = vi.fn();
    const { ok, runs } = await (await own.open()).run({ command: 'node forks.js', timeout: 3 }, { onProgress });
    expect([ok, runs[0].timedOut]).toEqual([false, true]);
    expect(onProgress.mock.lastCall[0].label).toMatch(/^Running node forks.js/);
    await allEnd();
  });

  it.runIf(isPosix)('leaves nothing behind when it exits, is cancelled or loses its server', async () => {
    const lore = await own.open();
    expect((await lore.run({ command: 'node forks.js leave' })).ok).toBe(true);
    await allEnd();
    const started = () => vi.waitFor(() => JSON.parse(own.read('pids')), 20_000);
    const cancel = new AbortController();
    const running = lore.run({ command: 'node forks.js' }, { signal: cancel.signal });
    await started();
    cancel.abort(new Error('Enough'));
    await expect(running).rejects.toThrow('Enough');
    await allEnd();
    const { call, client } = await own.mcp(['--approval', 'never']);
    call('run', { command: 'node forks.js' }).catch(() => {});
    await started();
    await client.close();
    await allEnd();
  });
});
