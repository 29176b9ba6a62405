// Checkpoints, undo and sessions.
import { chmodSync, cpSync, readdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createRepo, repoAt, setUserSettings } from '../../support/repo.ts';
import { failure, numberedLines, project, replace, stateOf, storeFolder, write } from './support.ts';

const TEXT = numberedLines(12);

it("keeps the user's edits, commits and files through an undo, which can be undone", async () => {
  const repo = await project({ 'a.txt': TEXT });
  const { checkpoint } = await repo.edit(replace('a.txt', 'line 2\n', 'agent\n'), write('new/b.txt', 'b'));
  await repo.edit(replace('a.txt', 'line 6\n', 'later\n'));
  repo.write({ 'a.txt': repo.read('a.txt').replace('line 11', 'user'), 'new/mine.txt': 'mine' });
  repo.git('add', 'new/mine.txt');
  repo.git('commit', '--message', 'Mine');
  const [mine, git] = [repo.state(), stateOf(join(repo.root, '.git'))];
  expect((await repo.session('status')).files).toMatchObject([
    { path: 'a.txt', added: 2, changedSince: true },
    { path: 'new/b.txt', status: 'added' },
  ]);
  expect((await repo.session('diff')).diff).not.toContain('user');
  const undo = await repo.session('undo', { checkpoint });
  expect(repo.read('a.txt')).toBe(TEXT.replace('line 6', 'later').replace('line 11', 'user'));
  expect(readdirSync(join(repo.root, 'new'))).toEqual(['mine.txt']);
  await expect(repo.session('undo', { checkpoint })).rejects.toMatchObject(failure('refused', /undone already/));
  await repo.session('undo', { checkpoint: undo.checkpoint });
  expect([repo.state(), stateOf(join(repo.root, '.git'))]).toEqual([mine, git]);

  for (const files of [
    { 'new/b.txt': 'user' },
    { 'new/b.txt': 'b', 'a.txt': repo.read('a.txt').replace('agent', 'both') },
  ]) {
    repo.write(files);
    const start = repo.state();
    await expect(repo.session('undo', { checkpoint })).rejects.toMatchObject(
      failure('conflict', new RegExp(Object.keys(files).at(-1))),
    );
    expect(repo.state()).toEqual(start);
  }
});

it('restores exactly those bytes in exactly those files, whatever git is told', async () => {
  const paths = ['crlf.txt', 'ignored.log', 'nested/n.txt', 'app/[id]/p.ts'];
  const repo = await project({
    '.gitattributes': '* text=auto eol=lf ident\n',
    '.gitignore': '*.log\nnested\n',
    'app/i/p.ts': 'a\n',
    ...Object.fromEntries(paths.map((path) => [path, 'a // $Id$\r\n'])),
  });
  repoAt(join(repo.root, 'nested')).git('init', '--quiet');
  chmodSync(join(repo.root, 'ignored.log'), 0o640);
  const decoy = createRepo({ 'd.txt': 'd' });
  const all = () => [repo.state(), stateOf(join(repo.root, '.git')), stateOf(join(decoy.root, '.git'))];
  const start = all();
  vi.stubEnv('GIT_DIR', join(decoy.root, '.git'));
  vi.stubEnv('GIT_INDEX_FILE', join(decoy.root, '.git/index'));
  onTestFinished(() => vi.unstubAllEnvs());
  await repo.session('start', { name: 's' });
  await repo.edit(...paths.map((path) => replace(path, 'a', 'b')));
  await repo.edit(...paths.map((path) => ({ op: 'delete', path })));
  for (const action of ['status', 'list', 'log', 'diff', 'undo', 'undo', 'end']) await repo.session(action);
  await repo.session('delete', { name: 's' });
  expect(all()).toEqual(start);
});

