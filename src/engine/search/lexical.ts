// BM25 over chunks and whole files, and matches in names and paths.
import { rarityOf } from '../../core/words.ts';
import { CHUNK_SHIFT, COUNT_MASK, IN_NAME, positionOf } from '../indexer/terms.ts';
import type { Corpus, Entry } from './corpus.ts';
import { emphasisOf, isRequestWord } from './emphasis.ts';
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
  /** By file: as `coverage`, for its text and its path together. */
  fileCoverage: Float32Array;
  /** By file: the weight of its best word among those that only a few files have. */
  rareWord: Float32Array;
  /** From 0 for a query that describes things in words of its own, to 1 where half of its words occur in paths. */
  familiarity: number;
  /** By file: how many of the query's words it has. */
  words: Uint16Array;
  /** The share of the query's words that no file has, tables and lock files aside. */
  unknown: number;
  /** The query's words and identifiers that are in no file and no path. */
  absent: string[];
  /** Each term's weight in the query times its rarity. */
  rarity: Map<number, number>;
  /** The weight of each single word in the query. */
  wordWeights: [term: number, weight: number][];
}

const SATURATION = 1.2;
const RARE_FILES = 4;
/** The rarity of a word that one file in about 3,000 has. */
const FULL_RARITY = 8;
/** Leaves out numbers, and the pairs of characters that stand for words in scripts without spaces. */
const WHOLE_WORD = /^\p{L}{3}/u;

const saturate = (times: number, relativeLength: number, lengthPenalty: number): number =>
  (times * (SATURATION + 1)) / (times + SATURATION * (1 - lengthPenalty + lengthPenalty * relativeLength));

/** The files that contain a term, three numbers each: the file's position, and where the postings start and end in its table. */
interface Found {
  term: Term;
  containing: number[];
  /** How many chunks and files have it, other locales aside. */
  chunks: number;
  files: number;
  /** Whether the name of a definition has it. */
  isInName: boolean;
}

const FIELDS_PER_FILE = 3;

function find({ tables, entries }: Corpus, terms: readonly Term[]): Found[] {
  const found = terms.map((term): Found => ({ term, containing: [], chunks: 0, files: 0, isInName: false }));
  // File by file, so that each table is fetched into the processor's cache once.
  for (let index = 0; index < tables.length; index++) {
    const table = tables[index] as Int32Array;
    for (const one of found) {
      const position = positionOf(table, one.term.hash);
      if (position === 0) continue;
      const start = table[(table[0] as number) + position] as number;
      const end = table[(table[0] as number) + position + 1] as number;
      one.containing.push(index, start, end);
      if (entries[index]?.isOtherLocale) continue;
      one.chunks += end - start;
      one.files++;
      for (let at = start; at < end && !one.isInName; at++) one.isInName = ((table[at] as number) & IN_NAME) > 0;
    }
  }
  return found;
}

export function scoreWords(corpus: Corpus, query: Query): Lexical {
  const { terms, title: inTitle, identifiers } = query;
  const { entries, tables, chunkCount, chunkLengths, meanChunkLength, meanFileLength } = corpus;
  const byChunk = (): Float32Array => new Float32Array(chunkCount);
  const byFile = (): Float32Array => new Float32Array(entries.length);
  const [text, name, coverage] = [byChunk(), byChunk(), byChunk()];
  const [file, title, path, fileCoverage, rareWord] = [byFile(), byFile(), byFile(), byFile(), byFile()];
  const words = new Uint16Array(entries.length);
  const rarity = new Map<number, number>();

  const found = find(corpus, terms);
  const emphasis = ({ term, isInName }: Found): number =>
    emphasisOf(query, term, isInName || corpus.paths.has(term.hash));
  const weightOf = (one: Found): number => one.term.weight * emphasis(one) * rarityOf(one.chunks, chunkCount);
  // A word that occurs only in paths refers to a folder or file, so no chunk is expected to contain it.
  const plain = found.filter(({ term, chunks }) => !term.joined && (chunks > 0 || !corpus.paths.has(term.hash)));
  const totalWeight = plain.reduce((sum, one) => sum + weightOf(one), 0);

  for (const one of found) {
    const { term, containing } = one;
    const weight = weightOf(one);
    const share = term.joined ? 0 : weight / (totalWeight || weight);
    const fileRarity = emphasis(one) * rarityOf(one.files, entries.length);
    const rareWeight = one.files > RARE_FILES ? 0 : Math.min(1, (term.weight * fileRarity) / FULL_RARITY);
    const isInTitle = !term.joined && inTitle.has(term.hash);
    rarity.set(term.hash, weight);
    for (let offset = 0; offset < containing.length; offset += FIELDS_PER_FILE) {
      const index = containing[offset] as number;
      const { first, length } = entries[index] as Entry;
      const table = tables[index] as Int32Array;
      let inFile = 0;
      for (let at = containing[offset + 1] as number; at < (containing[offset + 2] as number); at++) {
        const posting = table[at] as number;
        const chunk = first + (posting >> CHUNK_SHIFT);
        const times = posting & COUNT_MASK;
        inFile += times;
        (text[chunk] as number) += weight * saturate(times, (chunkLengths[chunk] as number) / meanChunkLength, 0.6);
        (coverage[chunk] as number) += share;
        if (posting & IN_NAME) (name[chunk] as number) += weight;
      }
      const fileScore = fileRarity * saturate(inFile, length / meanFileLength, 0.75);
      (file[index] as number) += term.weight * fileScore;
      (fileCoverage[index] as number) += share;
      rareWord[index] = Math.max(rareWord[index] as number, rareWeight);
      if (isInTitle) (title[index] as number) += fileScore;
      if (!term.joined) (words[index] as number)++;
    }
    const inPaths = corpus.paths.get(term.hash) ?? [];
    const pathWeight = term.weight * emphasis(one) * rarityOf(inPaths.length, entries.length);
    for (const [{ index }, part] of inPaths) {
      (path[index] as number) += pathWeight * part;
      if (one.chunks > 0 && !positionOf(tables[index] as Int32Array, term.hash))
        (fileCoverage[index] as number) += share;
    }
  }
  const missing = plain.filter(({ containing }) =>
    containing.every((index, at) => at % FIELDS_PER_FILE > 0 || entries[index]?.file.purpose === 'data'),
  );
  const absent = found
    .filter(({ term, containing }) => containing.length === 0 && !corpus.paths.has(term.hash))
    .filter(({ term }) => (term.joined ? identifiers.includes(term.text) : WHOLE_WORD.test(term.text)))
    .map(({ term }) => term.text);
  const unknown = missing.length / (plain.length || 1);
  const subjects = terms.filter((term) => !term.joined && !isRequestWord(query, term));
  const familiarity = Math.min(
    1,
    (2 * subjects.filter(({ hash }) => corpus.paths.has(hash)).length) / (subjects.length || 1),
  );
  return {
    text,
    name,
    coverage,
    file,
    title,
    path,
    fileCoverage,
    rareWord,
    familiarity,
    words,
    unknown,
    absent,
    rarity,
    wordWeights: found
      .filter(({ term }) => !term.joined)
      .map((one) => [one.term.hash, one.term.weight * emphasis(one)]),
  };
}
