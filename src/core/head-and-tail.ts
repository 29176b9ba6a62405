// Keeps the start and the end of a stream of any length.
import { byteSize } from './phrases.ts';

const NEWLINE = 10;

export class HeadAndTail {
  bytes = 0;
  readonly #each: number;
  readonly #head: Buffer[] = [];
  #tail: Buffer[] = [];
  #inTail = 0;

  constructor(bytesOfEach: number) {
    this.#each = bytesOfEach;
  }

  add(part: Buffer): void {
    const room = Math.max(0, this.#each - this.bytes);
    this.bytes += part.length;
    if (room > 0) this.#head.push(part.subarray(0, room));
    if (room >= part.length) return;
    this.#tail.push(part.subarray(room));
    this.#inTail += part.length - room;
    if (this.#inTail < 2 * this.#each) return;
    this.#tail = [Buffer.concat(this.#tail).subarray(-this.#each)];
    this.#inTail = this.#each;
  }

  /**
   * Cuts at line breaks where possible, so that half a secret cannot escape masking. Pass `total` if the stream was
   * already truncated.
   */
  text(total = this.bytes): string {
    if (this.bytes <= 2 * this.#each) return Buffer.concat([...this.#head, ...this.#tail]).toString();
    const [head, tail] = [Buffer.concat(this.#head), Buffer.concat(this.#tail).subarray(-this.#each)];
    const start = head.subarray(0, head.lastIndexOf(NEWLINE) + 1 || head.length);
    const end = tail.subarray(tail.subarray(0, -1).indexOf(NEWLINE) + 1);
    const left = byteSize(Math.max(total, this.bytes) - start.length - end.length);
    return `${start.toString().replace(/\n$/, '')}\n... ${left} left out\n${end}`;
  }
}
