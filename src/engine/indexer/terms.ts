// A file's own inverted index. Each file has one, so scores depend on the live files alone and never on past ones.
import { stemmer } from 'stemmer';
import { squash, wordsOf } from '../../core/words.ts';

/** A posting holds a chunk's number above this many bits, then the flag below, then a count. */
export const CHUNK_SHIFT = 9;
/** The term is part of the name of the chunk's definition. */
export const IN_NAME = 256;
export const COUNT_MASK = 255;

/** FNV-1a, cut to 30 bits so that V8 keeps it as a small integer. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return ((hash >>> 30) ^ hash) & 0x3fffffff;
}

/** Hashes and version numbers make many distinct words that end in a digit, and the stemmer changes none of them. */
function endsInDigit(word: string): boolean {
  const last = word.charCodeAt(word.length - 1);
  return last >= 48 && last <= 57;
}

export function wordTerm(word: string): number {
  return hashOf(endsInDigit(word) ? word.toLowerCase() : stemmer(word));
}

/** The term that every file holding this identifier has. */
export function identifierTerm(identifier: string): number {
  return wordTerm(squash(identifier));
}

/** Its postings are the positions of the file's definitions with that name. */
export function definitionTerm(name: string): number {
  return hashOf(`#${squash(name)}`);
}

/** The term of files whose code uses that name, as opposed to mentioning it. */
export function useTerm(name: string): number {
  return hashOf(`@${name}`);
}

export function memoized<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    let value = known.get(text);
    if (value !== undefined) return value;
    if (known.size > 100_000) known.clear();
    value = compute(text);
    known.set(text, value);
    return value;
  };
}

/** Far fewer words than identifiers occur, so each is stemmed once. */
const rememberedTerm = memoized(wordTerm);

export const commonWordTerm = (word: string): number => (endsInDigit(word) ? wordTerm(word) : rememberedTerm(word));

/** The term of each word, then that of the whole identifier if it has several. */
export function splitIntoTerms(identifier: string): number[] {
  // A very long run of ASCII is a hash or encoded data, not a name.
  if (identifier.length >= 100 && /^\w{100}/.test(identifier)) return [];
  const words = wordsOf(identifier);
  const terms = words.map(commonWordTerm);
  if (words.length !== 1 && identifier.length < 100) terms.push(identifierTerm(identifier));
  return terms;
}

export const termsOf = memoized(splitIntoTerms);

/** Returns 0 if the table lacks the term. */
export function positionOf(table: Int32Array, term: number): number {
  const count = table[0] ?? 0;
  if (count === 0) return 0;
  // Hashes are spread evenly, so interpolation finds a term in one cache line where a binary search reads eight.
  let index = 1 + Math.floor((term / 2 ** 30) * count);
  index = Math.max(1, Math.min(count, index + Math.round(((term - (table[index] as number)) / 2 ** 30) * count)));
  while (index < count && (table[index] as number) < term) index++;
  while (index > 1 && (table[index] as number) > term) index--;
  return table[index] === term ? index : 0;
}

export function postingsOf(table: Int32Array, term: number): Int32Array | undefined {
  const position = positionOf(table, term);
  const start = (table[0] ?? 0) + position;
  return position > 0 ? table.subarray(table[start], table[start + 1]) : undefined;
}
