// Word vectors that were learned from commits, so that a message is close to the code that its commit changed. They tell
// which kind of file a request is about: "mobile" points to markup, and "slow" and "sql" to queries. They need no model.
// What is marked public is shared with bench/fit-word-vectors.mjs, so that both weigh a text in the same way.
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { lazy } from '../../core/lazy.ts';
import { IDENTIFIER } from '../../core/words.ts';
import { assetPath } from '../../platform/config/assets.ts';
import { toUnitLength } from '../../platform/models/unit-length.ts';
import { memoizeWeak } from '../../project/project.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { COUNT_MASK, hashOf, termsOf } from '../indexer/terms.ts';
import { type Entry, pathParts } from './corpus.ts';
import type { Query } from './query.ts';

/** @public */
export const DIMENSIONS = 64;
/** How much each part of a path counts, where the text counts 1. */
const PATH_WEIGHTS = { name: 0.5, folders: 0.3, ending: 0.3 };

/** A bag of words: a text's terms and their weights, in no order. */
type Bag = [term: number, weight: number][];

interface Table {
  rows: Map<number, number>;
  /** A word has one vector for queries and another for code. */
  inQuery: Int8Array;
  inCode: Int8Array;
}

/** bench/fit-word-vectors.mjs writes the file: the terms as 32-bit integers, then their query vectors, then their code vectors. */
const table = lazy((): Table => {
  const { buffer } = new Uint8Array(readFileSync(assetPath('word-vectors.bin')));
  const count = buffer.byteLength / (4 + 2 * DIMENSIONS);
  const rows = new Map<number, number>();
  for (const term of new Int32Array(buffer, 0, count)) rows.set(term, rows.size);
  const vectors = new Int8Array(buffer, 4 * count);
  return { rows, inQuery: vectors.subarray(0, count * DIMENSIONS), inCode: vectors.subarray(count * DIMENSIONS) };
});

/** @public */
export const queryBag = ({ terms }: Query): Bag =>
  terms.filter(({ joined }) => !joined).map(({ hash, weight }) => [hash, weight]);

/**
 * Weighs each term by the square root of its count, and scales the weights to a vector of the given length.
 * @public
 */
export function textBag(counts: Bag, hasVector: (term: number) => boolean, length = 1): Bag {
  const known = counts.filter(([term]) => hasVector(term));
  const total = known.reduce((sum, [, count]) => sum + count, 0);
  return known.map(([term, count]) => [term, length * Math.sqrt(count / total)]);
}

/** @public */
export function pathBag(path: string, hasVector: (term: number) => boolean): Bag {
  const once = (parts: string[]): Bag =>
    [...new Set(parts.join(' ').match(IDENTIFIER)?.flatMap(termsOf))].map((term) => [term, 1]);
  const parts = pathParts(path);
  return [
    ...textBag(once(parts.slice(-1)), hasVector, PATH_WEIGHTS.name),
    ...textBag(once(parts.slice(-4, -1)), hasVector, PATH_WEIGHTS.folders),
    ...textBag([[hashOf(extname(path).toLowerCase()), 1]], hasVector, PATH_WEIGHTS.ending),
  ];
}

function addRow(sum: Float32Array, vectors: Int8Array, row: number, weight: number): void {
  for (let at = 0, from = row * DIMENSIONS; at < DIMENSIONS; at++, from++)
    (sum[at] as number) += weight * (vectors[from] as number);
}

function addBag(sum: Float32Array, vectors: Int8Array, bag: Bag): Float32Array {
  for (const [term, weight] of bag) {
    const row = table().rows.get(term);
    if (row !== undefined) addRow(sum, vectors, row, weight);
  }
  return sum;
}

/** The sum over the `textBag` of a file, read straight from its inverted index. */
function textSum(terms: Int32Array): Float32Array {
  const { rows, inCode } = table();
  const sum = new Float32Array(DIMENSIONS);
  const termCount = terms[0] ?? 0;
  let total = 0;
  for (let position = 1; position <= termCount; position++) {
    const row = rows.get(terms[position] as number);
    if (row === undefined) continue;
    let count = 0;
    for (let at = terms[termCount + position] as number; at < (terms[termCount + position + 1] as number); at++)
      count += (terms[at] as number) & COUNT_MASK;
    addRow(sum, inCode, row, Math.sqrt(count));
    total += count;
  }
  return sum.map((value) => value / Math.sqrt(total || 1));
}

const fileVector = memoizeWeak(({ path, facts }: IndexedFile): Float32Array => {
  const { rows, inCode } = table();
  const ofPath = pathBag(path, (term) => rows.has(term));
  return toUnitLength(addBag(textSum(facts.terms), inCode, ofPath));
});

/** Returns a function that gives a file's cosine to the query. */
export function learnedSimilarity(query: Query): (entry: Entry) => number {
  const asked = toUnitLength(addBag(new Float32Array(DIMENSIONS), table().inQuery, queryBag(query)));
  return ({ file }) => fileVector(file).reduce((sum, value, at) => sum + value * (asked[at] as number), 0);
}
