// Each search mode, its filters, and queries that break other tools.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createRepo, repoAt } from '../../support/repo.ts';
import { codesOf, pathsOf, placesOf, SHOP } from '../../support/shop.ts';

const AWKWARD = ['retry-after', 'a.b', 'C++', '"open', 'NOT', '--force', '支付', '=>', '$&', '\\d+'];
const repo = createRepo({
  ...SHOP,
  ...Object.fromEntries(AWKWARD.map((text, n) => [`notes/${n}.txt`, `see ${text} here\n`])),
});

it('answers a question with the definition, and says that it lacks the model', async () => {
  const result = await (await repo.open()).search({ query: 'run a task again after failure', explain: true });
  expect(result.hits[0]).toMatchObject({ ref: 'src/retry.ts#withRetry', startLine: 5, endLine: 15 });
  expect(result.hits[0].text).toContain('await sleep(2 ** attempt);');
  expect(Object.keys(result.hits[0].explanation).length).toBeGreaterThan(1);
  expect(codesOf(result)).toEqual(['no-model']);
});

it('puts first the line of an error message, a constant, a manifest or a doc', async () => {
  const lore = await repo.open();
  for (const [query, path, line] of [
    ['Gave up after too many attempts', 'src/retry.ts', 14],
    ['MAX_ATTEMPTS', 'src/retry.ts', 3],
    ['"left-pad": "1.3.0"', 'package.json', 4],
    ['The staging cluster is rebuilt every night.', 'docs/deploy.md', 3],
  ]) {
    expect((await lore.search({ query })).hits[0], query).toMatchObject({ path, matches: [line] });
  }
});

it('finds text that holds operators, quotes or no spaces', async () => {
  const lore = await repo.open();
  for (const [n, query] of AWKWARD.entries()) {
    for (const mode of ['auto', 'text']) {
      expect(pathsOf(await lore.search({ query, mode })), `${mode} ${query}`).toContain(`notes/${n}.txt`);
    }
    for (const mode of ['semantic', 'symbol', 'file']) await lore.search({ query, mode });
  }
});

it('finds nothing for what the repository does not have', async () => {
  const result = await (await repo.open()).search({ query: 'how are kubernetes pods scheduled onto GPU nodes' });
  expect(result).toMatchObject({ hits: [], total: 0 });
});

it('lists every matching line in the text and regex modes, source before tests', async () => {
  const lore = await repo.open();
  const find = async (query, more) => placesOf(await lore.search({ query, mode: 'text', ...more }));
  for (const state of ['cold', 'indexed']) {
    expect(await find('withretry'), state).toEqual(['src/retry.ts:6', 'test/retry.test.ts:1']);
    expect(await find('withretry', { caseSensitive: true })).toEqual([]);
    expect(await find('size = \\d;$', { mode: 'regex' })).toEqual(['src/cache.ts:2', 'src/cache.ts:5']);
    expect(await find('flush() {\n    this.size')).toEqual(['src/cache.ts:4', 'src/cache.ts:5']);
    expect(await find('here\nsee'), 'across two files').toEqual([]);
    expect(await find('^.$', { mode: 'regex', path: 'notes' })).toEqual([]);
    await expect(find('(open', { mode: 'regex' })).rejects.toThrow(/not valid: unclosed group/);
    await lore.index({ vectors: false });
  }
  expect(await find('size', { kind: 'method' })).toEqual(['src/cache.ts:5']);
});

it('finds symbols by exact, qualified, abbreviated and mistyped names', async () => {
  const lore = await repo.open();
  const first = async (query, more) => (await lore.search({ query, mode: 'symbol', ...more })).hits[0]?.ref;
  expect(await first('usr_auth')).toBe('src/auth.py#userAuth');
  expect(await first('Cache::flush()')).toBe('src/cache.ts#Cache.flush');
  expect(await first('withRetyr')).toBe('src/retry.ts#withRetry');
  expect(await first('flush', { kind: 'function' })).toBe('src/cache.ts#Cache.flush');
  expect(await first('flush', { kind: 'class' })).toBeUndefined();
  expect(await first('shrink', { caseSensitive: true })).toBeUndefined();
  await expect(first('flush', { kind: 'clas' })).rejects.toThrow('Did you mean class?');
});

it('finds files by name, glob and absolute path', async () => {
  const lore = await repo.open();
  const find = async (query) => pathsOf(await lore.search({ query, mode: 'file' }));
  expect(await find('retry')).toEqual(['src/retry.ts', 'test/retry.test.ts']);
  expect((await find('*.{py,go}')).sort()).toEqual(['src/auth.py', 'src/image.go']);
  expect(await find(join(repo.root, 'src/cache.ts'))).toEqual(['src/cache.ts']);
  expect(await find(join(repo.root, 'docs/*.md'))).toEqual(['docs/deploy.md']);
});

it('narrows by folder, glob, exclusion and a link to a folder', async () => {
  const own = createRepo(SHOP);
  symlinkSync(join(own.root, 'test'), join(own.root, 'checks'), 'junction');
  const lore = await own.open();
  const find = (path) => lore.search({ query: 'withRetry', mode: 'text', path });
  for (const path of ['test', './test/', '*.test.ts', '!src', 'checks']) {
    expect(pathsOf(await find(path)), path).toEqual(['test/retry.test.ts']);
  }
  expect((await find('sr')).gaps[0].message).toBe('No searchable file matches the path "sr".');
});

it.each(['sha1', 'sha256'])('answers for a revision without touching the checkout (%s)', async (format) => {
  const own = repoAt(createRepo(SHOP, { git: false }).root);
  own.git('init', '--quiet', `--object-format=${format}`);
  own.commit('Start');
  own.git('mv', 'src/cache.ts', 'src/store.ts');
  own.commit('Rename', { 'src/store.ts': 'export class Store {}\n' });
  const lore = await own.open();
  for (const mode of ['auto', 'text', 'regex', 'symbol', 'file']) {
    expect(pathsOf(await lore.search({ query: 'Cache', mode, revision: 'HEAD~1' }))[0], mode).toBe('src/cache.ts');
    expect(pathsOf(await lore.search({ query: 'Cache', mode })), mode).toEqual([]);
  }
  const { hits } = await lore.search({ query: 'this.size', mode: 'text', revision: 'HEAD~1' });
  expect(hits[0].symbol.name).toBe('Cache.flush');
  const { items } = await lore.read({ targets: ['Cache.flush', 'src/cache.ts:1'], revision: 'HEAD~1' });
  expect(items.map(({ text }) => text)).toEqual(['  flush() {\n    this.size = 0;\n  }', 'export class Cache {']);
  expect(own.git('status', '--porcelain', '--ignored')).toBe('');
  await expect(lore.search({ query: 'x', revision: 'nope' })).rejects.toMatchObject({ code: 'bad-revision' });
});
