// The indexer turns files into facts and keeps them current. Every query starts here, and sees each change made before it.
//
// - `catalog.ts` hashes the files that changed and looks their facts up in the cache, which gives a `Snapshot`.
// - `extract.ts` computes the `Facts` that are missing, here or in workers, in the order that `queue.ts` gives:
//   - `source.ts` decodes the bytes and masks secrets.
//   - `outline.ts` finds definitions and uses. It parses with `syntax.ts`, joins the pieces of a component or notebook
//     with `embedded.ts`, and runs the language's rules in `record/`, which writes the `Links` that the graph reads.
//   - `chunks.ts` cuts the file into the passages that search ranks, `term-writer.ts` builds their inverted index, and
//     `cards.ts` writes the short summaries that are embedded.
// - `static-vectors.ts` gives every passage a cheap vector. `vectors.ts` embeds the summaries that `passages.ts` chooses
//   with the model in `model.ts`.
// - `status.ts` and `coverage.ts` say what the index holds and what it lacks.

import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type Call, type Job, type Progress, waitFor } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { languageOf } from '../../languages/registry.ts';
import { assetPath } from '../../platform/config/assets.ts';
import { blobId } from '../../platform/git/objects.ts';
import { withWorkers } from '../../platform/process/pool.ts';
import { withShortJobFlags } from '../../platform/process/v8-flags.ts';
import { claimCacheFolder, trimCache } from '../../platform/store/cache-folders.ts';
import { type FactsRow, FactsStore, type LoadedRow } from '../../platform/store/facts-store.ts';
import { shareWork } from '../../platform/store/lock.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import type { Tree } from '../../platform/workspace/tree.ts';
import { classifierOf } from '../../project/classifier.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { Catalog, type Identified, type Keyed } from './catalog.ts';
import type { Extraction } from './extract.ts';
import { Facts, factsKey } from './facts.ts';
import { Queue } from './queue.ts';
import type { IndexedFile, Snapshot } from './snapshot.ts';

/** Up to this much is parsed on the main thread, which is quicker than starting a worker. */
const MAIN_THREAD_BYTES = 300_000;
/** Each worker optimises its own copy of the code, which costs about as much as parsing a fifth of this many bytes. */
const BYTES_PER_WORKER = 8_000_000;
const MAX_WORKERS = 6;
/** Files that keep changing during a build must not block a query for ever. */
const MAX_BUILDS = 4;
const SAVES_PER_PRUNE = 500;
/** More than any machine parses in a millisecond on one core. */
const BYTES_PER_MS = 2500;

const costInBytes = (files: readonly Keyed[]): number => files.reduce((sum, { size }) => sum + size + 1000, 0);

async function extractHere(file: Extraction): Promise<FactsRow> {
  return (await import('./extract.ts')).extract(file);
}

type Extractor = (files: Extraction[]) => Promise<FactsRow[]>;

async function extractAllHere(files: Extraction[]): Promise<FactsRow[]> {
  const rows: FactsRow[] = [];
  // One file at a time, so that only one syntax tree is alive.
  for (const file of files) rows.push(await extractHere(file));
  return rows;
}

/** A command that waits for the whole index has nothing else to answer meanwhile. */
const mayBlock = ({ via, maxWaitMs }: Call): boolean => via === 'cli' && maxWaitMs === Number.POSITIVE_INFINITY;

/** The files of a tree, and those among them that were too many to parse on the main thread. */
interface Scan {
  identified: Identified;
  missing: Keyed[];
}

interface Build extends Job {
  /** Absent while another process does the work. */
  queue?: Queue<Keyed>;
}

class Index {
  /** This repository's folder in the cache. */
  readonly folder: string;
  readonly #project: Project;
  readonly #store: FactsStore;
  readonly #catalog: Catalog;
  readonly #scans = new Map<Tree, Promise<Scan>>();
  #build: Build | undefined;
  #saves = 0;

  constructor(project: Project) {
    this.#project = project;
    this.folder = claimCacheFolder(project.repository?.commonFolder ?? project.root);
    const version = readFileSync(assetPath('extractor-version'), 'utf8');
    this.#store = new FactsStore(join(this.folder, `facts-${version}.db`), project.root);
    this.#catalog = new Catalog(this.#store, () => classifierOf(project));
    project.onClose(async () => {
      await this.#build?.finished.catch(() => {});
      this.#store.close();
    });
  }

