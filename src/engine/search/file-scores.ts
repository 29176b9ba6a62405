// Scores files as a weighted sum of signals. Cheap signals run on every file, and costlier ones on the best so far.
import type { Snapshot } from '../indexer/snapshot.ts';
import { corpusOf, type Entry } from './corpus.ts';
import {
  definedIdentifiers,
  fileCodeShare,
  fileLength,
  folderMatch,
  queryHasFileName,
  queryHasPath,
  sameNameMatch,
  smallness,
} from './file-signals.ts';
import { pastCommitMatch } from './past-commits.ts';
import { phraseScores } from './phrases.ts';
import { scaleOf } from './scales.ts';
import { estimateSimilarity, type FileSignal, orElse, type Signals, WEIGHTS, weightOf } from './signals.ts';
import { learnedSimilarity } from './word-vectors.ts';

type Measure = (entry: Entry) => number;

const TOP_CANDIDATES = 60;
const FILES_COMPARED = 20;
const FILES_READ = 10;

/** The running sum of each file's signals. */
class Sums {
  readonly totals: Float32Array;
  readonly added: [signal: FileSignal, values: Float32Array, weight: number][] = [];
  readonly #signals: Signals;

  constructor(fileCount: number, signals: Signals) {
    this.totals = new Float32Array(fileCount);
    this.#signals = signals;
  }

  tabulate(files: readonly Entry[], measure: Measure): Float32Array {
    const values = new Float32Array(this.totals.length);
    for (const entry of files) values[entry.index] = measure(entry);
    return values;
  }

