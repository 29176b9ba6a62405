import { expect, onTestFinished, test } from 'vitest';
import { memoryNotes } from '../../../src/features/memory/notes.ts';
import { codeTokens } from '../../../src/features/memory/tokens.ts';
import { openProject } from '../../../src/project/project.ts';
import { createRepo } from '../../support/repo.ts';

const retry = (name = 'withRetry', limit = 3) => `export async function ${name}(task: Task) {
  for (let attempt = 1; attempt <= ${limit}; attempt++) {
    if (await task.succeeds('quietly', attempt)) return attempt;
  }
  throw new Error('gave up');
}
`;
const OTHER = 'export const other = 1;\n';

test.each([
  ['f(a, b)', 'f(\n  a,\n  b,\n);'],
  ["x = 'it\\'s'", 'x = "it\'s"'],
  ['let a: typeof B[C]', 'let a: (typeof B)[C]'],
  ['xs.map(x => x)', 'xs.map((x) => x)'],
  ['def f():\n  return a and b\ng()', 'def f():\n    return (\n        a\n        and b\n    )\ng()'],
])('formatting: %j is %j', (a, b) => expect(codeTokens(a.split('\n'))).toEqual(codeTokens(b.split('\n'))));

test.each([
  ['x = (a + b) * c', 'x = a + b * c'],
  ['x = "a b"', 'x = "a  b"'],
  ['x = (a,)', 'x = (a)'],
  ['f((a, b))', 'f(a, b)'],
  ['if a:\n  b()\n  c()', 'if a:\n  b()\nc()'],
])('tokens: %j is not %j', (a, b) => expect(codeTokens(a.split('\n'))).not.toEqual(codeTokens(b.split('\n'))));

test('a memory follows its function, and reading never rewrites the file', async () => {
  const repo = createRepo({ 'a.ts': OTHER + retry(), 'twin.ts': retry() });
  const lore = await repo.open();
  const { id, about } = await lore.remember({ text: 'Charges twice', about: ['a.ts:4'], scope: 'team' });
  expect(about).toEqual(['a.ts#withRetry']);
  const saved = repo.read(`.codelore/memory/${id}.md`);
  const after = async (files) => {
    repo.write(files);
    const [
      {
        about: [{ state, ref }],
        stale,
      },
    ] = (await lore.memory()).memories;
    return [ref, state, stale];
  };
  const restyled = `// Tries again.\n${retry().replaceAll("'", '"').replace('attempt))', '\n attempt, /* n */\n))')}`;
  expect(await after({ 'a.ts': restyled.replaceAll('\n', '\r\n') })).toEqual(['a.ts#withRetry', 'unchanged', false]);
  expect(await after({ 'a.ts': retry('withRetry', 4) })).toEqual(['a.ts#withRetry', 'changed', true]);
  expect(await after({ 'a.ts': retry('again') })).toEqual(['a.ts#again', 'unchanged', false]);
  expect(await after({ 'a.ts': 'export async ) withRetry ((' })).toEqual(['a.ts#withRetry', 'unchecked', false]);
  expect(await after({ 'a.ts': OTHER })).toEqual(['a.ts#withRetry', 'gone', true]);
  expect(await after({ 'a.ts': `class {{ (\n\n${retry()}` })).toEqual(['a.ts#withRetry', 'unchanged', false]);
  expect(await after({ 'a.ts': OTHER, 'net/b.ts': retry() })).toEqual(['net/b.ts#withRetry', 'unchanged', false]);
  expect(await after({ 'net/b.ts': retry('persist', 5) })).toEqual(['net/b.ts#persist', 'changed', true]);
  expect((await lore.search({ query: 'charges', in: 'memory', path: 'net' })).hits).toMatchObject([{ stale: true }]);
  expect(repo.read(`.codelore/memory/${id}.md`)).toBe(saved);

  await lore.remember({ id, tags: ['billing'] });
  expect(await after({})).toEqual(['net/b.ts#persist', 'changed', true]);
  await lore.remember({ id });
  expect(await after({})).toEqual(['net/b.ts#persist', 'unchanged', false]);
});

test('files, folders and loose lines are followed too', async () => {
  const repo = createRepo({
    'net/a.ts': retry(),
    'net/b.ts': OTHER,
    'ci.yml': 'a: 1\nretries: 3\nb: 2\n',
    'c#/x.txt': 'x',
  });
  const lore = await repo.open();
  await lore.remember({ text: 'All', about: ['net/a.ts', 'net/', 'ci.yml:2', 'c#/x.txt', 'issue:7'] });
  repo.git('mv', 'net', 'http');
  repo.write({ 'ci.yml': '# Why\nz: 0\na: 1\nretries: 3\nb: 9\n' });
  const [{ about, links }] = (await lore.memory()).memories;
  expect(about.map(({ ref, state }) => `${ref} ${state}`)).toEqual([
    'http/a.ts unchanged',
    'http/ unchanged',
    'ci.yml:4 unchanged',
    'c#/x.txt unchanged',
  ]);
  expect(links).toEqual(['issue:7']);
});

test('a reference that is missing, ambiguous, withheld or outside saves nothing', async () => {
  const lore = await createRepo({ 'a.ts': retry(), 'b.ts': retry(), '.env': 'A=1' }).open();
  const codes = { 'a.ts#nope': 'not-found', withRetry: 'invalid-input', '.env': 'withheld', '../x': 'outside-root' };
  for (const [about, code] of Object.entries(codes)) {
    await expect(lore.remember({ text: 'x', about: [about] })).rejects.toMatchObject({ code });
  }
  expect((await lore.memory()).total).toBe(0);
});

test('notes come with the lines that a memory is about, wherever they are now', async () => {
  const repo = createRepo({ 'a.ts': retry() });
  const lore = await repo.open();
  const project = await openProject(repo.root);
  onTestFinished(() => project.close());
  const call = { via: 'library', signal: project.signal, maxWaitMs: Infinity, progress() {} } as const;
  const places = [1, 3, 4].map((line) => ({ path: 'b.ts', startLine: line, endLine: line }));
  expect(await memoryNotes(project, places, call)).toEqual([[], [], []]);
  const { id } = await lore.remember({ text: 'Charged\ntwice.', category: 'mistake', about: ['withRetry'] });
  repo.write({ 'a.ts': '', 'b.ts': OTHER + retry('withRetry', 9) });
  expect(await memoryNotes(project, places, call)).toEqual([
    [],
    [`memory:${id} (mistake, code changed since) > Charged twice.`],
    [],
  ]);
});
