// The similarity of each chunk's and file's vector to the query's.
import { type Call, waitFor } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { lazy } from '../../core/lazy.ts';
import { count } from '../../core/phrases.ts';
import type { Project } from '../../project/project.ts';
import { modelOf } from '../indexer/model.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { BACKGROUND_SHARE, type Card, cardsOf, vectorsOf } from '../indexer/vectors.ts';
import { corpusOf, type Entry } from './corpus.ts';

/** Cosines; NaN where there is no vector. */
export interface Similarities {
  chunk: Float32Array;
  /** The mean over the file's chunks. */
  file: Float32Array;
  /** The mean over all chunks. */
  meanSimilarity: number;
  /** The cosine to the sum of the file's closest chunks. It is high where they match different parts of the query. */
  ofBestChunks(entry: Entry): number;
}

export interface SemanticRequest {
  query: () => Promise<Float32Array | undefined>;
  /** Which cards to embed first if many have no vector yet. */
  priority: (card: Card) => number;
  /** Whether to wait for every vector, as far as the caller will wait. */
  waitForAll: boolean;
}

/** A chunk this near to its file's closest counts among the best. */
const BEST_CHUNK_MARGIN = 0.12;
/** This many are embedded before the answer, at about 15 ms each. */
const IN_PLACE_CARDS = 32;
/** A backlog of up to this many takes a few seconds, and is waited for. */
const SHORT_BACKLOG = 200;

async function embedMissing(
  project: Project,
  snapshot: Snapshot,
  request: SemanticRequest,
  call: Call,
): Promise<Gap[]> {
  if (completeRows.has(snapshot)) return [];
  const vectors = vectorsOf(project);
  let backlog = vectors.backlog(snapshot);
  if (backlog.length > IN_PLACE_CARDS && snapshot.pending.length === 0) {
    const waits = request.waitForAll || backlog.length <= SHORT_BACKLOG;
    // A command's process ends with its answer, so it starts only work that it waits for.
    const job = waits || call.via !== 'cli' ? vectors.fill(snapshot, backlog, waits ? 1 : BACKGROUND_SHARE) : undefined;
    if (job && waits)
      await waitFor(job, call, job.progress.total <= SHORT_BACKLOG || request.waitForAll ? call.maxWaitMs : 0);
    backlog = vectors.backlog(snapshot);
  }
  const first = backlog
    .map((card) => ({ card, priority: request.priority(card) }))
    .sort((a, b) => b.priority - a.priority)
    .slice(0, IN_PLACE_CARDS)
    .map(({ card }) => card);
  await vectors.embed(first, (texts) => modelOf(project).embed(texts, 'document', call.signal));
  const left = backlog.length - first.length;
  const next = call.via === 'cli' ? '`codelore index` embeds them' : 'they are being embedded';
  return left > 0 ? [{ code: 'embedding', message: `${count(left, 'passage')} ranked by words alone; ${next}.` }] : [];
}

const completeRows = new WeakMap<Snapshot, Int32Array>();

/** Each chunk's row in the table of vectors, or -1. */
function rowsByChunk(project: Project, snapshot: Snapshot): Int32Array {
  const known = completeRows.get(snapshot);
  if (known) return known;
  const { entries, chunkCount } = corpusOf(snapshot);
  const rowOf = new Int32Array(chunkCount).fill(-1);
  let isComplete = true;
  for (const { file, first } of entries) {
    const [cards, rows] = [cardsOf(file), vectorsOf(project).rowsOf(file)];
    for (let position = 0; position < rows.length; position++)
      rowOf[first + (cards[position] as Card).chunk] = rows[position] as number;
    isComplete &&= !rows.includes(-1);
  }
  if (isComplete) completeRows.set(snapshot, rowOf);
  return rowOf;
}

function compare(project: Project, snapshot: Snapshot, query: Float32Array): Similarities {
  const vectors = vectorsOf(project);
  const { entries, chunkCount } = corpusOf(snapshot);
  const similarities = vectors.table.similarities(query);
  const rowOf = rowsByChunk(project, snapshot);
  const chunk = new Float32Array(chunkCount).fill(Number.NaN);
  const file = new Float32Array(entries.length);
  let [total, known] = [0, 0];
  for (const { index, first } of entries) {
    const end = entries[index + 1]?.first ?? chunkCount;
    let sum = 0;
    let present = 0;
    for (let at = first; at < end; at++) {
      const row = rowOf[at] as number;
      if (row < 0) continue;
      chunk[at] = similarities[row] as number;
      sum += similarities[row] as number;
      present++;
    }
    file[index] = sum / present;
    total += sum;
    known += present;
  }
  const ofBestChunks = (entry: Entry): number => {
    const similarityOf = (row: number): number => similarities[row] ?? Number.NEGATIVE_INFINITY;
    const rows = vectors.rowsOf(entry.file).filter((row) => row >= 0 && row < similarities.length);
    const best = rows.reduce((most, row) => Math.max(most, similarityOf(row)), -1);
    const near = rows.filter((row) => similarityOf(row) > best - BEST_CHUNK_MARGIN);
    return near.length > 0
      ? near.reduce((sum, row) => sum + similarityOf(row), 0) / vectors.table.normOfSum(near)
      : Number.NaN;
  };
  // The mean of a few vectors is unreliable, so twenty unrelated ones are assumed.
  return { chunk, file, meanSimilarity: total / (known + 20), ofBestChunks };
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
