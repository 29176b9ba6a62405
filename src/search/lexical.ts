// BM25 over chunks and whole files, and matches in names and paths.
import { CHUNK, CHUNK_FIELDS } from '../indexer/facts.ts';
import { CHUNK_SHIFT, COUNT_MASK, IN_NAME, postingsOf } from '../indexer/terms.ts';
import type { Corpus, Entry } from './corpus.ts';
import type { Query, Term } from './query.ts';

export interface Lexical {
  /** By chunk. */
  text: Float32Array;
  name: Float32Array;
  /** By chunk: the share of the query's words that it has, rare ones counting more. */
  coverage: Float32Array;
  /** By file. */
  file: Float32Array;
  /** By file: as `file`, for the query's first line alone. */
  title: Float32Array;
  path: Float32Array;
  /** By file: how many of the query's words it has. */
  words: Uint16Array;
  /** The share of the query's words that no file has, tables and lock files aside. */
  unknown: number;
  /** How telling each term is. */
  rarity: Map<number, number>;
}

const SATURATION = 1.2;

const rarityOf = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
const saturate = (times: number, relativeLength: number, lengthEffect: number): number =>
  (times * (SATURATION + 1)) / (times + SATURATION * (1 - lengthEffect + lengthEffect * relativeLength));

export function scoreWords(corpus: Corpus, { terms, title: inTitle }: Query): Lexical {
  const { entries, chunkCount, meanChunkLength, meanFileLength } = corpus;
  const [text, name, coverage] = [
    new Float32Array(chunkCount),
    new Float32Array(chunkCount),
    new Float32Array(chunkCount),
  ];
  const [file, path] = [new Float32Array(entries.length), new Float32Array(entries.length)];
  const [title, words] = [new Float32Array(entries.length), new Uint16Array(entries.length)];
  const rarity = new Map<number, number>();
  const add = (scores: Float32Array | Uint16Array, index: number, amount: number): void => {
    scores[index] = (scores[index] as number) + amount;
  };

  const held = terms.map((): [Entry, Int32Array][] => []);
  // File by file, so that each table is fetched into the processor's cache once.
  for (const entry of entries) {
    const table = entry.file.facts.terms;
    for (let index = 0; index < terms.length; index++) {
      const postings = postingsOf(table, (terms[index] as Term).hash);
      if (postings) held[index]?.push([entry, postings]);
    }
  }
  const found = terms.map((term, index) => {
    const holders = held[index] ?? [];
    const chunks = holders.reduce((sum, [, postings]) => sum + postings.length, 0);
    return { term, holders, weight: term.weight * rarityOf(chunks, chunkCount) };
  });
  // A word that stands only in paths names a place, and no chunk is expected to have it.
  const plain = found.filter(
    ({ term, holders }) => !term.joined && (holders.length > 0 || !corpus.paths.has(term.hash)),
  );
  const whole = plain.reduce((sum, { weight }) => sum + weight, 0);

  for (const { term, holders, weight } of found) {
    rarity.set(term.hash, weight);
    const fileRarity = rarityOf(holders.length, entries.length);
    const isInTitle = !term.joined && inTitle.has(term.hash);
    for (const [entry, postings] of holders) {
      let inFile = 0;
      const { chunks } = entry.file.facts;
      for (let position = 0; position < postings.length; position++) {
        const posting = postings[position] as number;
        const chunk = posting >> CHUNK_SHIFT;
        const times = posting & COUNT_MASK;
        const length = (chunks[chunk * CHUNK_FIELDS + CHUNK.length] as number) / meanChunkLength;
        inFile += times;
        add(text, entry.first + chunk, weight * saturate(times, length, 0.6));
        if (posting & IN_NAME) add(name, entry.first + chunk, weight);
        if (!term.joined) add(coverage, entry.first + chunk, weight / whole);
      }
      const inWhole = fileRarity * saturate(inFile, entry.length / meanFileLength, 0.75);
      add(file, entry.index, term.weight * inWhole);
      if (isInTitle) add(title, entry.index, inWhole);
      if (!term.joined) add(words, entry.index, 1);
    }
    const inPaths = corpus.paths.get(term.hash) ?? [];
    const pathWeight = term.weight * rarityOf(inPaths.length, entries.length);
    for (const [entry, share] of inPaths) add(path, entry.index, pathWeight * share);
  }
  const lacking = plain.filter(({ holders }) => holders.every(([entry]) => entry.file.purpose === 'data'));
  return { text, name, coverage, file, title, path, words, unknown: lacking.length / (plain.length || 1), rarity };
}