  /** Measures by the values, with the best of them at 1. */
  scaled(values: Float32Array, base?: number): Measure {
    const scale = scaleOf(values, this.#signals.priors.ofFiles, base);
    return ({ index }) => scale(values[index]);
  }

  add(signal: FileSignal, files: readonly Entry[], measure: Measure): Float32Array {
    const values = this.tabulate(files, measure);
    const weight = weightOf(this.#signals, signal, WEIGHTS.file[signal]);
    for (const { index } of files) (this.totals[index] as number) += weight * (values[index] as number);
    this.added.push([signal, values, weight]);
    return values;
  }

  /** `estimateRest` guesses the signals that have not been added yet. Files that score nothing are left out. */
  bestFirst(files: readonly Entry[], estimateRest: Measure = () => 0): Entry[] {
    const { ofFiles } = this.#signals.priors;
    const estimates = this.tabulate(
      files,
      (entry) => ((this.totals[entry.index] as number) + estimateRest(entry)) * (ofFiles[entry.index] as number),
    );
    return files
      .filter(({ index }) => estimates[index])
      .sort((a, b) => (estimates[b.index] as number) - (estimates[a.index] as number));
  }
}

export interface FileScores extends Pick<Sums, 'totals' | 'added'> {
  /** The files that match at all, roughly the best first. */
  matching: Entry[];
  /** Whether the query quotes a name that one of them defines. */
  namesDefinition: boolean;
}

/** The greatest of a file's values by chunk. NaN if it has no other. */
function greatestIn({ first, file }: Entry, values: Float32Array): number {
  let best = Number.NaN;
  for (let at = first; at < first + file.facts.chunkCount; at++)
    if ((values[at] as number) > best || Number.isNaN(best)) best = values[at] as number;
  return best;
}

/** Adds the signals for words and meaning, and returns a measure of how well a file's words match. */
function addWordsAndMeaning(sums: Sums, files: readonly Entry[], path: Measure, signals: Signals): Measure {
  const { query, lexical, semantic, scales } = signals;
  const withWords = files.filter(({ index }) => lexical.file[index]);
  const [fileWords, titleWords] = [sums.scaled(lexical.file), sums.scaled(lexical.title)];
  const fileSimilarity = semantic && sums.scaled(semantic.file, semantic.meanSimilarity);
  const bestWords = sums.add('words', withWords, (entry) => scales.words(greatestIn(entry, lexical.text)));
  sums.add('file words', withWords, fileWords);
  sums.add('title words', withWords, (entry) => query.verbosity * titleWords(entry));
  sums.add('rare word', withWords, ({ index }) => lexical.rareWord[index] ?? 0);
  sums.add('words in file or path', files, ({ index }) => lexical.fileCoverage[index] ?? 0);
  sums.add('meaning', files, (entry) =>
    semantic && !Number.isNaN(semantic.file[entry.index])
      ? scales.similarity(greatestIn(entry, semantic.chunk))
      : estimateSimilarity(bestWords[entry.index] ?? 0, scales.name(greatestIn(entry, lexical.name))),
  );
  sums.add('file meaning', files, (entry) =>
    orElse(fileSimilarity?.(entry) ?? Number.NaN, estimateSimilarity(fileWords(entry), path(entry))),
  );
  return (entry) => ((bestWords[entry.index] as number) + fileWords(entry)) / 2;
}

function addPaths(sums: Sums, files: readonly Entry[], path: Measure, { query, lexical }: Signals): void {
  const folders = sums.scaled(sums.tabulate(query.verbosity > 0 ? files : [], folderMatch(lexical.rarity)));
  // A template has few words of its own, and is known by its place, as in `stories/show`.
  sums.add('template path', files, (entry) => (entry.file.purpose === 'template' ? path(entry) : 0));
  sums.add('path words', files, (entry) => query.verbosity * path(entry));
  sums.add('file named', files, (entry) => queryHasFileName(query, entry));
  sums.add('folder named', files, (entry) => query.verbosity * folders(entry));
}

/** `entries` are the files that may be hits. */
export async function scoreFiles(snapshot: Snapshot, entries: readonly Entry[], signals: Signals): Promise<FileScores> {
  const { query, lexical, priors, pastCommits } = signals;
  const sums = new Sums(corpusOf(snapshot).entries.length, signals);
  const all = entries.filter(({ file }) => file.facts.chunkCount > 0);
  const path = sums.scaled(lexical.path);
  const wordMatch = addWordsAndMeaning(sums, all, path, signals);
  const definers = definedIdentifiers(all, query);
  sums.add('defines a quoted name', [...definers.keys()], (entry) => definers.get(entry) ?? 0);
  sums.add('path quoted', query.paths.size > 0 ? all : [], (entry) => queryHasPath(query, entry));
  sums.add('past commits', all, pastCommitMatch(pastCommits, lexical));
  const matching = sums.bestFirst(all, (entry) => 0.15 * path(entry));

  const top = matching.slice(0, TOP_CANDIDATES);
  addPaths(sums, top, path, signals);
  sums.add('words together', top, (entry) => greatestIn(entry, lexical.coverage));
  // A kind of file that was asked for need not hold code.
  const isAskedFor = ({ index }: Entry): boolean => (priors.ofFiles[index] as number) > 1;
  sums.add('has code', top, (entry) => (isAskedFor(entry) ? 1 : fileCodeShare(entry.file)));
  // Where every file is tiny, that counts against none.
  const usualSmallness = Math.min(...top.map(smallness));
  sums.add('tiny file', matching, (entry) => Math.max(0, smallness(entry) - usualSmallness));
  sums.add('long file', matching, fileLength);
  sums.add('its tests', top, sameNameMatch(all, 'test', wordMatch));
  sums.add('its docs', top, sameNameMatch(all, 'docs', wordMatch));

  const compared = sums.bestFirst(top).slice(0, FILES_COMPARED);
  sums.add('learned words', compared, learnedSimilarity(query));
  const read = sums.bestFirst(compared).slice(0, FILES_READ);
  const found = await phraseScores(snapshot, read, query, lexical);
  sums.add('phrases', read, sums.scaled(sums.tabulate(read, (entry) => found.get(entry) ?? 0)));
  return { totals: sums.totals, added: sums.added, matching, namesDefinition: definers.size > 0 };
}
