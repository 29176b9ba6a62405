// Adds up the signals for each chunk, and orders the chunks so that one file does not crowd out the others.
import { CHUNK } from '../indexer/facts.ts';
import type { Corpus, Entry } from './corpus.ts';
import { byDefinitions, byNamesake, centrality, isMentioned, isNamed } from './file-signals.ts';
import type { Lexical } from './lexical.ts';
import type { Meaning } from './meaning.ts';
import type { Prior } from './priors.ts';
import type { Query } from './query.ts';

/** Fitted on the labelled sets, and checked on repositories that were left out of the fit. `--explain` prints these names. */
const WEIGHTS = {
  words: 0.16,
  name: 0.04,
  meaning: 0.15,
  'in a definition': 0.07,
  'file words': 0.32,
  'file meaning': 0.28,
  'best meaning in file': 0.34,
  path: 0.03,
  'file named': 0.09,
  'widely used': 0.12,
  'its tests': 0.15,
  'its docs': 0.2,
  'defines a quoted name': 0.2,
  'path quoted': 0.15,
};

type Signal = keyof typeof WEIGHTS;
type Scale = (index: number) => number;

/** Without a vector, words stand in for meaning at this rate, so that such a chunk is neither favoured nor buried. */
const WORDS_FOR_MEANING = 0.75;
/** Only the leading files get the signals that cost more than a lookup. */
const LEADERS = 80;
/** A file's further chunks count this much, and less with each. */
const REPEAT = 0.65;
/** Chunks below this share of the best score are left out. */
const FLOOR = 0.3;

export interface Ranked {
  entry: Entry;
  chunk: number;
  score: number;
}

export interface Evidence {
  query: Query;
  lexical: Lexical;
  meaning: Meaning | undefined;
  prior: Prior;
  /** Whether everything but meaning should count for little. */
  byMeaning: boolean;
}

export interface Fusion {
  /** Each signal's share of the chunk's score, before the prior. */
  signals(entry: Entry, chunk: number): [Signal, number][];
  prior(entry: Entry, chunk: number): number;
  score(entry: Entry, chunk: number): number;
}

/** Maps the best value to 1, and an ordinary one to 0. The best is judged after the prior, so tests do not set it. */
function scaled(values: Float32Array | undefined, priors: Float32Array, centred: boolean): Scale {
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
    if (value > best) best = Math.max(best, value * (priors[index] as number));
  }
  const factor = best > 0 ? 1 / best : 0;
  return (index) => Math.max(0, Math.min(1.3, ((values[index] as number) - base) * factor));
}

function priorsOf({ entries, chunkCount }: Corpus, prior: Prior): { ofFiles: Float32Array; ofChunks: Float32Array } {
  const ofFiles = Float32Array.from(entries, ({ file }) => prior(file));
  const ofChunks = new Float32Array(chunkCount);
  for (const { file, index, first } of entries) {
    const { facts, purpose } = file;
    ofChunks.fill(ofFiles[index] as number, first, first + facts.chunkCount);
    for (let chunk = 0; purpose === 'source' && chunk < facts.chunkCount; chunk++) {
      if (facts.field(chunk, CHUNK.inTest)) ofChunks[first + chunk] = prior({ ...file, purpose: 'test' });
    }
  }
  return { ofFiles, ofChunks };
}

function bestIn({ first, file }: Entry, scale: Scale): number {
  let best = 0;
  for (let chunk = first; chunk < first + file.facts.chunkCount; chunk++) best = Math.max(best, scale(chunk));
  return best;
}

