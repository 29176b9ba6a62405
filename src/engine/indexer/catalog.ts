// Matches a tree's files to cached facts, by their content.

import { languageOf, VARIANTS } from '../../languages/registry.ts';
import { blobId } from '../../platform/git/objects.ts';
import type { FactsRow, FactsStore, Stamped } from '../../platform/store/facts-store.ts';
import { batchesOf, SKIP, type Skipped, type Tree, type TreeFile } from '../../platform/workspace/tree.ts';
import type { Classifier } from '../../project/classifier.ts';
import { Facts, factsKey } from './facts.ts';
import { purposeOf } from './purpose.ts';
import { type IndexedFile, Snapshot } from './snapshot.ts';

export interface Keyed extends TreeFile {
  key: string;
}

export interface Identified {
  files: Keyed[];
  unreadable: Skipped[];
}

interface Built {
  tree: Tree;
  classifier: Classifier;
  snapshot: Snapshot;
  indexed: IndexedFile[];
  skipped: Skipped[];
}

const sameSkips = (a: readonly Skipped[], b: readonly Skipped[]): boolean =>
  a.length === b.length && a.every(({ path, reason }, index) => b[index]?.path === path && b[index].reason === reason);

export class Catalog {
  readonly #store: FactsStore;
  readonly #facts = new Map<string, Facts>();
  readonly #blobIds = new Map<string, string>();
  #stamps: Map<string, Stamped> | undefined;
  /** The last snapshot of the working tree, and of a commit. */
  readonly #last = new Map<boolean, Built>();

  readonly #classifier: () => Classifier;

  constructor(store: FactsStore, classifier: () => Classifier) {
    this.#classifier = classifier;
    this.#store = store;
  }

