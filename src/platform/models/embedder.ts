// What every source of embeddings offers.

export type Purpose = 'query' | 'document';

export interface Embedder {
  /** Unit-length vectors, one per text, all of one length. */
  embed(texts: readonly string[], purpose: Purpose, signal?: AbortSignal): Promise<Float32Array[]>;
}
