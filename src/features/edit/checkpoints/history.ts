// What git had committed of a changed file when the change was made, and what it has committed now.
import { join } from 'node:path';
import { LoreError } from '../../../core/errors.ts';
import { groupByRepository, headEntries, pastHeads } from '../../../platform/git/head.ts';
import { readBlobs } from '../../../platform/git/objects.ts';
import type { StoredChange } from '../../../platform/store/checkpoint-log.ts';
import { type Entry, NO_BYTES, readEntry, sameContent } from '../../../platform/workspace/entries.ts';
import type { Project } from '../../../project/project.ts';
import { type FileChange, isFolderChange } from '../draft.ts';

export interface FileHistory {
  /** HEAD's entry now, as "mode oid", or empty if it has no such file. */
  entry: string;
  /** Whether HEAD's content of the file has changed since the change was made. */
  hasMoved: boolean;
  hasModeMoved: boolean;
  /** HEAD's content now. It is only loaded where it can matter. */
  head?: Buffer;
  /** HEAD's content then, if it has moved. Absent if the checkpoint does not say, or git no longer has it. */
  base?: Buffer;
}

export type History = (change: FileChange) => FileHistory;

const oidOf = (entry = ''): string => entry.slice(entry.indexOf(' ') + 1);

/** An unreadable entry is returned as a folder, so that it equals no file. */
export function presentEntry(root: string, path: string): Entry | undefined {
  try {
    return readEntry(root, path);
  } catch (error) {
    if (error instanceof LoreError) return { kind: 'folder', mode: 0, bytes: NO_BYTES };
    throw error;
  }
}

export function committedEntries(
  { root, repository }: Project,
  changes: readonly FileChange[],
): Promise<Map<string, string>> {
  const paths = changes.filter((change) => !isFolderChange(change)).map(({ path }) => path);
  return headEntries(root, !!repository, paths);
}

/**
 * Format 1 did not record what HEAD held when a change was made. This returns a function that fills that in from git's
 * own history. It starts no process for checkpoints of a later format.
 */
export function baseFiller({
  root,
  repository,
}: Project): <Made extends { time: number; files: StoredChange[] }>(checkpoints: readonly Made[]) => Promise<Made[]> {
  const pasts = new Map<string, Awaited<ReturnType<typeof pastHeads>>>();
  const basesAt = async (time: number, paths: readonly string[]): Promise<Map<string, string>> => {
    const bases = new Map<string, string>();
    for (const [folder, inside] of groupByRepository(root, paths)) {
      if (folder === '.' && !repository) continue;
      const headAt = pasts.get(folder) ?? (await pastHeads(join(root, folder)));
      pasts.set(folder, headAt);
      const commit = headAt(time);
      if (!commit) continue;
      const entries = await headEntries(root, true, inside, commit);
      for (const path of inside) bases.set(path, entries.get(path) ?? '');
    }
    return bases;
  };
  return async (checkpoints) => {
    const filled = [];
    for (const checkpoint of checkpoints) {
      const { time, files } = checkpoint;
      const bases = await basesAt(
        time,
        files.flatMap(({ path, base }) => (base === undefined ? path : [])),
      );
      filled.push({
        ...checkpoint,
        files: files.map((file) => ({ ...file, base: file.base ?? bases.get(file.path) })),
      });
    }
    return filled;
  };
}

/** Takes two git processes at most, however many changes there are. */
export async function loadHistory(project: Project, changes: readonly FileChange[]): Promise<History> {
  const { root } = project;
  const entries = await committedEntries(project, changes);
  const wanted = new Map<string, string[]>();
  for (const { path, before, after, base } of changes) {
    const [then, now] = [oidOf(base), oidOf(entries.get(path))];
    if (!then && !now) continue;
    const present = presentEntry(root, path);
    const isPlain = then === now && (sameContent(present, after) || sameContent(present, before));
    if (!isPlain) wanted.set(path, [...(wanted.get(path) ?? []), then, now].filter(Boolean));
  }
  const blobs = new Map<string, Buffer | undefined>();
  for (const [folder, paths] of groupByRepository(root, wanted.keys())) {
    const oids = [...new Set(paths.flatMap((path) => wanted.get(path) ?? []))];
    for (const [at, bytes] of (await readBlobs(join(root, folder), oids)).entries()) blobs.set(oids[at] ?? '', bytes);
  }
  return ({ path, before, base }) => {
    const entry = entries.get(path) ?? '';
    const head = blobs.get(oidOf(entry));
    // The checkpoint is of format 1 and predates git's history. Whatever HEAD adds to the file as it was then counts as
    // committed since.
    if (base === undefined)
      return { entry, head, hasMoved: !!entry && !(before && head?.equals(before.bytes)), hasModeMoved: false };
    return {
      entry,
      head,
      base: base ? blobs.get(oidOf(base)) : NO_BYTES,
      hasMoved: oidOf(base) !== oidOf(entry),
      hasModeMoved: base.slice(0, 6) !== entry.slice(0, 6),
    };
  };
}
