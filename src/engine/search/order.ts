// Orders scored chunks so that one file does not crowd out the others.
import type { Entry } from './corpus.ts';

export interface Ranked {
  entry: Entry;
  chunk: number;
  score: number;
}

/**
 * Each further chunk of a file counts this much of the one before, for a `familiarity` of 0 and of 1. The first file is
 * less often right for a query in words of its own, so other files get more room.
 */
const REPEAT = { unfamiliar: 0.8, familiar: 0.93 };
/** Chunks below this share of the best score are left out. */
const FLOOR = 0.3;
const MAX_HITS = 200;

/** Best first, each further chunk of a file counting less, and without those far below the best. */
export function discountRepeats<Item extends Ranked>(candidates: readonly Item[], familiarity: number): Item[] {
  const repeat = REPEAT.unfamiliar + familiarity * (REPEAT.familiar - REPEAT.unfamiliar);
  const seen = new Map<Entry, number>();
  const best = candidates.reduce((most, { score }) => Math.max(most, score), 0);
  const strong = ({ score }: Ranked): boolean => score >= best * FLOOR;
  return candidates
    .filter(strong)
    .sort((a, b) => b.score - a.score)
    .flatMap((ranked) => {
      const earlier = seen.get(ranked.entry) ?? 0;
      seen.set(ranked.entry, earlier + 1);
      const score = ranked.score * repeat ** earlier;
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
