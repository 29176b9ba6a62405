// Numbers the chunks of a snapshot from end to end, and holds the statistics that scores need.
import { IDENTIFIER } from '../../core/words.ts';
import { memoizeWeak } from '../../project/project.ts';
import { CHUNK } from '../indexer/facts.ts';
import type { IndexedFile, Snapshot } from '../indexer/snapshot.ts';
import { termsOf } from '../indexer/terms.ts';
import { localesOf } from './locales.ts';

export interface Entry {
  file: IndexedFile;
  /** Position among the files. */
  index: number;
  /** The number of its first chunk. */
  first: number;
  length: number;
  /** Whether it translates another file. Its words do not count towards how common a word is. */
  isOtherLocale: boolean;
}

export interface Corpus {
  entries: Entry[];
  entryOf: ReadonlyMap<IndexedFile, Entry>;
  /** Each file's inverted index, and each chunk's length, side by side so that a query follows few pointers. */
  tables: Int32Array[];
  chunkLengths: Int32Array;
  chunkCount: number;
  meanChunkLength: number;
  meanFileLength: number;
  /** For each term, the files whose path has it, and how much of the path's meaning it is. */
  paths: ReadonlyMap<number, [Entry, number][]>;
}

/** A file with such a name is known by its folder's. */
const GENERIC_NAME = /^(?:index|__init__|mod|lib|main|readme)$/i;

/** The parts of a path, without its ending, and without a last part that says nothing. */
export function pathParts(path: string): string[] {
  const parts = path.replace(/(?<=[^/])\.\w+$/, '').split('/');
  return parts.length > 1 && GENERIC_NAME.test(parts.at(-1) ?? '') ? parts.slice(0, -1) : parts;
}

const lengthOf = memoizeWeak(({ facts }: IndexedFile): number => {
  let length = 0;
  for (let chunk = 0; chunk < facts.chunkCount; chunk++) length += facts.field(chunk, CHUNK.length);
  return length;
});

const pathTermsOf = memoizeWeak(({ path }: IndexedFile): Map<number, number> => {
  const parts = pathParts(path);
  const weights = new Map<number, number>();
  parts.slice(-4).forEach((part, index, last) => {
    const terms = (part.match(IDENTIFIER) ?? []).flatMap(termsOf);
    // One word of a long name says less than the only word of a short one.
    const weight = index === last.length - 1 ? terms.length ** -0.25 : 0.4;
    for (const term of terms) weights.set(term, Math.max(weight, weights.get(term) ?? 0));
  });
  return weights;
});

export const corpusOf = memoizeWeak((snapshot: Snapshot): Corpus => {
  const { files } = snapshot;
  const locales = localesOf(snapshot);
  const paths = new Map<number, [Entry, number][]>();
  let chunkCount = 0;
  let totalLength = 0;
  let counted = 0;
  let countedChunks = 0;
  const entries = files.map((file, index) => {
    const isOtherLocale = (locales.get(file)?.[0] ?? file) !== file;
    const entry = { file, index, first: chunkCount, length: lengthOf(file), isOtherLocale };
    chunkCount += file.facts.chunkCount;
    // One large table or bundle would make every other file look short.
    if (file.purpose !== 'data' && file.purpose !== 'translation' && !file.facts.summary.generated) {
      totalLength += entry.length;
      countedChunks += file.facts.chunkCount;
      counted++;
    }
    for (const [term, weight] of pathTermsOf(file)) {
      if (!paths.get(term)?.push([entry, weight])) paths.set(term, [[entry, weight]]);
    }
    return entry;
  });
  const chunkLengths = new Int32Array(chunkCount);
  for (const { file, first } of entries)
    for (let chunk = 0; chunk < file.facts.chunkCount; chunk++)
      chunkLengths[first + chunk] = file.facts.field(chunk, CHUNK.length);
  return {
    entries,
    tables: files.map(({ facts }) => facts.terms),
    chunkLengths,
    entryOf: new Map(entries.map((entry) => [entry.file, entry])),
    chunkCount,
    meanChunkLength: totalLength / countedChunks || 100,
    meanFileLength: totalLength / counted || 1000,
    paths,
  };
});