/** `entries` are the files that may be hits. */
export function fuse(
  corpus: Corpus,
  entries: readonly Entry[],
  { query, lexical, meaning, prior, byMeaning }: Evidence,
): Fusion {
  const { ofFiles, ofChunks } = priorsOf(corpus, prior);
  const [words, name] = [scaled(lexical.text, ofChunks, false), scaled(lexical.name, ofChunks, false)];
  const [fileWords, path] = [scaled(lexical.file, ofFiles, false), scaled(lexical.path, ofFiles, false)];
  const orWords =
    (vectors: Scale, text: Scale, title: Scale): Scale =>
    (index) => {
      const known = vectors(index);
      return Number.isNaN(known) ? WORDS_FOR_MEANING * (0.7 * text(index) + 0.3 * title(index)) : known;
    };
  const close = orWords(scaled(meaning?.chunk, ofChunks, true), words, name);
  const fileClose = orWords(scaled(meaning?.file, ofFiles, true), fileWords, path);
  const weightOf = (signal: Signal): number => WEIGHTS[signal] * (byMeaning && !signal.includes('meaning') ? 0.2 : 1);

  const wording = (entry: Entry): number =>
    lexical.file[entry.index] ? (bestIn(entry, words) + fileWords(entry.index)) / 2 : 0;
  const definers = byDefinitions(entries, query);
  const cheap: [Signal, (entry: Entry) => number][] = [
    ['file words', ({ index }) => fileWords(index)],
    ['file meaning', ({ index }) => fileClose(index)],
    ['best meaning in file', (entry) => bestIn(entry, close)],
    ['path', ({ index }) => path(index)],
    ['defines a quoted name', (entry) => definers.get(entry) ?? 0],
    ['path quoted', (entry) => isMentioned(query, entry)],
  ];
  const costly: typeof cheap = [
    ['file named', (entry) => isNamed(query, entry)],
    ['widely used', (entry) => centrality(corpus, entry)],
    ['its tests', byNamesake(corpus.entries, 'test', wording)],
    ['its docs', byNamesake(corpus.entries, 'docs', wording)],
  ];
  const fileScores = new Float32Array(corpus.entries.length);
  const addSignals = (signals: typeof cheap, to: Iterable<Entry>): void => {
    for (const [signal, measure] of signals) {
      const weight = weightOf(signal);
      for (const entry of to) (fileScores[entry.index] as number) += weight * measure(entry);
    }
  };
  addSignals(cheap, entries);
  const standing = ({ index }: Entry): number => (fileScores[index] as number) * (ofFiles[index] as number);
  const leaders = new Set(
    entries
      .filter(standing)
      .sort((a, b) => standing(b) - standing(a))
      .slice(0, LEADERS),
  );
  addSignals(costly, leaders);

  const ofChunk: [Signal, (entry: Entry, chunk: number) => number][] = [
    ['words', ({ first }, chunk) => words(first + chunk)],
    ['name', ({ first }, chunk) => name(first + chunk)],
    ['meaning', ({ first }, chunk) => close(first + chunk)],
    [
      'in a definition',
      ({ file: { facts, language } }, chunk) => Number(!language.grammar || facts.field(chunk, CHUNK.definition) >= 0),
    ],
  ];
  const chunkWeights = ofChunk.map(([signal]) => weightOf(signal));
  return {
    signals: (entry, chunk) =>
      [...ofChunk, ...cheap, ...(leaders.has(entry) ? costly : [])].map(([signal, measure]) => [
        signal,
        weightOf(signal) * measure(entry, chunk),
      ]),
    prior: ({ first }, chunk) => ofChunks[first + chunk] ?? 1,
    score(entry, chunk) {
      const own = ofChunk.reduce(
        (sum, [, measure], index) => sum + (chunkWeights[index] as number) * measure(entry, chunk),
        0,
      );
      return (own + (fileScores[entry.index] as number)) * (ofChunks[entry.first + chunk] as number);
    },
  };
}

/** Best first, each further chunk of a file counting less, and without those far below the best. */
export function spread<Item extends Ranked>(candidates: readonly Item[]): Item[] {
  const seen = new Map<Entry, number>();
  const best = candidates.reduce((most, { score }) => Math.max(most, score), 0);
  const strong = ({ score }: Ranked): boolean => score >= best * FLOOR;
  return candidates
    .filter(strong)
    .sort((a, b) => b.score - a.score)
    .flatMap((ranked) => {
      const earlier = seen.get(ranked.entry) ?? 0;
      seen.set(ranked.entry, earlier + 1);
      const score = ranked.score * REPEAT ** Math.sqrt(earlier);
      return score >= best * FLOOR ? { ...ranked, score } : [];
    })
    .sort((a, b) => b.score - a.score);
}
