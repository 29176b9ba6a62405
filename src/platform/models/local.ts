// The default embedder: MiniLM, run in this thread.
import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Tokenizer } from '@huggingface/tokenizers';
import { LoreError, messageOf } from '../../core/errors.ts';
import { assetPath } from '../config/assets.ts';
import type { Embedder, Passage, Purpose } from './embedder.ts';
import { BATCH_TOKENS, Encoder } from './encoder.ts';
import { isIntact, LOCAL_MODEL, MODEL_FILES, type ModelFile } from './local-files.ts';
import { staticEmbedder } from './static.ts';

export interface LocalEmbedder extends Embedder {
  /** Unit-length vectors that can be compared with those of `embed`. They are less exact, and cost a hundredth as much. */
  embedStatic(passages: readonly Passage[]): Float32Array[];
}

/** Counts include the two marks around a text. */
const MAX_TOKENS: Record<Purpose, number> = { document: 40, query: BATCH_TOKENS };
const START_MARK = 101;
const END_MARK = 102;
/** No token spans white space. The bound keeps a minified line from being tokenized whole. */
const WORD = /\S{1,1000}/gu;

/** The checksum is the whole of the validation: the encoder is written for exactly these files. */
async function readInto(target: Uint8Array, folder: string, file: ModelFile): Promise<void> {
  const handle = await open(join(folder, file.path));
  try {
    for (let filled = 0, more = true; more && filled < target.length; ) {
      const { bytesRead } = await handle.read(target, filled, target.length - filled);
      filled += bytesRead;
      more = bytesRead > 0;
    }
  } finally {
    await handle.close();
  }
  if (!isIntact(file, target)) throw new Error(`${file.path} is damaged or belongs to another model`);
}

async function readJson(folder: string, file: ModelFile): Promise<object> {
  const contents = Buffer.alloc(file.bytes);
  await readInto(contents, folder, file);
  return JSON.parse(contents.toString());
}

async function loadTokenizer(folder: string): Promise<Tokenizer> {
  const { tokenizer, tokenizerConfig } = MODEL_FILES;
  return new Tokenizer(await readJson(folder, tokenizer), await readJson(folder, tokenizerConfig));
}

function tokenize(tokenizer: Tokenizer, text: string, limit: number): number[] {
  const tokens = [START_MARK];
  for (const [word] of text.matchAll(WORD)) {
    tokens.push(...tokenizer.encode(word, { add_special_tokens: false }).ids);
    if (tokens.length >= limit - 1) break;
  }
  return [...tokens.slice(0, limit - 1), END_MARK];
}

function* batches(tokenizer: Tokenizer, texts: readonly string[], limit: number): Generator<number[][]> {
  let batch: number[][] = [];
  let size = 0;
  for (const text of texts) {
    const tokens = tokenize(tokenizer, text, limit);
    if (size + tokens.length > BATCH_TOKENS) {
      yield batch;
      batch = [];
      size = 0;
    }
    batch.push(tokens);
    size += tokens.length;
  }
  if (batch.length > 0) yield batch;
}

/** bench/fit-static-map.mjs writes the default `staticMap`. */
export async function loadLocalEmbedder(folder: string, staticMap?: Uint8Array): Promise<LocalEmbedder> {
  const map = staticMap ?? (await readFile(assetPath('static-map.bin')));
  const { weights } = MODEL_FILES;
  const [tokenizer, encoder] = await Promise.all([
    loadTokenizer(folder),
    Encoder.load(weights.bytes, (target) => readInto(target, folder, weights), map),
  ]).catch((error: unknown) => {
    throw new LoreError(
      'model-failed',
      `Could not load the model in ${folder}: ${messageOf(error)}. If it was downloaded, delete that folder to download it again; otherwise set embeddings.folder to a copy of ${LOCAL_MODEL.name}.`,
      { cause: error },
    );
  });
  return {
    embedStatic: staticEmbedder(encoder, (word) => tokenizer.encode(word, { add_special_tokens: false }).ids),
    async embed(texts, purpose, signal) {
      const vectors: Float32Array[] = [];
      for (const batch of batches(tokenizer, texts, MAX_TOKENS[purpose])) {
        // Lets a query or an abort in between the batches of a long call.
        if (vectors.length > 0) await setImmediate();
        signal?.throwIfAborted();
        vectors.push(...encoder.encode(batch));
      }
      return vectors;
    },
  };
}
