// Scores each chunk as a weighted sum of signals. Cheap signals run on every file, and costlier ones only on the top candidates.
import { memoizeWeak } from '../../project/project.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { corpusOf, type Entry } from './corpus.ts';
import {
  chunkCodeShare,
  chunkLength,
  definedIdentifiers,
  fileCodeShare,
  fileNameMatch,
  folderMatch,
  queryHasName,
  queryHasPath,
  sameNameMatch,
} from './file-signals.ts';
import type { Lexical } from './lexical.ts';
import { phraseScores } from './phrases.ts';
import { type Prior, priorsIn } from './priors.ts';
import type { Query } from './query.ts';
import { type Scale, scaled } from './scales.ts';
import type { Similarities } from './semantic.ts';
// bench/fit-weights.mjs checks these against labelled questions. `--explain` prints their names.
import WEIGHTS from './weights.json' with { type: 'json' };

type Signal = keyof typeof WEIGHTS;
type Measure = (entry: Entry) => number;

/** A chunk without a vector gets this share of its word score as its similarity, so that it is neither favoured nor buried. */
const WORD_FALLBACK = 0.75;
const TOP_CANDIDATES = 60;
const FILES_READ = 10;

export interface Signals {
  query: Query;
  lexical: Lexical;
  semantic: Similarities | undefined;
  prior: Prior;
  /** Whether every signal but vector similarity should count for little. */
  preferSemantic: boolean;
}

export interface Scorer {
  /** The files that match at all, roughly the best first. */
  entries: readonly Entry[];
  /** Whether the query quotes a name that one of them defines. */
  namesDefinition: boolean;
  /** Each signal's share of the chunk's score, before the prior. */
  signals(entry: Entry, chunk: number): [Signal | 'offset', number][];
  prior(entry: Entry, chunk: number): number;
  score(entry: Entry, chunk: number): number;
}

function bestChunk({ first, file }: Entry, values: Float32Array | undefined): number {
  let best = first;
  for (let chunk = first + 1; values && chunk < first + file.facts.chunkCount; chunk++)
    if ((values[chunk] as number) > (values[best] as number) || Number.isNaN(values[best])) best = chunk;
  return best;
}

