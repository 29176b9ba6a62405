// Orders scored chunks so that one file does not crowd out the others.
import type { Entry } from './corpus.ts';
import type { Query } from './query.ts';

export interface Ranked {
  entry: Entry;
  chunk: number;
  score: number;
}

/**
 * How much a file's second chunk counts. A question or a topic wants many places. A request wants the lines in the right
 * file, which is more often the first where the query is in the project's own words.
 */
const REPEAT = { overview: 0.7, unfamiliar: 0.8, familiar: 0.93 };
/** Chunks below this share of the best score are left out. */
const FLOOR = 0.3;
const MAX_HITS = 200;

export const repeatFor = ({ wantsOverview }: Query, familiarity: number): number =>
  wantsOverview ? REPEAT.overview : REPEAT.unfamiliar + familiarity * (REPEAT.familiar - REPEAT.unfamiliar);

/** Best first, each further chunk of a file counting less, and without those far below the best. */
export function discountRepeats<Item extends Ranked>(candidates: readonly Item[], repeat = REPEAT.unfamiliar): Item[] {
  const seen = new Map<Entry, number>();
  const best = candidates.reduce((most, { score }) => Math.max(most, score), 0);
  const strong = ({ score }: Ranked): boolean => score >= best * FLOOR;
  return candidates
    .filter(strong)
    .sort((a, b) => b.score - a.score)
    .flatMap((ranked) => {
      const earlier = seen.get(ranked.entry) ?? 0;
      seen.set(ranked.entry, earlier + 1);
      // From the fourth on the discount grows slowly, so that a file's many good chunks stay above the floor.
      const score = ranked.score * repeat ** Math.min(earlier, Math.sqrt(2 * earlier));
      return score >= best * FLOOR ? { ...ranked, score } : [];
    })
    .sort((a, b) => b.score - a.score);
}

/** Each chunk once. Until five files are named, none gets a fourth hit. */
export function diversify<Item extends Ranked>(candidates: Item[]): Item[] {
  const chunksIn = new Map<Entry, Set<number>>();
  const [early, late]: [Item[], Item[]] = [[], []];
  for (const candidate of candidates.sort((a, b) => b.score - a.score).slice(0, MAX_HITS)) {
    const chunks = chunksIn.get(candidate.entry) ?? new Set();
    if (!chunks.has(candidate.chunk)) (chunksIn.size < 5 && chunks.size < 3 ? early : late).push(candidate);
    chunksIn.set(candidate.entry, chunks.add(candidate.chunk));
  }
  return [...early, ...late];
}
