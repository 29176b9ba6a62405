// Sessions beside git: commits, stashes, branches and worktrees.
import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { repoAt } from '../../support/repo.ts';
import { failure, numberedLines, project, replace, write } from './support.ts';

const TEXT = numberedLines(12);

it.each([
  ['switch', { name: 'main' }],
  ['end', { discard: true }],
])('keeps committed work through %s, and takes out the rest', async (action, more) => {
  const repo = await project({ 'a.txt': TEXT, 'gone.txt': 'g\n', 'b.bin': Buffer.from([0, 1]) });
  await repo.session('start', { name: 'work' });
  await repo.edit(replace('a.txt', 'line 2\n', 'draft\n'), write('new.txt', 'n\n'), { op: 'delete', path: 'gone.txt' });
  await repo.edit(replace('a.txt', 'draft', 'final'), replace('a.txt', 'line 5\n', ''), {
    op: 'move',
    path: 'b.bin',
    to: 'c.bin',
  });
  repo.commit('Mine', { 'a.txt': repo.read('a.txt').replace('final', 'final, reworded') });
  const committed = repo.state();
  await repo.edit(replace('a.txt', 'line 3', 'later'), replace('new.txt', 'n', 'm'), write('later.txt', 'l\n'));
  const { gaps } = await repo.session(action, more);
  expect(repo.state()).toEqual(committed);
  expect(gaps).toMatchObject([{ code: 'committed', message: expect.stringContaining('a.txt') }]);
});

it('undoes no committed edit, though git stores other line ends, and does once the commit is reset', async () => {
  const repo = await project({ '.gitattributes': '* text=auto\n', 'a.txt': TEXT.replaceAll('\n', '\r\n') });
  await repo.edit(replace('a.txt', 'line 2\n', 'agent\n'));
  repo.commit('Mine');
  repo.write({ 'a.txt': `${repo.read('a.txt')}user\r\n` });
  for (const more of [{}, { checkpoint: 1 }])
    await expect(repo.session('undo', more)).rejects.toMatchObject(failure('refused', /is committed \(a.txt\)/));
  expect(await repo.states()).toEqual(['committed']);
  repo.git('reset', 'HEAD~');
  await repo.session('undo');
  expect(repo.read('a.txt')).toBe(`${TEXT}user\n`.replaceAll('\n', '\r\n'));
});

it('undoes the hunks that a partial commit left out', async () => {
  const repo = await project({ 'a.txt': TEXT });
  await repo.edit(replace('a.txt', 'line 2\n', 'one\n'), replace('a.txt', 'line 9', 'two'));
  const [both, first] = [repo.read('a.txt'), TEXT.replace('line 2\n', 'one\n')];
  repo.commit('Half', { 'a.txt': first });
  repo.write({ 'a.txt': both });
  await repo.session('undo');
  expect(repo.read('a.txt')).toBe(first);
});

it("undoes an edit that had put the user's uncommitted work back to what git has", async () => {
  const repo = await project({ 'a.txt': TEXT });
  repo.write({ 'a.txt': `${TEXT}user\n` });
  await repo.edit(write('a.txt', TEXT));
  repo.commit('Elsewhere', { 'b.txt': 'b\n' });
  await repo.session('undo');
  expect(repo.read('a.txt')).toBe(`${TEXT}user\n`);
});

it('keeps a moved file whose deletion alone was committed, a committed mode, and a commit in a nested repository', async () => {
  const repo = await project({ 'old.txt': 'o\n', 'run.sh': 'r\n', '.gitignore': 'inner\n', 'inner/a.txt': TEXT });
  const inner = repoAt(join(repo.root, 'inner'));
  inner.git('init', '--quiet');
  inner.commit('Start');
  chmodSync(join(repo.root, 'run.sh'), 0o644);
  const text = 'diff --git a/run.sh b/run.sh\nold mode 100644\nnew mode 100755\n';
  await repo.edit(
    { op: 'move', path: 'old.txt', to: 'new.txt' },
    { op: 'patch', text },
    replace('inner/a.txt', 'line 2\n', 'x\n'),
  );
  repo.git('commit', '--all', '--message', 'Tracked files');
  inner.commit('Inner');
  const committed = repo.state();
  await repo.session('end', { discard: true });
  expect([repo.state(), statSync(join(repo.root, 'new.txt')).size]).toEqual([committed, 2]);
});

it('says that a stashed edit, or one on another branch, is not in the files, and can undo it later', async () => {
  const repo = await project({ 'a.txt': TEXT });
  repo.write({ 'a.txt': TEXT.replace('line 3', 'user') });
  await repo.edit(replace('a.txt', 'line 2\n', 'agent\n'));
  repo.git('stash');
  await expect(repo.session('undo')).rejects.toMatchObject(failure('refused', /not in the files.*stashed/));
  expect([await repo.states(), (await repo.session('status')).summary]).toEqual([
    ['absent'],
    expect.stringMatching(/not in the files/),
  ]);
  repo.git('stash', 'pop');
  await repo.session('undo');
  expect(repo.read('a.txt')).toBe(TEXT.replace('line 3', 'user'));

  repo.git('switch', '--create', 'feature');
  await repo.edit(write('b.txt', 'b\n'));
  repo.commit('Feature');
  repo.git('switch', 'main');
  await expect(repo.session('undo')).rejects.toMatchObject(failure('refused', /not in the files.*branch feature/));
});

it('commits the second time only the files that the session changed since', async () => {
  const repo = await project({ 'a.txt': TEXT, 'b.txt': TEXT });
  repo.git('config', 'user.name', 'T');
  repo.git('config', 'user.email', 't@example.com');
  await repo.edit(replace('a.txt', 'line 2\n', 'first\n'), write('new.txt', 'n\n'));
  await repo.session('commit', { message: 'First' });
  repo.write({ 'a.txt': repo.read('a.txt').replace('first', 'user'), 'new.txt': 'user\n' });
  await repo.edit(replace('b.txt', 'line 2\n', 'second\n'));
  await repo.session('commit', { message: 'Second' });
  expect([repo.git('show', '--name-only', '--format='), repo.git('diff', '--name-only')]).toEqual([
    'b.txt',
    'a.txt\nnew.txt',
  ]);
  await expect(repo.session('commit', { message: 'Third' })).rejects.toMatchObject({ code: 'not-found' });
});

it("starts afresh in a new worktree with a removed one's name, and follows one that moves", async () => {
  const repo = await project({ 'a.txt': TEXT });
  const [place, moved] = [join(repo.root, '../task'), join(repo.root, '../moved')];
  repo.git('worktree', 'add', place);
  const first = await repoAt(place).open();
  await first.session({ action: 'start', name: 'old' });
  await first.edit({ changes: [replace('a.txt', 'line 2\n', 'agent\n')] });
  await first.session({ action: 'switch', name: 'main' });
  await first.close();
  repo.git('worktree', 'move', place, moved);
  expect((await (await repoAt(moved).open()).session({ action: 'list' })).total).toBe(2);
  expect((await repo.session('list')).gaps).toMatchObject([
    { message: expect.stringMatching(/another worktree.*: old/) },
  ]);
  repo.git('worktree', 'remove', moved);
  repo.git('worktree', 'add', place, '-b', 'next');
  expect((await (await repoAt(place).open()).session({ action: 'list' })).sessions).toEqual([]);
});