  /** Hashes only the files whose metadata changed. */
  async identify(tree: Tree): Promise<Identified> {
    if (tree.commit) return { files: await this.#identifyCommitted(tree), unreadable: [] };
    this.#stamps ??= this.#store.loadStamps();
    const stamps = this.#stamps;
    const changes = new Map<string, Stamped | undefined>();
    const keys = tree.files.map(({ path, stamp }) => {
      const known = stamps.get(path);
      return stamp && known?.stamp === stamp ? known.key : undefined;
    });
    const unknown = tree.files.flatMap((file, index) => (keys[index] ? [] : [{ ...file, index }]));
    for (const batch of batchesOf(unknown, 2_000_000)) {
      const contents = await tree.read(batch);
      batch.forEach(({ path, stamp, index }, position) => {
        const bytes = contents[position];
        const key = bytes && factsKey(blobId(bytes), path);
        keys[index] = key;
        if (key && (stamp || stamps.get(path)?.key !== key)) changes.set(path, { stamp, key });
      });
      // Lets the server answer other requests during a cold start.
      if (unknown.length > batch.length) await new Promise(setImmediate);
    }
    for (const [path, stamped] of changes) if (stamped) stamps.set(path, stamped);
    if (stamps.size > tree.files.length) {
      const present = new Set(tree.files.map(({ path }) => path));
      for (const path of stamps.keys()) if (!present.has(path) && stamps.delete(path)) changes.set(path, undefined);
    }
    this.#store.saveStamps(changes);

    const identified: Identified = { files: [], unreadable: [] };
    tree.files.forEach(({ path, size, stamp }, index) => {
      const key = keys[index];
      if (key) identified.files.push({ path, size, stamp, key });
      else identified.unreadable.push({ path, reason: SKIP.unreadable });
    });
    return identified;
  }

  /** Git's blob id can be used as it is, unless the repository uses SHA-256. */
  async #identifyCommitted(tree: Tree): Promise<Keyed[]> {
    const foreign = tree.files.filter(({ stamp }) => stamp.length > 40 && !this.#blobIds.has(stamp));
    for (const batch of batchesOf(foreign, 2_000_000)) {
      const contents = await tree.read(batch);
      for (const [index, { stamp }] of batch.entries()) {
        this.#blobIds.set(stamp, blobId(contents[index] ?? new Uint8Array()));
      }
    }
    return tree.files.map((file) => ({
      ...file,
      key: factsKey(this.#blobIds.get(file.stamp) ?? file.stamp, file.path),
    }));
  }

  /** Loads what the store has for these files, and returns the files that it lacks. */
  missing<File extends { key: string }>(files: readonly File[]): File[] {
    const absent = files.filter(({ key }) => !this.#facts.has(key));
    for (const row of this.#store.load(absent.map(({ key }) => key))) this.#facts.set(row.key, new Facts(row));
    return absent.filter(({ key }) => !this.#facts.has(key));
  }

  add(rows: readonly FactsRow[]): void {
    this.#store.save(rows);
    for (const row of rows) if (!this.#facts.has(row.key)) this.#facts.set(row.key, new Facts(row));
  }

  facts(key: string): Facts | undefined {
    return this.#facts.get(key);
  }

  keys(): string[] {
    return [...this.#facts.keys()];
  }

  /** Drops everything held in memory. This is needed after the store has lost rows. */
  forget(): void {
    this.#facts.clear();
    this.#last.clear();
    this.#stamps = undefined;
  }

  /**
   * Returns the last snapshot if it is complete and the tree is the same object, which means that nothing has changed.
   */
  completeFor(tree: Tree): Snapshot | undefined {
    const last = this.#lastLike(tree, this.#classifier());
    return last?.tree === tree && last.snapshot.pending.length === 0 ? last.snapshot : undefined;
  }

  /** Returns the previous snapshot itself if nothing has changed. */
  snapshot(tree: Tree, { files, unreadable }: Identified): Snapshot {
    const classifier = this.#classifier();
    const last = this.#lastLike(tree, classifier);
    const skipped = [...tree.skipped, ...unreadable];
    const isSame = ({ path, key }: Keyed, index: number): boolean =>
      last?.indexed[index]?.path === path && last.indexed[index].facts.key === key;
    const sameFiles =
      last?.indexed.length === files.length && last.snapshot.pending.length === 0 && files.every(isSame);
    if (
      sameFiles &&
      last.snapshot.commit === tree.commit &&
      String(last.tree.nested) === String(tree.nested) &&
      sameSkips(last.skipped, skipped)
    ) {
      last.tree = tree;
      return last.snapshot;
    }

    const before = new Map(last?.indexed.map((file) => [file.path, file]));
    const indexed: IndexedFile[] = [];
    const pending: TreeFile[] = [];
    for (const { path, size, stamp, key } of files) {
      const facts = this.#facts.get(key);
      const known = before.get(path);
      if (known?.facts.key === key) indexed.push(known);
      else if (facts) {
        const { variant = -1, shebang } = facts.summary;
        const language = VARIANTS[variant] ?? languageOf(path, shebang);
        indexed.push({ path, size, stamp, language, purpose: purposeOf(classifier, path, facts), facts });
      } else pending.push({ path, size, stamp });
    }
    const snapshot = new Snapshot(tree, indexed, pending, unreadable);
    this.#last.set(!tree.commit, { tree, classifier, snapshot, indexed, skipped });
    this.#release();
    return snapshot;
  }

  /** A snapshot is of no use once the settings classify its files differently. */
  #lastLike(tree: Tree, classifier: Classifier): Built | undefined {
    const last = this.#last.get(!tree.commit);
    return last?.classifier === classifier ? last : undefined;
  }

  /** Drops the facts of old file versions, so that a long run of edits does not grow the process. */
  #release(): void {
    const held = [...this.#last.values()];
    const needed = held.reduce((sum, { indexed }) => sum + indexed.length, 0);
    if (this.#facts.size < needed * 1.2 + 100 || held.some(({ snapshot }) => snapshot.pending.length > 0)) return;
    this.#facts.clear();
    for (const { indexed } of held) for (const { facts } of indexed) this.#facts.set(facts.key, facts);
  }
}
