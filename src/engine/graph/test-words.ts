// How much a test's name and text have in common with the changed code. Rare words count most.

import { isTitle } from '../../core/definitions.ts';
import { IDENTIFIER, isStopWord, rarityOf } from '../../core/words.ts';
import { CHUNK_SHIFT, postingsOf, termsOf } from '../indexer/terms.ts';
import { type Graph, memoizePerGraph } from './graph.ts';
import { pathToStart, type Reached } from './reach.ts';
import { fileOf, type Place, type Sym } from './symbol.ts';
import { holdersOf } from './test-cases.ts';

/** What a full match adds to a score of 1. */
const GAIN = { name: 4, nameInText: 2, subclass: 6, way: 1, wayInText: 1, code: 2, codeInText: 2 };
const MAX_TERMS = 40;
const MAX_LINES = 200;

function termsIn(text: string): number[] {
  const identifiers = (text.match(IDENTIFIER) ?? []).filter((word) => !isStopWord(word.toLowerCase()));
  return [...new Set(identifiers.flatMap(termsOf))];
}

const relativeRarity = memoizePerGraph(({ files }, term: number): number => {
  const holding = files.filter(({ facts }) => postingsOf(facts.terms, term)).length;
  return rarityOf(holding, files.length) / rarityOf(0, files.length);
});

function nameOf(place: Place): string {
  return 'definition' in place && !isTitle(place.definition.kind) ? place.definition.name : '';
}

function holds({ file: { facts }, definition }: Sym): (term: number) => boolean {
  const [first, last] = [facts.chunkAt(definition.line), facts.chunkAt(definition.endLine)];
  return (term) =>
    !!postingsOf(facts.terms, term)?.some(
      (posting) => posting >> CHUNK_SHIFT >= first && posting >> CHUNK_SHIFT <= last,
    );
}

/** Returns a function that gives a factor of 1 or more for the test at the end of a path. */
export async function wordScorer(
  graph: Graph,
  ways: readonly Reached[],
  changed: ReadonlyMap<Place, string>,
): Promise<(way: Reached) => number> {
  const starts = [...new Set(ways.map(({ start }) => start))];
  const sources = await graph.snapshot.sources(starts.map(fileOf));
  const codeTerms = new Map(
    starts.map((start) => {
      const { line = 1, endLine = 0 } = 'definition' in start ? start.definition : {};
      const lines = sources.get(fileOf(start))?.lines.slice(line - 1, Math.min(endLine, line + MAX_LINES)) ?? [];
      const terms = termsIn(`${changed.get(start)?.slice(0, 2000) ?? ''} ${lines.join(' ')}`);
      return [start, terms.slice(0, 3 * MAX_TERMS)];
    }),
  );
  const weigh = (terms: readonly number[]): number =>
    terms.reduce((sum, term) => sum + relativeRarity(graph, term) ** 2, 0);
  const share = (terms: readonly number[], has: (term: number) => boolean): number =>
    weigh(terms.filter(has)) / (weigh(terms) + 0.05);
  const amount = (terms: readonly number[], has: (term: number) => boolean): number =>
    1 - Math.exp(-weigh(terms.filter(has)));

  return (way) => {
    const test = way.place as Sym;
    const title = new Set(termsIn([test, ...holdersOf(test)].map(({ definition }) => definition.name).join(' ')));
    const [inTitle, inText] = [(term: number): boolean => title.has(term), holds(test)];
    const [name, code] = [termsIn(nameOf(way.start)), codeTerms.get(way.start) ?? []];
    const steps = pathToStart(way.previous).slice(0, -1);
    const between = termsIn(steps.map(({ place }) => nameOf(place)).join(' '));
    // A call through a base runs this override only in the tests that choose its class.
    const override = pathToStart(way).findLast(({ edge }) => edge?.through)?.previous?.place;
    const subclass = override && 'definition' in override ? termsIn(holdersOf(override).map(nameOf).join(' ')) : [];
    return (
      1 +
      GAIN.subclass * share(subclass, (term) => inTitle(term) || inText(term)) +
      GAIN.name * share(name, inTitle) +
      GAIN.nameInText * share(name, inText) +
      GAIN.way * amount(between, inTitle) +
      GAIN.wayInText * amount(between, inText) +
      GAIN.code * amount(code, inTitle) +
      GAIN.codeInText * amount(code, inText)
    );
  };
}
