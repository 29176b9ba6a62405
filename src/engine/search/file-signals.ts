// Ranking signals other than the words in a file. Each signal lies between 0 and 1.

import { type Definition, isData } from '../../core/definitions.ts';
import { isStopWord, wordsOf } from '../../core/words.ts';
import { memoizeWeak } from '../../project/project.ts';
import { subjectOf } from '../../project/test-names.ts';
import { CHUNK } from '../indexer/facts.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { commonWordTerm, definitionTerm, postingsOf, wordTerm } from '../indexer/terms.ts';
import { type Entry, pathParts } from './corpus.ts';
import type { Query } from './query.ts';

const bodyLines = ({ kind, line, endLine }: Definition): number =>
  (kind === 'function' || kind === 'method') && endLine - line > 1 ? endLine - line : 0;

/** A template or a component. Its markup does the work that functions do elsewhere. */
const isView = ({ purpose, language, facts }: IndexedFile): boolean =>
  purpose === 'template' || (!!language.host && facts.definitions.some(({ kind }) => kind === 'component'));

/** Grows with the lines of function bodies. Declarations and docs mention a feature as often as the code that is wanted. */
export const fileCodeShare = memoizeWeak((file: IndexedFile): number => {
  if (isView(file)) return 1;
  const lines = file.facts.definitions.reduce((sum, definition) => sum + bodyLines(definition), 0);
  return 1 - Math.exp(-lines / 20);
});

/** The same for the function that a chunk lies in. */
export function chunkCodeShare({ facts }: IndexedFile, chunk: number): number {
  const definition = facts.definitions[facts.field(chunk, CHUNK.definition)];
  return definition ? 1 - Math.exp(-bodyLines(definition) / 10) : 0;
}

/** Of two passages that match equally well, the longer more often holds the line that is wanted. */
export function chunkLength({ facts }: IndexedFile, chunk: number): number {
  const lines = facts.field(chunk, CHUNK.endLine) - facts.field(chunk, CHUNK.startLine) + 1;
  return Math.min(1, Math.log(lines) / Math.log(60));
}

const definitionTerms = memoizeWeak(({ name }: Definition): number[] =>
  wordsOf(name)
    .filter((word) => !isStopWord(word))
    .map(commonWordTerm),
);

/** Whether the query's first line contains every word of the definition's name. A name of one word does not count. */
export function queryHasName({ title }: Query, { facts }: IndexedFile, chunk: number): number {
  const definition = facts.definitions[facts.field(chunk, CHUNK.definition)];
  const terms = definition ? definitionTerms(definition) : [];
  return Number(terms.length > 1 && terms.every((term) => title.has(term)));
}

const subjectOfFile = memoizeWeak(({ path }: IndexedFile): string => subjectOf(path));

/** Tests and docs describe a source file in plain words, so the source file of the same name inherits their score. */
export function sameNameMatch(
  entries: readonly Entry[],
  purpose: IndexedFile['purpose'],
  match: (entry: Entry) => number,
): (entry: Entry) => number {
  const best = entries
    .filter(({ file }) => file.purpose === purpose)
    .map((entry) => ({ entry, match: match(entry) }))
    .filter((found) => found.match > 0)
    .sort((a, b) => b.match - a.match)
    .slice(0, 5);
  const matches = new Map(best.reverse().map((found) => [subjectOfFile(found.entry.file), found.match]));
  return ({ file }) => (file.purpose === 'source' ? (matches.get(subjectOfFile(file)) ?? 0) : 0);
}

const nameTerms = memoizeWeak(({ path }: IndexedFile): number[] => wordsOf(pathParts(path).at(-1) ?? '').map(wordTerm));

/** Whether the query's first line has every word of the file's name. */
export function queryHasFileName({ title }: Query, { file }: Entry): number {
  const terms = nameTerms(file);
  return Number(terms.length > 0 && terms.every((term) => title.has(term)));
}

/** Near 1 for a file of a few lines, which matches a query easily and seldom is the answer. */
export const smallness = ({ file }: Entry): number => Math.exp(-file.facts.summary.lineCount / 25);

/** From 0 for a file of 30 words to 1 for one of 5,000, which has most words somewhere. */
export const fileLength = ({ length }: Entry): number =>
  Math.max(0, Math.min(1, Math.log(length / 30) / Math.log(5000 / 30)));

const folderTerms = memoizeWeak((file: IndexedFile): number[] => {
  const terms = new Set(wordsOf(pathParts(file.path).slice(-3, -1).join(' ')).map(wordTerm));
  return [...terms].filter((term) => !nameTerms(file).includes(term));
});

/** The summed rarity of the query's words in the two folders above the file. It is not scaled. */
export function folderMatch(rarity: ReadonlyMap<number, number>): (entry: Entry) => number {
  return ({ file }) => folderTerms(file).reduce((sum, term) => sum + (rarity.get(term) ?? 0), 0);
}

/** How much of the code that the query quotes is defined in the file. */
export function definedIdentifiers(entries: readonly Entry[], { identifiers }: Query): Map<Entry, number> {
  const shares = new Map<Entry, number>();
  const sources = identifiers.length > 0 ? entries.filter(({ file }) => file.purpose === 'source') : [];
  for (const name of identifiers) {
    const term = definitionTerm(name);
    const isIt = ({ file: { facts } }: Entry): boolean =>
      postingsOf(facts.terms, term)?.some((index) => {
        const definition = facts.definitions[index];
        return definition?.name === name && (definition.kind === 'constant' || !isData(definition.kind));
      }) ?? false;
    const definers = sources.filter(isIt);
    for (const entry of definers) shares.set(entry, Math.min(1, (shares.get(entry) ?? 0) + 0.5 / definers.length));
  }
  return shares;
}

const pathEnd = memoizeWeak(({ path }: IndexedFile): string => pathParts(path).slice(-2).join('/'));

/** Whether the query contains the end of the file's path, as a stack trace or a dotted module name does. */
export function queryHasPath({ paths }: Query, { file }: Entry): number {
  return Number(paths.has(pathEnd(file)));
}
