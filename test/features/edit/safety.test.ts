// No byte of the user's work is lost: under kills, other processes, and random histories.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { failure, numberedLines, project, replace, stateOf, write } from './support.ts';

/** Gives whether the process died before it was done. */
function killed(root, method, input, step, everywhere = false) {
  const args = ['test/features/edit/fixtures/killed.mjs', JSON.stringify({ root, method, input, step, everywhere })];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect(stderr).toBe('');
  return status !== 0;
}

it('puts right a batch that was killed midway, and keeps what the user did since', async () => {
  const repo = await project({ 'a.txt': numberedLines(9), 'b.txt': 'b\n', 'c.txt': 'c\n', 'd.txt': 'd\n' });
  const start = repo.state();
  const changes = [
    replace('a.txt', 'line 1', 'agent'),
    { op: 'move', path: 'b.txt', to: 'new/b.txt' },
    { op: 'delete', path: 'c.txt' },
    write('d.txt', 'D\n'),
  ];
  for (const step of [1, 4]) {
    expect(killed(repo.root, 'edit', { changes }, step)).toBe(true);
    expect(repo.state()).not.toEqual(start);
    expect((await repo.session('status')).gaps).toMatchObject([{ code: 'recovered' }]);
    expect(repo.state()).toEqual(start);
  }
  killed(repo.root, 'edit', { changes }, 2);
  repo.write({ 'a.txt': `${repo.read('a.txt')}user\n` });
  expect((await repo.session('undo')).gaps).toMatchObject([{ message: expect.stringContaining('except in a.txt') }]);
  expect(repo.state()).toEqual({ ...start, 'a.txt': `${start['a.txt']}user\n` });
});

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

const PATHS = ['a.txt', 'b.txt', 'sub/c.txt', 'sub/deep/d.txt'];
const STEPS = [
  ...['edit', 'edit', 'edit', 'edit', 'move', 'delete', 'user', 'user', 'user', 'user', 'user commits'],
  ...[
    'undo',
    'undo',
    'undo any',
    'undo any',
    'start',
    'start',
    'switch',
    'switch',
    'switch',
    'merge',
    'discard',
    'keep',
  ],
];

// The agent only ever adds lines of its own, and deletes only files that hold none of the user's. So after any step
// each line of the user's must stand in the files exactly once, and an action that is refused must change nothing.
it('loses no line of the user and never alters their .git, in random histories', async () => {
  const step = fc.record({
    kind: fc.constantFrom(...STEPS),
    path: fc.constantFrom(...PATHS),
    other: fc.constantFrom(...PATHS),
    pick: fc.nat(40),
    dies: fc.constantFrom(true, ...Array(11).fill(false)),
  });
  const seen = { kills: 0, conflicts: 0, changes: 0 };
  for (const steps of fc.sample(fc.array(step, { minLength: 60, maxLength: 60 }), {
    seed: 6,
    unbiased: true,
    numRuns: Number(process.env.CODELORE_TEST_HISTORIES ?? 3),
  })) {
    const mine = ['user a\r\n', 'user b\r\n', 'user c\n'];
    const repo = await project({ 'a.txt': mine[0] + mine[1], 'sub/c.txt': mine[2] });
    const textOf = (path) => (existsSync(join(repo.root, path)) ? repo.read(path) : undefined);
    let [git, last] = [stateOf(join(repo.root, '.git')), 0];
    for (const [turn, { kind, path, other, pick, dies }] of steps.entries()) {
      const lines = textOf(path)?.split(/(?<=\n)/) ?? [];
      const name = ['main', 'one', 'two'][pick % 3];
      if (kind.startsWith('user')) {
        mine.push(`user ${turn}.${pick % 2 ? '\r' : ''}\n`);
        repo.write({ [path]: lines.toSpliced(pick % (lines.length + 1), 0, mine.at(-1)).join('') });
        if (kind === 'user commits') repo.commit('Mine');
        git = stateOf(join(repo.root, '.git'));
        continue;
      }
      const anchor = lines[pick % lines.length];
      const added = anchor ? replace(path, anchor, `${anchor}agent ${turn}.\n`) : write(path, `agent ${turn}.\n`);
      const input = {
        edit: {
          changes: [
            added,
            ...(textOf(other) === undefined && other !== path ? [write(other, `agent ${turn}!\n`)] : []),
          ],
        },
        move: { changes: [{ op: 'move', path, to: other }] },
        delete: { changes: [lines.join('').includes('user') ? added : { op: 'delete', path }] },
        undo: { action: 'undo' },
        'undo any': { action: 'undo', checkpoint: Math.max(1, last - (pick % 6)) },
        discard: { action: 'end', name, discard: true },
        keep: { action: 'end', name },
      }[kind] ?? { action: kind, name };
      const [method, before] = [input.changes ? 'edit' : 'session', repo.state()];
      if (dies && /edit|move|undo|switch|discard/.test(kind)) {
        const died = killed(repo.root, method, input, pick % 3 ? pick % 2 : pick % 9, pick % 3 === 0);
        await repo.session('status');
        if (died) expect(repo.state()).toEqual(before);
        seen.kills += died;
      } else {
        const result = await repo.lore[method](input).catch((error) => error);
        if (result instanceof Error) {
          expect([result.name, repo.state()]).toEqual(['LoreError', before]);
          seen.conflicts += /overlap/.test(result.message);
        } else if (
          result.checkpoint &&
          /edit|move|delete|undo|discard/.test(kind) &&
          pick % 4 === 0 &&
          result.files.length > 0
        ) {
          const after = repo.state();
          const undo = await repo.session('undo', { checkpoint: result.checkpoint });
          expect(repo.state()).toEqual(before);
          await repo.session('undo', { checkpoint: undo.checkpoint });
          expect(repo.state()).toEqual(after);
        }
        last = result.checkpoint ?? last;
        seen.changes += result.files?.length > 0;
      }
      const present = PATHS.flatMap((each) => textOf(each)?.split(/(?<=\n)/) ?? []).filter((line) =>
        line.startsWith('user'),
      );
      expect(present.sort(), `turn ${turn}: ${JSON.stringify(input)}`).toEqual(mine.toSorted());
    }
    expect(stateOf(join(repo.root, '.git'))).toEqual(git);
  }
  if (process.env.CODELORE_TEST_HISTORIES) console.log(seen);
  for (const [what, amount] of Object.entries(seen)) expect(amount, what).toBeGreaterThan(0);
}, 900_000);
