// What speaks for a file apart from its own words. Each signal lies between 0 and 1.
import { isData } from '../core/definitions.ts';
import { wordsOf } from '../core/words.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { definitionTerm, postingsOf, useTerm, wordTerm } from '../indexer/terms.ts';
import { perOwner } from '../project/project.ts';
import { type Corpus, type Entry, knownBy } from './corpus.ts';
import type { Query } from './query.ts';

const topLevelNames = perOwner(({ facts }: IndexedFile): [use: number, definition: number][] =>
  facts.definitions
    .filter(({ parent, owner, kind }) => parent < 0 && !owner && kind !== 'impl' && kind !== 'section')
    .map(({ name }) => [useTerm(name), definitionTerm(name)]),
);

/** For each term, how many files have it. Terms share slots, which at this size seldom matters. */
const holderCounts = perOwner(({ entries }: Corpus): Uint16Array => {
  const counts = new Uint16Array(2 ** Math.min(24, Math.ceil(Math.log2(entries.length + 1)) + 11));
  const mask = counts.length - 1;
  for (const { file } of entries) {
    const { terms, summary } = file.facts;
    for (let index = summary.namespaces ? (terms[0] as number) : 0; index > 0; index--)
      (counts[(terms[index] as number) & mask] as number)++;
  }
  return counts;
});

/** How widely the file's best known definition is used. */
export function centrality(corpus: Corpus, { file }: Entry): number {
  if (!file.facts.summary.namespaces) return 0;
  const counts = holderCounts(corpus);
  const holders = (term: number): number => counts[term & (counts.length - 1)] ?? 0;
  const users = topLevelNames(file).reduce(
    (most, [use, definition]) => Math.max(most, holders(use) / (holders(definition) || 1)),
    0,
  );
  return Math.log(1 + users) / Math.log(corpus.entries.length + 20);
}

const subjectOf = perOwner(
  ({ path }: IndexedFile): string =>
    knownBy(path.replace(/[._-]?(?:test|spec)s?(?=\.\w+$)|Tests?(?=\.\w+$)|(?<=^|\/)test_(?=[^/]*$)/g, ''))
      .at(-1)
      ?.toLowerCase()
      .replace(/[-_]/g, '') ?? '',
);

/** Tests and docs say in plain words what the source file of the same name does. Gives that file their match. */
export function byNamesake(
  entries: readonly Entry[],
  purpose: IndexedFile['purpose'],
  match: (entry: Entry) => number,
): (entry: Entry) => number {
  const best = entries
    .filter(({ file }) => file.purpose === purpose)
    .map((entry) => ({ entry, match: match(entry) }))
    .sort((a, b) => b.match - a.match)
    .slice(0, 5);
  const matches = new Map(best.reverse().map((found) => [subjectOf(found.entry.file), found.match]));
  return ({ file }) => (file.purpose === 'source' ? (matches.get(subjectOf(file)) ?? 0) : 0);
}

const nameTerms = perOwner(({ path }: IndexedFile): number[] => wordsOf(knownBy(path).at(-1) ?? '').map(wordTerm));

/** Whether the query has every word of the file's name. */
export function isNamed({ title }: Query, { file }: Entry): number {
  const terms = nameTerms(file);
  return Number(terms.length > 0 && terms.every((term) => title.has(term)));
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
