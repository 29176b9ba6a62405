// Finds each place where a name stands as a whole word, as `rg -w` does. Only masked text is read.

import { IDENTIFIER } from '../../core/words.ts';
import { batchesOf } from '../../platform/workspace/tree.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import type { Source } from '../indexer/source.ts';
import { positionOf, termsOf } from '../indexer/terms.ts';
import { roleOfWord, WORD_CHARACTER, WORD_ROLE, type WordRole, wordStarts } from '../indexer/word-roles.ts';
import type { Graph } from './graph.ts';

export interface Occurrence {
  name: string;
  file: IndexedFile;
  line: number;
  /** In UTF-16 units, from 0. */
  column: number;
  /** The whole line, with secrets masked. */
  text: string;
  role: WordRole;
}

const BATCH_BYTES = 500_000;
const STARTS_WITH_WORD = new RegExp(`^${WORD_CHARACTER}`, 'u');
const ENDS_WITH_WORD = new RegExp(`${WORD_CHARACTER}$`, 'u');

/** Gives the names that a file may hold. The index has a term for every identifier of every text file, so none is missed. */
export function nameFilter(names: readonly string[]): (file: IndexedFile) => string[] {
  // The last term is that of the whole identifier, which rules out most files at once.
  const wanted = names.map((name) => ({ name, terms: (name.match(IDENTIFIER) ?? []).flatMap(termsOf).reverse() }));
  return ({ facts }) =>
    wanted.filter(({ terms }) => terms.every((term) => positionOf(facts.terms, term) > 0)).map(({ name }) => name);
}

function isWholeWord(text: string, start: number, end: number): boolean {
  const around = `${text[start - 1] ?? ' '}${text[end] ?? ' '}`;
  if (!/[^\0-\x7f]/.test(around)) return !/\w/.test(around);
  return (
    !ENDS_WITH_WORD.test(text.slice(Math.max(0, start - 2), start)) && !STARTS_WITH_WORD.test(text.slice(end, end + 2))
  );
}

function offsetsOf(name: string, text: string): { name: string; offset: number }[] {
  const found = [];
  for (let offset = text.indexOf(name); offset >= 0; offset = text.indexOf(name, offset + 1))
    if (isWholeWord(text, offset, offset + name.length)) found.push({ name, offset });
  return found;
}

/** Gives the role of the first word that starts at or after a column. Lines must be asked for in order. */
function roleReader(graph: Graph, file: IndexedFile): (line: number, text: string, column: number) => WordRole {
  if (!file.facts.summary.namespaces) return () => WORD_ROLE.unparsed;
  let letters: string[] | undefined;
  let current = { line: 0, indexes: new Map<number, number>() };
  return (line, text, column) => {
    letters ??= graph.links(file).stored.wordRoles.split('\n');
    if (current.line !== line)
      current = { line, indexes: new Map(wordStarts(text).map((start, index) => [start, index])) };
    // A name may start with a sign, as `$cart` and `#total` do.
    const index = current.indexes.get(column) ?? current.indexes.get(column + 1) ?? current.indexes.get(column + 2);
    return index === undefined ? WORD_ROLE.unparsed : roleOfWord(letters[line - 1], index);
  };
}

function occurrencesIn(graph: Graph, file: IndexedFile, source: Source, names: readonly string[]): Occurrence[] {
  const roleAt = roleReader(graph, file);
  let [line, lineStart] = [1, 0];
  const matches = names.flatMap((name) => offsetsOf(name, source.text)).sort((a, b) => a.offset - b.offset);
  return matches.map(({ name, offset }) => {
    let text = source.lines[line - 1] ?? '';
    while (offset > lineStart + text.length) {
      lineStart += text.length + 1;
      text = source.lines[line++] ?? '';
    }
    const column = offset - lineStart;
    // The roles describe the bytes that were indexed.
    return { name, file, line, column, text, role: source.isIndexed ? roleAt(line, text, column) : WORD_ROLE.unparsed };
  });
}

/** A few files are in memory at a time. `pace` is awaited for each file, so that other work can run. */
export async function* occurrencesByFile(
  graph: Graph,
  names: readonly string[],
  { inScope, pace }: { inScope?: (path: string) => boolean; pace?: () => Promise<void> | undefined },
): AsyncGenerator<Occurrence[]> {
  const namesIn = nameFilter(names);
  const holders = new Map<IndexedFile, string[]>();
  for (const file of graph.snapshot.files) {
    const held = namesIn(file);
    if (held.length > 0 && (inScope?.(file.path) ?? true)) holders.set(file, held);
    if (pace) await pace();
  }
  for (const batch of batchesOf([...holders.keys()], BATCH_BYTES)) {
    for (const [file, source] of await graph.snapshot.sources(batch)) {
      yield occurrencesIn(graph, file, source, holders.get(file) ?? []);
      await pace?.();
    }
  }
}

/** In the order of the files, then by line. */
export async function findOccurrences(
  graph: Graph,
  names: readonly string[],
  inScope?: (path: string) => boolean,
): Promise<Occurrence[]> {
  const found: Occurrence[][] = [];
  for await (const inFile of occurrencesByFile(graph, names, { inScope })) found.push(inFile);
  return found.flat();
}
