// How close each chunk and file is to the query in meaning.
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
export interface Meaning {
  chunk: Float32Array;
  /** The mean over the file's chunks. */
  file: Float32Array;
  /** The mean over all chunks. */
  ordinary: number;
  /** The cosine to the sum of the file's closest chunks. It is high where they match different parts of the query. */
  ofBest(entry: Entry): number;
}

export interface MeaningRequest {
  query: () => Promise<Float32Array | undefined>;
  /** Which cards to embed first if many have no vector yet. */
  promise: (card: Card) => number;
  /** Whether to wait for every vector, as far as the caller will wait. */
  thorough: boolean;
}

/** A chunk this near to its file's closest counts among the best. */
const NEAR = 0.12;
/** This many are embedded before the answer, at about 15 ms each. */
const IN_PLACE_CARDS = 32;
/** A backlog of up to this many takes a few seconds, and is waited for. */
const SHORT_BACKLOG = 200;

async function catchUp(project: Project, snapshot: Snapshot, request: MeaningRequest, call: Call): Promise<Gap[]> {
  if (completeRows.has(snapshot)) return [];
  const vectors = vectorsOf(project);
  let backlog = vectors.backlog(snapshot);
  if (backlog.length > IN_PLACE_CARDS && snapshot.pending.length === 0) {
    const waits = request.thorough || backlog.length <= SHORT_BACKLOG;
    // A command's process ends with its answer, so it starts only work that it waits for.
    const job = waits || call.via !== 'cli' ? vectors.fill(snapshot, backlog, waits ? 1 : BACKGROUND_SHARE) : undefined;
    if (job && waits)
      await waitFor(job, call, job.progress.total <= SHORT_BACKLOG || request.thorough ? call.maxWaitMs : 0);
    backlog = vectors.backlog(snapshot);
  }
  const first = backlog
    .map((card) => ({ card, promise: request.promise(card) }))
    .sort((a, b) => b.promise - a.promise)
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

function compare(project: Project, snapshot: Snapshot, query: Float32Array): Meaning {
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
  const ofBest = (entry: Entry): number => {
    const closeness = (row: number): number => similarities[row] ?? Number.NEGATIVE_INFINITY;
    const rows = vectors.rowsOf(entry.file).filter((row) => row >= 0 && row < similarities.length);
    const best = rows.reduce((most, row) => Math.max(most, closeness(row)), -1);
    const near = rows.filter((row) => closeness(row) > best - NEAR);
    return near.length > 0
      ? near.reduce((sum, row) => sum + closeness(row), 0) / vectors.table.normOfSum(near)
      : Number.NaN;
  };
  // A few vectors say little about what is ordinary, so twenty unrelated ones are assumed.
  return { chunk, file, ordinary: total / (known + 20), ofBest };
}

/** Gives the function that waits for the text's vector. A local model that is there starts on it at once. */
export function embedQuery(project: Project, text: string, call: Call): MeaningRequest['query'] {
  const model = modelOf(project);
  const vector = lazy(async () => (await model.embed([text], 'query', call.signal))[0]);
  // Whoever asks for the vector gets the failure.
  if (model.folder && !model.unavailableReason()) vector().catch(() => {});
  return vector;
}

export async function scoreMeaning(
  project: Project,
  snapshot: Snapshot,
  request: MeaningRequest,
  call: Call,
): Promise<{ meaning?: Meaning; gaps: Gap[] }> {
  const lacking = (why: string): { gaps: Gap[] } => ({
    gaps: [{ code: 'no-model', message: `Ranked by words alone: ${why.replace(/\.$/, '')}.` }],
  });
  try {
    const unavailable = modelOf(project).request();
    if (unavailable) return lacking(unavailable);
    const gaps = await catchUp(project, snapshot, request, call);
    const query = await request.query();
    return { meaning: query && compare(project, snapshot, query), gaps };
  } catch (error) {
    if (error instanceof LoreError && error.code === 'model-failed') return lacking(error.message);
    throw error;
  }
}
