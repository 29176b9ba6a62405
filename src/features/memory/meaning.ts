// How close each memory is to a query in meaning. Vectors are kept in the cache, by a hash of the text.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { indexOf } from '../../engine/indexer/index.ts';
import { modelOf } from '../../engine/indexer/model.ts';
import { VectorStore } from '../../platform/store/vector-store.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';

/** The model reads only the start of a text, so a long one is compared in parts. */
const PART = /\S.{0,600}(?=\s|$)|\S{1,600}/gsu;
const BATCH = 32;

const storeOf = memoizeWeak((project: Project) => {
  const store = new VectorStore(join(indexOf(project).folder, `memory-vectors-${modelOf(project).id}.db`));
  project.onClose(() => store.close());
  return store;
});

const keyOf = (text: string): number => createHash('sha256').update(text).digest().readUIntBE(0, 6);

async function vectorsFor(project: Project, texts: readonly string[], call: Call): Promise<Map<number, Float32Array>> {
  const store = storeOf(project);
  const vectors = new Map<number, Float32Array>(
    store.load(texts.map(keyOf)).map(({ key, vector }) => [key, new Float32Array(Uint8Array.from(vector).buffer)]),
  );
  const lacking = [...new Set(texts)].filter((text) => !vectors.has(keyOf(text)));
  for (let start = 0; start < lacking.length; start += BATCH) {
    call.progress({ label: 'Embedding memories', done: start, total: lacking.length });
    const batch = lacking.slice(start, start + BATCH);
    const made = (await modelOf(project).embed(batch, 'document', call.signal)).map((vector, index) => {
      const key = keyOf(batch[index] ?? '');
      vectors.set(key, vector);
      return { key, vector: new Uint8Array(vector.slice().buffer) };
    });
    store.save(made);
  }
  return vectors;
}

/** A cosine for each text, or none and a gap if there is no model. */
export async function closeness(
  project: Project,
  query: string,
  texts: readonly string[],
  call: Call,
): Promise<{ cosines?: number[]; gaps: Gap[] }> {
  let unavailable = modelOf(project).request();
  try {
    if (!unavailable) {
      const parts = texts.map((text) => text.match(PART) ?? []);
      const vectors = await vectorsFor(project, parts.flat(), call);
      const [asked = []] = await modelOf(project).embed([query], 'query', call.signal);
      const cosine = (part: string): number =>
        vectors.get(keyOf(part))?.reduce((sum, value, index) => sum + value * (asked[index] ?? 0), 0) ?? 0;
      return { cosines: parts.map((some) => Math.max(0, ...some.map(cosine))), gaps: [] };
    }
  } catch (error) {
    if (!(error instanceof LoreError) || error.code !== 'model-failed') throw error;
    unavailable = error.message.replace(/\.$/, '');
  }
  return { gaps: [{ code: 'no-model', message: `Memories were matched by words alone: ${unavailable}.` }] };
}
