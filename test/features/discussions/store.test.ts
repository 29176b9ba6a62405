// The store as user data: its format, its export and import, and what a purge leaves on disk.
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { discussionEvidence } from '../../../src/features/discussions/evidence.ts';
import { exportDiscussions, importDiscussions, parseDiscussions } from '../../../src/features/discussions/portable.ts';
import { purgeAllDiscussions, purgeDiscussion } from '../../../src/features/discussions/purge.ts';
import { textHashOf } from '../../../src/features/discussions/save.ts';
import { writeStore } from '../../../src/features/discussions/store.ts';
import { connect } from '../../../src/platform/store/database.ts';
import { dataFolder } from '../../../src/project/data-folder.ts';
import { openProject } from '../../../src/project/project.ts';
import { startGitLab } from '../../platform/forge/gitlab.ts';
import { repoOn } from '../../platform/forge/server.ts';
import { createRepo } from '../../support/repo.ts';
import { CALL, comment, issue, pull, seed } from './seed.ts';

const LATER = '2024-09-01T00:00:00.000Z';

const fileOf = async (project) => join(await dataFolder(project), 'discussions.sqlite');

async function onDisk(project) {
  const folder = await dataFolder(project);
  return readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join()
    .toLowerCase();
}

function claim(project, ref, quote) {
  return writeStore(project, (store) => {
    const claims = [{ kind: 'reason', statement: `It says ${quote}`, ref, quote }];
    store.setDigest(ref, { source: textHashOf(store.get(ref)), model: 'test', summary: `About ${quote}`, claims });
  });
}

test('opens a store of format 1', async () => {
  const repo = createRepo();
  const project = await openProject(repo.root);
  copyFileSync('test/features/discussions/fixtures/format-1.sqlite', await fileOf(project));
  const lore = await repo.open();
  expect((await lore.search({ query: 'gateway bans', in: 'discussions' })).hits).toMatchObject([{ ref: 'pr:2' }]);
  expect((await lore.read({ targets: ['comment:r9002'] })).items[0].text).toContain('| const MAX_ATTEMPTS = 3;');
  const { evidence } = await discussionEvidence(project, { commits: [{ hash: 'a'.repeat(40), message: '' }] }, CALL);
  expect(evidence.map(({ ref }) => ref)).toEqual(['pr:2', 'issue:1']);
  expect(evidence[0].about).toMatch(/a model marked it: constraint/);
  await expect(lore.read({ targets: ['issue:3'] })).rejects.toThrow('issue:3 was purged');
});

test('is owner-only; a newer or damaged one is refused and left as it is', async () => {
  const repo = createRepo();
  const file = await fileOf(await seed(repo.root, [issue(1, 'Title')]));
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
  const lore = await repo.open();
  const database = connect(file);
  database.exec('pragma user_version = 99');
  database.close();
  await expect(lore.read({ targets: ['issue:1'] })).rejects.toThrow(/newer codelore. Upgrade/);
  writeFileSync(file, 'damaged'.repeat(100));
  expect((await lore.search({ query: 'title', in: 'discussions' })).gaps).toMatchObject([
    { code: 'discussions-unreadable' },
  ]);
  expect(readFileSync(file, 'utf8')).toBe('damaged'.repeat(100));
});

test('a purged discussion leaves the disk, and returns with no sync or import', async () => {
  const forge = await startGitLab();
  const { world } = forge;
  const secret = world.issue({ title: 'Xqzvault', body: 'Wjkplanet is down' });
  const { id } = world.comment(secret, 'Ask Zzyborg', { author: 'vvkperson' });
  world.issue({ title: 'Keptword' });
  const repo = repoOn(forge);
  const [lore, project] = [await repo.open(), await openProject(repo.root)];
  await lore.sync();
  // Another process that has the file open keeps the write-ahead log from being deleted.
  const other = connect(await fileOf(project));
  onTestFinished(() => other.close());
  other.exec('select * from state');
  world.edit(secret, { body: 'Qqxmoon is down' });
  await lore.sync();
  await claim(project, 'issue:1', 'Qqxmoon is down');
  const exported = await exportDiscussions(project);
  const traces = async () => [
    ...new Set((await onDisk(project)).match(/qzvault|jkplanet|zyborg|vkperson|qxmoon|keptword/g)),
  ];

  const expected = { ref: 'issue:1', comments: 1, claims: 1 };
  expect(await purgeDiscussion(project, `comment:${id}`, { dryRun: true })).toEqual(expected);
  expect(await traces()).toHaveLength(6);
  expect(await purgeDiscussion(project, 'issue:1')).toEqual(expected);
  expect(await traces()).toEqual(['keptword']);

  world.comment(secret, 'More');
  expect(await lore.sync({ full: true })).toMatchObject({ outcome: 'complete', discussions: 1 });
  await importDiscussions(project, exported, { merge: true });
  expect(await traces()).toEqual(['keptword']);
  expect(await purgeAllDiscussions(project)).toBe(1);
  expect(await traces()).toEqual([]);
  expect(await lore.sync()).toMatchObject({ discussions: 1 });
  await expect(purgeDiscussion(project, 'pr:5')).rejects.toMatchObject({ code: 'not-found' });
});

test('an export names no account or machine path, and merges by the later change', async () => {
  const from = await seed(createRepo().root, [
    pull(
      1,
      'Theirs, later',
      'A quoted reason',
      {},
      { updatedAt: LATER, author: 'first-account', comments: [comment(5, 'Yes')] },
    ),
    issue(2, 'Theirs, earlier'),
    issue(3, 'Only theirs'),
    issue(4, 'Purged there'),
  ]);
  await claim(from, 'pr:1', 'A quoted reason');
  await purgeDiscussion(from, 'issue:4');
  const text = JSON.stringify(await exportDiscussions(from));
  expect(text).not.toMatch(/first-account|reviewer|codelore-test/);
  const given = parseDiscussions(JSON.parse(text));
  given.records[0].digest.claims.push({ kind: 'reason', statement: 'Made up', ref: 'pr:1', quote: 'Never said' });

  const into = await seed(createRepo().root, [
    pull(1, 'Ours, earlier', ''),
    issue(2, 'Ours, later', '', { updatedAt: LATER }),
  ]);
  const before = await exportDiscussions(into);
  await expect(importDiscussions(into, given)).rejects.toThrow(/--merge/);
  await expect(
    importDiscussions(into, { ...given, origin: { ...given.origin, id: 1 } }, { merge: true }),
  ).rejects.toThrow(/another project/);
  expect(() => parseDiscussions({ ...given, version: 2 })).toThrow(/newer codelore/);
  expect(() => parseDiscussions({ ...given, records: [{ discussion: { kind: 'pr' } }] })).toThrow(/cannot be read/);
  expect(await exportDiscussions(into)).toEqual(before);

  expect(await importDiscussions(into, given, { merge: true })).toEqual({ added: 1, updated: 1, skipped: 1 });
  const { records, purged } = await exportDiscussions(into);
  expect(records.map(({ discussion }) => discussion.title).sort()).toEqual([
    'Only theirs',
    'Ours, later',
    'Theirs, later',
  ]);
  expect(records.flatMap(({ digest }) => digest?.claims ?? []).map(({ quote }) => quote)).toEqual(['A quoted reason']);
  expect(purged).toEqual(['issue:4']);
  expect(await importDiscussions(into, given, { merge: true })).toEqual({ added: 0, updated: 0, skipped: 3 });
});
