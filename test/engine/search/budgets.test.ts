// Answers keep to their budget, as o200k counts it, and paging loses nothing.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, it } from 'vitest';
import { estimateTokens } from '../../../src/core/budget.ts';
import { createRepo } from '../../support/repo.ts';
import { placesOf } from '../../support/shop.ts';

const lines = (count, line) => `${Array.from({ length: count }, (_, n) => line(n)).join('\n')}\n`;
const digest = (n, encoding) => createHash('sha512').update(String(n)).digest(encoding);

const TEXTS = {
  'code.ts': readFileSync('src/platform/workspace/working-tree.ts', 'utf8'),
  'prose.md': readFileSync('docs/embeddings.md', 'utf8'),
  'base64.txt': lines(200, (n) => digest(n, 'base64')),
  'hex.txt': lines(200, (n) => digest(n, 'hex')),
  'chinese.txt': lines(300, () => '支付失败时，系统会在三十秒后重新尝试扣款，并把结果写入账单记录。'),
  'japanese.txt': lines(300, () => '請求書の発行に失敗した場合は、管理者へ通知してから再試行します。'),
  'korean.txt': lines(300, () => '결제가 실패하면 시스템은 잠시 뒤에 다시 시도합니다.'),
  'russian.txt': lines(300, () => 'Если платёж не прошёл, система повторит попытку.'),
  'emoji.txt': lines(300, () => '🎉🧾🚀 ✅ ⎛⎜⎝'),
};
const repo = createRepo({
  ...TEXTS,
  'many.txt': lines(5000, (n) => `needle number ${n}`),
  'wide.txt': `${'filler '.repeat(150_000)}haystackEnd ${'filler '.repeat(150_000)}\nsecond\n`,
  'long.ts': `export function enormous() {\n${lines(3000, (n) => `  total += ${n};`)}}\n`,
  'deep.py': lines(400, (n) => `${' '.repeat(120)}value${n}`),
});

it.each(Object.entries(TEXTS))('does not underestimate the tokens of %s', (_, text) => {
  const ratio = estimateTokens(text) / countTokens(text);
  expect(ratio).toBeGreaterThan(0.97);
  expect(ratio).toBeLessThan(2);
});

it('keeps every kind of answer within its budget', async () => {
  const { call } = await repo.mcp();
  const requests = [
    ...[...Object.keys(TEXTS), 'wide.txt', 'enormous', 'deep.py', '.'].map((target) => ['read', { targets: [target] }]),
    ['read', { targets: ['code.ts', 'long.ts', 'chinese.txt'] }],
    ...['needle', 'haystackEnd', 'enormous', 'symbolic link in a folder', '支付失败'].map((query) => [
      'search',
      { query },
    ]),
    ...['needle', 'haystackEnd', '=='].map((query) => ['search', { query, mode: 'text', limit: 5000 }]),
  ];
  for (const [tool, input] of requests) {
    expect((await call(tool, input)).length).toBeLessThanOrEqual(10_000);
    for (const budget of [200, 2000]) {
      const answer = await call(tool, { ...input, budget });
      expect(countTokens(answer), JSON.stringify(input)).toBeLessThanOrEqual(budget * 1.05);
      expect(answer, JSON.stringify(input)).not.toContain('... cut');
    }
  }
  expect(await call('search', { query: 'haystackEnd', mode: 'text' })).toMatch(/….*haystackEnd.*…/);
  expect(await call('read', { targets: ['wide.txt'], budget: 100 })).toContain('read "wide.txt:2"');
});

it('gives each match and each line once to a reader who follows the answers', async () => {
  const { call } = await repo.mcp();
  const numbers = (answer) => [...answer.matchAll(/^(\d+) {2}/gm)].map(([, line]) => Number(line));
  const upTo = (last) => Array.from({ length: last }, (_, n) => n + 1);
  const matches = [];
  for (let cursor = 'c0'; cursor; ) {
    const answer = await call('search', { query: 'needle', mode: 'text', limit: 1000, budget: 6000, cursor });
    expect(answer).toContain('of 5,000 matches');
    matches.push(...numbers(answer));
    cursor = /cursor "(\w+)"/.exec(answer)?.[1];
  }
  expect(matches).toEqual(upTo(5000));
  const read = [];
  for (let target = 'enormous'; target; ) {
    const answer = await call('read', { targets: [target] });
    read.push(...numbers(answer));
    target = /read "(.+?)"/.exec(answer)?.[1];
  }
  expect(read).toEqual(upTo(3002));
  expect(await call('search', { query: 'needle', mode: 'text', cursor: 'c9000' })).toContain('past the last');
});

it('pages ranked hits in the order of one long list', async () => {
  const lore = await repo.open();
  const all = placesOf(await lore.search({ query: 'needle number', limit: 4 }));
  const page = async (cursor) => placesOf(await lore.search({ query: 'needle number', limit: 2, cursor }));
  expect(new Set(all).size).toBe(4);
  expect([...(await page()), ...(await page('c2'))]).toEqual(all);
});
