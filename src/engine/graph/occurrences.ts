// Finds each place where a name stands as a whole word, as `rg -w` does. Only masked text is read.

import { decodeText } from '../../core/text.ts';
import { IDENTIFIER } from '../../core/words.ts';
import { escaped } from '../../languages/check-rules.ts';
import { blobId } from '../../platform/git/objects.ts';
import { batchesOf } from '../../platform/workspace/tree.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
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

/**
 * Returns a function that lists the names a file may contain. Every identifier of every text file is indexed, so none
 * is missed.
 */
export function nameFilter(names: readonly string[]): (file: IndexedFile) => string[] {
  // The last term is that of the whole identifier, which rules out most files at once.
  const wanted = names.map((name) => ({ name, terms: (name.match(IDENTIFIER) ?? []).flatMap(termsOf).reverse() }));
  return ({ facts }) =>
    wanted.filter(({ terms }) => terms.every((term) => positionOf(facts.terms, term) > 0)).map(({ name }) => name);
}

interface Match {
  name: string;
  offset: number;
}

function isWholeWord(text: string, start: number, end: number): boolean {
  if (!(text.charCodeAt(start - 1) > 0x7f || text.charCodeAt(end) > 0x7f)) return true;
  return (
    !ENDS_WITH_WORD.test(text.slice(Math.max(0, start - 2), start)) && !STARTS_WITH_WORD.test(text.slice(end, end + 2))
  );
}

/** Returns a function that finds the names in a text. Patterns test ASCII neighbours only, which keeps them fast. */
function wordFinder(): (text: string, names: readonly string[]) => Match[] {
  const patterns = new Map<string, RegExp>();
  return (text, names) => {
    const matches: Match[] = [];
    for (const name of names) {
      const pattern = patterns.get(name) ?? new RegExp(`${escaped(name)}(?<!\\w${escaped(name)})(?!\\w)`, 'g');
      patterns.set(name, pattern);
      while (name && pattern.test(text)) {
        const offset = pattern.lastIndex - name.length;
        if (isWholeWord(text, offset, pattern.lastIndex)) matches.push({ name, offset });
      }
    }
    return names.length > 1 ? matches.sort((a, b) => a.offset - b.offset) : matches;
  };
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

/** Returns a function that gives the role of the word at a column. Positions must be asked for in order. */
function roleReader(graph: Graph, file: IndexedFile): (line: number, text: string, column: number) => WordRole {
  const { wordRoles } = graph.links(file).stored;
  let current = 1;
  let lineStart = 0;
  let letters: string | undefined;
  let starts: number[] = [];
  let index = 0;
  return (line, text, column) => {
    if (current < line || letters === undefined) {
      for (; current < line; current++) lineStart = endOfLine(wordRoles, lineStart) + 1;
      letters = wordRoles.slice(lineStart, endOfLine(wordRoles, lineStart));
      starts = wordStarts(text);
      index = 0;
    }
    while ((starts[index] ?? column) < column) index++;
    // A name may start with a sign, as `$cart` and `#total` do.
    const isAtWord = (starts[index] ?? Number.POSITIVE_INFINITY) <= column + 2;
    return isAtWord ? roleOfWord(letters, index) : WORD_ROLE.unparsed;
  };
}

async function occurrencesIn(
  graph: Graph,
  file: IndexedFile,
  bytes: Buffer,
  find: (text: string) => readonly Match[],
): Promise<Occurrence[]> {
  // Many files hold a name only inside longer ones, and need not be hashed or masked.
  const raw = file.language.view ? undefined : decodeText(bytes);
  const rawMatches = raw === undefined ? undefined : find(raw);
  if (rawMatches?.length === 0) return [];
  const isClean = raw !== undefined && !file.facts.summary.masked && file.facts.key.startsWith(blobId(bytes));
  const source = isClean ? { text: raw, isIndexed: true } : (await graph.snapshot.sources([file])).get(file);
  if (!source) return [];
  const { text: whole, isIndexed } = source;
  // The roles describe the bytes that were indexed.
  const roleAt = isIndexed && file.facts.summary.namespaces ? roleReader(graph, file) : () => WORD_ROLE.unparsed;
  let [line, start, end, text] = [0, 0, -1, ''];
  return (isClean && rawMatches ? rawMatches : find(whole)).map(({ name, offset }) => {
    if (offset > end) {
      for (; offset > end; line++) {
        start = end + 1;
        end = endOfLine(whole, start);
      }
      text = whole.slice(start, end);
    }
    return { name, file, line, column: offset - start, text, role: roleAt(line, text, offset - start) };
  });
}

/** A few files are in memory at a time. `pace` is awaited for each file, so that other work can run. */
export async function* occurrencesByFile(
  graph: Graph,
  names: readonly string[],
  { inScope, pace }: { inScope?: (path: string) => boolean; pace?: () => Promise<void> | undefined },
): AsyncGenerator<Occurrence[]> {
  const namesIn = nameFilter(names);
  const find = wordFinder();
  const holders = new Map<IndexedFile, string[]>();
  for (const file of graph.snapshot.files) {
    const held = namesIn(file);
    if (held.length > 0 && (inScope?.(file.path) ?? true)) holders.set(file, held);
    if (pace) await pace();
  }
  for (const batch of batchesOf([...holders.keys()], BATCH_BYTES)) {
    const contents = await graph.snapshot.bytes(batch);
    for (const [index, file] of batch.entries()) {
      const bytes = contents[index];
      const found = bytes ? await occurrencesIn(graph, file, bytes, (text) => find(text, holders.get(file) ?? [])) : [];
      if (found.length > 0) yield found;
      if (pace) await pace();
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
