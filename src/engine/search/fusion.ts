// Adds up the signals for each chunk: cheap ones for every file, and then dearer ones for ever fewer leaders.

import { memoizeWeak } from '../../project/project.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { corpusOf, type Entry } from './corpus.ts';
import {
  byDefinitions,
  byFolders,
  byNamesake,
  codeAt,
  codeIn,
  isMentioned,
  isOlderVersion,
  isSpelled,
  naming,
} from './file-signals.ts';
import type { Lexical } from './lexical.ts';
import type { Meaning } from './meaning.ts';
import { byPhrases } from './phrases.ts';
import { type Prior, priorsIn } from './priors.ts';
import type { Query } from './query.ts';
import { type Scale, scaled } from './scales.ts';

/** Fitted on the labelled sets, and checked on repositories that were left out of the fit. `--explain` prints these names. */
const WEIGHTS = {
  words: 0.12,
  meaning: 0.12,
  'in a function': 0.09,
  name: 0.1,
  'file words': 0.26,
  'title words': 0.28,
  'file meaning': 0.21,
  'meaning of its best passages': 0.35,
  phrases: 0.11,
  'file named': 0.1,
  'file named first': 0.1,
  'file partly named': -0.1,
  'folder named': 0.18,
  'has code': 0.22,
  'older version': -0.15,
  'its tests': 0.08,
  'its docs': 0.12,
  'defines a quoted name': 0.23,
  'path quoted': 0.1,
};

type Signal = keyof typeof WEIGHTS;
type Measure = (entry: Entry) => number;

/** Without a vector, words stand in for meaning at this rate, so that such a chunk is neither favoured nor buried. */
const WORDS_FOR_MEANING = 0.75;
const LEADERS = 60;
const FILES_READ = 10;

export interface Evidence {
  query: Query;
  lexical: Lexical;
  meaning: Meaning | undefined;
  prior: Prior;
  /** Whether everything but meaning should count for little. */
  byMeaning: boolean;
}

export interface Fusion {
  /** The files that match at all, roughly the best first. */
  entries: readonly Entry[];
  /** Each signal's share of the chunk's score, before the prior. */
  signals(entry: Entry, chunk: number): [Signal, number][];
  prior(entry: Entry, chunk: number): number;
  score(entry: Entry, chunk: number): number;
}

function bestIn({ first, file }: Entry, values: Float32Array | undefined): number {
  let best = first;
  for (let chunk = first + 1; values && chunk < first + file.facts.chunkCount; chunk++)
    if ((values[chunk] as number) > (values[best] as number) || Number.isNaN(values[best])) best = chunk;
  return best;
}

