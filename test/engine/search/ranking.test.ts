// Rules of the ranking, each on a repository where nothing else tells the files apart.

import { expect, test } from 'vitest';
import { Queue } from '../../../src/engine/indexer/queue.ts';
import { parseQuery } from '../../../src/engine/search/query.ts';
import { classifierOf } from '../../../src/project/classifier.ts';
import { createRepo, tempFolder } from '../../support/repo.ts';

const body = (lines) => Array.from({ length: lines }, (_, n) => `  const step${n} = work(${n});`).join('\n');
const pathsOf = async (files, query) => {
  const { hits } = await (await createRepo(files).open()).search({ query });
  return hits.map(({ path }) => path);
};

test('the code that does a thing comes before its declaration', async () => {
  const files = {
    'a/list.ts': `/** Rotates the signing key. */\nexport interface Turn {\n${body(30)
      .replace(/const| = work/g, '')
      .replaceAll('(', ': Work[')
      .replaceAll(')', ']')}\n}\n`,
    'b/list.ts': `/** Rotates the signing key. */\nexport function turn() {\n${body(30)}\n}\n`,
  };
  expect((await pathsOf(files, 'rotate signing key'))[0]).toBe('b/list.ts');
});

test('words in the order of the query count more than the same words apart', async () => {
  const file = (comment) => `// ${comment}\nexport function run() {\n${body(3)}\n}\n`;
  const files = { 'a.ts': file('lease blue renewal green timer'), 'b.ts': file('blue green leaseRenewal timer') };
  expect(await pathsOf(files, 'timer for renewal of a lease renewal')).toEqual(['b.ts', 'a.ts']);
});

test('within a file, the definition that the query spells comes before a longer one with more to its name', async () => {
  const long = `export function encodeFrameHeaderAsText() {\n  // encode frame header\n${body(12)}\n}\n`;
  const lore = await createRepo({
    'a.ts': `${long}\nexport const encodeFrameHeader = (frame) => pack(frame);\n`,
  }).open();
  expect((await lore.search({ query: 'encode the header of a frame' })).hits[0].ref).toBe('a.ts#encodeFrameHeader');
});

test('a type comes before its constructor, and a definition before its prototype', async () => {
  const lore = await createRepo({
    'Decoder.java': 'class Decoder {\n  int size;\n\n  Decoder() {\n    size = 1;\n    size++;\n  }\n}\n',
    'a.h': '/* read_frame reads a frame: call read_frame. */\nint read_frame(void);\n',
    'b.c': 'int read_frame(void) { return 0; }\n',
  }).open();
  expect((await lore.search({ query: 'Decoder' })).hits[0].symbol.kind).toBe('class');
  expect((await lore.search({ query: 'read_frame' })).hits[0].path).toBe('b.c');
});

test("a hit names its file's other matches that are not on the page", async () => {
  const step = (name) => `export function ${name}() {\n  // drains the outbox\n${body(3)}\n}\n`;
  const lore = await createRepo({ 'a.ts': ['first', 'second'].map(step).join('\n') }).open();
  const notesOf = async (limit) => (await lore.search({ query: 'draining outbox', limit })).hits[0].notes;
  expect(await notesOf(1)).toEqual(['no caller found', 'also in this file: #second']);
  expect(await notesOf(2)).toEqual(['no caller found']);
});

test('a query that names a definition finds it, though no file has its other words', async () => {
  const files = { 'words.ts': `export function pluralize(word) {\n${body(3)}\n}\n` };
  expect(await pathsOf(files, 'pluralize("blouse") gives "blice", sadly')).toEqual(['words.ts']);
});

test('in a sentence, the words of the request count less than those of its subject', async () => {
  const file = (comment) => `// ${comment}\nexport function run() {\n${body(3)}\n}\n`;
  const files = { 'a.ts': file('remove broken'), 'b.ts': file('blue banner') };
  expect(await pathsOf(files, 'remove the broken one of our banners')).toEqual(['b.ts', 'a.ts']);
  expect((await pathsOf(files, 'broken banners remove'))[0]).toBe('a.ts');
});

test("a request gets more of the best file's passages, and a question more files", async () => {
  const step = (name, comment) => `export function ${name}() {\n  // ${comment}\n${body(3)}\n}\n`;
  const files = {
    'mail/outbox.ts': step('first', 'outbox drains mail') + step('second', 'outbox drains mail'),
    'mail/other.ts': step('third', 'outbox drains mail'),
  };
  expect((await pathsOf(files, 'the mail in the outbox is draining again'))[1]).toBe('mail/outbox.ts');
  expect((await pathsOf(files, 'how the mail in the outbox is draining'))[1]).toBe('mail/other.ts');
});

test('identifiers are split before a query is embedded', () => {
  expect(parseQuery('who calls parseHTTPHeader').embeddedText).toBe('who calls parse http header');
});

test('a long build takes source first, and before that the paths that a query points to', () => {
  const paths = ['docs/guide.md', 'src/cart.ts', 'src/lease/renew.ts', 'test/lease.test.ts'];
  const queue = () =>
    new Queue(
      paths.map((path) => ({ path, size: 150_000, stamp: '' })),
      classifierOf({ root: tempFolder() }),
    );
  const order = (taken) => paths.map(() => taken.next()[0].path);
  expect(order(queue())).toEqual([paths[1], paths[2], paths[0], paths[3]]);
  const hurried = queue();
  hurried.prioritise(parseQuery('when are leases renewed').title);
  expect(order(hurried)).toEqual([paths[2], paths[3], paths[1], paths[0]]);
});

test('good windows of one long function are one hit if they lie close together', async () => {
  const body = Array.from({ length: 300 }, (_, index) =>
    [20, 60, 250].includes(index) ? '  refundVoucher(order);' : `  step(${index});`,
  );
  const lore = await createRepo({ 'src/flow.js': `function run(order) {\n${body.join('\n')}\n}\n` }).open();
  const { hits } = await lore.search({ query: 'refund the voucher' });
  const inOrder = hits.toSorted((a, b) => a.startLine - b.startLine);
  expect(inOrder.map(({ matches }) => matches.toSorted((a, b) => a - b))).toEqual([[22, 62], [252]]);
  expect(inOrder[0]).toMatchObject({ ref: 'src/flow.js#run', startLine: 1 });
  expect(inOrder[0].text.split('\n')).toHaveLength(inOrder[0].endLine);
});
