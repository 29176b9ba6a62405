// Builds a file's inverted index. It sees every character of a repository, so it hashes in place
// and creates a string only for an identifier that it has not seen before.
import { codeUnitsOf } from '../../core/text.ts';
import { IDENTIFIER, NOT_ASCII } from '../../core/words.ts';
import { CHUNK_SHIFT, COUNT_MASK, splitIntoTerms } from './terms.ts';

const SLOTS = 2 ** 18;
/** Two hashes of an identifier, then where its terms start and end in `identifierTerms`. */
const SLOT_FIELDS = 4;
/** Enough for the terms of a typical file, and small enough to stay in the processor's cache. */
const FIRST_CAPACITY = 2 ** 10;
const NONE = -1;

const IN_IDENTIFIER = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/** The postings of one file: a linked list for each term, found through a hash table with open addressing. */
class Postings {
  /** Pairs of a term and the position of its last posting. */
  #heads = new Int32Array(2 * FIRST_CAPACITY).fill(NONE);
  #terms: number[] = [];
  /** Pairs of a posting and the position of the same term's previous one. */
  #list = new Int32Array(2 ** 14);
  #used = 0;

  /** Counts one more occurrence in the chunk. Chunks must come in order. */
  count(term: number, chunk: number, flag: number): void {
    const at = this.#heads[this.#pairOf(term) + 1] as number;
    const last = at === NONE ? NONE : (this.#list[at] as number);
    if (last >> CHUNK_SHIFT !== chunk) this.append(term, (chunk << CHUNK_SHIFT) | flag | 1);
    else this.#list[at] = ((last & COUNT_MASK) < COUNT_MASK ? last + 1 : last) | flag;
  }

  append(term: number, posting: number): void {
    if (this.#used === this.#list.length) this.#growList();
    if (4 * this.#terms.length >= this.#heads.length) this.#growHeads();
    const heads = this.#heads;
    const pair = this.#pairOf(term);
    if (heads[pair] === NONE) this.#terms.push(term);
    this.#list[this.#used] = posting;
    this.#list[this.#used + 1] = heads[pair + 1] as number;
    heads[pair] = term;
    heads[pair + 1] = this.#used;
    this.#used += 2;
  }

  /**
   * Returns the number of terms, the sorted terms, where the postings of each start and the last end, and then the
   * postings. Afterwards it is empty, and ready for the next file.
   */
  finish(): Int32Array {
    const list = this.#list;
    const count = this.#terms.length;
    const table = new Int32Array(2 + 2 * count + this.#used / 2);
    let end = table.length;
    table[0] = count;
    table.set(this.#terms, 1);
    table.subarray(1, 1 + count).sort();
    table[1 + 2 * count] = end;
    for (let index = count; index > 0; index--) {
      const last = this.#heads[this.#pairOf(table[index] as number) + 1] as number;
      for (let at = last; at !== NONE; at = list[at + 1] as number) table[--end] = list[at] as number;
      table[count + index] = end;
    }
    this.#heads = this.#heads.subarray(0, 2 * FIRST_CAPACITY).fill(NONE);
    this.#terms = [];
    this.#used = 0;
    return table;
  }

  /** Where the term is in `heads`, or else where it would go. A term is a hash already. */
  #pairOf(term: number): number {
    const heads = this.#heads;
    const mask = heads.length - 2;
    let pair = term & mask;
    while (heads[pair] !== term && heads[pair] !== NONE) pair = (pair + 2) & mask;
    return pair;
  }

  #growList(): void {
    const full = this.#list;
    this.#list = new Int32Array(2 * full.length);
    this.#list.set(full);
  }

  #growHeads(): void {
    const old = this.#heads;
    const heads = new Int32Array(4 * old.length).fill(NONE);
    this.#heads = heads;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === NONE) continue;
      const to = this.#pairOf(old[from] as number);
      heads[to] = old[from] as number;
      heads[to + 1] = old[from + 1] as number;
    }
  }
}

/** One writer serves many files in turn, and remembers the terms of their identifiers. */
export class TermWriter {
  readonly #slots = new Int32Array(SLOTS * SLOT_FIELDS);
  #filled = 0;
  readonly #identifierTerms: number[] = [];
  readonly #postings = new Postings();

  get isFull(): boolean {
    return this.#filled >= SLOTS / 2;
  }

  /** Chunks must come in order. Returns the number of terms in the text. */
  addText(chunk: number, text: string, flag: number): number {
    const slots = this.#slots;
    const terms = this.#identifierTerms;
    const postings = this.#postings;
    const units = codeUnitsOf(text);
    let length = 0;
    for (let end = 0; end < units.length; end++) {
      const start = end;
      let first = 0;
      let second = 0;
      for (; end < units.length; end++) {
        const code = units[end] as number;
        if (code < 128 && IN_IDENTIFIER[code] === 0) break;
        first = Math.imul(first ^ code, 0x9e3779b1) ^ (first >>> 15);
        second = Math.imul(second + code, 0x01000193);
      }
      if (end === start) continue;
      let slot = (first >>> 14) * SLOT_FIELDS;
      while (slots[slot + 3] !== 0 && (slots[slot] !== first || slots[slot + 1] !== second))
        slot = (slot + SLOT_FIELDS) & (slots.length - 1);
      const isNew = slots[slot + 3] === 0;
      const from = isNew ? this.#addIdentifiers(text, start, end) : (slots[slot + 2] as number);
      const to = isNew ? terms.length : (slots[slot + 3] as number);
      if (isNew && !this.isFull) this.#remember(slot, first, second, from);
      for (let index = from; index < to; index++) postings.count(terms[index] as number, chunk, flag);
      length += to - from;
    }
    return length;
  }

  add(term: number, posting: number): void {
    this.#postings.append(term, posting);
  }

  /** Ends the file, and returns its index in the form that `terms.ts` reads. */
  finish(): Int32Array {
    return this.#postings.finish();
  }

  /** Returns where the terms of the run start. Beyond ASCII, a run may hold several identifiers or none. */
  #addIdentifiers(text: string, start: number, end: number): number {
    const run = text.slice(start, end);
    const first = this.#identifierTerms.length;
    for (const identifier of NOT_ASCII.test(run) ? (run.match(IDENTIFIER) ?? []) : [run])
      for (const term of splitIntoTerms(identifier)) this.#identifierTerms.push(term);
    return first;
  }

  #remember(slot: number, first: number, second: number, from: number): void {
    const slots = this.#slots;
    slots[slot] = first;
    slots[slot + 1] = second;
    slots[slot + 2] = from;
    slots[slot + 3] = this.#identifierTerms.length;
    this.#filled++;
  }
}
