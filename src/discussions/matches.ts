// Ranks passages against a question. Those that hold too little of it are no matches.
import { stemmer } from 'stemmer';
import { isStopWord, wordsOf } from '../core/words.ts';
import type { DiscussionStore, Found } from '../store/discussions-store.ts';

export interface Match extends Found {
  /** From 0 to 1: how much of the question it holds, with rare words counting most. */
  coverage: number;
}

const MOST_WORDS = 24;
const LEAST_COVERAGE = 0.5;

/** Best first. */
export function matchesOf(store: DiscussionStore, question: string): Match[] {
  const all = wordsOf(question);
  const telling = all.filter((word) => !isStopWord(word));
  const words = [...new Map((telling.length > 0 ? telling : all).map((word) => [stemmer(word), word])).values()];
  const { passages } = store.counts();
  const matches = new Map<string, Match>();
  let whole = 0;
  for (const word of words.slice(0, MOST_WORDS)) {
    const found = store.find([word]);
    // A word that nobody used counts as a fairly rare one, so that one odd word does not sink a question.
    const weight = Math.log(1 + passages / (found.length || 1 + passages / 20));
    whole += weight;
    for (const { ref, parent, rank } of found) {
      const match = matches.get(ref) ?? { ref, parent, rank: 0, coverage: 0 };
      matches.set(ref, { ...match, rank: match.rank + rank, coverage: match.coverage + weight });
    }
  }
  return [...matches.values()]
    .map((match) => ({ ...match, coverage: match.coverage / whole, rank: (match.rank * match.coverage) / whole }))
    .filter(({ coverage }) => coverage >= LEAST_COVERAGE)
    .sort((a, b) => b.rank - a.rank);
}
