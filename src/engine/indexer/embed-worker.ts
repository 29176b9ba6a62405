// A worker thread that runs the local embedding model.
import type { Passage, Purpose } from '../../platform/models/embedder.ts';
import { type LocalEmbedder, loadLocalEmbedder } from '../../platform/models/local.ts';
import { serveTasks } from '../../platform/process/pool.ts';

export type EmbedTask = { folder: string } & (
  | { texts: readonly string[]; purpose: Purpose }
  | { passages: readonly Passage[] }
);

let loading: Promise<LocalEmbedder> | undefined;

serveTasks(async (task: EmbedTask) => {
  loading ??= loadLocalEmbedder(task.folder);
  const embedder = await loading;
  return 'passages' in task ? embedder.embedStatic(task.passages) : embedder.embed(task.texts, task.purpose);
});
