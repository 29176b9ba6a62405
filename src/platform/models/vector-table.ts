// The stored form of a vector, and a table of them that is scanned in WebAssembly memory.
import { LoreError } from '../../core/errors.ts';
import { type Address, createKernel, reserve } from './kernel.ts';
import { unitScale } from './unit-length.ts';

const SCALE_BYTES = 4;
const QUERY_RANGE = 32_767;
const ROWS_PER_CALL = 512;

/** A little-endian float scale, then int8 values. The scale gives the rounded vector length 1. */
export function quantize(vector: Float32Array): Uint8Array {
  let peak = Number.MIN_VALUE;
  for (let index = 0; index < vector.length; index++) peak = Math.max(peak, Math.abs(vector[index] as number));
  const stored = new Uint8Array(SCALE_BYTES + vector.length);
  const values = new Int8Array(stored.buffer, SCALE_BYTES);
  for (let index = 0; index < vector.length; index++)
    values[index] = Math.round(((vector[index] as number) / peak) * 127);
  new DataView(stored.buffer).setFloat32(0, unitScale(values), true);
  return stored;
}

/** Memory holds the query as int16, the scores of one call, and then the rows. */
export class VectorTable {
  readonly #kernel = createKernel();
  #bytes = new Uint8Array(0);
  #count = 0;
  #dimensions = 0;
  /** The dimensions, padded with zeros to whole SIMD vectors. */
  #width = 0;

  get rowCount(): number {
    return this.#count;
  }

  /** Returns the row number. The first row sets the dimensions. */
  add(stored: Uint8Array): number {
    if (this.#count === 0) {
      this.#dimensions = Math.max(1, stored.length - SCALE_BYTES);
      this.#width = Math.ceil(this.#dimensions / 16) * 16;
    }
    this.#expectDimensions(stored.length - SCALE_BYTES);
    const end = this.#address(this.#count + 1);
    if (end > this.#bytes.length) {
      reserve(this.#kernel, end);
      this.#bytes = new Uint8Array(this.#kernel.memory.buffer);
    }
    this.#bytes.set(stored, this.#address(this.#count));
    return this.#count++;
  }

  /** The cosine to every row. */
  similarities(query: Float32Array): Float32Array {
    const all = new Float32Array(this.#count);
    if (this.#count === 0) return all;
    this.#expectDimensions(query.length);
    const { buffer } = this.#bytes;
    const scale = unitScale(query) * QUERY_RANGE;
    new Int16Array(buffer, 0, this.#width).set(query.map((value) => Math.round(value * scale)));
    const scores = this.#width * 2;
    for (let first = 0; first < this.#count; first += ROWS_PER_CALL) {
      const count = Math.min(ROWS_PER_CALL, this.#count - first);
      this.#kernel.scoreStored(scores, 0, 1 / QUERY_RANGE, this.#address(first), count, this.#width);
      all.set(new Float32Array(buffer, scores, count), first);
    }
    return all;
  }

  #address(row: number): Address {
    return this.#width * 2 + ROWS_PER_CALL * 4 + row * (SCALE_BYTES + this.#width);
  }

  #expectDimensions(dimensions: number): void {
    if (dimensions === this.#dimensions) return;
    throw new LoreError(
      'model-failed',
      `A vector has ${dimensions} dimensions where the index has ${this.#dimensions}. If the model changed, rebuild the index.`,
    );
  }
}
