// Data stays with its checkout, and `doctor` and `attach` deal with what has lost one.
import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { createRepo, repoAt, runCli, tempFolder } from '../../support/repo.ts';
import { useHome } from '../setup/home.ts';

const elsewhere = () => join(tempFolder(), 'app');
const at = (root) => repoAt(root).open();
const textsAt = async (root) => (await (await at(root)).memory()).memories.map(({ text }) => text).sort();
const write = (path) => ({ changes: [{ op: 'write', path, text: 'new\n' }] });

async function used(repo = createRepo({ 'a.ts': 'a' })) {
  const lore = await repo.open();
  await lore.remember({ text: 'Mine' });
  await lore.edit(write('edited.txt'));
  await lore.close();
  return repo;
}

it.each([
  ['beside it', (root) => `${root}-old`],
  ['far away', elsewhere],
])('a checkout that was moved %s keeps its data, and a new clone in its place gets none', async (_, place) => {
  const { root } = await used();
  const old = place(root);
  renameSync(root, old);
  repoAt(old).git('clone', '--quiet', '.', root);
  expect(await textsAt(root)).toEqual([]);
  await (await at(root)).remember({ text: 'New' });
  expect([await textsAt(old), await textsAt(root)]).toEqual([['Mine'], ['New']]);
  await (await at(old)).session({ action: 'undo' });
  expect(repoAt(old).git('status', '--porcelain')).toBe('');
  expect((await (await at(root)).attach()).unattached).toEqual([]);
});

it.each(['clone', 'copy'])("a %s of a template never gets another project's memory", async (way) => {
  const first = await used();
  first.git('remote', 'add', 'origin', 'https://example.com/first.git');
  const second = elsewhere();
  if (way === 'copy') cpSync(first.root, second, { recursive: true });
  else first.git('clone', '--quiet', '.', second);
  repoAt(second).git('remote', 'set-url', 'origin', 'https://example.com/second.git');
  const renamed = elsewhere();
  renameSync(first.root, renamed);
  expect((await repoAt(second).cli(['brief'])).stdout).not.toContain('Mine');
  renameSync(second, first.root);
  expect([await textsAt(first.root), await textsAt(renamed)]).toEqual([[], ['Mine']]);
});

it.each([
  [
    'a copy whose original was deleted',
    ({ root }, other) => {
      cpSync(root, other, { recursive: true });
      rmSync(root, { recursive: true });
      return other;
    },
  ],
  [
    'a shallow clone in the same place',
    ({ root, git, commit }, other) => {
      commit('Second');
      git('clone', '--quiet', '--bare', '.', other);
      rmSync(root, { recursive: true });
      repoAt(other).git('clone', '--quiet', '--depth=1', pathToFileURL(other).href, root);
      return root;
    },
  ],
])('%s is told of the data, which doctor lists and one command attaches', async (_, replace) => {
  useHome();
  const repo = repoAt(replace(await used(), elsewhere()));
  const [command] = /codelore attach \w+/.exec((await repo.cli(['brief'])).stdout);
  expect((await repo.cli(['doctor'])).stdout).toContain(`(1 personal memory, edit sessions, an audit log): ${command}`);
  expect((await repo.cli(command.split(' ').slice(1))).stdout).toMatch(/^Attached the data of /);
  expect(await textsAt(repo.root)).toEqual(['Mine']);
  expect((await (await repo.open()).attach()).unattached).toEqual([]);
});

it('follows the rename of a root outside git, and does not go to a new folder of that name', async () => {
  const { root } = await used(createRepo({ 'a.ts': 'a' }, { git: false }));
  const renamed = elsewhere();
  renameSync(root, renamed);
  mkdirSync(root);
  expect([await textsAt(root), await textsAt(renamed)]).toEqual([[], ['Mine']]);
});

it('merges into data that is already here, and sets aside what cannot be merged', async () => {
  const [old, repo] = [await used(), createRepo({ 'edited.txt': 'new\n' })];
  let lore = await repo.open();
  await lore.remember({ text: 'Ours' });
  await lore.edit(write('ours.txt'));
  await expect(lore.attach({ id: old.root })).rejects.toThrow('No data without a checkout');
  rmSync(old.root, { recursive: true });
  expect(await lore.attach({ id: old.root })).toMatchObject({
    gaps: [{ code: 'not-attached' }],
    unattached: [{ holds: ['edit sessions'] }],
  });
  expect(await textsAt(repo.root)).toEqual(['Mine', 'Ours']);
  expect((await lore.approve({ log: true, path: 'edited.txt' })).log).toHaveLength(1);
  await lore.close();
  await repo.cli(['attach', old.root, '--swap']);
  lore = await repo.open();
  expect(JSON.stringify(await lore.session({ action: 'diff' }))).toContain('edited.txt');
});

it("a subfolder root's sessions follow its rename, or are attached if the folder was made anew", async () => {
  const repo = createRepo({ 'web/a.ts': 'a' });
  const [web, site, www] = ['web', 'site', 'www'].map((name) => join(repo.root, name));
  const sessionsAt = async (root) => (await (await at(root)).session({ action: 'list' })).sessions.length;
  await used(repoAt(web));
  repo.git('mv', 'web', 'site');
  mkdirSync(web);
  await (await at(site)).edit(write('second.txt'));
  expect([await sessionsAt(site), await sessionsAt(web)]).toEqual([1, 0]);

  cpSync(site, www, { recursive: true });
  rmSync(site, { recursive: true });
  expect((await (await repo.open()).attach()).unattached).toMatchObject([{ id: 'site/' }]);
  expect((await (await at(www)).attach({ id: 'site/' })).unattached).toEqual([]);
  await (await at(www)).session({ action: 'undo', checkpoint: 1 });
  expect(existsSync(join(www, 'edited.txt'))).toBe(false);
  expect((await runCli(['session', 'list'], { cwd: www })).stderr).toContain('www/ has sessions of its own');
});
