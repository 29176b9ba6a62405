// Builds a file's inverted index. It sees every character of a repository, so it hashes in place
// and creates a string only for an identifier that it has not seen before.
import { IDENTIFIER, NOT_ASCII } from '../../core/words.ts';
import { CHUNK_SHIFT, COUNT_MASK, splitIntoTerms } from './terms.ts';

const SLOTS = 2 ** 18;
/** Two hashes of an identifier, then where its term numbers start and end in `identifierTerms`. */
const SLOT_FIELDS = 4;
/** A term times this, plus its number, is still an exact double. */
const NUMBERS = 2 ** 23;

const IN_IDENTIFIER = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/** One writer serves many files in turn, and remembers their identifiers. */
export class TermWriter {
  readonly #slots = new Int32Array(SLOTS * SLOT_FIELDS);
  #filled = 0;
  readonly #identifierTerms: number[] = [];
  readonly #numbers = new Map<number, number>();
  /** By a term's number: the term, and the position of its last posting in this file or -1. */
  readonly #terms: number[] = [];
  readonly #last: number[] = [];
  #present: number[] = [];
  /** Each posting, followed by the position of the same term's previous one. */
  #postings = new Int32Array(2 ** 14);
  #used = 0;

  get isFull(): boolean {
    return this.#filled >= SLOTS / 2;
  }

  /** Chunks must come in order. Returns the number of terms in the text. */
  addText(chunk: number, text: string, flag: number): number {
    const slots = this.#slots;
    let length = 0;
    for (let end = 0; end < text.length; end++) {
      const start = end;
      let first = 0;
      let second = 0;
      for (; end < text.length; end++) {
        const code = text.charCodeAt(end);
        if (code < 128 && IN_IDENTIFIER[code] === 0) break;
        first = Math.imul(first ^ code, 0x9e3779b1) ^ (first >>> 15);
        second = Math.imul(second + code, 0x01000193);
      }
      if (end === start) continue;
      let slot = (first >>> 14) * SLOT_FIELDS;
      while (slots[slot + 3] !== 0 && (slots[slot] !== first || slots[slot + 1] !== second))
        slot = (slot + SLOT_FIELDS) % slots.length;
      const isNew = slots[slot + 3] === 0;
      const from = isNew ? this.#addIdentifiers(text.slice(start, end)) : (slots[slot + 2] as number);
      const to = isNew ? this.#identifierTerms.length : (slots[slot + 3] as number);
      if (isNew && !this.isFull) this.#remember(slot, first, second, from);
      for (let index = from; index < to; index++) this.#count(this.#identifierTerms[index] as number, chunk, flag);
      length += to - from;
    }
    return length;
  }

  add(term: number, posting: number): void {
    this.#append(this.#numberOf(term), posting);
  }

  /** The number of terms, the sorted terms, where the postings of each start and the last end, then the postings. */
  finish(): Int32Array {
    const postings = this.#postings;
    const sorted = new Float64Array(this.#present.map((number) => (this.#terms[number] as number) * NUMBERS + number));
    const count = sorted.sort().length;
    const table = new Int32Array(2 + 2 * count + this.#used / 2);
    let end = table.length;
    table[0] = count;
    table[1 + 2 * count] = end;
    for (let index = count; index > 0; index--) {
      const key = sorted[index - 1] as number;
      const term = Math.floor(key / NUMBERS);
      const number = key - term * NUMBERS;
      for (let at = this.#last[number] as number; at >= 0; at = postings[at + 1] as number)
        table[--end] = postings[at] as number;
      table[index] = term;
      table[count + index] = end;
      this.#last[number] = -1;
    }
    this.#present = [];
    this.#used = 0;
    return table;
  }

  /** Beyond ASCII, a run may hold several identifiers or none. Gives where its term numbers start. */
  #addIdentifiers(run: string): number {
    const start = this.#identifierTerms.length;
    for (const identifier of NOT_ASCII.test(run) ? (run.match(IDENTIFIER) ?? []) : [run])
      for (const term of splitIntoTerms(identifier)) this.#identifierTerms.push(this.#numberOf(term));
    return start;
  }

  #remember(slot: number, first: number, second: number, from: number): void {
    const slots = this.#slots;
    slots[slot] = first;
    slots[slot + 1] = second;
    slots[slot + 2] = from;
    slots[slot + 3] = this.#identifierTerms.length;
    this.#filled++;
  }

  #numberOf(term: number): number {
    let number = this.#numbers.get(term);
    if (number === undefined) {
      number = this.#terms.push(term) - 1;
      this.#last.push(-1);
      this.#numbers.set(term, number);
    }
    return number;
  }

  #count(number: number, chunk: number, flag: number): void {
    const at = this.#last[number] as number;
    const last = at < 0 ? -1 : (this.#postings[at] as number);
    if (last >> CHUNK_SHIFT !== chunk) this.#append(number, (chunk << CHUNK_SHIFT) | flag | 1);
    else this.#postings[at] = ((last & COUNT_MASK) < COUNT_MASK ? last + 1 : last) | flag;
  }

  #append(number: number, posting: number): void {
    const at = this.#last[number] as number;
    if (at < 0) this.#present.push(number);
    if (this.#used === this.#postings.length) {
      const full = this.#postings;
      this.#postings = new Int32Array(2 * full.length);
      this.#postings.set(full);
    }
    this.#last[number] = this.#used;
    this.#postings[this.#used++] = posting;
    this.#postings[this.#used++] = at;
  }
}
