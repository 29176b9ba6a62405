// Loads the WebAssembly kernel built from `kernel/`, and gives its exports their types.
import { readFileSync } from 'node:fs';
import { assetPath } from '../config/assets.ts';

/** A byte offset into the kernel's memory. */
export type Address = number;

/** Strides count bytes; every other size counts values. */
export interface Kernel {
  memory: WebAssembly.Memory;
  /** Reorders int8 `[depth][columns]` into panels of eight columns: `[columns / 8][depth / 2][8][2]`. */
  packWeights(target: Address, source: Address, depth: number, columns: number): void;
  /** Writes one row of floats into int16 `[rows / 4][depth / 2][4][2]`, and its scale into `scales`. */
  quantizeRow(target: Address, scales: Address, source: Address, row: number, depth: number): void;
  /** Eight float columns of `activations * weights + biases`, for `rows` rounded up to a multiple of four. */
  multiplyPanel(
    target: Address,
    stride: number,
    activations: Address,
    rowScales: Address,
    rows: number,
    depth: number,
    panel: Address,
    columnScales: Address,
    biases: Address,
    widened: Address,
  ): void;
  /** Replaces each query of one head with what it attends to. `scores` needs room for `tokens + 4` floats. */
  attend(queries: Address, keys: Address, values: Address, stride: number, tokens: number, scores: Address): void;
  addEmbedding(target: Address, source: Address, scale: Address, length: number): void;
  addFloats(target: Address, source: Address, length: number): void;
  normalizeLayer(row: Address, weights: Address, biases: Address, length: number): void;
  gelu(row: Address, length: number): void;
  /** Dot products of an int16 query with `count` stored rows, times `factor`. */
  scoreStored(scores: Address, query: Address, factor: number, rows: Address, count: number, width: number): void;
}

const PAGE_BYTES = 65_536;

let compiled: WebAssembly.Module | undefined;

/** Each kernel has a memory of its own, all of which is the caller's to lay out. */
export function createKernel(): Kernel {
  compiled ??= new WebAssembly.Module(readFileSync(assetPath('kernel.wasm')));
  return new WebAssembly.Instance(compiled).exports as unknown as Kernel;
}

/** Makes the memory at least this long, in large steps. Growing detaches every view of it. */
export function reserve({ memory }: Kernel, bytes: number): void {
  const held = memory.buffer.byteLength;
  if (bytes > held) memory.grow(Math.ceil(Math.max(bytes - held, Math.min(held, 1024 * PAGE_BYTES)) / PAGE_BYTES));
}
