// A notebook is read, searched and edited as its cells, and an edit leaves the rest of its JSON alone.
import { describe, expect, it } from 'vitest';
import { failure, project, replace, write } from '../features/edit/support.ts';
import { runCli } from '../support/repo.ts';

const TOKEN = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
const code = (id, source, outputs = []) => ({
  cell_type: 'code',
  execution_count: 1,
  id,
  metadata: {},
  outputs,
  source,
});
const printed = (lines) => [{ name: 'stdout', output_type: 'stream', text: lines }];
const notebook = () => ({
  cells: [
    { cell_type: 'markdown', id: 'a', metadata: {}, source: ['# Survey\n', 'Removes the "outliers" of Zürich.'] },
    code(
      'b',
      ['from cleaning import trim\n', 'def load():\n', '    return trim([1])'],
      printed(Array(30).fill('zebra\n')),
    ),
    code('c', ['rows = load()\n', 'print("done")']),
  ],
  metadata: { kernelspec: { language: 'python', name: 'python3' } },
  nbformat: 4,
  nbformat_minor: 5,
});
const asJupyter = (value) => `${JSON.stringify(value, null, 1)}\n`;
const PATH = 'survey.ipynb';
const open = (text) => project({ [PATH]: text, 'cleaning.py': 'def trim(rows):\n    return rows\n' });

it('is shown without outputs, at the lines that git knows', async () => {
  const stored = asJupyter(notebook());
  const { lore, root } = await open(stored);
  const line = stored.split('\n').findIndex((text) => text.includes('return trim')) + 1;
  expect((await lore.trace({ target: 'trim' })).edges).toMatchObject([
    { site: { path: PATH, line }, certainty: 'exact' },
  ]);
  const { stdout } = await runCli(['-C', root, 'read', PATH]);
  expect(stdout).toMatch(new RegExp(`^${line} +return trim\\(\\[1\\]\\)$`, 'm'));
  expect(stdout).toContain('Left out: the outputs and metadata of survey.ipynb.');
  expect(stdout.split('\n').length).toBeLessThan(22);
  expect((await lore.search({ query: 'the "outliers"', mode: 'text' })).hits).toMatchObject([{ path: PATH }]);
  expect(await lore.search({ query: 'zebra', mode: 'text' })).toMatchObject({ hits: [], gaps: [{ code: 'skipped' }] });
  expect((await lore.search({ query: 'removes outliers' })).hits[0].text).toContain('# Survey');
});

describe.each([
  ['as Jupyter saves it', asJupyter],
  ['with CRLF and a byte-order mark', (value) => `\uFEFF${asJupyter(value).replaceAll('\n', '\r\n')}`],
  ['with escapes for other letters than ASCII', (value) => asJupyter(value).replace('ü', '\\u00fc')],
  ['on one line', (value) => JSON.stringify(value)],
  [
    'with each source as one string',
    (value) => asJupyter({ ...value, cells: value.cells.map((cell) => ({ ...cell, source: cell.source.join('') })) }),
  ],
])('saved %s', (_, save) => {
  it('keeps every byte outside the cells that an edit changes', async () => {
    const { edit, bytes } = await open(save(notebook()));
    await edit(
      replace(PATH, '# Survey', '# Poll'),
      { op: 'symbol', target: `${PATH}#load`, text: 'def load():\n    rows = ["a\\tb"]\n    return trim(rows)' },
      { op: 'symbol', target: `${PATH}#cell 3`, text: 'load()' },
    );
    const expected = notebook();
    expected.cells[0].source[0] = '# Poll\n';
    expected.cells[1].source.splice(2, 1, '    rows = ["a\\tb"]\n', '    return trim(rows)');
    expected.cells[2].source = ['load()'];
    expect(bytes(PATH).toString()).toBe(save(expected));
  });
});

it('adds and removes cells, and changes metadata by its JSON', async () => {
  const { edit, bytes } = await open(asJupyter(notebook()));
  await edit(
    replace(PATH, 'print("done")', 'print("done")\n# %% cell: python\nlen(rows)'),
    { op: 'symbol', target: `${PATH}#cell 1`, text: '' },
    replace(PATH, '"name": "python3"', '"name": "survey"'),
  );
  const expected = notebook();
  const { id } = JSON.parse(bytes(PATH).toString()).cells[2];
  expect(id).toMatch(/^\w{8}$/);
  expected.cells = [...expected.cells.slice(1), { ...code(id, ['len(rows)']), execution_count: null }];
  expected.metadata.kernelspec.name = 'survey';
  expect(bytes(PATH).toString()).toBe(asJupyter(expected));
});

it('refuses an edit that breaks a cell, the JSON or a mask', async () => {
  const value = notebook();
  value.cells[2].source.unshift(`token = "${TOKEN}"\n`);
  const { edit, bytes, lore } = await open(asJupyter(value));
  expect((await lore.read({ targets: [PATH] })).items[0].text).not.toContain(TOKEN);
  for (const [change, message] of [
    [replace(PATH, 'trim([1])', 'trim([1)'), /syntax error/],
    [replace(PATH, '"nbformat": 4,', '"nbformat": 4'), /syntax error/],
    [replace(PATH, 'token =', 'other ='), /overwrite a secret/],
    [write(PATH, 'print(1)\n'), /must lie in a cell/],
  ])
    await expect(edit(change)).rejects.toMatchObject(failure('refused', message));
  await edit(replace(PATH, 'done', 'finished'));
  expect(bytes(PATH).toString()).toBe(asJupyter(value).replace('done', 'finished'));
});

it('is searched as text if it is malformed, and says so', async () => {
  const { lore } = await open(asJupyter(notebook()).replace('"cells"', '<<<<<<< HEAD\n"cells"'));
  expect((await lore.search({ query: 'outliers' })).hits).toMatchObject([{ path: PATH }]);
  expect((await lore.read({ targets: [PATH], outline: true })).gaps[0].message).toContain('it is not a notebook');
});

it('replaces a function that opens its cell', async () => {
  const withBody = (body) => asJupyter({ ...notebook(), cells: [code('a', ['def load():\n', body])] });
  const { edit, bytes } = await open(withBody('    return 1'));
  await edit({ op: 'symbol', target: `${PATH}#load`, text: 'def load():\n    return 2' });
  expect(bytes(PATH).toString()).toBe(withBody('    return 2'));
});
