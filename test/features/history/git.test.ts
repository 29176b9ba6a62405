import { chmodSync, existsSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRepo, tempFolder, writeFiles } from '../../support/repo.ts';

const KEY = `ghp_${'a1B2'.repeat(9)}`;

test('each action reads the repository', async () => {
  const repo = createRepo({ 'a.ts': 'one\ntwo\nthree\n' });
  const start = repo.git('rev-parse', 'HEAD');
  repo.git('checkout', '--quiet', '-b', 'topic', '--track', 'main');
  repo.git('mv', 'a.ts', 'b.ts');
  const second = repo.commit('Rename and add', { 'b.ts': 'one\ntwo\nthree\nfour\n' });
  repo.write({ 'b.ts': 'zero\none\ntwo\nthree\nfour\n', 'staged.ts': 'x\n', 'new.ts': 'y\n' });
  repo.git('add', 'staged.ts');
  const { call } = await repo.mcp(['--tools', 'know,change']);
  expect(await call('git', { action: 'status' })).toMatch(
    /^On topic at commit:\w+, 1 ahead of and 0 behind main\nmodified {2}b.ts\nadded \(staged\) {2}staged.ts\nuntracked {2}new.ts\n/,
  );
  expect(await call('git', { action: 'log', path: 'b.ts', limit: 1 })).toMatch(
    /> Rename and add\n\n1 of 2 commits; next: cursor "c1"$/,
  );
  expect(await call('git', { action: 'show' })).toContain(
    'renamed a.ts -> b.ts  +1 -0\n@@ -1,3 +1,4 @@\n one\n two\n three\n+four',
  );
  expect(await call('git', { action: 'branches' })).toMatch(/\* topic {2}commit:\w+ {2}[\d-]+ {2}\[main: ahead 1\]/);

  const lore = await repo.open();
  const changed = async (input) => (await lore.git({ action: 'diff', ...input })).files.map(({ path }) => path);
  expect(await changed()).toEqual(['b.ts', 'new.ts', 'staged.ts']);
  expect(await changed({ staged: true })).toEqual(['staged.ts']);
  expect(await changed({ revision: 'main...' })).toEqual(['b.ts']);
  const ref = (hash) => `commit:${hash.slice(0, 8)}`;
  expect((await lore.git({ action: 'blame', path: 'b.ts' })).lines.map((line) => line.ref)).toEqual([
    undefined,
    ref(start),
    ref(start),
    ref(start),
    ref(second),
  ]);
});

test('a repository without commits has a status, a diff and an empty log', async () => {
  const repo = createRepo({ 'a.ts': 'one\n' }, { git: false });
  repo.git('init', '--quiet');
  const lore = await repo.open();
  expect((await lore.git({ action: 'status' })).head).toBeUndefined();
  expect((await lore.git({ action: 'diff' })).files).toMatchObject([{ path: 'a.ts', added: 1 }]);
  expect(await lore.git({ action: 'log' })).toMatchObject({ commits: [], gaps: [{ code: 'no-history' }] });
  expect((await lore.why({ target: 'a.ts:1' })).gaps).toMatchObject([{ code: 'no-history' }]);
});

test('history is searched by words, text, pattern and path, and takes in new commits', async () => {
  const repo = createRepo();
  const refOf = (...args) => `commit:${repo.commit(...args).slice(0, 8)}`;
  const retry = refOf('Limit retries\n\nThe gateway bans clients that ignore Retry-After.', { 'src/net.ts': '1' });
  const docs = refOf('Describe the gateway', { 'docs/net.md': '1' });
  const lore = await repo.open();
  const found = async (query, more) =>
    (await lore.search({ query, in: 'history', ...more })).hits.map(({ ref }) => ref);
  expect(await found('banned client')).toEqual([retry]);
  expect(await found('gateway')).toEqual([docs, retry]);
  expect(await found('gateway', { path: '*.{ts,js}' })).toEqual([retry]);
  expect(await found('gateway', { path: '!src' })).toEqual([docs]);
  expect(await found('retry-after', { mode: 'text' })).toEqual([retry]);
  expect(await found('^Desc.*way$', { mode: 'regex' })).toEqual([docs]);
  expect(await found('landscape invoices')).toEqual([]);
  const later = refOf('Print invoices in landscape, 支付');
  expect([await found('landscape invoices'), await found('支付')]).toEqual([[later], [later]]);
  repo.git('reset', '--quiet', '--hard', 'HEAD~');
  expect(await found('landscape invoices')).toEqual([]);
});

