// Trees are read from the parser's memory by fixed offsets. This holds them to what the parser's own cursor reports.
import { expect, test } from 'vitest';
import { parserFor } from '../../src/engine/indexer/parser.ts';
import { parse } from '../../src/engine/indexer/syntax.ts';
import { LANGUAGES, languageOf } from '../../src/languages/registry.ts';
import { FIXTURES } from './fixture.ts';

function byCursor(cursor, found = []) {
  for (let more = cursor.gotoFirstChild(); more; more = cursor.gotoNextSibling() || !cursor.gotoParent()) {
    if (!cursor.nodeIsNamed || /(?:^|_)comment$/.test(cursor.nodeType)) continue;
    found.push(
      `${cursor.currentFieldName ?? ''}:${cursor.nodeType} ${cursor.startIndex}-${cursor.endIndex} line ${cursor.startPosition.row + 1}`,
    );
    byCursor(cursor, found);
  }
  return found;
}

const byReader = ({ children }) =>
  children.flatMap((node) => [
    `${node.fieldName}:${node.type} ${node.start}-${node.end} line ${node.startLine}`,
    ...byReader(node),
  ]);

const samples = FIXTURES.flatMap(({ files }) => Object.entries(files));

test.each(LANGUAGES.filter(({ grammar }) => grammar))('$name', async (language) => {
  const texts = samples.filter(([path]) => languageOf(path) === language).map(([, text]) => text);
  expect(texts.length).toBeGreaterThan(0);
  const { name } = language.grammar;
  // Broken code, wide characters and long gaps each take another path through the structures.
  const damaged = texts.map(
    (text) =>
      `${'\n'.repeat(20)}${' '.repeat(300)}${text.slice(0, text.length / 2)} 🙂 )) ${text.slice(text.length / 2)}`,
  );
  for (const text of [...texts, ...damaged]) {
    const tree = (await parserFor(name))(text);
    expect(byReader((await parse({ name }, text)).root)).toEqual(byCursor(tree.walk()));
    tree.delete();
  }
});

test('gives up on a token that the lexer would read again from each of its characters', async () => {
  const { grammar } = languageOf('a.swift');
  const broken = (length) => `func f() {\n(( ${'A_B'.repeat(length)} ${'ab'.repeat(length)}\n}\n`;
  expect((await parse(grammar, broken(10))).hasError).toBe(true);
  expect(await parse(grammar, broken(20_000))).toBeUndefined();
});

test('reads a character that lies across two of the chunks that the parser is given', async () => {
  for (const gap of [1016, 1017, 1018, 1019, 1020]) {
    const { root, hasError } = await parse(languageOf('a.py').grammar, `${' '.repeat(gap)}\nabc𠀀d = 1\n`);
    expect([hasError, root.first.text]).toEqual([false, 'abc𠀀d = 1']);
  }
});