it('switches, merges, discards and deletes sessions', async () => {
  const { edit, session, read, write: userWrites, state } = await project({ 'a.txt': TEXT });
  const states = async () => (await session('list')).sessions.map((each) => `${each.name} ${each.state}`).sort();
  await session('start', { name: 'one' });
  await edit(replace('a.txt', 'line 2\n', 'one\n'), write('one.txt', '1'));
  await session('start', { name: 'on-one' });
  await edit(replace('one.txt', '1', '11'));
  await session('switch', { name: 'one' });
  expect(read('one.txt')).toBe('1');
  userWrites({ 'a.txt': read('a.txt').replace('line 12', 'user') });
  await session('switch', { name: 'main' });
  expect(Object.values(state())).toEqual([expect.stringContaining(TEXT.replace('line 12', 'user'))]);
  await session('start', { name: 'two' });
  await edit(replace('a.txt', 'line 7', 'two'));
  await session('switch', { name: 'on-one' });
  expect([read('a.txt'), read('one.txt')]).toEqual([TEXT.replace('line 2', 'one').replace('line 12', 'user'), '11']);
  expect(await states()).toEqual(['main open', 'on-one active', 'one open', 'two parked']);
  for (const action of ['end', 'delete'])
    await expect(session(action, { name: 'two' })).rejects.toMatchObject(failure('refused', /not in the files/));
  await session('merge', { name: 'two' });
  const merged = state();
  expect(read('a.txt')).toMatch(/one[\s\S]*two[\s\S]*user/);
  const { checkpoint } = await session('end', { discard: true });
  expect([read('a.txt').includes('two'), read('one.txt')]).toEqual([false, '1']);
  await session('undo', { checkpoint });
  await session('delete', { name: 'on-one' });
  expect([state(), await states()]).toEqual([merged, ['main open', 'one active', 'two merged']]);
  await session('undo', { checkpoint: checkpoint + 1 });
  expect(read('one.txt')).toBe('1');
});

it("commits the session's files and no others", async () => {
  const repo = await project({
    'app/[id].txt': 'a\n',
    'app/i.txt': 'a\n',
    'old.txt': 'old\n',
    'staged.txt': 'a\n',
    '.gitignore': '*.log',
  });
  for (const [key, value] of [
    ['name', 'T'],
    ['email', 't@example.com'],
  ])
    repo.git('config', `user.${key}`, value);
  repo.write({ 'app/i.txt': 'user\n', 'staged.txt': 'user\n' });
  repo.git('add', 'staged.txt');
  await repo.edit(
    replace('app/[id].txt', 'a', 'b'),
    { op: 'move', path: 'old.txt', to: 'new.txt' },
    write('x.log', 'x'),
  );
  const status = () => repo.git('status', '--porcelain');
  const before = status();
  repo.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho no >&2; exit 1\n' });
  chmodSync(join(repo.root, '.git/hooks/pre-commit'), 0o755);
  await expect(repo.session('commit', { message: 'x' })).rejects.toMatchObject(failure('program-failed', /no$/));
  expect(status()).toBe(before);
  repo.remove('.git/hooks/pre-commit');
  expect((await repo.session('commit', { message: '--amend' })).gaps).toMatchObject([
    { message: expect.stringContaining('x.log') },
  ]);
  expect(repo.git('show', '--name-status', '--format=%s')).toBe('--amend\n\nM\tapp/[id].txt\nR100\told.txt\tnew.txt');
  expect(status()).toBe('M app/i.txt\nM  staged.txt');
  await repo.edit(replace('staged.txt', 'user', 'agent'));
  await expect(repo.session('commit', { message: 'x' })).rejects.toMatchObject(
    failure('conflict', /another version of staged.txt/),
  );
});

it('keeps an owner-only repository that plain git reads, and follows a move', async () => {
  const repo = await project({ 'src/a.txt': 'a\n', 'untouched.txt': 'u' });
  await repo.lore.edit({ changes: [replace('src/a.txt', 'a', 'b'), write('src.txt', '')], purpose: 'Try b' });
  await repo.lore.close();
  const own = repoAt(storeFolder());
  expect(own.git('show', '--format=%s', '--name-status', 'checkpoints/1')).toBe('Try b\n\nA\tsrc.txt\nM\tsrc/a.txt');
  expect(own.git('ls-tree', '-r', '--name-only', 'checkpoints/1^')).toBe('src/a.txt');
  own.git('fsck', '--strict');
  own.git('gc', '--quiet', '--prune=now');
  if (process.platform !== 'win32') expect(statSync(storeFolder()).mode & 0o77).toBe(0);
  renameSync(repo.root, `${repo.root}-moved`);
  const moved = repoAt(`${repo.root}-moved`);
  await (await moved.open()).session({ action: 'undo' });
  expect(moved.read('src/a.txt')).toBe('a\n');
});