test('no answer shows a secret or a hidden file, however old the commit', async () => {
  const body = Array.from({ length: 20 }, (_, line) => `MIIE${line}`.padEnd(64, 'Qx7'));
  const pem = (lines) =>
    `const key = \`-----BEGIN RSA PRIVATE ${'KEY'}-----\n${lines.join('\n')}\n-----END RSA PRIVATE KEY-----\`;\n`;
  const repo = createRepo({
    'key.js': pem(body),
    '.env': 'WITHHELD=1\n',
    'private/a.txt': 'IGNORED 1\n',
    '.mcpignore': 'private/\n',
  });
  // The hunk lies in the middle of the key, far from the header that gives it away.
  const edit = (round) => ({
    'key.js': pem(body.with(10, `MIIEnew${round}`.padEnd(64, 'Qx7'))),
    '.env': `WITHHELD=${round}\n`,
    'private/a.txt': `IGNORED ${round}\n`,
    'token.js': `send("${KEY}", ${round});\n`,
  });
  const old = repo.commit(`Rotate the token to ${KEY}`, edit(2));
  repo.git('mv', '.env', 'moved.txt');
  const moved = repo.commit('Move', { 'moved.txt': 'WITHHELD=2\nA\n' });
  repo.write({ ...edit(3), '.env.local': 'WITHHELD=4\n' });
  const lore = await repo.open();
  const answers = JSON.stringify([
    await lore.read({ targets: [`commit:${old}`, `commit:${moved}`] }),
    await lore.git({ action: 'diff' }),
    await lore.git({ action: 'status' }),
    await lore.git({ action: 'log' }),
    await lore.git({ action: 'show', revision: old }),
    await lore.git({ action: 'blame', path: 'token.js', revision: old }),
    await lore.search({ query: 'rotate token', in: 'history' }),
    await lore.why({ target: 'token.js:1' }),
  ]);
  expect(answers).toContain('+[masked]');
  expect(answers).toContain('modified .env  (not shown: withheld)');
  expect(answers).not.toMatch(/MIIE|a1B2|WITHHELD|IGNORED|private\//);
  expect((await lore.search({ query: 'ghp_a1', in: 'history', mode: 'text' })).total).toBe(0);
  for (const action of ['diff', 'show', 'blame', 'log']) {
    await expect(lore.git({ action, path: '.env' })).rejects.toMatchObject({ code: 'withheld' });
    await expect(lore.git({ action, path: '../outside' })).rejects.toMatchObject({ code: 'outside-root' });
  }
});

test('a 5 MB commit stays within the budget, and its pages join up', async () => {
  const repo = createRepo();
  const hash = repo.commit('Add data', {
    'data.txt': Array.from({ length: 20_000 }, (_, row) => `row ${row} `.padEnd(250, 'x')).join('\n'),
  });
  const { call } = await repo.mcp(['--tools', 'know,change']);
  for (const [tool, input] of [
    ['read', { targets: [`commit:${hash}`] }],
    ['git', { action: 'show' }],
  ]) {
    const first = await call(tool, input);
    expect(first.length).toBeLessThanOrEqual(10_000);
    expect(first).toContain('+20000 -0');
    const second = await call(tool, { ...input, cursor: /cursor "(c\d+)"/.exec(first)[1] });
    const rows = (first + second).match(/(?<=\+row )\d+/g).map(Number);
    expect(rows).toEqual(rows.map((_, index) => index));
  }
});

test('a revision that is an option is refused', async () => {
  const repo = createRepo({ 'a.ts': 'one\n' });
  const lore = await repo.open();
  for (const revision of ['--output=x', 'HEAD..--output=x', '--output=x...HEAD']) {
    for (const action of ['log', 'diff', 'show', 'blame'])
      await expect(lore.git({ action, revision, path: 'a.ts' })).rejects.toMatchObject({ code: 'bad-revision' });
    await expect(lore.read({ targets: [`commit:${revision}`] })).rejects.toThrow(/revision|no commit/);
    await expect(lore.search({ query: 'a', in: 'history', revision })).rejects.toMatchObject({ code: 'bad-revision' });
  }
  expect(readdirSync(repo.root).sort()).toEqual(['.git', 'a.ts']);
});

test("nothing that the repository's configuration names is run or read, and nothing is written", async () => {
  const attributes = 'a.ts filter=plain diff=shown\nb.ts filter=x=y.z\nc.ts filter=long\n';
  const repo = createRepo({
    'a.ts': 'one\ntwo\n',
    'b.ts': 'one\n',
    'c.ts': 'one\n',
    'same.ts': 'one\n',
    '.gitattributes': attributes,
  });
  repo.commit('Second', { 'a.ts': 'one\ntwo\nthree\n' });
  const outside = tempFolder().replaceAll('\\', '/');
  const signed = repo
    .git('cat-file', 'commit', 'HEAD')
    .replace('\n\n', '\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n');
  writeFiles(outside, {
    program: `#!/bin/sh\necho "$0" >> "${outside}/ran"\n`,
    revs: 'not a hash\n',
    signed: `${signed}\n`,
  });
  chmodSync(`${outside}/program`, 0o755);
  repo.git('update-ref', 'HEAD', repo.git('hash-object', '-t', 'commit', '-w', `${outside}/signed`));
  const programs = [
    'core.fsmonitor',
    'core.pager',
    'diff.external',
    'diff.shown.textconv',
    'diff.shown.command',
    'gpg.program',
    'filter.plain.clean',
    'filter.x=y.z.clean',
    'filter.long.process',
  ];
  for (const key of programs) repo.git('config', key, `${outside}/program`);
  for (const key of ['log.showSignature', 'filter.plain.required', 'log.follow']) repo.git('config', key, 'true');
  for (const key of ['blame.ignoreRevsFile', 'diff.orderFile'])
    repo.git('config', key, `${outside}/${key.startsWith('blame') ? 'revs' : 'absent'}`);
  repo.git('config', 'format.pretty', '%G?');
  repo.write({ 'a.ts': 'one\nTWO\nthree\n', 'b.ts': 'ONE\n', 'c.ts': 'ONE\n' });
  utimesSync(join(repo.root, 'same.ts'), 1, 1);
  const index = () => [readFileSync(join(repo.root, '.git/index')), statSync(join(repo.root, '.git/index')).mtimeMs];
  const before = index();

  const lore = await repo.open();
  expect((await lore.git({ action: 'status' })).changes).toHaveLength(3);
  expect((await lore.git({ action: 'diff' })).files).toMatchObject([{ added: 1 }, { added: 1 }, { added: 1 }]);
  expect((await lore.git({ action: 'diff', staged: true })).files).toEqual([]);
  const answers = [
    await lore.read({ targets: ['commit:HEAD'] }),
    await lore.search({ query: 'second', in: 'history', path: 'a.ts' }),
  ];
  for (const action of ['log', 'show', 'blame', 'branches']) answers.push(await lore.git({ action, path: 'a.ts' }));
  for (const target of ['a.ts:3', 'a.ts:1-3', 'a.ts', './'])
    answers.push(await lore.why({ target, question: 'second' }));
  for (const answer of answers) {
    expect(JSON.stringify(answer)).toContain('Second');
    expect(answer.gaps.map(({ code }) => code)).not.toContain('missing-objects');
  }
  expect(existsSync(`${outside}/ran`)).toBe(false);
  expect(index()).toEqual(before);
  // Plain git does run it, so the check above can fail.
  repo.git('hash-object', 'b.ts');
  expect(existsSync(`${outside}/ran`)).toBe(true);
});

test('log and diff take a symbol or lines for a path', async () => {
  const code = (a, b) => `function first() {\n  return ${a};\n}\nfunction second() {\n  return ${b};\n}\n`;
  const repo = createRepo({ 'src/a.js': code(1, 1), 'gone.js': '1;\n' });
  repo.commit('Change first', { 'src/a.js': code(2, 1) });
  repo.remove('gone.js');
  repo.commit('Change second', { 'src/a.js': code(2, 2) });
  repo.write({ 'src/a.js': code(3, 2) });
  const lore = await repo.open();
  const log = async (path, revision) =>
    (await lore.git({ action: 'log', path, revision })).commits.map(({ message }) => message.trim());
  for (const path of ['src/a.js#first', 'src/a.js:1-3', 'first'])
    expect(await log(path), path).toEqual(['Change first', 'Start']);
  expect(await log('src/a.js#first', 'HEAD~2..')).toEqual(['Change first']);
  expect(await log('gone.js')).toEqual(['Change second', 'Start']);
  expect(await log('never.js')).toEqual([]);
  await expect(log('src/a.js#third')).rejects.toThrow(/does not define third/);
  expect((await lore.git({ action: 'diff', path: 'src/a.js#first' })).files).toHaveLength(1);
});

test('uncommitted work inside a submodule is not reported as a clean checkout', async () => {
  const library = createRepo({ 'money.ts': 'export const cents = 1;\n' });
  const repo = createRepo({ 'a.ts': 'one\n' });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'libs/money');
  repo.git('commit', '--message', 'Add the library');
  const lore = await repo.open();
  const cleanGate = async () => (await lore.gates()).gates.find(({ name }) => name === 'clean').detail;
  expect((await lore.git({ action: 'status' })).changes).toEqual([]);
  expect((await lore.git({ action: 'diff' })).gaps).toEqual([]);
  expect(await cleanGate()).toBe('all is committed');

  repo.write({ 'libs/money/money.ts': 'export const cents = 100;\n' });
  expect((await lore.git({ action: 'status' })).changes).toEqual([{ path: 'libs/money', unstaged: 'modified' }]);
  expect((await lore.git({ action: 'diff' })).gaps).toMatchObject([{ message: expect.stringContaining('libs/money') }]);
  expect((await lore.git({ action: 'diff', path: 'a.ts' })).gaps).toEqual([]);
  expect((await lore.git({ action: 'diff', repository: 'libs/money' })).files).toMatchObject([{ path: 'money.ts' }]);
  expect(JSON.stringify(await lore.brief({ section: 'status' }))).toContain('libs/money');
  expect(await cleanGate()).toContain('1 uncommitted file');

  repo.write({ 'libs/money/.git': 'gitdir: ../missing\n' });
  expect((await lore.git({ action: 'status' })).changes).toMatchObject([{ path: 'libs/money' }]);
});
