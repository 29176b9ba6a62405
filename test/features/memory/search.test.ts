import { expect, test } from 'vitest';
import { createRepo, useRealModel } from '../../support/repo.ts';

const MEMORIES = [
  { text: 'Retrying POST requests charged customers twice.', category: 'mistake', importance: 5, tags: ['Billing'] },
  { text: 'The user prefers tabs over spaces.', category: 'preference', importance: 2 },
  { text: 'Integration tests need a running Postgres container.\nStart it with `make db`.', tags: ['ci'] },
  { text: '支付回调必须验证签名' },
];

async function remembering() {
  const repo = createRepo();
  const lore = await repo.open();
  const refs = [];
  for (const memory of MEMORIES) refs.push(`memory:${(await lore.remember(memory)).id}`);
  const found = async (query, more = {}) =>
    (await lore.search({ query, in: 'memory', ...more })).hits.map(({ ref }) => refs.indexOf(ref));
  return { repo, lore, refs, found };
}

test('recalls by meaning, and finds nothing for what was never saved', async () => {
  useRealModel();
  const { found } = await remembering();
  expect(await found('duplicate payments')).toEqual([0]);
  expect(await found('how should code be indented')).toEqual([1]);
  expect(await found('what database does the test suite require')).toEqual([2]);
  expect(await found('rendering emoji in the PDF export')).toEqual([]);
});

test('without a model, recalls by words and says so; filters and literal modes work', async () => {
  const { repo, lore, refs, found } = await remembering();
  expect(await lore.search({ query: 'retry charge', in: 'memory' })).toMatchObject({
    hits: [{ ref: refs[0], stale: false }],
    gaps: [{ code: 'no-model' }],
  });
  expect(await found('支付')).toEqual([3]);
  expect(await found('*', { tags: ['billing'] })).toEqual([0]);
  expect(await found('*', { kind: 'preference' })).toEqual([1]);
  expect(await found('*', { minImportance: 4 })).toEqual([0]);
  expect(await found('MAKE DB', { mode: 'text' })).toEqual([2]);
  expect(await found('^start|tabs', { mode: 'regex' })).toEqual([2, 1]);
  await expect(found('(', { mode: 'regex' })).rejects.toMatchObject({ code: 'invalid-input' });
  const { stdout } = await repo.cli(['read', refs[2]]);
  expect(stdout).toMatch(
    /^memory:\w{6}\n> Integration .*\n> Start it with `make db`\.\nlearning · importance 3 · [\d-]{10} · tags: ci\n$/,
  );
});

test('among many new memories, a search embeds the likeliest and names the rest, which `index` embeds', async () => {
  useRealModel();
  const files = Array.from({ length: 270 }, (_, index) => [`.codelore/memory/m${index}.md`, `Shelf ${index}`]);
  const lore = await createRepo({
    ...Object.fromEntries(files),
    '.codelore/memory/z.md': 'Refunds take a week',
  }).open();
  const search = () => lore.search({ query: 'refunds', in: 'memory' });
  const first = await search();
  expect(JSON.stringify(first)).toContain('memory:z');
  expect(first.gaps).toMatchObject([{ message: expect.stringContaining('143 memories were matched by words alone') }]);
  await lore.index();
  expect((await search()).gaps).toEqual([]);
});
