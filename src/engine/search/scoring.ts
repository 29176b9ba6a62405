// Scores the passages within each file as a weighted sum of signals. A hit has its file's score, less a part of what its
// passage lacks against the file's best one.
import { memoizeWeak } from '../../project/project.ts';
import { CHUNK } from '../indexer/facts.ts';
import type { Entry } from './corpus.ts';
import type { FileScores } from './file-scores.ts';
import { chunkCodeShare, chunkLength, queryHasName } from './file-signals.ts';
import {
  estimateSimilarity,
  type FileSignal,
  orElse,
  type PassageSignal,
  type Signals,
  WEIGHTS,
  weightOf,
} from './signals.ts';

/** `chunk` counts within the file, and `at` within the corpus. */
type Measure = (entry: Entry, chunk: number, at: number) => number;

/** Below this cosine, a chunk that shares no word with the query is not a candidate. */
const MIN_SIMILARITY = 0.2;
const PASSAGE_SHARE = 0.5;
/** Signals that count against a file never take all of its score. */
const LEAST_SCORE = 0.01;

export interface Scorer {
  /** The files that match at all, roughly the best first. */
  entries: readonly Entry[];
  /** Whether the query quotes a name that one of them defines. */
  namesDefinition: boolean;
  /** The file's chunks that match at all. */
  matches(entry: Entry): readonly number[];
  /** Each signal's value, mostly between 0 and 1, and its weight. */
  fileSignals(entry: Entry): [FileSignal, number, number][];
  passageSignals(entry: Entry, chunk: number): [PassageSignal, number, number][];
  /** What the chunk loses because another of its file matches better. */
  shortfall(entry: Entry, chunk: number): number;
  prior(entry: Entry, chunk: number): number;
  score(entry: Entry, chunk: number): number;
}

function passageMeasures({ query, lexical, semantic, scales }: Signals): Record<PassageSignal, Measure> {
  return {
    words: (_, __, at) => scales.words(lexical.text[at]),
    'words together': (_, __, at) => lexical.coverage[at] ?? 0,
    meaning: (_, __, at) =>
      orElse(
        scales.similarity(semantic?.chunk[at]),
        estimateSimilarity(scales.words(lexical.text[at]), scales.name(lexical.name[at])),
      ),
    length: ({ file }, chunk) => chunkLength(file, chunk),
    name: ({ file }, chunk, at) => (lexical.name[at] ? queryHasName(query, file, chunk) : 0),
    'in a function': ({ file }, chunk) => chunkCodeShare(file, chunk),
    // Imports and closing lines have too few words of their own for a summary.
    'says little': ({ file }, chunk) => Number(!file.facts.field(chunk, CHUNK.card)),
  };
}

export function createScorer(files: FileScores, signals: Signals): Scorer {
  const { lexical, semantic } = signals;
  const { ofFiles, ofChunks } = signals.priors;
  const measures = passageMeasures(signals);
  const weighted = (Object.keys(measures) as PassageSignal[]).map((signal) => ({
    signal,
    measure: measures[signal],
    weight: weightOf(signals, signal, WEIGHTS.passage[signal]),
  }));
  const passageScore = (entry: Entry, chunk: number): number => {
    const at = entry.first + chunk;
    let score = 0;
    for (const { measure, weight } of weighted) score += weight * measure(entry, chunk, at);
    // A test within a source file is not that file's best passage.
    return (score * (ofChunks[at] as number)) / (ofFiles[entry.index] as number);
  };
  const passagesOf = memoizeWeak((entry: Entry) => {
    const scores = new Map<number, number>();
    let best = Number.NEGATIVE_INFINITY;
    for (let chunk = 0, at = entry.first; chunk < entry.file.facts.chunkCount; chunk++, at++) {
      const isMatch =
        lexical.text[at] || (semantic?.chunk[at] ?? 0) > MIN_SIMILARITY || (chunk === 0 && lexical.path[entry.index]);
      if (!isMatch) continue;
      const score = passageScore(entry, chunk);
      scores.set(chunk, score);
      best = Math.max(best, score);
    }
    return { scores, best };
  });
  const shortfall = (entry: Entry, chunk: number): number => {
    const { scores, best } = passagesOf(entry);
    return PASSAGE_SHARE * Math.max(0, best - (scores.get(chunk) ?? passageScore(entry, chunk)));
  };

  return {
    entries: files.matching,
    namesDefinition: files.namesDefinition,
    matches: (entry) => [...passagesOf(entry).scores.keys()],
    fileSignals: ({ index }) =>
      files.added.map(([signal, values, weight]) => [signal, values[index] as number, weight]),
    passageSignals: (entry, chunk) =>
      weighted.map(({ signal, measure, weight }) => [signal, measure(entry, chunk, entry.first + chunk), weight]),
    shortfall,
    prior: ({ first }, chunk) => ofChunks[first + chunk] ?? 1,
    score: (entry, chunk) =>
      Math.max(LEAST_SCORE, (files.totals[entry.index] as number) - shortfall(entry, chunk)) *
      (ofChunks[entry.first + chunk] as number),
  };
}
