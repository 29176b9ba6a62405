// BM25 over chunks and whole files, and matches in names and paths.
import { rarityOf } from '../../core/words.ts';
import { CHUNK_SHIFT, COUNT_MASK, IN_NAME, positionOf } from '../indexer/terms.ts';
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

const saturate = (times: number, relativeLength: number, lengthEffect: number): number =>
  (times * (SATURATION + 1)) / (times + SATURATION * (1 - lengthEffect + lengthEffect * relativeLength));

/** A term's holders: for each, the file's position, then where its postings start and end in the file's table. */
interface Found {
  term: Term;
  holders: number[];
  chunks: number;
}

const HOLDER_FIELDS = 3;

function find({ tables }: Corpus, terms: readonly Term[]): Found[] {
  const found = terms.map((term): Found => ({ term, holders: [], chunks: 0 }));
  // File by file, so that each table is fetched into the processor's cache once.
  for (let index = 0; index < tables.length; index++) {
    const table = tables[index] as Int32Array;
    for (const one of found) {
      const position = positionOf(table, one.term.hash);
      if (position === 0) continue;
      const start = table[(table[0] as number) + position] as number;
      const end = table[(table[0] as number) + position + 1] as number;
      one.holders.push(index, start, end);
      one.chunks += end - start;
    }
  }
  return found;
}

export function scoreWords(corpus: Corpus, { terms, title: inTitle }: Query): Lexical {
  const { entries, tables, chunkCount, chunkLengths, meanChunkLength, meanFileLength } = corpus;
  const byChunk = (): Float32Array => new Float32Array(chunkCount);
  const byFile = (): Float32Array => new Float32Array(entries.length);
  const [text, name, coverage] = [byChunk(), byChunk(), byChunk()];
  const [file, title, path] = [byFile(), byFile(), byFile()];
  const words = new Uint16Array(entries.length);
  const rarity = new Map<number, number>();

  const found = find(corpus, terms);
  const weightOf = ({ term, chunks }: Found): number => term.weight * rarityOf(chunks, chunkCount);
  // A word that stands only in paths names a place, and no chunk is expected to have it.
  const plain = found.filter(({ term, chunks }) => !term.joined && (chunks > 0 || !corpus.paths.has(term.hash)));
  const whole = plain.reduce((sum, one) => sum + weightOf(one), 0);

  for (const one of found) {
    const { term, holders } = one;
    const weight = weightOf(one);
    const share = term.joined ? 0 : weight / whole;
    const fileRarity = rarityOf(holders.length / HOLDER_FIELDS, entries.length);
    const isInTitle = !term.joined && inTitle.has(term.hash);
    rarity.set(term.hash, weight);
    for (let holder = 0; holder < holders.length; holder += HOLDER_FIELDS) {
      const index = holders[holder] as number;
      const { first, length } = entries[index] as Entry;
      const table = tables[index] as Int32Array;
      let inFile = 0;
      for (let at = holders[holder + 1] as number; at < (holders[holder + 2] as number); at++) {
        const posting = table[at] as number;
        const chunk = first + (posting >> CHUNK_SHIFT);
        const times = posting & COUNT_MASK;
        inFile += times;
        (text[chunk] as number) += weight * saturate(times, (chunkLengths[chunk] as number) / meanChunkLength, 0.6);
        (coverage[chunk] as number) += share;
        if (posting & IN_NAME) (name[chunk] as number) += weight;
      }
      const inWhole = fileRarity * saturate(inFile, length / meanFileLength, 0.75);
      (file[index] as number) += term.weight * inWhole;
      if (isInTitle) (title[index] as number) += inWhole;
      if (!term.joined) (words[index] as number)++;
    }
    const inPaths = corpus.paths.get(term.hash) ?? [];
    const pathWeight = term.weight * rarityOf(inPaths.length, entries.length);
    for (const [entry, part] of inPaths) (path[entry.index] as number) += pathWeight * part;
  }
  const lacking = plain.filter(({ holders }) =>
    holders.every((index, at) => at % HOLDER_FIELDS > 0 || entries[index]?.file.purpose === 'data'),
  );
  return { text, name, coverage, file, title, path, words, unknown: lacking.length / (plain.length || 1), rarity };
}
