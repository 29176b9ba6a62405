// What speaks for a file apart from its own words. Each signal lies between 0 and 1.

import { type Definition, isData } from '../../core/definitions.ts';
import { isStopWord, wordsOf } from '../../core/words.ts';
import { memoizeWeak } from '../../project/project.ts';
import { subjectOf } from '../../project/test-names.ts';
import { CHUNK } from '../indexer/facts.ts';
import type { IndexedFile, Snapshot } from '../indexer/snapshot.ts';
import { commonWordTerm, definitionTerm, postingsOf, wordTerm } from '../indexer/terms.ts';
import { type Entry, knownBy } from './corpus.ts';
import type { Query } from './query.ts';

const bodyLines = ({ kind, line, endLine }: Definition): number =>
  (kind === 'function' || kind === 'method') && endLine - line > 1 ? endLine - line : 0;

/** Declarations, re-exports and prose name a thing as often as the code that does it, which is what is mostly wanted. */
export const codeIn = memoizeWeak(({ facts }: IndexedFile): number => {
  const lines = facts.definitions.reduce((sum, definition) => sum + bodyLines(definition), 0);
  return 1 - Math.exp(-lines / 20);
});

/** The same for the function that a chunk lies in. */
export function codeAt({ facts }: IndexedFile, chunk: number): number {
  const definition = facts.definitions[facts.field(chunk, CHUNK.definition)];
  return definition ? 1 - Math.exp(-bodyLines(definition) / 10) : 0;
}

/** Whether the query's title has every word of the name of the chunk's definition, which has several. */
export function isSpelled({ title }: Query, { facts }: IndexedFile, chunk: number): number {
  const definition = facts.definitions[facts.field(chunk, CHUNK.definition)];
  const words = wordsOf(definition?.name ?? '').filter((word) => !isStopWord(word));
  return Number(words.length > 1 && words.every((word) => title.has(commonWordTerm(word))));
}

const VERSION_FOLDER = /(?<=^|\/)v(\d+)\//;
const RETIRED = /(?<=^|\/)(?:legacy|deprecated)(?=\/)/i;

const versionFolders = memoizeWeak(
  ({ files }: Snapshot) => new Set(files.flatMap(({ path }) => /^(?:.*\/)?v\d+\//.exec(path)?.[0] ?? [])),
);

/** Whether it lies in `v1/` beside a `v2/` or an unnumbered copy, or in `legacy/`, and the query does not say so. */
export function isOlderVersion(snapshot: Snapshot, { text }: Query, { file: { path } }: Entry): number {
  const version = VERSION_FOLDER.exec(path);
  const above = path.slice(0, version?.index);
  const hasSuccessor =
    version &&
    (versionFolders(snapshot).has(`${above}v${Number(version[1]) + 1}/`) ||
      snapshot.file(path.replace(VERSION_FOLDER, '')));
  const mark = hasSuccessor ? `v${version[1]}` : RETIRED.exec(path)?.[0];
  return Number(!!mark && !text.toLowerCase().includes(mark.toLowerCase()));
}

const subjectOfFile = memoizeWeak(({ path }: IndexedFile): string => subjectOf(path));

/** Tests and docs say in plain words what the source file of the same name does. Gives that file their match. */
export function byNamesake(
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

const nameTerms = memoizeWeak(({ path }: IndexedFile): number[] => wordsOf(knownBy(path).at(-1) ?? '').map(wordTerm));

/** The share of the words of the file's name that the query's title has, and that again if it opens with one of them. */
export function naming({ title, opening }: Query, { file }: Entry): { share: number; early: number } {
  const terms = nameTerms(file);
  const share = terms.filter((term) => title.has(term)).length / (terms.length || 1);
  return { share, early: terms.some((term) => opening.includes(term)) ? share : 0 };
}

const folderTerms = memoizeWeak((file: IndexedFile): number[] => {
  const terms = new Set(wordsOf(knownBy(file.path).slice(-3, -1).join(' ')).map(wordTerm));
  return [...terms].filter((term) => !nameTerms(file).includes(term));
});

/** The summed rarity of the query's words in the two folders above the file. It is not scaled. */
export function byFolders(rarity: ReadonlyMap<number, number>): (entry: Entry) => number {
  return ({ file }) => folderTerms(file).reduce((sum, term) => sum + (rarity.get(term) ?? 0), 0);
}

/** How much of the code that the query quotes is defined in the file. */
export function byDefinitions(entries: readonly Entry[], { identifiers }: Query): Map<Entry, number> {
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

/** Whether a path in the query, as in a stack trace, or a dotted module name, ends as the file's path does. */
export function isMentioned({ paths }: Query, { file }: Entry): number {
  if (paths.size === 0) return 0;
  return Number(paths.has(knownBy(file.path).slice(-2).join('/')));
}
