// The BERT forward pass, as calls of the kernel. Texts lie end to end, one row per token, with no padding.
// Each row is quantized with its own scale, so a text's vector does not depend on its batch.
// `encodeStatic` skips the layers: it sums a text's word embeddings and multiplies them by one fitted matrix.
import { type Address, createKernel, type Kernel, reserve } from './kernel.ts';
import { toUnitLength } from './unit-length.ts';
import { type Dense, HIDDEN, INTERMEDIATE, type Layer, type Norm, prepareWeights, type Weights } from './weights.ts';

/** The most tokens in one pass: enough to share the cost of reading the weights, few enough to stay in the cache. */
export const BATCH_TOKENS = 128;

const FLOAT_BYTES = 4;
const ROW_BYTES = HIDDEN * FLOAT_BYTES;
const HEAD_BYTES = 32 * FLOAT_BYTES;
const PANEL_COLUMNS = 8;

let workBytes = 0;
function area(bytes: number): Address {
  workBytes += bytes;
  return workBytes - bytes;
}

const STATES = area(BATCH_TOKENS * ROW_BYTES);
const QUERIES = area(BATCH_TOKENS * ROW_BYTES);
const KEYS = area(BATCH_TOKENS * ROW_BYTES);
const VALUES = area(BATCH_TOKENS * ROW_BYTES);
const UPDATES = area(BATCH_TOKENS * ROW_BYTES);
const EXPANDED = area(BATCH_TOKENS * INTERMEDIATE * FLOAT_BYTES);
const QUANTIZED = area(BATCH_TOKENS * INTERMEDIATE * 2);
const WIDENED_PANEL = area(INTERMEDIATE * PANEL_COLUMNS * 2);
const ROW_SCALES = area(BATCH_TOKENS * FLOAT_BYTES);
const STATIC_MAP: Dense = {
  depth: HIDDEN,
  columns: HIDDEN,
  panels: area(HIDDEN * HIDDEN),
  scales: area(ROW_BYTES),
  biases: area(ROW_BYTES),
};
const SCORES = area((BATCH_TOKENS + 4) * FLOAT_BYTES);
const TOKEN_WEIGHT = area(FLOAT_BYTES);

type Tokens = readonly number[];
/** The weight of each token of a text. Their order does not count. */
export type TokenWeights = ReadonlyMap<number, number>;

export class Encoder {
  readonly #kernel: Kernel;
  readonly #weights: Weights;

  /**
   * `read` fills the given part of the kernel's memory with the model file, which spares a copy of it. `staticMap` is
   * an int8 matrix, row by row, followed by a float scale for each column.
   */
  static async load(
    fileBytes: number,
    read: (target: Uint8Array) => Promise<unknown>,
    staticMap: Uint8Array,
  ): Promise<Encoder> {
    const kernel = createKernel();
    reserve(kernel, workBytes + fileBytes);
    const file = new Uint8Array(kernel.memory.buffer, workBytes, fileBytes);
    await read(file);
    const memory = new Uint8Array(kernel.memory.buffer);
    memory.set(staticMap, EXPANDED);
    kernel.packWeights(STATIC_MAP.panels, EXPANDED, HIDDEN, HIDDEN);
    memory.set(staticMap.subarray(HIDDEN * HIDDEN), STATIC_MAP.scales);
    return new Encoder(kernel, prepareWeights(kernel, file, EXPANDED));
  }

  private constructor(kernel: Kernel, weights: Weights) {
    this.#kernel = kernel;
    this.#weights = weights;
  }

