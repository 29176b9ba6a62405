// What happens after a process was killed in the middle of a change, and when the checkpoints cannot be used.
import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { failure, numberedLines, project, replace, storeFolder, write } from './support.ts';

const FILES = { 'a.txt': numberedLines(9), 'b.txt': 'b\n', 'c.txt': 'c\n', 'd.txt': 'd\n' };
const CHANGES = [replace('a.txt', 'line 1', 'agent'), ...['b', 'c', 'd'].map((name) => write(`${name}.txt`, 'new\n'))];

/** The process dies by SIGKILL just before its nth change of an entry in the root, counted from 0. */
function kill(root, step, input = { changes: CHANGES }) {
  const job = JSON.stringify({ root, method: input.changes ? 'edit' : 'session', input, step });
  const { status, stderr } = spawnSync(process.execPath, ['test/features/edit/fixtures/killed.mjs', job], {
    encoding: 'utf8',
  });
  expect([status === 0, stderr]).toEqual([false, '']);
}

it('changes no file on a read, and takes the change back on request, which can be undone', async () => {
  const repo = await project(FILES);
  const start = repo.state();
  const changes = [
    CHANGES[0],
    { op: 'move', path: 'b.txt', to: 'new/b.txt' },
    { op: 'delete', path: 'c.txt' },
    CHANGES[3],
  ];
  for (const step of [1, 4]) {
    kill(repo.root, step, { changes });
    const half = repo.state();
    expect((await (await repo.open()).search({ query: 'agent', mode: 'text' })).gaps).toMatchObject([
      { code: 'interrupted' },
    ]);
    expect((await repo.session('status')).gaps).toMatchObject([{ code: 'interrupted' }]);
    expect(repo.state()).toEqual(half);
    const { checkpoint, gaps } = await repo.session('recover');
    expect([gaps[0].message, repo.state()]).toEqual([expect.stringMatching(/taken back in .*a.txt/), start]);
    await repo.session('undo', { checkpoint });
    expect(repo.read('a.txt')).toContain('agent');
    await repo.session('undo', { checkpoint: checkpoint + 1 });
  }
});

it('keeps a change that the user finished by hand and committed', async () => {
  const repo = await project(FILES);
  kill(repo.root, 2);
  repo.commit('By hand', { 'c.txt': 'new\n', 'd.txt': 'new\n' });
  await repo.lore.search({ query: 'agent', mode: 'text' });
  const { gaps } = await repo.edit(write('e.txt', 'e\n'));
  expect(gaps[0].message).toMatch(/is complete, and is now checkpoint 1/);
  expect(repo.git('status', '--porcelain', '--', '*.txt')).toBe('?? e.txt');
  expect(await repo.states()).toEqual(['committed', 'applied']);
});

it('leaves the files that were committed, changed or written again since, and names them', async () => {
  const repo = await project({ ...FILES, 'e.txt': 'e\n' });
  await repo.edit(write('earlier.txt', 'x\n'));
  kill(repo.root, 4, { changes: [...CHANGES, write('e.txt', 'new\n')] });
  repo.git('commit', '--message', 'One', 'b.txt');
  repo.write({ 'a.txt': `${repo.read('a.txt')}user\n`, 'c.txt': 'new\n' });
  const { gaps } = await repo.session('undo');
  expect(gaps[0].message).toMatch(/taken back in 1 file \(d.txt\).* stays in 3 files \(a.txt, b.txt, c.txt\)/);
  expect(['b', 'c', 'd', 'e', 'earlier'].map((name) => repo.read(`${name}.txt`)).join('')).toBe('new\nnew\nd\ne\nx\n');
  expect(repo.read('a.txt')).toMatch(/^agent.*user\n$/s);
});

it('keeps a session whole when its switch is killed', async () => {
  const repo = await project(FILES);
  await repo.session('start', { name: 'idea' });
  await repo.edit(...CHANGES);
  const edited = repo.state();
  await repo.session('switch', { name: 'main' });
  const parked = repo.state();
  kill(repo.root, 2, { action: 'switch', name: 'idea' });
  await repo.session('recover');
  expect(repo.state()).toEqual(parked);
  expect((await repo.session('list')).sessions).toContainEqual(
    expect.objectContaining({ name: 'idea', edits: 'parked' }),
  );
  await repo.session('switch', { name: 'idea' });
  expect(repo.state()).toEqual(edited);
});

it('does not repeat a killed discard on work that was committed since', async () => {
  const repo = await project(FILES);
  await repo.edit(...CHANGES);
  kill(repo.root, 2, { action: 'end', discard: true });
  const { checkpoint } = await repo.session('recover');
  repo.commit('Mine');
  await expect(repo.session('undo', { checkpoint })).rejects.toMatchObject(failure('refused', /is committed/));
  expect(repo.git('status', '--porcelain')).toBe('');
});

it('fails only edits when the log is damaged, and purge clears it', async () => {
  const repo = await project(FILES);
  await repo.edit(CHANGES[0]);
  await repo.lore.close();
  writeFileSync(join(storeFolder(), 'log.db'), 'not a database '.repeat(500));
  const lore = await repo.open();
  expect((await lore.read({ targets: ['b.txt'] })).items[0].text).toContain('b');
  expect((await lore.search({ query: 'agent', mode: 'text' })).total).toBe(1);
  expect((await lore.edit({ changes: [CHANGES[1]], dryRun: true })).diff).toContain('+new');
  await expect(lore.edit({ changes: [CHANGES[1]] })).rejects.toMatchObject(
    failure('bad-data', /log.db cannot be read/),
  );
  expect(repo.read('b.txt')).toBe('b\n');
  await lore.purge({ all: true, yes: true });
  expect(existsSync(storeFolder())).toBe(false);
  expect(await lore.edit({ changes: [CHANGES[1]] })).toMatchObject({ checkpoint: 1 });
});
