// A file's own inverted index. Each file has one, so scores depend on the live files alone and never on past ones.
import { stemmer } from 'stemmer';
import { IDENTIFIER, squash, wordsOf } from '../core/words.ts';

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

export function wordTerm(word: string): number {
  return hashOf(stemmer(word));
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

const known = new Map<string, number[]>();

/** The term of each word, then that of the whole identifier if it has several. */
export function termsOf(identifier: string): number[] {
  let terms = known.get(identifier);
  if (terms) return terms;
  // A very long run of ASCII is a hash or encoded data, not a name.
  if (/^\w{100}/.test(identifier)) return [];
  const words = wordsOf(identifier);
  // Far fewer words than identifiers occur, so each is stemmed once.
  terms = words.map((word) => (word === identifier ? wordTerm(word) : (termsOf(word)[0] ?? wordTerm(word))));
  if (words.length !== 1 && identifier.length < 100) terms.push(identifierTerm(identifier));
  if (known.size > 150_000) known.clear();
  known.set(identifier, terms);
  return terms;
}

export class TermWriter {
  readonly #postings = new Map<number, number[]>();
  #total = 0;

  /** Chunks must come in order. Returns the number of terms in the text. */
  addText(chunk: number, text: string, flag = 0): number {
    let length = 0;
    for (const identifier of text.match(IDENTIFIER) ?? []) {
      for (const term of termsOf(identifier)) {
        const postings = this.#postings.get(term);
        const last = postings?.[postings.length - 1] ?? -1;
        if (!postings || last >> CHUNK_SHIFT !== chunk) this.add(term, (chunk << CHUNK_SHIFT) | flag | 1);
        else postings[postings.length - 1] = ((last & COUNT_MASK) < COUNT_MASK ? last + 1 : last) | flag;
        length++;
      }
    }
    return length;
  }

  add(term: number, posting: number): void {
    const postings = this.#postings.get(term);
    if (postings) postings.push(posting);
    else this.#postings.set(term, [posting]);
    this.#total++;
  }

  /** The number of terms, the sorted terms, where the postings of each start and the last end, then the postings. */
  finish(): Int32Array {
    const terms = Int32Array.from(this.#postings.keys()).sort();
    let end = 2 + 2 * terms.length;
    const table = new Int32Array(end + this.#total);
    table[0] = terms.length;
    table.set(terms, 1);
    table[1 + terms.length] = end;
    terms.forEach((term, index) => {
      for (const posting of this.#postings.get(term) ?? []) table[end++] = posting;
      table[2 + terms.length + index] = end;
    });
    return table;
  }
}

export function postingsOf(table: Int32Array, term: number): Int32Array | undefined {
  const count = table[0] ?? 0;
  if (count === 0) return undefined;
  // Hashes are spread evenly, so a term lies near its share of the table: one cache line where bisection takes eight.
  let index = 1 + Math.floor((term / 2 ** 30) * count);
  index = Math.max(1, Math.min(count, index + Math.round(((term - (table[index] as number)) / 2 ** 30) * count)));
  while (index < count && (table[index] as number) < term) index++;
  while (index > 1 && (table[index] as number) > term) index--;
  return table[index] === term ? table.subarray(table[count + index], table[count + index + 1]) : undefined;
}