/** `entries` are the files that may be hits. */
export async function fuse(
  snapshot: Snapshot,
  entries: readonly Entry[],
  { query, lexical, meaning, prior, byMeaning }: Evidence,
): Promise<Fusion> {
  const corpus = corpusOf(snapshot);
  const { ofFiles, ofChunks } = priorsIn(corpus, prior);
  const [words, name] = [scaled(lexical.text, ofChunks), scaled(lexical.name, ofChunks)];
  const [fileWords, path] = [scaled(lexical.file, ofFiles), scaled(lexical.path, ofFiles)];
  const titleWords = scaled(lexical.title, ofFiles);
  const orWords =
    (vectors: Scale, text: Scale, title: Scale): Scale =>
    (index) => {
      const known = vectors(index);
      return Number.isNaN(known) ? WORDS_FOR_MEANING * (0.7 * text(index) + 0.3 * title(index)) : known;
    };
  const close = orWords(scaled(meaning?.chunk, ofChunks, meaning?.ordinary), words, name);
  const fileClose = orWords(scaled(meaning?.file, ofFiles, meaning?.ordinary), fileWords, path);
  const among = (some: readonly Entry[], measure: Measure, base = 0): Scale => {
    const values = new Float32Array(corpus.entries.length).fill(base);
    for (const entry of some) values[entry.index] = measure(entry);
    return scaled(values, ofFiles, base);
  };
  const weightOf = (signal: Signal): number => WEIGHTS[signal] * (byMeaning && !signal.includes('meaning') ? 0.2 : 1);

  const ofFile: [Signal, Measure, readonly Entry[]][] = [];
  const fileScores = new Float32Array(corpus.entries.length);
  const add = (signal: Signal, some: readonly Entry[], measure: Measure): void => {
    const weight = weightOf(signal);
    for (const entry of some) (fileScores[entry.index] as number) += weight * measure(entry);
    ofFile.push([signal, measure, some]);
  };
  const bestClose: Measure = (entry) => close(bestIn(entry, meaning?.file[entry.index] ? meaning.chunk : lexical.text));
  const bestWords: Measure = (entry) => (lexical.file[entry.index] ? words(bestIn(entry, lexical.text)) : 0);
  /** `unmeasured` stands for the signals that are still to come. */
  const ordered = (some: readonly Entry[], unmeasured: Measure): Entry[] => {
    const standing = new Float32Array(corpus.entries.length);
    for (const entry of some) {
      const { index } = entry;
      const score = (fileScores[index] as number) + unmeasured(entry) + weightOf('words') * bestWords(entry);
      standing[index] = score * (ofFiles[index] as number);
    }
    return some
      .filter(({ index }) => standing[index])
      .sort((a, b) => (standing[b.index] as number) - (standing[a.index] as number));
  };

  const all = entries.filter(({ file }) => file.facts.chunkCount > 0);
  const definers = byDefinitions(all, query);
  add('file words', all, ({ index }) => fileWords(index));
  add('title words', all, ({ index }) => query.length * titleWords(index));
  add('file meaning', all, ({ index }) => fileClose(index));
  add('defines a quoted name', all, (entry) => definers.get(entry) ?? 0);
  add('path quoted', all, (entry) => isMentioned(query, entry));
  const matching = ordered(all, (entry) => 0.5 * bestClose(entry) + 0.1 * path(entry.index));

  const leaders = matching.slice(0, LEADERS);
  const passages = among(leaders, (entry) => meaning?.ofBest(entry) ?? Number.NaN, meaning?.ordinary);
  const folders = among(query.length > 0 ? leaders : [], byFolders(lexical.rarity));
  const wording: Measure = (entry) => (bestWords(entry) + fileWords(entry.index)) / 2;
  add('meaning of its best passages', leaders, (entry) => passages(entry.index) || bestClose(entry));
  add('meaning of its best passages', matching.slice(LEADERS), (entry) => 0.8 * bestClose(entry));
  add('file named', leaders, (entry) => Number(naming(query, entry).share === 1));
  add('file named first', leaders, (entry) => naming(query, entry).early);
  add('file partly named', leaders, (entry) => naming(query, entry).share % 1);
  add('folder named', leaders, ({ index }) => query.length * folders(index));
  // A kind of file that was asked for need not hold code.
  const isAskedFor = ({ index }: Entry): boolean => (ofFiles[index] as number) > 1;
  add('has code', leaders, (entry) => (isAskedFor(entry) ? 1 : codeIn(entry.file)));
  add('older version', leaders, (entry) => isOlderVersion(snapshot, query, entry));
  add('its tests', leaders, byNamesake(corpus.entries, 'test', wording));
  add('its docs', leaders, byNamesake(corpus.entries, 'docs', wording));

  const read = ordered(leaders, (entry) => weightOf('meaning') * bestClose(entry)).slice(0, FILES_READ);
  const found = await byPhrases(snapshot, read, query, lexical);
  const phrases = among(read, (entry) => found.get(entry) ?? 0);
  add('phrases', read, ({ index }) => phrases(index));

  const [ofWords, ofMeaning, ofBody] = [weightOf('words'), weightOf('meaning'), weightOf('in a function')];
  const match = (at: number): number => ofWords * words(at) + ofMeaning * close(at);
  const spelled = ({ file, first }: Entry, chunk: number): number =>
    lexical.name[first + chunk] ? weightOf('name') * isSpelled(query, file, chunk) : 0;
  // A function's body and name choose among a file's chunks. What the file would gain by them is taken off again.
  const gainOf = memoizeWeak((entry: Entry): number => {
    const { file, first } = entry;
    let without = 0;
    let withBody = 0;
    for (let chunk = 0; chunk < file.facts.chunkCount; chunk++) {
      const score = match(first + chunk);
      without = Math.max(without, score);
      withBody = Math.max(withBody, score + ofBody * codeAt(file, chunk) + spelled(entry, chunk));
    }
    return withBody - without;
  });
  const body = (entry: Entry, chunk: number): number => ofBody * codeAt(entry.file, chunk) - gainOf(entry);
  return {
    entries: matching,
    signals: (entry, chunk) => [
      ['words', ofWords * words(entry.first + chunk)],
      ['meaning', ofMeaning * close(entry.first + chunk)],
      ['in a function', body(entry, chunk)],
      ['name', spelled(entry, chunk)],
      ...ofFile.flatMap(([signal, measure, some]): [Signal, number][] =>
        some.includes(entry) ? [[signal, weightOf(signal) * measure(entry)]] : [],
      ),
    ],
    prior: ({ first }, chunk) => ofChunks[first + chunk] ?? 1,
    score: (entry, chunk) =>
      ((fileScores[entry.index] as number) + match(entry.first + chunk) + body(entry, chunk) + spelled(entry, chunk)) *
      (ofChunks[entry.first + chunk] as number),
  };
}
