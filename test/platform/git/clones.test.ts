// Git settings and kinds of clone that change what git prints.
import { createHash } from 'node:crypto';
import { chownSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { createRepo, repoAt, tempFolder } from '../../support/repo.ts';

const source = (rate) =>
  `export function levy(price) {\n  // Rounded to whole cents.\n  const rate = ${rate};\n  return price * rate;\n}\n`;

function renamedTwice() {
  const repo = createRepo({ 'old.js': source(1) });
  repo.commit('Raise', { 'old.js': source(2) });
  repo.remove('old.js');
  repo.commit('Rename', { 'tax.js': source(3) });
  return repo;
}

it.each(['log.showRoot', 'diff.renames'])('gives the whole history with %s=false', async (setting) => {
  const repo = renamedTwice();
  repo.git('config', setting, 'false');
  const lore = await repo.open();
  for (const path of ['tax.js', 'tax.js#levy']) {
    const { commits } = await lore.git({ action: 'log', path });
    expect(commits.map(({ message }) => message)).toEqual(['Rename', 'Raise', 'Start']);
  }
});

it.runIf(process.getuid?.() === 0)('names the cause where another user owns the repository', async () => {
  const repo = createRepo({ 'tax.js': source(1) });
  chownSync(repo.root, 65534, 65534);
  const lore = await repo.open();
  await expect(lore.git({ action: 'log' })).rejects.toThrow('safe.directory');
  await expect(lore.impact({})).rejects.toThrow('safe.directory');
  await expect(lore.release({})).rejects.toThrow('safe.directory');
  expect(JSON.stringify(await lore.why({ target: 'tax.js' }))).toContain('safe.directory');
  expect((await lore.gates({})).gates[1]).toMatchObject({ name: 'clean', state: 'red' });
});

it('takes an LFS file for modified only if it differs from its pointer', async () => {
  const pointer = (text) =>
    `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash('sha256').update(text).digest('hex')}\nsize ${text.length}\n`;
  const repo = createRepo({
    '.gitattributes': '*.bin filter=lfs\n',
    'same.bin': pointer('one'),
    'other.bin': pointer('two'),
  });
  repo.git('config', 'filter.lfs.clean', 'false');
  repo.write({ 'same.bin': 'one', 'other.bin': 'TWO' });
  utimesSync(join(repo.root, 'same.bin'), 1, 1);
  const lore = await repo.open();
  expect((await lore.git({ action: 'status' })).changes.map(({ path }) => path)).toEqual(['other.bin']);
  expect((await lore.git({ action: 'diff' })).files.map(({ path }) => path)).toEqual(['other.bin']);
});

it('says that a blobless clone lacks old contents, and the command that it names brings them', async () => {
  const origin = renamedTwice();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const clone = repoAt(join(tempFolder(), 'clone'));
  origin.git('clone', '--quiet', '--filter=blob:none', pathToFileURL(origin.root).href, clone.root);
  const lore = await clone.open();
  const questions = [
    () => lore.git({ action: 'log', path: 'tax.js' }),
    () => lore.git({ action: 'blame', path: 'tax.js' }),
    () => lore.git({ action: 'show', revision: 'HEAD~1' }),
    () => lore.search({ query: 'levy', revision: 'HEAD~1' }),
    () => lore.read({ targets: ['old.js'], revision: 'HEAD~1' }),
    () => lore.why({ target: 'tax.js#levy' }),
  ];
  const answer = (ask) => ask().then(JSON.stringify, ({ message }) => message);
  for (const ask of questions)
    expect.soft(await answer(ask), `${ask}`).toMatch(/partial clone.*git fetch --refetch --no-filter/);
  clone.git('fetch', '--quiet', '--refetch', '--no-filter');
  for (const ask of questions) expect(await answer(ask), `${ask}`).not.toContain('partial clone');
});