  /** One unit vector per text. The texts have at most `BATCH_TOKENS` tokens between them. */
  encode(texts: readonly Tokens[]): Float32Array[] {
    let rows = 0;
    const spans = texts.map((tokens) => {
      const start = rows * ROW_BYTES;
      this.#lookUp(tokens, start);
      rows += tokens.length;
      return { start, tokens: tokens.length };
    });
    for (const layer of this.#weights.layers) {
      this.#quantize(STATES, rows, HIDDEN);
      this.#multiply(QUERIES, rows, layer.query);
      this.#multiply(KEYS, rows, layer.key);
      this.#multiply(VALUES, rows, layer.value);
      for (const { start, tokens } of spans) this.#attend(start, tokens);
      this.#quantize(QUERIES, rows, HIDDEN);
      this.#update(rows, layer.attentionOutput, layer.attentionNorm);
      this.#feedForward(rows, layer);
    }
    return spans.map(({ start, tokens }) => this.#pool(start, tokens));
  }

  /** One unit vector per text, near the one that `encode` would give. Takes at most `BATCH_TOKENS` texts. */
  encodeStatic(texts: readonly TokenWeights[]): Float32Array[] {
    const { buffer } = this.#kernel.memory;
    const weight = new Float32Array(buffer, TOKEN_WEIGHT, 1);
    new Uint8Array(buffer, STATES, texts.length * ROW_BYTES).fill(0);
    for (const [row, tokens] of texts.entries()) {
      for (const [token, value] of tokens) {
        weight[0] = value;
        this.#kernel.addEmbedding(
          STATES + row * ROW_BYTES,
          this.#weights.words.rows + token * HIDDEN,
          TOKEN_WEIGHT,
          HIDDEN,
        );
      }
    }
    this.#quantize(STATES, texts.length, HIDDEN);
    this.#multiply(UPDATES, texts.length, STATIC_MAP);
    return texts.map((_, row) => toUnitLength(new Float32Array(buffer, UPDATES + row * ROW_BYTES, HIDDEN)));
  }

  #lookUp(tokens: Tokens, start: number): void {
    const { words, positions, tokenTypes, embeddingNorm } = this.#weights;
    new Uint8Array(this.#kernel.memory.buffer, STATES + start, tokens.length * ROW_BYTES).fill(0);
    for (const [position, token] of tokens.entries()) {
      const row = STATES + start + position * ROW_BYTES;
      this.#kernel.addEmbedding(row, words.rows + token * HIDDEN, words.scale, HIDDEN);
      this.#kernel.addEmbedding(row, tokenTypes.rows, tokenTypes.scale, HIDDEN);
      this.#kernel.addEmbedding(row, positions.rows + position * HIDDEN, positions.scale, HIDDEN);
      this.#kernel.normalizeLayer(row, embeddingNorm.weights, embeddingNorm.biases, HIDDEN);
    }
  }

  #quantize(source: Address, rows: number, depth: number): void {
    for (let row = 0; row < rows; row++) this.#kernel.quantizeRow(QUANTIZED, ROW_SCALES, source, row, depth);
  }

  /** Multiplies the rows that were quantized last. */
  #multiply(target: Address, rows: number, { depth, columns, panels, scales, biases }: Dense): void {
    for (let column = 0; column < columns; column += PANEL_COLUMNS) {
      const offset = column * FLOAT_BYTES;
      this.#kernel.multiplyPanel(
        target + offset,
        columns * FLOAT_BYTES,
        QUANTIZED,
        ROW_SCALES,
        rows,
        depth,
        panels + column * depth,
        scales + offset,
        biases + offset,
        WIDENED_PANEL,
      );
    }
  }

  #attend(start: number, tokens: number): void {
    for (let head = start; head < start + ROW_BYTES; head += HEAD_BYTES) {
      this.#kernel.attend(QUERIES + head, KEYS + head, VALUES + head, ROW_BYTES, tokens, SCORES);
    }
  }

  #feedForward(rows: number, { intermediate, output, outputNorm }: Layer): void {
    this.#quantize(STATES, rows, HIDDEN);
    this.#multiply(EXPANDED, rows, intermediate);
    for (let row = 0; row < rows; row++) this.#kernel.gelu(EXPANDED + row * INTERMEDIATE * FLOAT_BYTES, INTERMEDIATE);
    this.#quantize(EXPANDED, rows, INTERMEDIATE);
    this.#update(rows, output, outputNorm);
  }

  /** Projects the quantized rows, adds them to the states and normalises those. */
  #update(rows: number, projection: Dense, { weights, biases }: Norm): void {
    this.#multiply(UPDATES, rows, projection);
    for (let offset = 0; offset < rows * ROW_BYTES; offset += ROW_BYTES) {
      this.#kernel.addFloats(STATES + offset, UPDATES + offset, HIDDEN);
      this.#kernel.normalizeLayer(STATES + offset, weights, biases, HIDDEN);
    }
  }

  /** The sum of the rows points the same way as their mean. */
  #pool(start: number, tokens: number): Float32Array {
    const first = STATES + start;
    for (let token = 1; token < tokens; token++) this.#kernel.addFloats(first, first + token * ROW_BYTES, HIDDEN);
    return toUnitLength(new Float32Array(this.#kernel.memory.buffer, first, HIDDEN));
  }
}
