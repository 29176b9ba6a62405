// Several processes on one cache, and caches that were damaged or left half built.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { trimCache } from '../../../src/platform/store/cache-folders.ts';
import { connect } from '../../../src/platform/store/database.ts';
import { tryLock } from '../../../src/platform/store/lock.ts';
import { CLI, createRepo, tempFolder, writeFiles } from '../../support/repo.ts';
import { codesOf, manyFiles } from '../../support/shop.ts';

const large = createRepo(manyFiles(200));
const COMPLETE = { files: 200, symbols: 6000, pending: 0 };
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

function startIndexing(root) {
  const child = spawn(process.execPath, [CLI, '-C', root, 'index', '--no-vectors'], { stdio: 'ignore' });
  onTestFinished(() => child.kill('SIGKILL'));
  return child;
}

it('leaves the build to the process that holds the lock, and takes over when that one is killed', async () => {
  const lore = await large.open();
  const { folder } = (await lore.status()).cache;
  const lock = join(folder, 'facts.lock');
  const release = tryLock(lock);
  expect(codesOf(await lore.search({ query: 'step7x3' }, { patience: 400 }))).toContain('indexing');
  expect((await lore.status()).files).toBe(0);
  await lore.close();
  release();

  const watcher = await large.open();
  const child = startIndexing(large.root);
  const ended = once(child, 'exit');
  await eventually(async () => expect((await watcher.status()).files).toBeGreaterThan(0));
  child.kill('SIGKILL');
  await ended;
  expect(await watcher.index({ vectors: false })).toMatchObject(COMPLETE);
});

it.runIf(process.platform !== 'win32')('stops a command that parses on its own thread at Ctrl+C', async () => {
  const repo = createRepo(manyFiles(1000));
  const watcher = await repo.open();
  const child = startIndexing(repo.root);
  const ended = once(child, 'exit');
  await eventually(async () => expect((await watcher.status()).files).toBeGreaterThan(0));
  child.kill('SIGINT');
  expect(await ended).toEqual([1, null]);
  expect((await watcher.status()).pending).toBeGreaterThan(0);
});

it("rebuilds a truncated or overwritten index, ignores another version's, and leaves user data alone", async () => {
  const repo = createRepo(manyFiles(20));
  writeFiles(process.env.CODELORE_HOME, { 'data/mine': 'kept' });
  const build = async () => {
    const lore = await repo.open();
    const status = await lore.index({ vectors: false });
    await lore.close();
    expect(status).toMatchObject({ files: 20, symbols: 600 });
    return status.cache.folder;
  };
  const folder = await build();
  const name = readdirSync(folder).find((file) => /^facts-.*\.db$/.test(file));
  for (const damage of [
    () => truncateSync(join(folder, name), statSync(join(folder, name)).size >> 1),
    () => truncateSync(join(folder, name), 0),
    () =>
      writeFiles(folder, { [name]: 'rubbish '.repeat(999), 'facts.lock': 'rubbish '.repeat(999), 'facts-0ld.db': 'x' }),
  ]) {
    damage();
    await build();
  }
  expect(readFileSync(join(process.env.CODELORE_HOME, 'data/mine'), 'utf8')).toBe('kept');
});

it('opens and reads the index while another connection is writing', async () => {
  const repo = createRepo({ 'a.ts': 'export const a = 1;\n' });
  const { folder } = (await (await repo.open()).index({ vectors: false })).cache;
  const writer = connect(
    join(
      folder,
      readdirSync(folder).find((file) => /^facts-.*\.db$/.test(file)),
    ),
  );
  onTestFinished(() => writer.close());
  writer.exec('begin immediate');
  expect((await (await repo.open()).search({ query: 'a', mode: 'symbol', revision: 'HEAD' })).total).toBe(1);
});

it('lets 6 processes open a store that does not exist yet', async () => {
  const runs = await Promise.all(Array.from({ length: 6 }, () => large.cli(['index', '--no-vectors', '--json'])));
  for (const { stdout, stderr } of runs) expect([stderr, JSON.parse(stdout)]).toMatchObject(['', COMPLETE]);
});

it('keeps 4 servers current through 200 edits, with a small WAL', async () => {
  const repo = createRepo({ 'a.ts': '' });
  const servers = await Promise.all([1, 2, 3, 4].map(() => repo.mcp()));
  for (let round = 0; round < 50; round++) {
    for (const n of [1, 2, 3, 4]) repo.write({ [`f${n}.ts`]: `export function round${round}file${n}() {}\n` });
    const answers = await Promise.all(
      servers.map(({ call }, n) => call('read', { targets: [`round${round}file${n + 1}`] })),
    );
    for (const [n, answer] of answers.entries()) expect(answer).toContain(`f${n + 1}.ts#round${round}file${n + 1} `);
  }
  const { cache } = await (await repo.open()).status();
  expect(cache.bytes).toBeLessThan(64e6);
});

it.runIf(process.platform === 'linux')('neither writes nor works while idle, and watches nothing ignored', async () => {
  const repo = createRepo({ 'a.ts': 'clean', '.gitignore': 'out/\n' });
  repo.write({ 'a.ts': 'dirty', ...Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`out/${n}/a.js`, ''])) });
  const { call, transport } = await repo.mcp();
  const proc = (name) => readFileSync(`/proc/${transport.pid}/${name}`, 'utf8');
  const watched = () =>
    readdirSync(`/proc/${transport.pid}/fdinfo`).flatMap((fd) =>
      [...proc(`fdinfo/${fd}`).matchAll(/^inotify .*? ino:(\w+)/gm)].map(([, inode]) => BigInt(`0x${inode}`)),
    );
  // A watch starts only after repeated queries.
  await eventually(async () => {
    await call('search', { query: 'dirty' });
    expect(watched()).not.toEqual([]);
  });
  const home = process.env.CODELORE_HOME;
  const activity = () => ({
    ticks: proc('stat').split(' ').slice(13, 17),
    files: readdirSync(home, { recursive: true }).map((name) => statSync(join(home, name)).mtimeMs),
  });
  await eventually(async () => {
    const before = activity();
    await sleep(1000);
    expect(activity()).toEqual(before);
  });
  expect(watched()).toEqual([statSync(repo.root, { bigint: true }).ino]);
});

it('trims the least recently used indexes, and the facts of releases no longer in use', () => {
  const cache = tempFolder();
  const filler = 'x'.repeat(100_000);
  const files = ['kept/facts-new.db', 'kept/facts-new.db-wal', 'kept/facts-old.db', 'recent/a', 'old/a'];
  writeFiles(cache, Object.fromEntries(files.map((path) => [path, filler])));
  for (const path of ['old', 'kept/facts-old.db', 'kept/facts-new.db']) utimesSync(join(cache, path), 1e9, 1e9);
  trimCache(join(cache, 'kept'), 350_000);
  expect(files.filter((path) => existsSync(join(cache, path)))).toEqual([
    'kept/facts-new.db',
    'kept/facts-new.db-wal',
    'recent/a',
  ]);
});
