// No edit overwrites what another process or the user has just written.
import { expect, it } from 'vitest';
import { failure, numberedLines, project, replace, write } from './support.ts';

it('lands every edit when several processes and calls edit one file at once', async () => {
  const repo = await project({ 'a.txt': numberedLines(9) });
  const change = (line) => replace('a.txt', `line ${line}`, `done ${line}`);
  const other = await repo.open();
  await Promise.all([
    ...[1, 2].map((line) => repo.cli(['edit', JSON.stringify(change(line))])),
    ...[3, 4, 5].map((line) => repo.edit(change(line))),
    ...[6, 7, 8, 9].map((line) => other.edit({ changes: [change(line)] })),
  ]);
  expect(repo.read('a.txt')).toBe(numberedLines(9).replaceAll('line', 'done'));
  await repo.session('end', { discard: true });
  expect(repo.read('a.txt')).toBe(numberedLines(9));
});

it('does not overwrite a file that changed since it was read', async () => {
  const repo = await project({ 'a.txt': 'a\n' });
  const [{ hash }] = (await repo.lore.read({ targets: ['a.txt'] })).items;
  const { files } = await repo.edit(write('a.txt', 'b\n', { expect: hash }));
  await expect(repo.edit({ op: 'delete', path: 'a.txt', expect: hash })).rejects.toMatchObject(
    failure('conflict', /changed since/),
  );
  expect(await repo.edit(write('a.txt', 'c\n', { expect: files[0].hash }))).toMatchObject({ applied: true });
});
