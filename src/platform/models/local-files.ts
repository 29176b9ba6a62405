// The files of the default model: which they are, where they live, and their download.

import { createHash, randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { LoreError } from '../../core/errors.ts';
import { fetchThroughProxy } from '../network/fetch.ts';
import { reasonOf } from '../network/reason.ts';

export interface ModelFile {
  path: string;
  bytes: number;
  sha256: string;
}

const REVISION = '751bff37182d3f1213fa05d7196b954e230abad9';
const STALL_MILLISECONDS = 30_000;

export const MODEL_FILES = {
  tokenizerConfig: {
    path: 'tokenizer_config.json',
    bytes: 366,
    sha256: '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
  },
  tokenizer: {
    path: 'tokenizer.json',
    bytes: 711_661,
    sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
  },
  weights: {
    path: 'onnx/model_quantized.onnx',
    bytes: 22_972_370,
    sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
  },
} satisfies Record<string, ModelFile>;

export const LOCAL_MODEL: { name: string; bytes: number } = {
  name: 'Xenova/all-MiniLM-L6-v2',
  bytes: Object.values(MODEL_FILES).reduce((sum, file) => sum + file.bytes, 0),
};

export function modelFolder(modelsFolder: string): string {
  return join(modelsFolder, `${LOCAL_MODEL.name.replace('/', '--')}-${REVISION.slice(0, 8)}`);
}

/** Looks at sizes only; contents are checked when the model loads. */
export function hasModel(folder: string): boolean {
  try {
    return Object.values(MODEL_FILES).every((file) => statSync(join(folder, file.path)).size === file.bytes);
  } catch {
    return false;
  }
}

export function isIntact(file: ModelFile, contents: Uint8Array): boolean {
  return createHash('sha256').update(contents).digest('hex') === file.sha256;
}

function holdsIntact(path: string, file: ModelFile): Promise<boolean> {
  return readFile(path).then(
    (contents) => isIntact(file, contents),
    () => false,
  );
}

/** A slow connection may take as long as it needs; only silence ends it. */
async function receive(file: ModelFile, signal: AbortSignal, onBytes: (count: number) => void): Promise<Uint8Array> {
  const endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const stalled = new AbortController();
  const watch = (): NodeJS.Timeout =>
    setTimeout(() => stalled.abort(new Error('the connection stalled')), STALL_MILLISECONDS);
  let timer = watch();
  try {
    const response = await fetchThroughProxy(`${endpoint}/${LOCAL_MODEL.name}/resolve/${REVISION}/${file.path}`, {
      signal: AbortSignal.any([signal, stalled.signal]),
    });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const contents = new Uint8Array(file.bytes);
    let received = 0;
    for await (const chunk of response.body) {
      clearTimeout(timer);
      timer = watch();
      if (received + chunk.length > file.bytes) throw new Error(`${file.path} is longer than expected`);
      contents.set(chunk, received);
      received += chunk.length;
      onBytes(received);
    }
    if (!isIntact(file, contents)) throw new Error(`${file.path} has the wrong checksum`);
    return contents;
  } finally {
    clearTimeout(timer);
    // Frees the connection of an answer that was not read to its end.
    stalled.abort();
  }
}

/** Racing processes each write a temporary file, and all rename the same bytes into place. */
async function place(path: string, file: ModelFile, contents: Uint8Array): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    await writeFile(temporary, contents, { flush: true });
    await rename(temporary, path);
  } catch (error) {
    // Windows refuses to replace a file that the winner of the race has open.
    if (!(await holdsIntact(path, file))) throw error;
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Fetches the files that are missing or damaged. An abort rejects with the signal's reason. */
export async function downloadModel(
  folder: string,
  { signal, onProgress }: { signal: AbortSignal; onProgress?: (done: number, total: number) => void },
): Promise<void> {
  let done = 0;
  try {
    for (const file of Object.values(MODEL_FILES)) {
      const path = join(folder, file.path);
      if (!(await holdsIntact(path, file))) {
        await mkdir(dirname(path), { recursive: true });
        await place(path, file, await receive(file, signal, (count) => onProgress?.(done + count, LOCAL_MODEL.bytes)));
      }
      done += file.bytes;
      onProgress?.(done, LOCAL_MODEL.bytes);
    }
  } catch (error) {
    signal.throwIfAborted();
    throw new LoreError(
      'model-failed',
      `Could not download ${LOCAL_MODEL.name} to ${folder}: ${reasonOf(error)}. Try again, set HF_ENDPOINT to a mirror, or set embeddings.folder to a copy of the model.`,
      { cause: error },
    );
  }
}