  /**
   * The snapshot is complete unless the build takes longer than the caller will wait; then its `gaps` say so. When the
   * build is sure to take that long, a search waits only for the files whose paths match its `terms`.
   */
  async snapshot(call: Call, revision?: string, terms?: ReadonlySet<number>): Promise<Snapshot> {
    const deadline = performance.now() + call.maxWaitMs;
    for (let builds = 0; ; builds++) {
      const tree = await treeAt(this.#project, revision);
      const unchanged = this.#catalog.completeFor(tree);
      if (unchanged) return unchanged;
      const { identified, missing } = await this.#scan(tree);
      if (missing.length === 0 || builds >= MAX_BUILDS) {
        await this.#extract(tree, missing, extractAllHere);
        return this.#catalog.snapshot(tree, identified);
      }
      this.#build ??= this.#startBuild(tree, missing, mayBlock(call));
      if (performance.now() >= deadline) return this.#catalog.snapshot(tree, identified);
      const minimumMs = costInBytes(missing) / BYTES_PER_MS / Math.min(availableParallelism(), MAX_WORKERS);
      if (terms && minimumMs > call.maxWaitMs && (await this.#indexFirst(this.#build, terms, call, deadline)))
        return this.#catalog.snapshot(tree, identified);
      if (this.#build) await waitFor(this.#build, call, deadline - performance.now());
    }
  }

  /** Returns what is indexed already, without parsing or waiting. */
  async cached(revision?: string): Promise<Snapshot> {
    const tree = await treeAt(this.#project, revision);
    const unchanged = this.#catalog.completeFor(tree);
    if (unchanged) return unchanged;
    const identified = await this.#catalog.identify(tree);
    this.#catalog.missing(identified.files);
    return this.#catalog.snapshot(tree, identified);
  }

  /** The next snapshot reads and parses every file again. */
  async discard(): Promise<void> {
    await this.#build?.finished;
    this.#store.clear();
    this.#catalog.forget();
  }

  /** Returns the facts of any bytes, as if they were the file at that path. */
  async factsOf(path: string, bytes: Uint8Array): Promise<Facts> {
    const key = factsKey(blobId(bytes), path);
    this.#catalog.missing([{ key }]);
    const cached = this.#catalog.facts(key);
    if (cached) return cached;
    const row = await extractHere({ path, bytes });
    this.#catalog.add([row]);
    return new Facts(row);
  }

  detail({ facts }: IndexedFile, column: Exclude<keyof FactsRow, keyof LoadedRow>): string {
    const detail = this.#store.detail(facts.key, column);
    if (detail !== undefined) return detail;
    this.#catalog.forget();
    throw new LoreError('index-lost', 'The index was damaged or cleared while in use. Ask again to rebuild it.');
  }

  /**
   * Indexes the files that match the terms first. Returns false if there are none, or another process runs the build.
   */
  async #indexFirst(build: Build, terms: ReadonlySet<number>, call: Call, deadline: number): Promise<boolean> {
    await waitFor(build, call, 0);
    const first = build.queue?.prioritise(terms) ?? [];
    while (performance.now() < deadline && first.some(({ key }) => !this.#catalog.facts(key)))
      if (await waitFor(build, call, 0)) return false;
    return first.length > 0;
  }

  /** Calls that share one listing of the tree also share the hashing and parsing of its changed files. */
  #scan(tree: Tree): Promise<Scan> {
    const scan = async (): Promise<Scan> => {
      const identified = await this.#catalog.identify(tree);
      const missing = this.#catalog.missing(identified.files);
      if (costInBytes(missing) > MAIN_THREAD_BYTES) return { identified, missing };
      await this.#extract(tree, missing, extractAllHere);
      return { identified, missing: [] };
    };
    const pending = this.#scans.get(tree) ?? scan().finally(() => this.#scans.delete(tree));
    this.#scans.set(tree, pending);
    return pending;
  }

  /** Also updates each file's key, since the file may have changed after it was hashed. */
  async #extract(tree: Tree, files: Keyed[], run: Extractor): Promise<void> {
    if (files.length === 0) return;
    const contents = await tree.read(files);
    const rows = await run(files.map(({ path }, index) => ({ path, bytes: contents[index] ?? new Uint8Array() })));
    this.#catalog.add(rows);
    for (const [index, file] of files.entries()) file.key = rows[index]?.key ?? file.key;
    if (this.#saves++ % SAVES_PER_PRUNE === 0) this.#store.prune(existsSync, this.#catalog.keys());
  }

  #startBuild(tree: Tree, wanted: readonly Keyed[], mayBlock: boolean): Build {
    const { signal, settings } = this.#project;
    const progress: Progress = { label: 'Indexing', done: 0, total: wanted.length };
    const remaining = (): Keyed[] => {
      const files = this.#catalog.missing(wanted);
      progress.done = wanted.length - files.length;
      return files;
    };
    const extractBatchHere: Extractor = async (files) => {
      // Between batches, progress is shown and Ctrl+C is noticed.
      await setImmediate(undefined, { signal });
      return extractAllHere(files);
    };
    const own: Omit<Build, 'finished'> = { progress };
    const build = async (): Promise<void> => {
      const files = remaining();
      const queue = new Queue(files, classifierOf(this.#project));
      own.queue = queue;
      const code = files.filter(({ path }) => languageOf(path).grammar ?? languageOf(path).host);
      const usefulWorkers = 1 + Math.floor(costInBytes(code) / BYTES_PER_WORKER);
      const workers = Math.min(availableParallelism(), MAX_WORKERS, usefulWorkers);
      const drain = async (run: Extractor): Promise<void> => {
        // An empty batch waits for a worker to start, which must happen before the flags change.
        await run([]);
        await withShortJobFlags(async () => {
          for (let batch = queue.next(); batch; batch = queue.next()) {
            await this.#extract(tree, batch, run);
            progress.done += batch.length;
          }
        });
      };
      // A single worker would only load and compile the same code a second time.
      if (workers === 1 && mayBlock) await drain(extractBatchHere);
      else await withWorkers('extract-worker', workers, signal, drain);
      trimCache(this.folder, settings.cacheMegabytes * 1e6);
    };
    const doneElsewhere = (): boolean => remaining().length === 0;
    const finished = shareWork(join(this.folder, 'facts.lock'), build, doneElsewhere, signal).finally(() => {
      this.#build = undefined;
    });
    // Whoever waits gets the failure; if nobody does, the next query tries again.
    finished.catch(() => {});
    return Object.assign(own, { finished });
  }
}

export const indexOf = memoizeWeak((project: Project) => new Index(project));
