// The set of files that a query is about: the working tree as it is now, or a commit.
//
// In this folder, root.ts chooses the root, paths.ts keeps every path inside it, and access.ts decides which files may
// be shown. working-tree.ts scans the files on disk, current-tree.ts reuses that scan while watch.ts reports no change,
// and commit-tree.ts lists the files of a commit.
import { byteSize } from '../../core/phrases.ts';

export interface TreeFile {
  path: string;
  size: number;
  /**
   * Equal stamps mean equal bytes. It is empty if metadata cannot guarantee that. A committed file's stamp is its blob
   * id.
   */
  stamp: string;
}

export interface Skipped {
  path: string;
  reason: string;
}

export interface Tree {
  /** Absent for the working tree. */
  commit?: string;
  /** Ordered by path. */
  files: readonly TreeFile[];
  skipped: readonly Skipped[];
  /** The folders of the submodules and nested clones whose files are among `files`, outer ones first. */
  nested?: readonly string[];
  /** The result is undefined for a file that was deleted or cannot be read. */
  read(files: readonly TreeFile[]): Promise<(Buffer | undefined)[]>;
}

export const MAX_FILE_BYTES = 8_000_000;

export const SKIP = {
  withheld: 'withheld: may hold credentials',
  link: 'symbolic link',
  nested: 'another repository',
  submodule: 'a submodule that is not checked out',
  special: 'not a regular file',
  large: `larger than ${byteSize(MAX_FILE_BYTES)}`,
  unreadable: 'cannot be read',
  name: 'its name is not UTF-8',
  binary: 'binary',
} as const;

/** The innermost of the `nested` repositories that holds a path, or the empty string for the root's own. */
export function repositoryOf(nested: readonly string[], path: string): string {
  return nested.findLast((folder) => path.startsWith(`${folder}/`)) ?? '';
}

/** Every repository inside the root, listed or not. */
export function repositoriesIn({ nested = [], skipped }: Pick<Tree, 'nested' | 'skipped'>): string[] {
  const unlisted = skipped.filter(({ reason }) => reason === SKIP.nested);
  return [...nested, ...unlisted.map(({ path }) => path)].sort();
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}

/** Groups files into batches of about `maxBytes`, each for one read or message. */
export function batchesOf<File extends TreeFile>(files: readonly File[], maxBytes: number): File[][] {
  const batches: File[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const file of files) {
    if (bytes + file.size > maxBytes) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(file);
    bytes += file.size + 1000;
  }
  return batches;
}
