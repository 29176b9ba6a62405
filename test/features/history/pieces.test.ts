import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changeCounts, companionsOf } from '../../../src/features/history/companions.ts';
import { designRecords } from '../../../src/features/history/design-records.ts';
import { diffCommits } from '../../../src/platform/git/diff.ts';
import { workingStatus } from '../../../src/platform/git/status.ts';
import { diffWorkTree } from '../../../src/platform/workspace/diff.ts';
import { projectAt } from '../../support/project.ts';
import { createRepo } from '../../support/repo.ts';

const call = { via: 'library', signal: new AbortController().signal, maxWaitMs: 1000, progress() {} };

test('status and diff give paths from a root below the top, odd names included', async () => {
  const odd = 'naïve b/[id] file.ts';
  const repo = createRepo({ 'top.txt': '1\n', [`app/${odd}`]: 'a\r\n\r\nb\r\n', 'app/old name.ts': 'one\ntwo\n' });
  repo.git('config', 'diff.suppressBlankEmpty', 'true');
  repo.git('mv', 'app/old name.ts', 'app/new name.ts');
  repo.write({ 'top.txt': '2\n', [`app/${odd}`]: 'a\r\n\r\n-- c\r\n', 'app/deep/new.ts': 'x\n' });
  const root = join(repo.root, 'app');
  expect(await workingStatus(root)).toEqual({
    branch: 'main',
    head: repo.git('rev-parse', 'HEAD'),
    changes: [
      { path: odd, unstaged: 'modified' },
      { path: 'new name.ts', oldPath: 'old name.ts', staged: 'renamed' },
      { path: 'deep/new.ts', untracked: true },
    ],
  });
  const expected = [
    { path: 'deep/new.ts', status: 'added', hunks: [{ newStart: 1, newCount: 1, lines: ['+x'] }] },
    { path: odd, status: 'modified', hunks: [{ oldCount: 3, lines: [' a', ' ', '-b', '+-- c'] }] },
    { path: 'new name.ts', oldPath: 'old name.ts', status: 'renamed', hunks: [] },
  ];
  expect((await diffWorkTree(root)).files).toMatchObject(expected);
  repo.commit('Change');
  expect((await diffCommits(root, 'HEAD~', 'HEAD')).files).toMatchObject(expected);
});

test('companions follow renames and leave out sweeps, hidden files and bots', async () => {
  const repo = createRepo({ '.mcpignore': 'private.ts\n' });
  const touch = (round, paths, author) =>
    repo.commit('Work', Object.fromEntries(paths.map((path) => [path, `${path} ${round}\n`])), `--author=${author}`);
  for (const round of [1, 2, 3]) touch(round, ['a.ts', 'b.ts', 'private.ts'], 'first@example.com <first@example.com>');
  touch(4, ['a.ts', 'once.ts'], 'update[bot] <bot@example.com>');
  for (const round of [5, 6])
    touch(round, ['a.ts', ...Array.from({ length: 40 }, (_, n) => `${n}.ts`)], 'Sweep <s@example.com>');
  renameSync(join(repo.root, 'b.ts'), join(repo.root, 'c.ts'));
  repo.commit('Rename');
  const project = await projectAt(repo.root);
  expect(await companionsOf(project, ['a.ts'], call)).toMatchObject({
    files: [{ path: 'c.ts', with: 'a.ts', together: 3, of: 4 }],
    people: [{ name: 'first', commits: 3 }],
  });
  const { counts } = await changeCounts(project, call);
  expect(['a.ts', 'b.ts', 'c.ts', 'private.ts'].map((path) => counts.get(path))).toEqual([6, undefined, 3, undefined]);
});

test('design records carry their status in each common style', async () => {
  const repo = createRepo({
    'ARCHITECTURE.md': '# Shape\n\nThe status of a job is kept in memory.\n',
    'docs/adr/0001-files.md':
      '# 1. Use files\n\nDate: 2020-01-02\n\n## Status\n\nSuperceded by [2. SQL](0002-sql.md)\n',
    'docs/adr/0002-sql.md': '\uFEFF# 2. Use SQL\r\n\r\n* **Status:** Accepted\r\n',
    'docs/adr/0003-queue.md': '---\nstatus: "accepted"\ndate: 2022-03-04\n---\n# Use a queue\n\nSupersedes ADR-0002.\n',
    'docs/adr/0004-stream.md': '# Use a stream\n\n| Status | Proposed |\n\nSupersedes: 0003\n',
    'docs/adr/template.md': '# Title\n',
  });
  expect(await designRecords(await projectAt(repo.root))).toEqual([
    { path: 'ARCHITECTURE.md', title: 'Shape', current: true },
    {
      path: 'docs/adr/0001-files.md',
      title: '1. Use files',
      status: 'superseded',
      date: '2020-01-02',
      supersededBy: 'docs/adr/0002-sql.md',
      current: false,
    },
    {
      path: 'docs/adr/0002-sql.md',
      title: '2. Use SQL',
      status: 'superseded',
      supersededBy: 'docs/adr/0003-queue.md',
      current: false,
    },
    { path: 'docs/adr/0003-queue.md', title: 'Use a queue', status: 'accepted', date: '2022-03-04', current: true },
    { path: 'docs/adr/0004-stream.md', title: 'Use a stream', status: 'proposed', current: false },
  ]);
  repo.write({ 'codelore.json': '{ "designRecords": false }' });
  expect(await designRecords(await projectAt(repo.root))).toEqual([]);
});
