// Scores files, and then the passages within each, as weighted sums of signals. A hit has its file's score, less a part
// of what its passage lacks against the file's best one. Cheap signals run on every file, and costlier ones on the best.
import { memoizeWeak } from '../../project/project.ts';
import { CHUNK } from '../indexer/facts.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { corpusOf, type Entry } from './corpus.ts';
import {
  chunkCodeShare,
  chunkLength,
  definedIdentifiers,
  fileCodeShare,
  fileLength,
  folderMatch,
  queryHasFileName,
  queryHasName,
  queryHasPath,
  sameNameMatch,
  tininess,
} from './file-signals.ts';
import type { Lexical } from './lexical.ts';
import { phraseScores } from './phrases.ts';
import { type Prior, priorsIn } from './priors.ts';
import type { Query } from './query.ts';
import { scaleOf } from './scales.ts';
import type { Similarities } from './semantic.ts';
// Each signal has two weights, for a `familiarity` of 0 and of 1. bench/fit-weights.mjs fits them, and `--explain` prints
// the names of the file's signals.
import WEIGHTS from './weights.json' with { type: 'json' };

type FileSignal = keyof typeof WEIGHTS.file;
type PassageSignal = keyof typeof WEIGHTS.passage;
type Measure = (entry: Entry) => number;

/** A chunk without a vector gets this share of its word score as its similarity, so that it is neither favoured nor buried. */
const WORD_FALLBACK = 0.75;
/** Below this cosine, a chunk that shares no word with the query is not a candidate. */
const MIN_SIMILARITY = 0.2;
const TOP_CANDIDATES = 60;
const FILES_READ = 10;
const PASSAGE_SHARE = 0.5;
/** Signals that count against a file never take all of its score. */
const LEAST_SCORE = 0.01;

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

/** The greatest of a file's values by chunk. NaN if it has no other. */
function greatestIn({ first, file }: Entry, values: Float32Array): number {
  let best = Number.NaN;
  for (let at = first; at < first + file.facts.chunkCount; at++)
    if ((values[at] as number) > best || Number.isNaN(best)) best = values[at] as number;
  return best;
}

const estimateSimilarity = (text: number, title: number): number => WORD_FALLBACK * (0.7 * text + 0.3 * title);
const orElse = (value: number, fallback: number): number => (Number.isNaN(value) ? fallback : value);