it('holds to the cap and the expiry by dropping only ended sessions', async () => {
  setUserSettings({ checkpointMegabytes: 0.1 });
  const { edit, session, state } = await project({});
  const noise = (path) => write(path, Buffer.from(crypto.getRandomValues(new Uint8Array(60_000))).toString('base64'));
  const names = async () => (await session('list')).sessions.map(({ name }) => name);
  await session('start', { name: 'old' });
  await edit(noise('a.txt'));
  await expect(edit(noise('b.txt'))).rejects.toMatchObject(failure('refused', /0.1 MB/));
  await session('end');
  await edit(noise('b.txt'));
  expect(await names()).toEqual(['main']);
  await session('undo');
  expect(Object.keys(state())).toEqual(['a.txt']);
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  for (const [days, wanted] of [
    [2, 2],
    [31, 2],
    [0, 2],
  ]) {
    vi.setSystemTime(Date.now() + days * 86_400_000);
    await edit(write('c.txt', String(days)));
    expect(await names()).toHaveLength(wanted);
  }
  await expect(session('undo', { checkpoint: 2 })).rejects.toMatchObject({ code: 'not-found' });
});

it('opens checkpoints of format 1, and refuses a newer format', async () => {
  const repo = await project({ 'a.txt': 'one\r\n2\r\n' }, { git: false });
  await repo.session('start');
  await repo.lore.close();
  repoAt(storeFolder()).remove('.');
  cpSync('test/features/edit/fixtures/checkpoints-1', storeFolder(), { recursive: true });
  const lore = await repo.open();
  expect((await lore.session({ action: 'list' })).sessions).toMatchObject([
    { name: 'idea', state: 'parked' },
    { name: 'main', state: 'active' },
  ]);
  await lore.session({ action: 'undo' });
  await lore.session({ action: 'merge', name: 'idea' });
  expect([repo.read('a.txt'), repo.read('new/b.txt')]).toEqual(['one\r\ntwo\r\n', 'b\n']);
  await lore.close();
  const database = new DatabaseSync(join(storeFolder(), 'log.db'));
  database.exec('pragma user_version = 3');
  database.close();
  await expect((await repo.open()).edit({ changes: [write('a.txt', '')] })).rejects.toMatchObject(
    failure('bad-data', /newer codelore/),
  );
  expect(repo.read('a.txt')).toBe('one\r\ntwo\r\n');
});

/** Dates the commits and the reflog from now on, so that they lie before or after a fixture's checkpoints. */
function commitIn(year) {
  vi.stubEnv('GIT_COMMITTER_DATE', `${year}-01-01T00:00:00Z`);
  onTestFinished(() => vi.unstubAllEnvs());
}

// Written by the command line of b119e56. It deleted gone.txt, line 2 of a.txt, the untracked loose.txt, and kept.txt.
it.each(['a commit', 'an amended commit', 'a commit with no reflog'])(
  'takes back no deletion of format 1 that is in %s, and still those that are not',
  async (how) => {
    commitIn(2020);
    const repo = await project({ 'a.txt': TEXT, 'gone.txt': 'gone\n', 'kept.txt': 'kept\n' });
    commitIn(2090);
    const shorter = TEXT.replace('line 2\n', '');
    repo.remove('gone.txt');
    repo.commit('Delete', { 'a.txt': shorter }, ...(how.includes('amended') ? ['--amend'] : []));
    if (how.includes('no reflog')) repo.remove('.git/logs');
    repo.remove('kept.txt');
    repo.write({ 'a.txt': `${shorter}mine\n` });
    await repo.session('start');
    await repo.lore.close();
    repoAt(storeFolder()).remove('.');
    cpSync('test/features/edit/fixtures/checkpoints-1-deletions', storeFolder(), { recursive: true });
    const lore = await repo.open();
    const undo = (checkpoint) => lore.session({ action: 'undo', checkpoint });
    for (const checkpoint of [1, 2])
      await expect(undo(checkpoint)).rejects.toMatchObject(failure('refused', /is committed/));
    for (const checkpoint of [3, 4]) await undo(checkpoint);
    expect(repo.git('status', '--short')).toBe('M a.txt\n?? loose.txt');
    expect(repo.read('a.txt')).toBe(`${shorter}mine\n`);
  },
);

