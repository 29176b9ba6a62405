// How close each memory is to a query in meaning. Vectors are kept in the cache, by a hash of the text.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { count } from '../../core/phrases.ts';
import { indexOf } from '../../engine/indexer/index.ts';
import { modelOf } from '../../engine/indexer/model.ts';
import { VectorStore } from '../../platform/store/vector-store.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { loadMemories } from './store.ts';

/** The model reads only the start of a text, so a long one is compared in parts. */
const PART = /\S.{0,600}(?=\s|$)|\S{1,600}/gsu;
const BATCH = 32;
/** A search embeds at most this many new parts, so that even the first search among thousands of memories is quick. */
const MAX_NEW_PARTS = 128;

const storeOf = memoizeWeak((project: Project) => {
  const store = new VectorStore(join(indexOf(project).folder, `memory-vectors-${modelOf(project).id}.db`));
  project.onClose(() => store.close());
  return store;
});

const keyOf = (text: string): number => createHash('sha256').update(text).digest().readUIntBE(0, 6);

async function vectorsFor(
  project: Project,
  texts: readonly string[],
  call: Call,
  maxNew = Infinity,
): Promise<Map<string, Float32Array>> {
  const store = storeOf(project);
  const textsByKey = new Map(texts.map((text) => [keyOf(text), text]));
  const vectors = new Map<string, Float32Array>(
    store
      .load([...textsByKey.keys()])
      .map(({ key, vector }) => [textsByKey.get(key) ?? '', new Float32Array(new Uint8Array(vector).buffer)]),
  );
  const lacking = [...textsByKey.values()].filter((text) => !vectors.has(text)).slice(0, maxNew);
  for (let start = 0; start < lacking.length; start += BATCH) {
    call.progress({ label: 'Embedding memories', done: start, total: lacking.length });
    const batch = lacking.slice(start, start + BATCH);
    const made = (await modelOf(project).embed(batch, 'document', call.signal)).map((vector, index) => {
      const text = batch[index] ?? '';
      vectors.set(text, vector);
      return { key: keyOf(text), vector: new Uint8Array(vector.slice().buffer) };
    });
    store.save(made);
  }
  return vectors;
}

const partsOf = (text: string): string[] => text.match(PART) ?? [];

function dotProduct(a: Float32Array, b: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}

/** Embeds every memory in advance, if the model is available. */
export async function embedMemories(project: Project, call: Call): Promise<void> {
  const parts = (await loadMemories(project)).memories.flatMap(({ text }) => partsOf(text));
  if (parts.length > 0 && !modelOf(project).unavailableReason()) await vectorsFor(project, parts, call);
}

/** Returns a cosine for each text that has a vector, and a gap if some have none. Pass the likeliest texts first. */
export async function closeness(
  project: Project,
  query: string,
  texts: readonly string[],
  call: Call,
): Promise<{ cosines?: (number | undefined)[]; gaps: Gap[] }> {
  let unavailable = modelOf(project).request();
  try {
    if (!unavailable) {
      const parts = texts.map(partsOf);
      const vectors = await vectorsFor(project, parts.flat(), call, MAX_NEW_PARTS);
      const [asked = []] = await modelOf(project).embed([query], 'query', call.signal);
      const cosines = parts.map((some) => {
        const own = some.map((part) => vectors.get(part));
        return own.every((vector) => !!vector)
          ? Math.max(0, ...own.map((vector) => dotProduct(vector, asked)))
          : undefined;
      });
      const waiting = cosines.filter((cosine) => cosine === undefined).length;
      const message = `${count(waiting, 'memory was', 'memories were')} matched by words alone. Each search embeds more, and \`codelore index\` all.`;
      return { cosines, gaps: waiting > 0 ? [{ code: 'memories-not-embedded', message }] : [] };
    }
  } catch (error) {
    if (!(error instanceof LoreError) || error.code !== 'model-failed') throw error;
    unavailable = error.message.replace(/\.$/, '');
  }
  return { gaps: [{ code: 'no-model', message: `Memories were matched by words alone: ${unavailable}.` }] };
}
