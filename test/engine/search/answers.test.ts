// What a ranked answer shows, so that its reader need not ask again.
import { expect, test } from 'vitest';
import { createRepo } from '../../support/repo.ts';

const filler = (count, from = 0) =>
  Array.from({ length: count }, (_, n) => `  const step${from + n} = work(${from + n});`).join('\n');
const answerTo = async (files, input) => (await createRepo(files).mcp()).call('search', input);

const ORDERS = {
  'src/checkout.ts': `import { chargeOrder } from './charge';\n\nexport function checkoutOrder(order) {\n  check(order);\n  return chargeOrder(order);\n}\n`,
  'src/charge.ts': `import { recordOrder } from './record';\n\nexport function chargeOrder(order) {\n  pay(order);\n  return recordOrder(order);\n}\n`,
  'src/record.ts': 'export function recordOrder(order) {\n  write(order);\n  return order;\n}\n',
  'src/mail.ts': 'export function sendNewsletter(list) {\n  post(list);\n  return list;\n}\n',
};

test('a description gets source for its first hit alone, unless a budget asks for more', async () => {
  const file = (name) => `export function ${name}() {\n  refund(${name});\n  afterwards(${name});\n}\n`;
  const client = await createRepo({ 'a.ts': file('a'), 'b.ts': file('b') }).mcp();
  const withSource = async (input) => (await client.call('search', input)).match(/afterwards/g).length;
  expect(await withSource({ query: 'the refund' })).toBe(1);
  expect(await withSource({ query: 'the refund', budget: 1300 })).toBe(2);
  expect(await withSource({ query: 'refund' })).toBe(2);
});

test('the places of one file stand together, and paging still gives each once', async () => {
  const step = (name, extra) => `export function ${name}() {\n  work();\n  refund(voucher, ${extra});\n}\n`;
  const names = ['a', 'b', 'c'];
  const files = names.map((name, n) => [
    `${name}.ts`,
    [0, 1, 2, 3, 4].map((m) => step(name + m, 5 * n + m)).join('\n'),
  ]);
  const client = await createRepo(Object.fromEntries(files)).mcp();
  const seen = [];
  let cursor = 'c0';
  do {
    const answer = await client.call('search', { query: 'refund a voucher', cursor });
    const headings = answer.split('\n\n')[1].match(/^\w\.ts/gm) ?? [];
    expect(headings).toEqual([...new Set(headings)]);
    seen.push(...Array.from(answer.matchAll(/voucher, (\d+)/g), ([, number]) => Number(number)));
    cursor = /cursor "(\w+)"/.exec(answer)?.[1];
  } while (cursor);
  expect(seen.toSorted((a, b) => a - b)).toEqual([...Array(15).keys()]);
});

test('later places show the lines that match, with their numbers', async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const file = (name) =>
    `export function ${name}() {\n${filler(20)}\n  refund(${name}1);\n${filler(20, 20)}\n  voucher(${name}2);\n}\n`;
  const files = Object.fromEntries(names.map((name) => [`${name}.ts`, file(name)]));
  const answer = await answerTo(files, { query: 'refund a voucher' });
  for (const name of names) {
    expect(answer).toMatch(new RegExp(`^22 +refund\\(${name}1\\);$`, 'm'));
    expect(answer).toMatch(new RegExp(`^43 +voucher\\(${name}2\\);$`, 'm'));
  }
});

test('an excerpt never stops a few lines before its end', async () => {
  const source = `export function settleInvoice() {\n${filler(25)}\n}\n`;
  const { call } = await createRepo({ 'a.ts': source }).mcp();
  const left = [];
  for (let budget = 400; budget <= 880; budget += 40) {
    const answer = await call('search', { query: 'settle the invoice', budget });
    left.push(Number(/\.\.\. (\d+) more line/.exec(answer)?.[1] ?? 0));
  }
  expect([left[0] > 5, left.at(-1)]).toEqual([true, 0]);
  expect(left.filter((lines) => lines > 0 && lines <= 4)).toEqual([]);
});

test('a match late in a long function is shown, although its opening repeats another word', async () => {
  const opening = Array.from({ length: 8 }, (_, n) => `  invoice.line${n} = invoiceTotal(${n});`).join('\n');
  const files = { 'a.ts': `export function invoiceTotal() {\n${opening}\n${filler(45)}\n  rounding(2);\n}\n` };
  expect(await answerTo(files, { query: 'invoice total rounding', budget: 200 })).toMatch(/^55 +rounding\(2\);$/m);
});

test('words and identifiers that no file has are named, and others are not', async () => {
  const lore = await createRepo(ORDERS).open();
  const absentFrom = async (query) => (await lore.search({ query })).absentWords;
  expect(await absentFrom('charging orders and recording them')).toBeUndefined();
  expect(await absentFrom('mail about the order')).toBeUndefined();
  expect(await absentFrom('who calls `orderCharge` at checkout')).toContain('orderCharge');
  expect(await answerTo(ORDERS, { query: 'charge order at checkout with klarna' })).toContain(
    'No indexed file has the word "klarna".',
  );
});

test('hits that call each other are shown as a path', async () => {
  expect(await answerTo(ORDERS, { query: 'checkout, charge and record an order' })).toContain(
    'Call path: src/checkout.ts#checkoutOrder (line 5) -> src/charge.ts#chargeOrder (line 5) -> src/record.ts#recordOrder\n',
  );
  expect(await answerTo(ORDERS, { query: 'send newsletter list' })).not.toContain('Call path');
});

test('one call answers several queries', async () => {
  const repo = createRepo(ORDERS);
  const lore = await repo.open();
  const input = { query: 'chargeOrder', moreQueries: ['sendNewsletter', 'zeppelin'] };
  const { hits, results, gaps } = await lore.search(input);
  expect(hits).toEqual((await lore.search({ query: 'chargeOrder' })).hits);
  expect(results.map((one) => one.hits[0]?.path)).toEqual(['src/charge.ts', 'src/mail.ts', undefined]);
  expect(gaps.map(({ code }) => code)).toEqual(['no-model']);
  await expect(lore.search({ ...input, cursor: 'c1' })).rejects.toThrow('one query');
  expect(await (await repo.mcp()).call('search', input)).toMatch(
    /^Query 1: "chargeOrder"\n.*src\/charge.ts#.*Query 2: "sendNewsletter"\nsrc\/mail.ts#.*Query 3: "zeppelin"\nNo match/s,
  );
});

test('a line of two hits, one inside the other, is shown once', async () => {
  const inner =
    '  function applyVoucher(order) {\n    work(order);\n    refundVoucher(order);\n    refundRest(order);\n  }';
  const files = {
    'src/flow.js': `function run(order) {\n${filler(35)}\n${inner}\n${filler(35, 35)}\n  refundVoucher(order);\n}\n`,
  };
  const shown = (await answerTo(files, { query: 'refund the voucher' })).match(/^\d+ +refundVoucher/gm);
  expect(shown.map((line) => Number.parseInt(line, 10)).sort()).toEqual([39, 77]);
});

test('a glob that starts within the name of a folder matches at any depth', async () => {
  const files = {
    'web/components/Label/Selector.js': 'pick(tag);\n',
    'web/components/Item/Selector.js': 'pick(tag);\n',
  };
  const { hits } = await (await createRepo(files).open()).search({ query: 'pick', path: '*Label/Selector.js' });
  expect(hits.map(({ path }) => path)).toEqual(['web/components/Label/Selector.js']);
});
