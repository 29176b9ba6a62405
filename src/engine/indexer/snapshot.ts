// The indexed files at one moment. It never changes, so whatever is derived from it can be kept with it.

import type { Gap } from '../../core/gaps.ts';
import type { Language } from '../../languages/language.ts';
import { SKIP, type Skipped, type Tree, type TreeFile } from '../../platform/workspace/tree.ts';
import type { Purpose } from '../../project/classifier.ts';
import type { Facts } from './facts.ts';
import { type Source, sourceOf } from './source.ts';

/** The same object for as long as the path holds the same bytes. */
export interface IndexedFile extends TreeFile {
  language: Language;
  purpose: Purpose;
  facts: Facts;
}

const RECENT_BYTES = 4_000_000;

export class Snapshot {
  /** The text files, ordered by path. */
  readonly files: readonly IndexedFile[];
  readonly skipped: readonly Skipped[];
  readonly nested: Tree['nested'];
  /** Files that are still to be indexed. */
  readonly pending: readonly TreeFile[];
  readonly gaps: readonly Gap[];
  readonly commit: string | undefined;
  readonly #tree: Tree;
  readonly #byPath: ReadonlyMap<string, IndexedFile>;
  readonly #recent = new Map<IndexedFile, Source>();
  #recentBytes = 0;

  constructor(
    tree: Tree,
    indexed: readonly IndexedFile[],
    pending: readonly TreeFile[],
    unreadable: readonly Skipped[],
  ) {
    const binary = indexed.filter(({ facts }) => facts.summary.binary);
    this.files = indexed.filter(({ facts }) => !facts.summary.binary);
    this.skipped = [...tree.skipped, ...unreadable, ...binary.map(({ path }) => ({ path, reason: SKIP.binary }))];
    this.nested = tree.nested;
    this.pending = pending;
    const message = `Still indexing: ${pending.length} of ${tree.files.length} files are not covered yet. Ask again shortly; text, regex and file search are complete already.`;
    this.gaps = pending.length > 0 ? [{ code: 'indexing', message }] : [];
    this.commit = tree.commit;
    this.#tree = tree;
    this.#byPath = new Map(this.files.map((file) => [file.path, file]));
  }

  /** The indexed text files, for code that reads them without the index. */
  get tree(): Pick<Tree, 'files' | 'read'> {
    return { files: this.files, read: (files) => this.bytes(files) };
  }

  file(path: string): IndexedFile | undefined {
    return this.#byPath.get(path);
  }

  bytes(files: readonly TreeFile[]): Promise<(Buffer | undefined)[]> {
    return this.#tree.read(files);
  }

  /** A file that has gone since the snapshot was taken is left out. */
  async sources(files: Iterable<IndexedFile>): Promise<Map<IndexedFile, Source>> {
    const distinct = [...new Set(files)];
    const found = new Map(distinct.map((file) => [file, this.#recent.get(file)]));
    const unread = distinct.filter((file) => !found.get(file));
    const contents = unread.length > 0 ? await this.#tree.read(unread) : [];
    for (const [index, file] of unread.entries()) {
      const bytes = contents[index];
      const source = bytes && sourceOf(bytes, file.path, file.facts);
      found.set(file, source);
      if (source?.isIndexed) this.#keep(file, source);
    }
    return new Map([...found].filter((entry): entry is [IndexedFile, Source] => !!entry[1]));
  }

  /** Recent sources are cached, since one answer reads the same few files to rank them and to show them. */
  #keep(file: IndexedFile, source: Source): void {
    if (this.#recentBytes > RECENT_BYTES) {
      this.#recent.clear();
      this.#recentBytes = 0;
    }
    this.#recent.set(file, source);
    this.#recentBytes += file.size;
  }
}
