// Adds up the signals for each chunk, and orders the chunks so that one file does not crowd out the others.
import { CHUNK } from '../indexer/facts.ts';
import type { Corpus, Entry } from './corpus.ts';
import type { Lexical } from './lexical.ts';
import type { Meaning } from './meaning.ts';
import type { Prior } from './priors.ts';

export const WEIGHTS = { text: 0.5, file: 0.5, name: 0.1, path: 0.15, meaning: 0.5, fileMeaning: 0.5 };
export const TUNING = { guess: 0.6, repeat: 0.6, floor: 0.3 };

export type Signals = typeof WEIGHTS;

export interface Ranked {
  entry: Entry;
  chunk: number;
  score: number;
}

export interface Fusion {
  /** Each signal's share of the chunk's score, before the prior. */
  signals(entry: Entry, chunk: number): Signals;
  prior(entry: Entry, chunk: number): number;
  score(entry: Entry, chunk: number): number;
}

/** Maps the best value to 1, and an ordinary one to 0. The best is judged after the prior, so tests do not set it. */
function scaler(
  values: Float32Array | undefined,
  priorAt: (index: number) => number,
  centred: boolean,
): (index: number) => number {
  if (!values) return () => Number.NaN;
  let [sum, known, best] = [0, 0, 0];
  for (let index = 0; centred && index < values.length; index++) {
    const value = values[index] as number;
    if (Number.isNaN(value)) continue;
    sum += value;
    known++;
  }
  // A few vectors say little about what is ordinary, so twenty unrelated ones are assumed.
  const base = sum / (known + 20);
  for (let index = 0; index < values.length; index++) {
    const value = (values[index] as number) - base;
    if (value > best) best = Math.max(best, value * priorAt(index));
  }
  return (index) =>
    best > 0 ? Math.max(0, Math.min(1.3, ((values[index] as number) - base) / best)) : (values[index] as number) * 0;
}

export function fuse(
  corpus: Corpus,
  lexical: Lexical,
  meaning: Meaning | undefined,
  priorOf: Prior,
  wordWeight: number,
): Fusion {
  const filePriors = Float32Array.from(corpus.entries, ({ file }) => priorOf(file));
  const priors = new Float32Array(corpus.chunkCount);
  for (const { file, index, first } of corpus.entries) {
    const { facts, purpose } = file;
    priors.fill(filePriors[index] as number, first, first + facts.chunkCount);
    for (let chunk = 0; purpose === 'source' && chunk < facts.chunkCount; chunk++) {
      if (facts.field(chunk, CHUNK.inTest)) priors[first + chunk] = priorOf({ ...file, purpose: 'test' });
    }
  }
  const ofChunk = (index: number): number => priors[index] as number;
  const ofFile = (index: number): number => filePriors[index] as number;
  const [text, name] = [scaler(lexical.text, ofChunk, false), scaler(lexical.name, ofChunk, false)];
  const [file, path] = [scaler(lexical.file, ofFile, false), scaler(lexical.path, ofFile, false)];
  const [close, fileClose] = [scaler(meaning?.chunk, ofChunk, true), scaler(meaning?.file, ofFile, true)];
  // Without a vector, words stand in for meaning, so that such a chunk is neither favoured nor buried.
  const orGuess = (known: number, byWords: number): number => (Number.isNaN(known) ? TUNING.guess * byWords : known);

  const signals = ({ index, first }: Entry, chunk: number): Signals => ({
    text: wordWeight * WEIGHTS.text * text(first + chunk),
    file: wordWeight * WEIGHTS.file * file(index),
    name: wordWeight * WEIGHTS.name * name(first + chunk),
    path: wordWeight * WEIGHTS.path * path(index),
    meaning: WEIGHTS.meaning * orGuess(close(first + chunk), text(first + chunk)),
    fileMeaning: WEIGHTS.fileMeaning * orGuess(fileClose(index), file(index)),
  });
  const prior = ({ first }: Entry, chunk: number): number => ofChunk(first + chunk);
  const score = (entry: Entry, chunk: number): number => {
    const part = signals(entry, chunk);
    return prior(entry, chunk) * (part.text + part.file + part.name + part.path + part.meaning + part.fileMeaning);
  };
  return { signals, prior, score };
}

/** Best first, each further chunk of a file counting less, and without those far below the best. */
export function spread(candidates: readonly Ranked[]): Ranked[] {
  const seen = new Map<Entry, number>();
  const best = candidates.reduce((most, { score }) => Math.max(most, score), 0);
  const strong = ({ score }: Ranked): boolean => score >= best * TUNING.floor;
  return candidates
    .filter(strong)
    .sort((a, b) => b.score - a.score)
    .map((ranked) => {
      const earlier = seen.get(ranked.entry) ?? 0;
      seen.set(ranked.entry, earlier + 1);
      return { ...ranked, score: ranked.score * TUNING.repeat ** Math.sqrt(earlier) };
    })
    .filter(strong)
    .sort((a, b) => b.score - a.score);
}
