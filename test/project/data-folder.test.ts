// Which folders share user data.
import { cpSync, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { dataFolder, findDataFolder } from '../../src/project/data-folder.ts';
import { openProject } from '../../src/project/project.ts';
import { createRepo, tempFolder } from '../support/repo.ts';

const folderOf = async (root) => dataFolder(await openProject(root));
const elsewhere = () => join(tempFolder(), 'api');

it('is made on first use only, once, for its owner alone', async () => {
  const { root } = createRepo({ 'a.ts': 'a' });
  expect(await findDataFolder(await openProject(root))).toBeUndefined();
  expect(existsSync(join(process.env.CODELORE_HOME, 'data'))).toBe(false);
  const folders = await Promise.all([root, root, root].map(folderOf));
  expect(new Set(folders).size).toBe(1);
  if (process.platform !== 'win32') expect(statSync(folders[0]).mode & 0o777).toBe(0o700);
});

it('is shared by worktrees and subfolders, and not by a namesake or a second clone', async () => {
  const repo = createRepo({ 'src/a.ts': 'a' }, { name: 'api' });
  const [worktree, clone] = [elsewhere(), elsewhere()];
  repo.git('worktree', 'add', '--quiet', worktree);
  repo.git('clone', '--quiet', '.', clone);
  const own = await folderOf(repo.root);
  for (const root of [worktree, join(repo.root, 'src')]) expect(await folderOf(root)).toBe(own);
  for (const root of [clone, createRepo({ 'b.ts': 'b' }, { name: 'api' }).root])
    expect(await folderOf(root)).not.toBe(own);
});

it('follows a rename, and is not inherited by what takes the old place', async () => {
  const repo = createRepo({ 'a.ts': 'a' });
  const own = await folderOf(repo.root);
  const renamed = elsewhere();
  renameSync(repo.root, renamed);
  renameSync(createRepo({ 'b.ts': 'b' }).root, repo.root);
  expect(await folderOf(repo.root)).not.toBe(own);
  expect(await folderOf(renamed)).toBe(own);
});

it('is found after a restore in the same place, and not by a copy of a checkout that was only renamed', async () => {
  const { root } = createRepo({ 'a.ts': 'a' });
  const [own, backup] = [await folderOf(root), elsewhere()];
  cpSync(root, backup, { recursive: true });
  rmSync(root, { recursive: true });
  cpSync(backup, root, { recursive: true });
  expect(await folderOf(root)).toBe(own);
  renameSync(root, `${root}-old`);
  cpSync(backup, root, { recursive: true });
  expect(await folderOf(root)).not.toBe(own);
  expect(await folderOf(`${root}-old`)).toBe(own);
});

it('stays through git init, the first commit and a rewritten history', async () => {
  const repo = createRepo({ 'a.ts': 'a' }, { git: false });
  const own = await folderOf(repo.root);
  expect(await folderOf(createRepo({ 'a.ts': 'a' }, { git: false }).root)).not.toBe(own);
  for (const step of [
    () => repo.git('init', '--quiet'),
    () => repo.commit('One'),
    () => repo.commit('Two', {}, '--amend'),
  ]) {
    step();
    expect(await folderOf(repo.root)).toBe(own);
  }
});
