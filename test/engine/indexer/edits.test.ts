// An answer takes in every change made before the question.
import { readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { staleAnswers } from '../../../bench/freshness.mjs';
import { createRepo, repoAt, tempFolder } from '../../support/repo.ts';
import { codesOf, filesOf, manyFiles, pathsOf } from '../../support/shop.ts';

const define = (name) => `export function ${name}() {}\n`;
const symbols = async (lore) => (await lore.search({ query: 'fn', mode: 'symbol', limit: 1000 })).hits;
const names = async (lore) => (await symbols(lore)).map(({ ref }) => ref);

it('gives no stale answer in 100 rounds of write and query', async () => {
  const repo = createRepo({ 'a.ts': define('other') });
  expect(await staleAnswers(await repo.open(), repo.root, 100)).toEqual([]);
});

it('sees a write that keeps the size and mtime of a settled file, also after a restart', async () => {
  const repo = createRepo({ 'a.ts': define('fnOld'), 'b.ts': define('fnOld') });
  const backdate = (path) => utimesSync(join(repo.root, path), 1e9, 1e9);
  ['a.ts', 'b.ts'].forEach(backdate);
  // Until a file is two seconds old its metadata is not trusted at all.
  await sleep(2200);
  const lore = await repo.open();
  expect(await names(lore)).toEqual(['a.ts#fnOld', 'b.ts#fnOld']);
  repo.write({ 'a.ts': define('fnNew') });
  backdate('a.ts');
  expect(await names(await repo.open())).toEqual(['a.ts#fnNew', 'b.ts#fnOld']);
  expect(await names(lore)).toEqual(['a.ts#fnNew', 'b.ts#fnOld']);
});

it('follows a branch switch and new ignore rules, and keeps a nested worktree apart', async () => {
  const repo = createRepo({ 'a.ts': define('fnMain') });
  repo.git('checkout', '--quiet', '-b', 'side');
  repo.commit('Side', { 'a.ts': define('fnSide') });
  const lore = await repo.open();
  expect(await names(lore)).toEqual(['a.ts#fnSide']);
  repo.git('checkout', '--quiet', 'main');
  repo.git('worktree', 'add', '--quiet', 'trees/side', 'side');
  expect(await names(await repoAt(join(repo.root, 'trees/side')).open())).toEqual(['a.ts#fnSide']);
  expect(await names(lore)).toEqual(['a.ts#fnMain']);
  repo.write({ '.mcpignore': 'a.ts\n' });
  expect(await names(lore)).toEqual([]);
});

it('answers as a fresh index does after 50 seeded adds, edits, renames and deletes', async () => {
  const repo = createRepo({ 'f0.ts': define('fnStart') });
  const lore = await repo.open();
  const path = fc.tuple(fc.nat(20), fc.constantFrom('ts', 'js', 'py')).map(([n, type]) => `f${n}.${type}`);
  const steps = fc.sample(fc.tuple(fc.constantFrom('write', 'write', 'rename', 'delete'), path, path, fc.nat()), {
    seed: 7,
    numRuns: 50,
  });
  for (const [round, [action, to, , pick]] of steps.entries()) {
    const present = await filesOf(lore);
    const from = present[pick % present.length];
    if (action === 'write' || !from)
      repo.write({ [to]: `${'\n'.repeat(pick % 3)}${define(`fn${round}`)}def fnPy${round}(): pass\n` });
    else if (action === 'rename') renameSync(join(repo.root, from), join(repo.root, to));
    else repo.remove(from);
    await symbols(lore);
  }
  process.env.CODELORE_HOME = tempFolder();
  const fresh = await repo.open();
  expect((await symbols(fresh)).length).toBeGreaterThan(2);
  expect(await symbols(lore)).toEqual(await symbols(fresh));
  expect(await lore.search({ query: 'fn pass export' })).toEqual(await fresh.search({ query: 'fn pass export' }));
});

it('says so when it answers from a part, while text search is complete', async () => {
  const lore = await createRepo(manyFiles(200)).open();
  const early = await lore.search({ query: 'step7x3', mode: 'symbol' }, { patience: 0 });
  expect(codesOf(early)).toContain('indexing');
  await expect(lore.read({ targets: ['neverDefined'] }, { patience: 0 })).rejects.toMatchObject({ code: 'indexing' });
  expect(pathsOf(await lore.search({ query: 'step7x3(', mode: 'text' }))).toEqual(['src/m7.ts']);
  const late = await lore.search({ query: 'step7x3', mode: 'symbol' });
  expect([late.hits[0].ref, late.gaps]).toEqual(['src/m7.ts#step7x3', []]);
});

it('carries on when the cache is deleted under it', async () => {
  const repo = createRepo({ 'a.ts': define('fnOne') });
  const lore = await repo.open();
  const { folder } = (await lore.index({ vectors: false })).cache;
  // Windows refuses to delete an open file, which protects the cache just as well.
  if (process.platform !== 'win32') rmSync(folder, { recursive: true });
  repo.write({ 'a.ts': define('fnTwo') });
  expect(await names(lore)).toEqual(['a.ts#fnTwo']);
  expect((await lore.status()).files).toBe(1);
});

it('writes nothing into the repository', async () => {
  const repo = createRepo({ 'a.ts': define('fnOne') });
  const state = () =>
    readdirSync(repo.root, { recursive: true }).map((name) => [name, statSync(join(repo.root, name)).mtimeMs]);
  const before = state();
  const lore = await repo.open();
  await lore.index({ vectors: false });
  await lore.search({ query: 'fnOne', revision: 'HEAD' });
  expect(state()).toEqual(before);
});
