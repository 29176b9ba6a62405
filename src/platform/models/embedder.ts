// What every source of embeddings offers.

export type Purpose = 'query' | 'document';

/** A piece of a file, and the few words that say what it is about. */
export interface Passage {
  summary: string;
  text: string;
}

export interface Embedder {
  /** Unit-length vectors, one per text, all of one length. */
  embed(texts: readonly string[], purpose: Purpose, signal?: AbortSignal): Promise<Float32Array[]>;
}
