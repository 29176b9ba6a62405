// Which passages get which vector, and that stored vectors equal fresh ones.
import { expect, test } from 'vitest';
import { indexOf } from '../../../src/engine/indexer/index.ts';
import { allCards, cardsWithinBudget } from '../../../src/engine/indexer/passages.ts';
import { projectAt } from '../../support/project.ts';
import { createRepo, useRealModel } from '../../support/repo.ts';
import { codesOf, SHOP } from '../../support/shop.ts';

const CALL = { via: 'library', signal: new AbortController().signal, maxWaitMs: Infinity, progress() {} };
const steps = (count) =>
  Array.from(
    { length: count },
    (_, n) => `export function step${n}(a) {\n  return work(a${', b'.repeat(n % 90)});\n}\n`,
  ).join('\n');
const LARGE = { ...SHOP, 'src/steps.ts': steps(1000), 'docs/guide.md': '# Guide\n\nHow the shop is set up and run.\n' };

test("the model's budget goes to code, and to short files before a long one's many passages", async () => {
  const snapshot = await indexOf(await projectAt(createRepo(LARGE).root)).snapshot(CALL);
  const chosen = cardsWithinBudget(snapshot).map(({ file }) => file.path);
  expect(allCards(snapshot).length).toBeGreaterThan(1000);
  expect(chosen.length).toBeGreaterThan(500);
  expect(chosen.length).toBeLessThan(600);
  expect(chosen).toContain('src/image.go');
  expect(chosen).not.toContain('docs/guide.md');
});

test('a command finds by meaning before the model has embedded any passage', async () => {
  useRealModel();
  // A large repository that has none of a query's words says "no match".
  const files = { ...LARGE, 'CHANGELOG.md': 'Smaller pictures, and no resize.\n' };
  const { stdout } = await createRepo(files).cli(['search', 'resize pictures smaller', '--json']);
  const { hits, gaps } = JSON.parse(stdout);
  expect(hits.find(({ path }) => path !== 'CHANGELOG.md').ref).toBe('src/image.go#Shrink');
  expect(gaps.at(-1)).toEqual({ code: 'embedding', message: expect.stringContaining('approximate vectors') });
});

test('an edit that leaves the summary alone changes the vector, as a fresh index would', async () => {
  useRealModel();
  const file = (body) => ({
    ...SHOP,
    'src/task.ts': `/** Runs the next task that is waiting in the list. */\nexport function run() {\n  ${body};\n}\n`,
  });
  const search = async (lore) => {
    const result = await lore.search({ query: 'task that bakes pastry', mode: 'semantic', explain: true });
    expect(codesOf(result)).not.toContain('embedding');
    return result.hits.map(({ ref, explanation }) => [ref, explanation]);
  };
  const repo = createRepo(file('count(rows)'));
  const lore = await repo.open();
  await search(lore);
  repo.write(file('oven(bread, cake, flour)'));
  const edited = await search(lore);
  expect(edited[0][0]).toBe('src/task.ts#run');
  expect(await search(await repo.open())).toEqual(edited);
  expect(await search(await createRepo(file('oven(bread, cake, flour)')).open())).toEqual(edited);
});