/** `entries` are the files that may be hits. */
export async function createScorer(
  snapshot: Snapshot,
  entries: readonly Entry[],
  { query, lexical, semantic, prior, preferSemantic }: Signals,
): Promise<Scorer> {
  const corpus = corpusOf(snapshot);
  const { ofFiles, ofChunks } = priorsIn(corpus, prior);
  const weightOf = (signal: string, [unfamiliar = 0, familiar = 0]: readonly number[]): number =>
    (unfamiliar + lexical.familiarity * (familiar - unfamiliar)) *
    (preferSemantic && !signal.includes('meaning') ? 0.2 : 1);
  const scaled = (values: Float32Array, base?: number): Measure => {
    const scale = scaleOf(values, ofFiles, base);
    return ({ index }) => scale(values[index]);
  };
  const tabulate = (files: readonly Entry[], measure: Measure): Float32Array => {
    const values = new Float32Array(corpus.entries.length);
    for (const entry of files) values[entry.index] = measure(entry);
    return values;
  };

  const fileScores = new Float32Array(corpus.entries.length);
  const added: [FileSignal, Float32Array, number][] = [];
  const add = (signal: FileSignal, files: readonly Entry[], measure: Measure): Float32Array => {
    const [values, weight] = [tabulate(files, measure), weightOf(signal, WEIGHTS.file[signal])];
    for (const { index } of files) (fileScores[index] as number) += weight * (values[index] as number);
    added.push([signal, values, weight]);
    return values;
  };
  /** `estimateRest` guesses the signals that have not been computed yet. */
  const bestFirst = (files: readonly Entry[], estimateRest: Measure = () => 0): Entry[] => {
    const estimates = tabulate(
      files,
      (entry) => ((fileScores[entry.index] as number) + estimateRest(entry)) * (ofFiles[entry.index] as number),
    );
    return files
      .filter(({ index }) => estimates[index])
      .sort((a, b) => (estimates[b.index] as number) - (estimates[a.index] as number));
  };

  const [words, name] = [scaleOf(lexical.text, ofChunks), scaleOf(lexical.name, ofChunks)];
  const [fileWords, titleWords, path] = [scaled(lexical.file), scaled(lexical.title), scaled(lexical.path)];
  const similarity = semantic && scaleOf(semantic.chunk, ofChunks, semantic.meanSimilarity);
  const fileSimilarity = semantic && scaled(semantic.file, semantic.meanSimilarity);

  const all = entries.filter(({ file }) => file.facts.chunkCount > 0);
  const withWords = all.filter(({ index }) => lexical.file[index]);
  const definers = definedIdentifiers(all, query);
  const bestWords = add('words', withWords, (entry) => words(greatestIn(entry, lexical.text)));
  add('file words', withWords, fileWords);
  add('title words', withWords, (entry) => query.verbosity * titleWords(entry));
  add('rare word', withWords, ({ index }) => lexical.rareWord[index] ?? 0);
  add('words in file or path', all, ({ index }) => lexical.fileCoverage[index] ?? 0);
  add('meaning', all, (entry) =>
    semantic && similarity && !Number.isNaN(semantic.file[entry.index])
      ? similarity(greatestIn(entry, semantic.chunk))
      : estimateSimilarity(bestWords[entry.index] ?? 0, name(greatestIn(entry, lexical.name))),
  );
  add('file meaning', all, (entry) =>
    orElse(fileSimilarity?.(entry) ?? Number.NaN, estimateSimilarity(fileWords(entry), path(entry))),
  );
  add('defines a quoted name', [...definers.keys()], (entry) => definers.get(entry) ?? 0);
  add('path quoted', query.paths.size > 0 ? all : [], (entry) => queryHasPath(query, entry));
  const matching = bestFirst(all, (entry) => 0.15 * path(entry));

  const top = matching.slice(0, TOP_CANDIDATES);
  const folders = scaled(tabulate(query.verbosity > 0 ? top : [], folderMatch(lexical.rarity)));
  const wordMatch: Measure = (entry) => ((bestWords[entry.index] as number) + fileWords(entry)) / 2;
  add('words together', top, (entry) => greatestIn(entry, lexical.coverage));
  // A template has few words of its own, and is known by its place, as in `stories/show`.
  add('template path', top, (entry) => (entry.file.purpose === 'template' ? path(entry) : 0));
  add('path words', top, (entry) => query.verbosity * path(entry));
  add('file named', top, (entry) => queryHasFileName(query, entry));
  add('folder named', top, (entry) => query.verbosity * folders(entry));
  // A kind of file that was asked for need not hold code.
  const isAskedFor = ({ index }: Entry): boolean => (ofFiles[index] as number) > 1;
  add('has code', top, (entry) => (isAskedFor(entry) ? 1 : fileCodeShare(entry.file)));
  // Where every file is tiny, that counts against none.
  const usualTininess = Math.min(...top.map(tininess));
  add('tiny file', matching, (entry) => Math.max(0, tininess(entry) - usualTininess));
  add('long file', matching, fileLength);
  add('its tests', top, sameNameMatch(all, 'test', wordMatch));
  add('its docs', top, sameNameMatch(all, 'docs', wordMatch));

  const read = bestFirst(top).slice(0, FILES_READ);
  const found = await phraseScores(snapshot, read, query, lexical);
  add('phrases', read, scaled(tabulate(read, (entry) => found.get(entry) ?? 0)));

  const passageMeasures: Record<PassageSignal, (entry: Entry, chunk: number, at: number) => number> = {
    words: (_, __, at) => words(lexical.text[at]),
    'words together': (_, __, at) => lexical.coverage[at] ?? 0,
    meaning: (_, __, at) =>
      orElse(
        similarity?.(semantic?.chunk[at]) ?? Number.NaN,
        estimateSimilarity(words(lexical.text[at]), name(lexical.name[at])),
      ),
    length: ({ file }, chunk) => chunkLength(file, chunk),
    name: ({ file }, chunk, at) => (lexical.name[at] ? queryHasName(query, file, chunk) : 0),
    'in a function': ({ file }, chunk) => chunkCodeShare(file, chunk),
    // Imports and closing lines have too few words of their own for a summary.
    'says little': ({ file }, chunk) => Number(!file.facts.field(chunk, CHUNK.card)),
  };
  const passageSignals = (Object.keys(passageMeasures) as PassageSignal[]).map((signal) => ({
    signal,
    measure: passageMeasures[signal],
    weight: weightOf(signal, WEIGHTS.passage[signal]),
  }));
  const passageScore = (entry: Entry, chunk: number): number => {
    const at = entry.first + chunk;
    let score = 0;
    for (const { measure, weight } of passageSignals) score += weight * measure(entry, chunk, at);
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
    entries: matching,
    namesDefinition: definers.size > 0,
    matches: (entry) => [...passagesOf(entry).scores.keys()],
    fileSignals: ({ index }) => added.map(([signal, values, weight]) => [signal, values[index] as number, weight]),
    passageSignals: (entry, chunk) =>
      passageSignals.map(({ signal, measure, weight }) => [signal, measure(entry, chunk, entry.first + chunk), weight]),
    shortfall,
    prior: ({ first }, chunk) => ofChunks[first + chunk] ?? 1,
    score: (entry, chunk) =>
      Math.max(LEAST_SCORE, (fileScores[entry.index] as number) - shortfall(entry, chunk)) *
      (ofChunks[entry.first + chunk] as number),
  };
}
