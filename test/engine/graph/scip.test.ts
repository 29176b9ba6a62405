// `import-scip` with the real output of scip-typescript and scip-python; `fixtures/scip/make.mjs` makes it.
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { PbfWriter } from 'pbf';
import { expect, test } from 'vitest';
import { parseFixture } from '../../languages/fixture.ts';
import { createRepo } from '../../support/repo.ts';

function indexed(language, { folder = '', save = (text) => text } = {}) {
  const read = (ending) => readFileSync(`test/engine/graph/fixtures/scip/${language}.${ending}`);
  const files = Object.entries(parseFixture(read('txt').toString()).files);
  return createRepo({
    ...Object.fromEntries(files.map(([path, text]) => [folder + path, save(text)])),
    [`${folder}index.scip`]: read('scip'),
  });
}

async function callers(lore, target) {
  const { edges } = await lore.trace({ target });
  return edges.map(({ from, certainty, through }) => `${from.split('#')[1]} ${through ? 'dispatched' : certainty}`);
}

const GUESSED = ['save possible', 'rewind possible', 'both possible', 'blind possible'];
const IMPORTED = ['save exact', 'both exact', 'blind possible'];

test('guesses give way to the compiler, also in a process that is already running', async () => {
  const repo = indexed('typescript');
  const lore = await repo.open();
  expect(await callers(lore, 'Disk.flush')).toEqual(GUESSED);
  expect(await callers(lore, 'Tape.push')).toEqual(['note possible']);
  expect((await repo.cli(['import-scip'])).stdout).toMatch(/^Imported \d+ references in 2 files from scip-typescript/);
  expect(await callers(lore, 'Disk.flush')).toEqual(IMPORTED);
  expect(await callers(lore, 'FastTape.flush')).toEqual(['rewind dispatched', 'both dispatched', 'blind possible']);
  expect(await callers(lore, 'Tape.push')).toEqual([]);
  expect(await callers(lore, 'levy')).toEqual(['note exact']);
  expect(await callers(lore, 'Disk')).toEqual(['note exact']);
  await lore.importScip({ clear: true });
  expect(await callers(lore, 'Disk.flush')).toEqual(GUESSED);
});

test('an import holds while its file is the same and its target is there', async () => {
  const repo = indexed('typescript');
  const lore = await repo.open();
  await lore.importScip();
  const [save, stores] = [repo.read('src/save.ts'), repo.read('src/stores.ts')];
  repo.write({ 'src/save.ts': `${save}// more\n` });
  expect(await callers(lore, 'Disk.flush')).toEqual(GUESSED);
  repo.write({ 'src/save.ts': save, 'src/stores.ts': `// Lines move.\n\n${stores}` });
  expect(await callers(lore, 'Disk.flush')).toEqual(IMPORTED);
  repo.write({ 'src/stores.ts': stores.replaceAll('Disk', 'Drum') });
  expect(await callers(lore, 'Drum.flush')).toEqual(['save possible', 'both possible', 'blind possible']);
});

test('a file that changed before the import is left to inference', async () => {
  const repo = indexed('typescript');
  const [lore, save] = [await repo.open(), repo.read('src/save.ts')];
  utimesSync(join(repo.root, 'index.scip'), 1, 1);
  repo.write({ 'src/save.ts': save.replace('disk:a', 'tape:a') });
  expect(await lore.importScip()).toMatchObject({ files: 1, stale: ['src/save.ts'], gaps: [{ code: 'stale' }] });
  repo.commit('Move the lines', { 'src/save.ts': `// New.\n${save}` });
  expect((await lore.importScip()).stale).toEqual(['src/save.ts']);
  expect(await callers(lore, 'Disk.flush')).toEqual(GUESSED);
});

test("Python's index, in a folder of its own and saved with CRLF and a BOM", async () => {
  const repo = indexed('python', { folder: 'api/', save: (text) => `\ufeff${text.replaceAll('\n', '\r\n')}` });
  const lore = await repo.open();
  expect(await callers(lore, 'Disk.flush')).toContain('rewind possible');
  expect(await lore.importScip({ file: 'api/index.scip' })).toMatchObject({ stale: [], gaps: [] });
  expect(await callers(lore, 'Disk.flush')).toEqual(['save exact', 'blind possible']);
  expect(await callers(lore, 'Tape.flush')).toEqual(['rewind exact', 'blind possible']);
  expect(await callers(lore, 'Disk.__init__')).toEqual(['DISK exact', 'rewind exact']);
});

test.each([
  ['bytes', 1, 9],
  ['UTF-16 units', 2, 7],
  ['code points', 3, 6],
])('typed ranges whose columns count %s', async (_, encoding, column) => {
  const writer = new PbfWriter();
  const message = (field, write) => writer.writeMessage(field, write, undefined);
  const occurrence = (range, roles) =>
    message(2, () => {
      message(8, () => range.map((value, index) => writer.writeVarintField(index + 1, value)));
      writer.writeStringField(2, 'tool npm a 1 `a.js`/Disk#flush().');
      writer.writeVarintField(3, roles);
    });
  message(1, () => writer.writeStringField(3, 'file:///elsewhere'));
  message(2, () => {
    writer.writeStringField(1, 'a.js');
    writer.writeVarintField(6, encoding);
    occurrence([0, 13, 18], 1);
    occurrence([2, column + 1, column + 6], 0);
  });
  const source = "class Disk { flush() {} }\nfunction go(x) {\nx('🧾').flush()\n}\n";
  const lore = await createRepo({ 'a.js': source, 'index.scip': writer.finish() }).open();
  await lore.importScip();
  expect(await callers(lore, 'Disk.flush')).toEqual(['go exact']);
});

test('what is no index of this project is refused', async () => {
  const whole = readFileSync('test/engine/graph/fixtures/scip/python.scip');
  const files = { 'a.ts': 'export {};\n', 'other.scip': whole, 'cut.scip': whole.subarray(0, 999), 'empty.scip': '' };
  const lore = await createRepo(files).open();
  const codeOf = (file) => lore.importScip({ file }).catch(({ code }) => code);
  expect(await Promise.all(['index.scip', 'other.scip', 'cut.scip', 'empty.scip', 'a.ts'].map(codeOf))).toEqual([
    'not-found',
    'not-found',
    'bad-data',
    'bad-data',
    'bad-data',
  ]);
});