// Written by the command line of b119e56: a committed edit, an undone one, and a parked, a discarded and an active session.
it('opens the sessions of format 1 in a repository, with their true states', async () => {
  commitIn(2020);
  const repo = await project({ 'a.txt': TEXT });
  commitIn(2090);
  const committed = TEXT.replace('line 1\n', 'committed\n');
  repo.commit('Later', { 'a.txt': committed });
  repo.write({ 'a.txt': committed.replace('line 9', 'work') });
  await repo.session('start');
  await repo.lore.close();
  repoAt(storeFolder()).remove('.');
  cpSync('test/features/edit/fixtures/checkpoints-1-in-git', storeFolder(), { recursive: true });
  const session = async (...args) => JSON.parse((await repo.cli(['--json', 'session', ...args])).stdout);
  expect((await session('list')).sessions.map(({ name, state, edits }) => `${name} ${state} ${edits}`)).toEqual([
    'work active applied',
    'dropped discarded undone',
    'idea parked parked',
    'main open committed',
  ]);
  expect((await session('log', 'main')).checkpoints).toMatchObject([
    { id: 3, action: 'redo' },
    { id: 2, state: 'undone', undoneBy: 3 },
    { id: 1, state: 'committed', purpose: 'Committed later' },
  ]);
  await session('switch', 'idea');
  expect([repo.read('a.txt'), repo.read('new/idea.txt')]).toEqual([committed.replace('line 5', 'idea'), 'idea\n']);
  await session('undo', '--checkpoint', '8');
  expect(repo.read('a.txt')).toContain('dropped');
});

it('lists every kept session, and tells those with one name apart by id', async () => {
  const { edit, session, read } = await project({ 'a.txt': TEXT });
  await edit(replace('a.txt', 'line 2\n', 'yesterday\n'));
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime(Date.now() + 2 * 86_400_000);
  await edit(replace('a.txt', 'line 9', 'today'));
  expect((await session('list')).sessions).toMatchObject([
    { id: 2, name: 'main', state: 'active', edits: 'applied', agents: ['library'], branches: ['main'] },
    { id: 1, name: 'main', state: 'kept', edits: 'applied' },
  ]);
  expect((await session('log', { id: 1 })).checkpoints).toMatchObject([{ id: 1, agent: 'library', action: 'undo' }]);
  await session('undo', { id: 1 });
  expect(read('a.txt')).toBe(TEXT.replace('line 9', 'today'));
  await expect(session('log', { id: 9 })).rejects.toMatchObject(failure('not-found', /id 9/));
});

it('tells the true state through any chain of undos and redos, and records no empty checkpoint', async () => {
  const { edit, session, read, states } = await project({ 'a.txt': TEXT });
  await edit(replace('a.txt', 'line 2\n', 'agent\n'));
  for (const checkpoint of [1, 2, 3, 2]) await session('undo', { checkpoint });
  expect(read('a.txt')).toContain('agent');
  expect(await states()).toEqual(['applied', 'undone', 'applied', 'undone', 'applied']);
  await expect(session('undo', { checkpoint: 4 })).rejects.toMatchObject(failure('refused', /undone already. Undo 5/));
  await session('undo');
  const { checkpoints } = await session('log');
  expect([read('a.txt'), checkpoints.map(({ action }) => action)]).toEqual([
    TEXT,
    ['redo', undefined, 'redo', undefined, 'redo', undefined],
  ]);
  await session('start', { name: 'empty' });
  expect(await session('switch', { name: 'main' })).toMatchObject({ checkpoint: undefined });
});

it('answers `codelore undo` in a few lines', async () => {
  const repo = await project({});
  await repo.edit(...Array.from({ length: 60 }, (_, at) => write(`f${at}.txt`, 'x\n')));
  const { stdout } = await repo.cli(['undo']);
  expect(stdout).toMatch(
    /^Undid checkpoint 1 \(by library\); undo 2 brings it back.\n(deleted .*\n){5}... 55 more files\n$/,
  );
  expect(repo.state()).toEqual({});
  await repo.cli(['undo', '2']);
  expect(Object.keys(repo.state())).toHaveLength(60);
});
