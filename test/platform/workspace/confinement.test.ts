// Nothing outside the root is read, and a repository cannot make codelore run anything.
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, parse, win32 } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { confine, isInGitFolder, relativeInside } from '../../../src/platform/workspace/paths.ts';
import { createRepo, repoAt, writeFiles } from '../../support/repo.ts';
import { filesOf, pathsOf } from '../../support/shop.ts';

function besideOutside() {
  const repo = createRepo({ 'a.ts': 'inside\n', '..notes.md': 'notes\n', 'was/s.txt': 'tracked\n' });
  const parent = dirname(repo.root);
  writeFiles(parent, { 'outside/s.txt': 'beyond\n', 'root-old/s.txt': 'beyond\n' });
  return { repo, parent, outside: join(parent, 'outside') };
}

it('refuses every path that leaves the root, and indexes nothing there', async () => {
  const { repo, parent, outside } = besideOutside();
  repo.remove('was');
  for (const name of ['link', 'was']) symlinkSync(outside, join(repo.root, name), 'junction');
  symlinkSync(join(outside, 's.txt'), join(repo.root, 'file-link.txt'));
  symlinkSync(join(outside, 'none'), join(repo.root, 'dangling'));
  const lore = await repo.open();
  const refused = { code: 'outside-root' };
  for (const path of [
    '../outside/s.txt',
    join(parent, 'root-old/s.txt'),
    'link',
    'link/s.txt',
    'link/new.txt',
    'was/s.txt',
    'file-link.txt',
    'dangling',
    'dangling/new.txt',
    '../outside/*',
  ]) {
    await expect(lore.read({ targets: [path] }), path).rejects.toMatchObject(refused);
    await expect(lore.read({ targets: [`${path}:1`] }), path).rejects.toMatchObject(refused);
    await expect(lore.search({ query: 'beyond', path }), path).rejects.toMatchObject(refused);
  }
  for (const mode of ['text', 'auto', 'regex']) expect((await lore.search({ query: 'beyond', mode })).total).toBe(0);
  expect(readdirSync(outside)).toEqual(['s.txt']);
  expect(() => confine(repo.root, 'a\0b')).toThrow('NUL');
});

it('takes a root through a link, absolute paths inside it, and a name that starts with dots', async () => {
  const { repo, parent } = besideOutside();
  const alias = join(parent, 'alias');
  symlinkSync(repo.root, alias, 'junction');
  const lore = await repoAt(alias).open();
  const { items } = await lore.read({ targets: [join(alias, 'a.ts'), `${join(repo.root, 'a.ts')}:1`, '..notes.md'] });
  expect(items.map(({ ref }) => ref)).toEqual(['a.ts', 'a.ts:1', '..notes.md']);
  expect(pathsOf(await lore.search({ query: 'tracked', path: join(alias, 'was') }))).toEqual(['was/s.txt']);
});

it('judges Windows paths by their own rules', () => {
  expect(relativeInside('c:\\Repo', 'C:\\repo\\src\\a.ts', win32)).toBe('src/a.ts');
  expect(relativeInside('c:\\Repo', 'C:\\Repo2\\a.ts', win32)).toBeUndefined();
  expect(relativeInside('c:\\Repo', 'D:\\Repo\\a.ts', win32)).toBeUndefined();
  expect(relativeInside('\\\\host\\share\\repo', '\\\\host\\share\\repo\\a.ts', win32)).toBe('a.ts');
  expect(['.git/config', '.GIT/hooks/x', 'a/.git./x', 'GIT~1/x', '.github/x'].map(isInGitFolder)).toEqual([
    true,
    true,
    true,
    true,
    false,
  ]);
});

it('refuses home, the top of a disk, a missing folder and broken settings', async () => {
  const { repo, outside } = besideOutside();
  for (const root of [homedir(), parse(repo.root).root, join(repo.root, 'none'), join(repo.root, 'a.ts')]) {
    await expect(repoAt(root).open()).rejects.toMatchObject({ code: 'bad-root' });
  }
  const running = await repo.open();
  repo.write({ 'codelore.json': '{' });
  await expect(repo.open()).rejects.toThrow(/codelore.json cannot be used: it is not valid JSON/);
  await expect(running.read({ targets: ['a.ts'] })).rejects.toMatchObject({ code: 'bad-config' });
  repo.remove('codelore.json');
  symlinkSync(join(outside, 's.txt'), join(repo.root, '.mcpignore'));
  await expect(running.search({ query: 'inside' })).rejects.toMatchObject({ code: 'outside-root' });
});

it("runs nothing that a revision or the repository's git config names", async () => {
  const { repo, parent } = besideOutside();
  const mark = join(parent, 'ran').replaceAll('\\', '/');
  repo.commit('Filter', { '.gitattributes': '* filter=x diff=x\n' });
  for (const key of ['core.fsmonitor', 'diff.external', 'diff.x.textconv', 'filter.x.clean', 'filter.x.smudge']) {
    repo.git('config', key, `touch '${mark}' #`);
  }
  repo.write({ 'a.ts': 'change\n' });
  const lore = await repo.open();
  await expect(lore.search({ query: 'x', revision: `--output=${mark}` })).rejects.toMatchObject({
    code: 'bad-revision',
  });
  for (const revision of [undefined, 'HEAD']) expect((await lore.search({ query: 'tracked', revision })).total).toBe(1);
  expect(existsSync(mark)).toBe(false);
  repo.git('status');
  expect(existsSync(mark), 'plain git does run them').toBe(true);
});

it('ignores an inherited GIT_DIR', async () => {
  const [repo, decoy] = [createRepo({ 'mine.ts': 'x' }), createRepo({ 'theirs.ts': 'x' })];
  vi.stubEnv('GIT_DIR', join(decoy.root, '.git'));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await filesOf(await repo.open(), 'HEAD')).toEqual(['mine.ts']);
});
