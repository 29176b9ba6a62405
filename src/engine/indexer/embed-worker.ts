// A worker thread that runs the local embedding model.
import type { Embedder, Purpose } from '../../platform/models/embedder.ts';
import { loadLocalEmbedder } from '../../platform/models/local.ts';
import { serveTasks } from '../../platform/process/pool.ts';

export interface EmbedTask {
  folder: string;
  texts: readonly string[];
  purpose: Purpose;
}

let embedder: Promise<Embedder> | undefined;

serveTasks(async ({ folder, texts, purpose }: EmbedTask) => {
  embedder ??= loadLocalEmbedder(folder);
  return (await embedder).embed(texts, purpose);
});