/** `entries` are the files that may be hits. */
export async function createScorer(
  snapshot: Snapshot,
  entries: readonly Entry[],
  { query, lexical, semantic, prior, preferSemantic }: Signals,
): Promise<Scorer> {
  const corpus = corpusOf(snapshot);
  const { ofFiles, ofChunks } = priorsIn(corpus, prior);
  const [words, name] = [scaled(lexical.text, ofChunks), scaled(lexical.name, ofChunks)];
  const [fileWords, path] = [scaled(lexical.file, ofFiles), scaled(lexical.path, ofFiles)];
  const titleWords = scaled(lexical.title, ofFiles);
  const withWordFallback =
    (vectors: Scale, text: Scale, title: Scale): Scale =>
    (index) => {
      const known = vectors(index);
      return Number.isNaN(known) ? WORD_FALLBACK * (0.7 * text(index) + 0.3 * title(index)) : known;
    };
  const chunkSimilarity = withWordFallback(scaled(semantic?.chunk, ofChunks, semantic?.meanSimilarity), words, name);
  const fileSimilarity = withWordFallback(scaled(semantic?.file, ofFiles, semantic?.meanSimilarity), fileWords, path);
  const scaledAmong = (files: readonly Entry[], measure: Measure): Scale => {
    const values = new Float32Array(corpus.entries.length);
    for (const entry of files) values[entry.index] = measure(entry);
    return scaled(values, ofFiles);
  };
  const weightOf = (signal: Signal): number =>
    WEIGHTS[signal] * (preferSemantic && !signal.includes('meaning') ? 0.2 : 1);

  const fileSignals: [Signal, Measure, readonly Entry[]][] = [];
  const fileScores = new Float32Array(corpus.entries.length);
  const add = (signal: Signal, files: readonly Entry[], measure: Measure): void => {
    const weight = weightOf(signal);
    for (const entry of files) (fileScores[entry.index] as number) += weight * measure(entry);
    fileSignals.push([signal, measure, files]);
  };
  const bestSimilarity: Measure = (entry) =>
    chunkSimilarity(bestChunk(entry, semantic?.file[entry.index] ? semantic.chunk : lexical.text));
  const bestWords: Measure = (entry) => (lexical.file[entry.index] ? words(bestChunk(entry, lexical.text)) : 0);
  /** `estimateRest` guesses the signals that have not been computed yet. */
  const sortByEstimate = (files: readonly Entry[], estimateRest: Measure): Entry[] => {
    const estimates = new Float32Array(corpus.entries.length);
    for (const entry of files) {
      const { index } = entry;
      const score = (fileScores[index] as number) + estimateRest(entry) + weightOf('words') * bestWords(entry);
      estimates[index] = score * (ofFiles[index] as number);
    }
    return files
      .filter(({ index }) => estimates[index])
      .sort((a, b) => (estimates[b.index] as number) - (estimates[a.index] as number));
  };

  const all = entries.filter(({ file }) => file.facts.chunkCount > 0);
  const definers = definedIdentifiers(all, query);
  add('file words', all, ({ index }) => fileWords(index));
  add('title words', all, ({ index }) => query.verbosity * titleWords(index));
  add('file meaning', all, ({ index }) => fileSimilarity(index));
  add('defines a quoted name', all, (entry) => definers.get(entry) ?? 0);
  add('path quoted', all, (entry) => queryHasPath(query, entry));
  add('meaning of its best passage', all, bestSimilarity);
  const matching = sortByEstimate(
    all,
    (entry) => weightOf('meaning') * bestSimilarity(entry) + 0.1 * path(entry.index),
  );

  const top = matching.slice(0, TOP_CANDIDATES);
  const folders = scaledAmong(query.verbosity > 0 ? top : [], folderMatch(lexical.rarity));
  const wordMatch: Measure = (entry) => (bestWords(entry) + fileWords(entry.index)) / 2;
  add('words together', top, (entry) => lexical.coverage[bestChunk(entry, lexical.coverage)] ?? 0);
  // A template has few words of its own, and is known by its place, as in `stories/show`.
  add('template path', top, ({ file, index }) => (file.purpose === 'template' ? path(index) : 0));
  add('file named', top, (entry) => Number(fileNameMatch(query, entry).share === 1));
  add('file named first', top, (entry) => fileNameMatch(query, entry).early);
  add('file partly named', top, (entry) => fileNameMatch(query, entry).share % 1);
  add('folder named', top, ({ index }) => query.verbosity * folders(index));
  // A kind of file that was asked for need not hold code.
  const isAskedFor = ({ index }: Entry): boolean => (ofFiles[index] as number) > 1;
  add('has code', top, (entry) => (isAskedFor(entry) ? 1 : fileCodeShare(entry.file)));
  add('its tests', top, sameNameMatch(corpus.entries, 'test', wordMatch));
  add('its docs', top, sameNameMatch(corpus.entries, 'docs', wordMatch));

  const read = sortByEstimate(top, (entry) => weightOf('meaning') * bestSimilarity(entry)).slice(0, FILES_READ);
  const found = await phraseScores(snapshot, read, query, lexical);
  const phrases = scaledAmong(read, (entry) => found.get(entry) ?? 0);
  add('phrases', read, ({ index }) => phrases(index));

  const [wordWeight, similarityWeight, bodyWeight] = [
    weightOf('words'),
    weightOf('meaning'),
    weightOf('in a function'),
  ];
  const match = (at: number): number => wordWeight * words(at) + similarityWeight * chunkSimilarity(at);
  const nameBonus = ({ file, first }: Entry, chunk: number): number =>
    lexical.name[first + chunk] ? weightOf('name') * queryHasName(query, file, chunk) : 0;
  const lengthBonus = ({ file }: Entry, chunk: number): number => weightOf('length') * chunkLength(file, chunk);
  const bonus = (entry: Entry, chunk: number): number =>
    bodyWeight * chunkCodeShare(entry.file, chunk) + lengthBonus(entry, chunk) + nameBonus(entry, chunk);
  // These bonuses only order the chunks within a file. What its best chunk gains from them is subtracted.
  const bonusGain = memoizeWeak((entry: Entry): number => {
    const { file, first } = entry;
    let without = 0;
    let withBonus = 0;
    for (let chunk = 0; chunk < file.facts.chunkCount; chunk++) {
      const score = match(first + chunk);
      without = Math.max(without, score);
      withBonus = Math.max(withBonus, score + bonus(entry, chunk));
    }
    return withBonus - without;
  });
  return {
    entries: matching,
    namesDefinition: definers.size > 0,
    signals: (entry, chunk) => [
      ['words', wordWeight * words(entry.first + chunk)],
      ['meaning', similarityWeight * chunkSimilarity(entry.first + chunk)],
      ['in a function', bodyWeight * chunkCodeShare(entry.file, chunk)],
      ['length', lengthBonus(entry, chunk)],
      ['name', nameBonus(entry, chunk)],
      ['offset', -bonusGain(entry)],
      ...fileSignals.flatMap(([signal, measure, files]): [Signal, number][] =>
        files.includes(entry) ? [[signal, weightOf(signal) * measure(entry)]] : [],
      ),
    ],
    prior: ({ first }, chunk) => ofChunks[first + chunk] ?? 1,
    score: (entry, chunk) =>
      ((fileScores[entry.index] as number) + match(entry.first + chunk) + bonus(entry, chunk) - bonusGain(entry)) *
      (ofChunks[entry.first + chunk] as number),
  };
}
