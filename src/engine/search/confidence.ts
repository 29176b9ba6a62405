// Whether the repository seems to have an answer at all. A wrong "no match" costs far more than a weak hit, so the
// lower bar sits below all but one in a thousand of the labelled questions.
import type { Lexical } from './lexical.ts';
import type { Query } from './query.ts';
import type { Similarities } from './semantic.ts';

export type Confidence = 'none' | 'weak' | 'good';

/** No one chunk holds much of a query with more words than this. */
const REPORT_WORDS = 25;

function greatest(values: Float32Array | Uint16Array): number {
  let most = 0;
  for (let index = 0; index < values.length; index++)
    if ((values[index] as number) > most) most = values[index] as number;
  return most;
}

export function confidenceOf(query: Query, lexical: Lexical, semantic: Similarities | undefined): Confidence {
  const coverage = greatest(lexical.coverage);
  const words = query.terms.filter(({ joined }) => !joined).length;
  if (coverage > 0.75 || (words > REPORT_WORDS && lexical.unknown < 0.7)) return 'good';
  // In a large repository something always looks a little alike, and a word that it lacks says more.
  const size = Math.max(0, Math.min(1, (Math.log10(lexical.coverage.length) - 1) / 2));
  const [evidence, none, weak] = semantic?.isComplete
    ? [greatest(semantic.chunk) + 0.3 * coverage - 0.3 * size * lexical.unknown, 0.22, 0.3 + 0.07 * size]
    : [coverage - 0.6 * size * lexical.unknown, 0.2 - 0.22 * size, 0.35 - 0.23 * size];
  // In a small repository the words that it lacks outweigh all that it has, though a path or half of the query matches.
  const hasLead = greatest(lexical.path) > 0 || greatest(lexical.words) >= Math.max(2, words / 2);
  return evidence < none && !hasLead ? 'none' : evidence < weak ? 'weak' : 'good';
}
