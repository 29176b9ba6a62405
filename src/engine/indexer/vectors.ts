// Keeps the model's own vectors for a snapshot's cards: a few are embedded during a query, a backlog in the background.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Job, Progress } from '../../core/call.ts';
import { quantize, VectorTable } from '../../platform/models/vector-table.ts';
import { withWorkers } from '../../platform/process/pool.ts';
import { claimCacheFolder } from '../../platform/store/cache-folders.ts';
import { shareWork } from '../../platform/store/lock.ts';
import { type StoredVector, VectorStore } from '../../platform/store/vector-store.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { cardHeading } from './cards.ts';
import type { EmbedTask } from './embed-worker.ts';
import { indexOf } from './index.ts';
import { modelOf } from './model.ts';
import { allCards, type Card, cardsWithinBudget } from './passages.ts';
import type { IndexedFile, Snapshot } from './snapshot.ts';

type Embed = (texts: string[]) => Promise<Float32Array[]>;

const BATCH_CARDS = 32;
/** The store keeps this many vectors of other branches and earlier edits. */
const SPARE_VECTORS = 100_000;
const CARDS_PER_WORKER = 200;
const MAX_WORKERS = 6;
/** The share of the cores for work that nobody waits for. */
export const BACKGROUND_SHARE = 0.25;

class Vectors {
  /** These vectors are costly, so a second clone or a moved one finds those of the first. */
  readonly folder: string;
  readonly table = new VectorTable();
  readonly #rows = new Map<number, number>();
  readonly #project: Project;
  readonly #store: VectorStore;
  #job: Job | undefined;

  constructor(project: Project) {
    this.#project = project;
    this.folder = claimCacheFolder(project.repository?.commonFolder ?? project.root, 'shared');
    this.#store = new VectorStore(join(this.folder, `vectors-${modelOf(project).id}.db`));
    project.onClose(async () => {
      await this.#job?.finished.catch(() => {});
      this.#store.close();
    });
  }

  /** A remote provider embeds every card. The local model embeds some, and static vectors stand in for the others. */
  cardsOf(snapshot: Snapshot): Card[] {
    return modelOf(this.#project).folder ? cardsWithinBudget(snapshot) : allCards(snapshot);
  }

  rowOf({ key }: Card): number | undefined {
    return this.#rows.get(key);
  }

  /** Loads what the store has, and gives the cards that have no vector. */
  backlog(snapshot: Snapshot): Card[] {
    return this.#missing(this.cardsOf(snapshot));
  }

  async embed(cards: readonly Card[], embed: Embed): Promise<void> {
    if (cards.length === 0) return;
    const cardTexts = memoizeWeak((file: IndexedFile) => indexOf(this.#project).detail(file, 'cards').split('\n'));
    const vectors = await embed(cards.map(({ file, chunk }) => `${cardHeading(file.path)} ${cardTexts(file)[chunk]}`));
    const stored = vectors.map((vector, index) => ({ key: cards[index]?.key ?? 0, vector: quantize(vector) }));
    this.#store.save(stored);
    this.#remember(stored);
  }

  /** `share` is the part of the machine's cores to use. A job that is running already is given instead. */
  fill(snapshot: Snapshot, cards: readonly Card[], share: number): Job {
    if (this.#job) return this.#job;
    const { signal } = this.#project;
    const model = modelOf(this.#project);
    const { folder } = model;
    const progress: Progress = { label: 'Embedding', done: 0, total: cards.length };
    const remaining = (): Card[] => {
      const missing = this.#missing(cards);
      progress.done = cards.length - missing.length;
      return missing;
    };
    const work = async (): Promise<void> => {
      const queue = remaining();
      const drain = async (embed: Embed): Promise<void> => {
        while (queue.length > 0) {
          const batch = queue.splice(0, BATCH_CARDS);
          await this.embed(
            batch.filter(({ key }) => !this.#rows.has(key)),
            embed,
          );
          progress.done += batch.length;
        }
      };
      const cores = Math.min(Math.ceil(availableParallelism() * share), MAX_WORKERS);
      const workers = Math.min(cores, Math.ceil(queue.length / CARDS_PER_WORKER));
      if (!folder) await drain((texts) => model.embed(texts, 'document', signal));
      else
        await withWorkers<EmbedTask, Float32Array[]>('embed-worker', workers, signal, (run) =>
          drain((texts) =>
            run({ folder, texts, purpose: 'document' }).catch((error: unknown) => model.failedToLoad(error)),
          ),
        );
      const live = this.cardsOf(snapshot);
      this.#store.prune(() => live.map(({ key }) => key), 3 * live.length + SPARE_VECTORS);
    };
    const lock = join(this.folder, 'vectors.lock');
    const finished = shareWork(lock, work, () => remaining().length === 0, signal).finally(() => {
      this.#job = undefined;
    });
    // Whoever waits gets the failure; if nobody does, the next query tries again.
    finished.catch(() => {});
    this.#job = { finished, progress };
    return this.#job;
  }

  #missing(cards: readonly Card[]): Card[] {
    const absent = cards.filter(({ key }) => !this.#rows.has(key));
    this.#remember(this.#store.load(absent.map(({ key }) => key)));
    return absent.filter(({ key }) => !this.#rows.has(key));
  }

  #remember(vectors: readonly StoredVector[]): void {
    for (const { key, vector } of vectors) if (!this.#rows.has(key)) this.#rows.set(key, this.table.add(vector));
  }
}

export const vectorsOf = memoizeWeak((project: Project) => new Vectors(project));
