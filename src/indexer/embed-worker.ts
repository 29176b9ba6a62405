// A worker thread that runs the local embedding model.
import type { Embedder } from '../models/embedder.ts';
import { loadLocalEmbedder } from '../models/local.ts';
import { serveTasks } from '../process/pool.ts';

let embedder: Promise<Embedder> | undefined;

serveTasks(async ({ folder, texts }: { folder: string; texts: string[] }) => {
  embedder ??= loadLocalEmbedder(folder);
  return (await embedder).embed(texts, 'document');
});
