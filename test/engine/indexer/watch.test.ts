// While a watch replaces the scan of the working tree, the next query must still see every kind of change.
import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { currentTree } from '../../../src/platform/workspace/current-tree.ts';
import { scanWorkingTree } from '../../../src/platform/workspace/working-tree.ts';
import { openProject } from '../../../src/project/project.ts';
import { createRepo } from '../../support/repo.ts';

const listing = ({ files, skipped }) => [
  ...files.map(({ path, size }) => `${path} ${size}`),
  ...skipped.map(({ path }) => path),
];

test.runIf(process.platform === 'linux')('a watched tree equals a swept one after each kind of change', async () => {
  const repo = createRepo({ 'src/a.ts': 'a', '.gitignore': 'build/\n*.log\n', 'logs/x.log': '', 'build/out.js': '' });
  mkdirSync(join(repo.root, 'empty/deeper'), { recursive: true });
  const project = await openProject(repo.root);
  onTestFinished(() => project.close());
  const changes = [
    () => repo.write({ 'src/a.ts': 'longer' }),
    () => {
      repo.write({ 'src/a.tmp': 'saved safely' });
      renameSync(join(repo.root, 'src/a.tmp'), join(repo.root, 'src/a.ts'));
    },
    () => {
      repo.write({ 'src/a.ts': 'committed' });
      repo.git('commit', '-qam', 'Change');
    },
    () => repo.write({ 'empty/deeper/b.ts': 'b' }),
    () => repo.write({ 'empty/deeper/b.ts': 'b'.repeat(8_000_001) }),
    () => repo.write({ 'empty/deeper/b.ts': 'b' }),
    () => repo.remove('empty/deeper/b.ts'),
    () => repo.write({ 'logs/kept.txt': 'c' }),
    () => repo.write({ 'new/inner/d.ts': 'd' }),
    () => repo.write({ 'new/inner/d.ts': 'dd' }),
    () => renameSync(join(repo.root, 'new'), join(repo.root, 'moved')),
    () => symlinkSync('a.ts', join(repo.root, 'src/link.ts')),
    () => repo.git('add', '--force', 'build/out.js'),
    () => repo.write({ 'build/out.js': 'built' }),
    () => repo.git('rm', '--cached', '--force', 'build/out.js'),
    () => repo.write({ '.git/info/exclude': 'moved/\n' }),
    () => repo.write({ '.gitignore': 'build/\n' }),
    () => repo.write({ '.mcpignore': 'logs/\n' }),
    () => repo.remove('src'),
  ];
  for (const change of changes) {
    // Only a watch gives the same object twice.
    await vi.waitFor(async () => expect(await currentTree(project)).toBe(await currentTree(project)), {
      timeout: 60_000,
    });
    const before = listing(await currentTree(project));
    change();
    const after = listing(await currentTree(project));
    expect(after, String(change)).not.toEqual(before);
    expect(after, String(change)).toEqual(listing(await scanWorkingTree(project)));
  }
});
