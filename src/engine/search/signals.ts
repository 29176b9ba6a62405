// What the scores of files and of passages are made from, and how much each signal counts.
import type { Lexical } from './lexical.ts';
import type { PastCommits } from './past-commits.ts';
import type { Priors } from './priors.ts';
import type { Query } from './query.ts';
import { type Scale, scaleOf } from './scales.ts';
import type { Similarities } from './semantic.ts';
// Each signal has two weights, for a `familiarity` of 0 and of 1. bench/fit-weights.mjs fits them, and `--explain` prints
// the names of the file's signals.
import WEIGHTS from './weights.json' with { type: 'json' };

export { WEIGHTS };
export type FileSignal = keyof typeof WEIGHTS.file;
export type PassageSignal = keyof typeof WEIGHTS.passage;

/** A chunk without a vector gets this share of its word score as its similarity, so that it is neither favoured nor buried. */
const WORD_FALLBACK = 0.75;

export interface Signals {
  query: Query;
  lexical: Lexical;
  semantic: Similarities | undefined;
  pastCommits: PastCommits;
  priors: Priors;
  /** For the scores of chunks. Without vectors, every similarity is NaN. */
  scales: { words: Scale; name: Scale; similarity: Scale };
  /** Whether every signal but vector similarity should count for little. */
  preferSemantic: boolean;
}

export function withScales(signals: Omit<Signals, 'scales'>): Signals {
  const { lexical, semantic } = signals;
  const { ofChunks } = signals.priors;
  const similarity = semantic ? scaleOf(semantic.chunk, ofChunks, semantic.meanSimilarity) : () => Number.NaN;
  return {
    ...signals,
    scales: { words: scaleOf(lexical.text, ofChunks), name: scaleOf(lexical.name, ofChunks), similarity },
  };
}

export function weightOf(
  { lexical, preferSemantic }: Signals,
  signal: string,
  [unfamiliar = 0, familiar = 0]: readonly number[],
): number {
  const weight = unfamiliar + lexical.familiarity * (familiar - unfamiliar);
  return preferSemantic && !signal.includes('meaning') ? 0.2 * weight : weight;
}

export const estimateSimilarity = (text: number, title: number): number => WORD_FALLBACK * (0.7 * text + 0.3 * title);

export const orElse = (value: number, fallback: number): number => (Number.isNaN(value) ? fallback : value);
