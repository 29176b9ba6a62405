// The similarity of each chunk's and file's vector to the query's.
import { type Call, waitFor } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { lazy } from '../../core/lazy.ts';
import { count } from '../../core/phrases.ts';
import type { Project } from '../../project/project.ts';
import { modelOf } from '../indexer/model.ts';
import { type Card, embeddedChunks, passageCount } from '../indexer/passages.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { staticVectorsOf } from '../indexer/static-vectors.ts';
import { BACKGROUND_SHARE, vectorsOf } from '../indexer/vectors.ts';
import { corpusOf } from './corpus.ts';

/** Cosines; NaN where there is no vector. */
export interface Similarities {
  chunk: Float32Array;
  /** The mean over the file's chunks. */
  file: Float32Array;
  /** The mean over all chunks. */
  meanSimilarity: number;
  /** Whether every passage that gets a vector has one. */
  isComplete: boolean;
}

export interface SemanticRequest {
  query: () => Promise<Float32Array | undefined>;
  /** Which cards to embed first if many have no vector yet. */
  priority: (card: Card) => number;
  /** Whether to wait for every vector, as far as the caller will wait. */
  waitForAll: boolean;
}

/** A static vector is an estimate, and its cosine counts for less than the blend of a passage that has both kinds. */
const WEIGHTS = { staticAlone: 0.85, static: 0.45, model: 0.6 };
/** This many are embedded before the answer, at about 12 ms each. */
const IN_PLACE_CARDS = 32;
/** A backlog of up to this many takes a few seconds, and is waited for. */
const SHORT_BACKLOG = 200;

/** Gives the number of cards that are left without a vector. */
async function embedCards(project: Project, snapshot: Snapshot, request: SemanticRequest, call: Call): Promise<number> {
  const vectors = vectorsOf(project);
  const model = modelOf(project);
  let backlog = vectors.backlog(snapshot);
  if (backlog.length > IN_PLACE_CARDS && snapshot.pending.length === 0) {
    const waits = request.waitForAll || backlog.length <= SHORT_BACKLOG;
    // A command's process ends with its answer, so it starts only work that it waits for.
    const job = waits || call.via !== 'cli' ? vectors.fill(snapshot, backlog, waits ? 1 : BACKGROUND_SHARE) : undefined;
    if (job && waits)
      await waitFor(job, call, job.progress.total <= SHORT_BACKLOG || request.waitForAll ? call.maxWaitMs : 0);
    backlog = vectors.backlog(snapshot);
  }
  // The local model's static vectors are close enough that the answer need not wait for a part of a long backlog.
  if (model.folder && backlog.length > IN_PLACE_CARDS) return backlog.length;
  const first = backlog
    .map((card) => ({ card, priority: request.priority(card) }))
    .sort((a, b) => b.priority - a.priority)
    .slice(0, IN_PLACE_CARDS)
    .map(({ card }) => card);
  await vectors.embed(first, (texts) => model.embed(texts, 'document', call.signal));
  return backlog.length - first.length;
}

async function embedMissing(
  project: Project,
  snapshot: Snapshot,
  request: SemanticRequest,
  call: Call,
): Promise<Gap[]> {
  // The caller may have waited for the index already.
  const withoutStatic = await staticVectorsOf(project).complete(snapshot, call, call.maxWaitMs / 4);
  const cardsLeft = await embedCards(project, snapshot, request, call);
  const withoutVector = modelOf(project).folder ? withoutStatic : cardsLeft;
  if (withoutVector + cardsLeft === 0) return [];
  const state =
    withoutVector > 0
      ? `${count(withoutVector, 'passage')} ranked by words alone`
      : `${count(cardsLeft, 'passage')} ranked by approximate vectors`;
  const next = call.via === 'cli' ? '`codelore index` embeds them' : 'they are being embedded';
  return [{ code: 'embedding', message: `${state}; ${next}.` }];
}

function chunkSimilarities(project: Project, snapshot: Snapshot, query: Float32Array): Float32Array {
  const { entries, entryOf, chunkCount } = corpusOf(snapshot);
  const similarities = new Float32Array(chunkCount).fill(Number.NaN);
  const statics = staticVectorsOf(project);
  const ofStatic = statics.table.similarities(query);
  for (const { file, first } of entries) {
    let row = statics.firstRowOf(file);
    if (row === undefined) continue;
    for (const chunk of embeddedChunks(file))
      similarities[first + chunk] = WEIGHTS.staticAlone * (ofStatic[row++] as number);
  }
  const vectors = vectorsOf(project);
  const ofModel = vectors.table.similarities(query);
  for (const card of vectors.cardsOf(snapshot)) {
    const exact = ofModel[vectors.rowOf(card) ?? -1];
    if (exact === undefined) continue;
    const at = (entryOf.get(card.file)?.first ?? 0) + card.chunk;
    const approximate = (similarities[at] as number) / WEIGHTS.staticAlone;
    similarities[at] = Number.isNaN(approximate) ? exact : WEIGHTS.model * exact + WEIGHTS.static * approximate;
  }
  return similarities;
}

function compare(project: Project, snapshot: Snapshot, query: Float32Array): Similarities {
  const { entries } = corpusOf(snapshot);
  const chunk = chunkSimilarities(project, snapshot, query);
  const file = new Float32Array(entries.length);
  let [total, known] = [0, 0];
  for (const entry of entries) {
    let sum = 0;
    let present = 0;
    for (const own of embeddedChunks(entry.file)) {
      const similarity = chunk[entry.first + own] as number;
      if (Number.isNaN(similarity)) continue;
      sum += similarity;
      present++;
    }
    file[entry.index] = sum / present;
    total += sum;
    known += present;
  }
  // The mean of a few vectors is unreliable, so twenty unrelated ones are assumed.
  return { chunk, file, meanSimilarity: total / (known + 20), isComplete: known === passageCount(snapshot.files) };
}

/** Returns a function that waits for the query's vector. An installed local model starts on it at once. */
export function embedQuery(project: Project, text: string, call: Call): SemanticRequest['query'] {
  const model = modelOf(project);
  const vector = lazy(async () => (await model.embed([text], 'query', call.signal))[0]);
  // Whoever asks for the vector gets the failure.
  if (model.folder && !model.unavailableReason()) vector().catch(() => {});
  return vector;
}

export async function scoreSimilarity(
  project: Project,
  snapshot: Snapshot,
  request: SemanticRequest,
  call: Call,
): Promise<{ semantic?: Similarities; gaps: Gap[] }> {
  const unavailableGap = (why: string): { gaps: Gap[] } => ({
    gaps: [{ code: 'no-model', message: `Ranked by words alone: ${why.replace(/\.$/, '')}.` }],
  });
  try {
    const unavailable = modelOf(project).request();
    if (unavailable) return unavailableGap(unavailable);
    const gaps = await embedMissing(project, snapshot, request, call);
    const query = await request.query();
    return { semantic: query && compare(project, snapshot, query), gaps };
  } catch (error) {
    if (error instanceof LoreError && error.code === 'model-failed') return unavailableGap(error.message);
    throw error;
  }
}
