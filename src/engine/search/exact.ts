// Matches that need no ranking: the query is a symbol's name, a file's name, or occurs word for word in a file.
import { type Definition, isData, isTitle, isType } from '../../core/definitions.ts';
import { wordsOf } from '../../core/words.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { findSymbols } from '../indexer/symbols.ts';
import { identifierTerm, postingsOf } from '../indexer/terms.ts';
import type { Corpus, Entry } from './corpus.ts';
import { fuzzyMatcher } from './fuzzy.ts';
import type { Lexical } from './lexical.ts';
import type { Query } from './query.ts';

export interface Exact {
  entry: Entry;
  line: number;
  /** Set if the match is that definition as a whole. */
  definition?: Definition;
  rule: string;
  /** Added to the score. From 2 up, it outweighs every other signal. */
  bonus: number;
  /** Tells the reader why, where the line does not. */
  note?: string;
}

const LOOSE_FIT = 0.62;
const FILES_READ = 40;
const BYTES_READ = 3_000_000;
const LINES_PER_FILE = 3;
/** A phrase that this many files hold is a topic, not a quotation. */
const COMMON_PHRASE = 12;

export function exactSymbols(corpus: Corpus, entries: readonly Entry[], { text, isName }: Query): Exact[] {
  if (!isName) return [];
  // A plain word may be meant as a topic, so a field that happens to have that name does not settle it.
  const isPlainWord = /^[a-z]+$/.test(text);
  return findSymbols(
    entries.map(({ file }) => file),
    text,
  ).flatMap(({ file, definition }) => {
    const entry = corpus.entryOf.get(file);
    const { kind, line } = definition;
    if (!entry || isTitle(kind)) return [];
    // A constructor has its type's name, and a prototype that of its definition.
    const isSecondary = file.facts.definitions[definition.parent]?.name === definition.name || file.language.isHeader;
    const bonus = isData(kind)
      ? isPlainWord
        ? 0.5
        : kind === 'field'
          ? 5
          : 6
      : isSecondary && !isType(kind)
        ? 6.5
        : 7;
    return [{ entry, line, definition, rule: 'defines the name', bonus }];
  });
}

/** For a name of several words that occurs nowhere as typed: the definitions that it abbreviates or begins. */
export function looseSymbols(entries: readonly Entry[], { text, isName }: Query): Exact[] {
  const term = identifierTerm(text);
  if (!isName || !/^\w+$/.test(text) || wordsOf(text).length < 2) return [];
  if (entries.some(({ file }) => postingsOf(file.facts.terms, term))) return [];
  const fitOf = fuzzyMatcher(text);
  return entries.flatMap((entry) =>
    entry.file.facts.definitions.flatMap((definition) => {
      const fit = isTitle(definition.kind) || definition.name.length < text.length - 4 ? 0 : fitOf(definition.name);
      return fit >= LOOSE_FIT
        ? [{ entry, line: definition.line, definition, rule: 'defines a similar name', bonus: 3 * fit }]
        : [];
    }),
  );
}

export function exactFiles(entries: readonly Entry[], { text }: Query): Exact[] {
  if (/\s/.test(text)) return [];
  const wanted = `/${text.replace(/^\.\//, '').toLowerCase()}`;
  return entries
    .filter(({ file }) => `/${file.path.toLowerCase()}`.endsWith(wanted))
    .map((entry) => ({ entry, line: 1, rule: 'has the file name', bonus: 6 + 2 / entry.file.path.split('/').length }));
}

/** A query that someone pasted rather than phrased. */
function isQuotation(query: string, line: string): boolean {
  return /[^a-z\s]/.test(query.slice(1)) || query.split(/\s+/).length >= 5 || query.length >= 0.6 * line.trim().length;
}

/** Looks only in the files that have every word of the query, the most promising first. */
export async function exactPhrases(
  snapshot: Snapshot,
  entries: readonly Entry[],
  lexical: Lexical,
  query: Query,
  priority: (entry: Entry) => number,
): Promise<Exact[]> {
  const wordCount = query.terms.filter(({ joined }) => !joined).length;
  // Of a pasted block the first line is looked for, and the others must follow somewhere in the file.
  const [phrase = '', ...rest] = query.text.split('\n').map((line) => line.trim());
  const lower = phrase.toLowerCase();
  let bytes = 0;
  const containing = entries
    .filter(({ index }) => wordCount > 0 && lexical.words[index] === wordCount)
    .sort((a, b) => priority(b) - priority(a))
    .slice(0, FILES_READ)
    .filter(({ file }) => {
      bytes += file.size;
      return bytes - file.size < BYTES_READ;
    });
  const sources = await snapshot.sources(containing.map(({ file }) => file));
  const found = containing.flatMap((entry) => {
    const source = sources.get(entry.file);
    if (!source?.text.toLowerCase().includes(lower) || !rest.every((line) => source.text.includes(line))) return [];
    const matches = source.lines.flatMap((text, index) =>
      text.toLowerCase().includes(lower) ? [{ entry, text, line: index + 1, sameCase: text.includes(phrase) }] : [],
    );
    return matches.sort((a, b) => Number(b.sameCase) - Number(a.sameCase)).slice(0, LINES_PER_FILE);
  });
  const common = new Set(found.map(({ entry }) => entry)).size > COMMON_PHRASE;
  return found.map(({ entry, line, text, sameCase }) => {
    const decisive = !common && isQuotation(phrase, text) && (sameCase || !query.isName);
    return { entry, line, rule: 'holds the query word for word', bonus: (decisive ? 4 : 0.15) * (sameCase ? 1 : 0.6) };
  });
}
