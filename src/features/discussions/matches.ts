// Ranks passages against a question with the store's full-text index. Passages with too little of the question are
// dropped.

import { stemmer } from 'stemmer';
import { isStopWord, wordsOf } from '../../core/words.ts';
import { rarityInRecords } from '../../engine/search/records.ts';
import type { DiscussionStore, Found } from '../../platform/store/discussions-store.ts';

export interface Match extends Found {
  /** The share of the question that the passage contains, from 0 to 1. Rare words count most. */
  coverage: number;
}

const MAX_WORDS = 24;
const MIN_COVERAGE = 0.5;

/** Best first. */
export function matchesOf(store: DiscussionStore, question: string): Match[] {
  const all = wordsOf(question);
  const meaningful = all.filter((word) => !isStopWord(word));
  const words = [...new Map((meaningful.length > 0 ? meaningful : all).map((word) => [stemmer(word), word])).values()];
  const { passages } = store.counts();
  const matches = new Map<string, Match>();
  const lists = words.slice(0, MAX_WORDS).map((word) => store.find(word));
  const weightOf = ({ length }: Found[]): number => rarityInRecords(length, passages);
  const known = lists.filter(({ length }) => length > 0);
  // A word that occurs nowhere weighs a little more than the rarest known word. That rules out matches for a short
  // question, but not for a long one.
  const unknown = (lists.length - known.length) * 1.1 * Math.max(0, ...known.map(weightOf));
  const whole = known.reduce((sum, found) => sum + weightOf(found), unknown);
  for (const found of known) {
    const weight = weightOf(found);
    for (const { ref, parent, rank } of found) {
      const match = matches.get(ref) ?? { ref, parent, rank: 0, coverage: 0 };
      matches.set(ref, { ...match, rank: match.rank + rank, coverage: match.coverage + weight });
    }
  }
  return [...matches.values()]
    .map((match) => ({ ...match, coverage: match.coverage / whole, rank: (match.rank * match.coverage) / whole }))
    .filter(({ coverage }) => coverage >= MIN_COVERAGE)
    .sort((a, b) => b.rank - a.rank);
}
