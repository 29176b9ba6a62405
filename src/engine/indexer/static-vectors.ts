// Keeps a static vector for every passage of a snapshot. They are made from the local model's word embeddings without
// running its layers, so a whole repository takes seconds. A file's vectors are made, stored and loaded together.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Call, type Job, type Progress, waitFor } from '../../core/call.ts';
import { assetPath } from '../../platform/config/assets.ts';
import type { Passage } from '../../platform/models/embedder.ts';
import { quantize, VectorTable } from '../../platform/models/vector-table.ts';
import { type StoredVector, VectorStore } from '../../platform/store/vector-store.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { cardHeading } from './cards.ts';
import { indexOf } from './index.ts';
import { modelOf } from './model.ts';
import { embeddedChunks, passageCount } from './passages.ts';
import type { IndexedFile, Snapshot } from './snapshot.ts';

/** A query that arrives meanwhile waits for one batch. */
const BATCH_PASSAGES = 300;
const PASSAGE_CHARACTERS = 4000;
/** The store keeps this many files of other branches and earlier edits, and the table this many of their rows. */
const SPARE = { files: 2000, rows: 50_000 };

class StaticVectors {
  table = new VectorTable();
  #firstRows = new WeakMap<IndexedFile, number>();
  readonly #project: Project;
  readonly #store: VectorStore;
  readonly #version = readFileSync(assetPath('static-vectors-version'), 'utf8');
  #job: Job | undefined;

  constructor(project: Project) {
    this.#project = project;
    this.#store = new VectorStore(join(indexOf(project).folder, 'static-vectors.db'));
    project.onClose(async () => {
      await this.#job?.finished.catch(() => {});
      this.#store.close();
    });
  }

  /** The table's row for the first of the file's embedded chunks. The others follow it. */
  firstRowOf(file: IndexedFile): number | undefined {
    return this.#firstRows.get(file);
  }

  /** Loads what the store has, and gives the files that have no vectors. A remote provider's vectors need none. */
  backlog({ files }: Snapshot): IndexedFile[] {
    if (!modelOf(this.#project).folder) return [];
    const lacksVectors = (file: IndexedFile): boolean => embeddedChunks(file).length > 0 && !this.#firstRows.has(file);
    const wanted = files.filter(lacksVectors).map((file) => ({ file, key: this.#keyOf(file) }));
    const stored = new Map(this.#store.load(wanted.map(({ key }) => key)).map(({ key, vector }) => [key, vector]));
    for (const { file, key } of wanted) {
      const vectors = stored.get(key);
      if (vectors) this.#remember(file, vectors);
    }
    return wanted.map(({ file }) => file).filter(lacksVectors);
  }

  /** Makes the missing vectors, and gives the number of passages that still lack one when the time is up. */
  async complete(snapshot: Snapshot, call: Call, milliseconds: number): Promise<number> {
    const deadline = performance.now() + milliseconds;
    if (this.table.rowCount > 2 * passageCount(snapshot.files) + SPARE.rows) {
      this.table = new VectorTable();
      this.#firstRows = new WeakMap();
    }
    // The first round may only join a job that was started for another snapshot.
    for (let files = this.backlog(snapshot); files.length > 0; files = this.backlog(snapshot)) {
      this.#job ??= this.#start(snapshot, files);
      if (!(await waitFor(this.#job, call, deadline - performance.now()))) return passageCount(this.backlog(snapshot));
    }
    return 0;
  }

  #start(snapshot: Snapshot, files: readonly IndexedFile[]): Job {
    const progress: Progress = { label: 'Making static vectors', done: 0, total: passageCount(files) };
    const work = async (): Promise<void> => {
      let batch: IndexedFile[] = [];
      for (const file of files) {
        batch.push(file);
        if (passageCount(batch) < BATCH_PASSAGES && file !== files.at(-1)) continue;
        await this.#embed(snapshot, batch);
        progress.done += passageCount(batch);
        batch = [];
      }
      this.#store.prune(() => snapshot.files.map((file) => this.#keyOf(file)), snapshot.files.length + SPARE.files);
    };
    const finished = work().finally(() => {
      this.#job = undefined;
    });
    // Whoever waits gets the failure; if nobody does, the next query tries again.
    finished.catch(() => {});
    return { finished, progress };
  }

  async #embed(snapshot: Snapshot, files: readonly IndexedFile[]): Promise<void> {
    const sources = await snapshot.sources(files);
    const passages = files.flatMap((file) => {
      const heading = cardHeading(file.path);
      const cards = indexOf(this.#project).detail(file, 'cards').split('\n');
      const lines = sources.get(file)?.lines ?? [];
      return embeddedChunks(file).map((chunk): Passage => {
        const { startLine, endLine } = file.facts.chunk(chunk);
        const text = lines.slice(startLine - 1, endLine).join('\n');
        return { summary: `${heading} ${cards[chunk]}`, text: text.slice(0, PASSAGE_CHARACTERS) };
      });
    });
    const vectors = await modelOf(this.#project).embedStatic(passages);
    const stored: StoredVector[] = [];
    for (const file of files) {
      const vector = Buffer.concat(vectors.splice(0, embeddedChunks(file).length).map(quantize));
      this.#remember(file, vector);
      // A file that changed after the snapshot was taken gave another text than its key names.
      if (sources.get(file)?.isIndexed) stored.push({ key: this.#keyOf(file), vector });
    }
    this.#store.save(stored);
  }

  #keyOf({ path, facts }: IndexedFile): number {
    return createHash('sha256').update(`${this.#version} ${facts.key} ${path}`).digest().readUIntBE(0, 6);
  }

  #remember(file: IndexedFile, vectors: Uint8Array): void {
    const size = vectors.length / embeddedChunks(file).length;
    this.#firstRows.set(file, this.table.rowCount);
    for (let start = 0; start < vectors.length; start += size) this.table.add(vectors.subarray(start, start + size));
  }
}

export const staticVectorsOf = memoizeWeak((project: Project) => new StaticVectors(project));
