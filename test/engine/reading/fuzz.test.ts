// References under seeded random input: none crashes, and each that an answer prints opens again.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createRepo } from '../../support/repo.ts';

const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength }).map((parts) => parts.join(''));

it('answers any text, or refuses it with a known code', async () => {
  const repo = createRepo({
    'a.ts': 'export class A { b() {} #c() {} }\n',
    'd/e #1.py': 'def f(): ...\n',
    '.env': 'A=1\n',
  });
  const lore = await repo.open();
  const pieces = [
    ...['a.ts', 'd', 'e #1.py', '.env', 'A', 'b', 'f', 'L', 'commit:', 'pr:', 'memory:', 'HEAD', '__proto__'],
    ...['#', '#', ':', '::', '-', '.', '..', '/', '\\', '()', '*', '[', ' ', '\n', '\0', '%', 'é', '\uD800'],
    ...['0', '1', '2', '9999999999', 'x'.repeat(300)],
  ];
  for (const text of fc.sample(textOf(pieces, 6), { seed: 1, numRuns: 1000 })) {
    const outcome = await lore.read({ targets: [text] }).then(
      ({ items }) => (items.some((item) => item.text.includes('A=1')) ? 'leak' : 'read'),
      (error) => error.code ?? error.stack,
    );
    expect(outcome, JSON.stringify(text)).toMatch(
      /^(?:read|not-found|invalid-input|withheld|outside-root|bad-revision)$/,
    );
  }
});

it('opens every reference that search, trace and impact print', async () => {
  const pieces = ['a', 'b', '#', '#L1', ' ', '-', '1', 'é', '(', ')', '[', '$', '@', '.ts', ',', "'"];
  const names = fc.sample(textOf(pieces, 4), { seed: 2, numRuns: 90 }).map((name) => name.trimStart());
  const titles = fc.sample(textOf([...pieces, ':', ':2', '.', '/', '::', '->', '()'], 4), { seed: 3, numRuns: 45 });
  const files = titles.map((title, index) => [
    `${index % 3 ? '' : `${names[45 + index]}d/`}${names[index]}${index}.ts`,
    `import { hub } from '${index % 3 ? '.' : '..'}/hub';
export function shady() { hub(); }
export class Box {
  #own() { hub(); }
  ${JSON.stringify(title)}() { hub(); }
}
it(${JSON.stringify(title)}, () => hub());
`,
  ]);
  const lore = await createRepo({ 'hub.ts': 'export function hub() {}\n', ...Object.fromEntries(files) }).open();
  const { edges } = await lore.trace({ target: 'hub', limit: 200 });
  expect(edges).toHaveLength(4 * files.length);
  const { hits } = await lore.search({ query: 'shady', mode: 'symbol', limit: 50 });
  const { dependents } = await lore.impact({ targets: ['hub'], limit: 200 });
  const printed = new Map([
    ...hits.map(({ ref, path }) => [ref, path]),
    ...[...edges, ...dependents.map(({ ref, site }) => ({ from: ref, site }))].flatMap(
      ({ from, site: { path, line } }) => [
        [from, path],
        [`${path}:${line}`, path],
      ],
    ),
  ]);
  const failures = [];
  for (const [ref, path] of printed) {
    const opened = await lore.read({ targets: [ref] }).then(
      ({ items }) => items.some((item) => item.path === path && item.text.includes('hub()')),
      () => false,
    );
    if (!opened) failures.push(ref);
  }
  expect(failures).toEqual([]);
});
