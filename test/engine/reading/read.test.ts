// Every kind of reference to code, and what a wrong one is told.
import { expect, it } from 'vitest';
import { createRepo } from '../../support/repo.ts';
import { RETRY, SHOP } from '../../support/shop.ts';

const OVERLOADS = `${['string', 'number', 'boolean', 'Date'].map((type) => `export function pick(a: ${type}): void;\n`).join('')}export function pick(a) {}\n`;
const repo = createRepo({
  ...SHOP,
  ...Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`lib/v${n}.ts`, 'export function parse() {}\n'])),
  'lib/pick.ts': OVERLOADS,
  'lib/c#/a#b.md': 'sharp\n',
  'lib/empty.ts': '',
  'lib/latin.txt': Buffer.from('caf\xe9\n', 'latin1'),
});
const FLUSH = '  flush() {\n    this.size = 0;\n  }';

it('reads files, lines and symbols', async () => {
  const lore = await repo.open();
  for (const [target, text] of [
    ['src/retry.ts', RETRY],
    ['src/cache.ts:2', '  size = 0;'],
    ['src/cache.ts:2:7', '  size = 0;'],
    ['src/cache.ts:4-6', FLUSH],
    ['src/cache.ts#L4-L6', FLUSH],
    ['src/cache.ts:7-99', '}'],
    ['src/cache.ts#Cache.flush', FLUSH],
    ['Cache.flush', FLUSH],
    ['Cache#flush', FLUSH],
    ['lib/c#/a#b.md', 'sharp\n'],
    ['lib/c#/a#b.md:1', 'sharp'],
    ['lib/empty.ts', ''],
  ]) {
    expect(
      (await lore.read({ targets: [target] })).items.map((item) => item.text),
      target,
    ).toEqual([text]);
  }
});

it('opens the reference of every hit', async () => {
  const lore = await repo.open();
  for (const mode of ['auto', 'text', 'symbol']) {
    const { hits } = await lore.search({ query: 'retry', mode });
    expect(hits.length).toBeGreaterThan(0);
    for (const { ref, text } of hits) expect((await lore.read({ targets: [ref] })).items[0].text).toContain(text);
  }
});

it('shows an outline and a tree', async () => {
  const lore = await repo.open();
  const text = async (input) => (await lore.read(input)).items[0].text;
  expect(await text({ targets: ['src/cache.ts'], outline: true })).toBe(
    '1-7  export class Cache\n  2  size = 0\n  4-6  flush()',
  );
  expect(await text({ targets: ['docs/'] })).toBe('1 file, 54 B\ndeploy.md  54 B');
  expect(await text({ targets: ['.'], depth: 1 })).toMatch(/^17 files, .*\ndocs\/ {2}1 file, 54 B\nlib\/ {2}9 files/);
});

it('lists the candidates of a common name, and shows overloads whole', async () => {
  const lore = await repo.open();
  const [choices] = (await lore.read({ targets: ['parse'] })).items;
  expect(choices.text.split('\n').map((line) => line.split(' ')[0])).toEqual(
    [1, 2, 3, 4, 5].map((n) => `lib/v${n}.ts#parse`),
  );
  expect((await lore.read({ targets: ['pick'] })).items.map(({ text }) => `${text}\n`).join('')).toBe(OVERLOADS);
});

it('says what was probably meant', async () => {
  const lore = await repo.open();
  for (const [target, message] of [
    ['src/cach.ts', 'Did you mean src/cache.ts?'],
    ['cache.ts', 'Did you mean src/cache.ts?'],
    ['src/cache.ts#flsh', 'Did you mean src/cache.ts#Cache.flush?'],
    ['withRetri', 'Did you mean src/retry.ts#withRetry?'],
    ['src/cache.ts:99', 'has only 7 lines'],
    ['src/cache.ts:5-2', 'Lines count from 1'],
    ['src:3', 'is a folder'],
    ['x'.repeat(400), 'There is no file or symbol'],
  ]) {
    await expect(lore.read({ targets: [target] }), target).rejects.toThrow(message);
  }
});

it('reads the other targets when one is missing, and names a wrong encoding', async () => {
  const { items, gaps } = await (await repo.open()).read({ targets: ['gone/a.ts', 'lib/latin.txt'] });
  expect([items.map(({ ref }) => ref), gaps.map(({ code }) => code)]).toEqual([
    ['lib/latin.txt'],
    ['encoding', 'unread'],
  ]);
});

it('shows once what several targets mean', async () => {
  const { items } = await (await repo.open()).read({ targets: ['Cache.flush', '#Cache.flush', 'src/cache.ts#flush'] });
  expect(items.map(({ text }) => text)).toEqual([FLUSH]);
  expect((await (await repo.open()).read({ targets: ['#Cache.flush'] })).items).toHaveLength(1);
});

it('keeps a docstring with the definition above it', async () => {
  const lore = await createRepo({ 'a.py': 'class A:\n  """Of A."""\n  b = 1\n  """Of b."""\n  c = 2\n' }).open();
  const { items } = await lore.read({ targets: ['a.py#b', 'a.py#c'] });
  expect(items.map(({ text }) => text)).toEqual(['  b = 1\n  """Of b."""', '  c = 2']);
});

it('finds a name by a package that no folder spells', async () => {
  const lore = await createRepo({ 'a.go': 'package shop\nfunc Open() {}\n' }).open();
  expect((await lore.read({ targets: ['shop.Open'] })).items[0].ref).toBe('a.go#Open');
  await expect(lore.read({ targets: ['bank.Open'] })).rejects.toMatchObject({ code: 'not-found' });
});
