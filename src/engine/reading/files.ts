// Opens one file, of the working tree or of a commit, for showing.
import { statSync } from 'node:fs';
import { LoreError } from '../../core/errors.ts';
import { didYouMean, nearest } from '../../core/nearest.ts';
import { byteSize } from '../../core/phrases.ts';
import { blobId } from '../../platform/git/objects.ts';
import { checkReadable } from '../../platform/workspace/access.ts';
import { fileName } from '../../platform/workspace/paths.ts';
import { MAX_FILE_BYTES, SKIP, type Tree } from '../../platform/workspace/tree.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import type { Project } from '../../project/project.ts';
import { type Source, sourceOf } from '../indexer/source.ts';

export interface OpenFile {
  path: string;
  bytes: Buffer;
  source: Source;
  hash: string;
}

export type Opened = OpenFile | { folder: string } | undefined;

export function shortHash(bytes: Uint8Array): string {
  return blobId(bytes).slice(0, 8);
}

function unreadable(path: string, reason: string): LoreError {
  return new LoreError(
    'unreadable',
    `${path} is not shown (${reason}). Only text files of up to ${byteSize(MAX_FILE_BYTES)} are.`,
  );
}

function decode(path: string, realPath: string, bytes: Buffer | undefined): OpenFile {
  const source = bytes && sourceOf(bytes, realPath);
  if (!source) throw unreadable(path, bytes ? `${SKIP.binary}, or UTF-16 without a byte-order mark` : SKIP.unreadable);
  return { path, bytes, source, hash: shortHash(bytes) };
}

/** Returns undefined if there is no such path. With `commit`, it reads from that tree instead of the disk. */
export async function openPath(project: Project, input: string, commit?: Tree): Promise<Opened> {
  const { path, realPath, absolute, exists } = checkReadable(project, input);
  if (commit) {
    const file = commit.files.find((listed) => listed.path === path);
    if (file) return decode(path, path, (await commit.read([file]))[0]);
    const skipped = commit.skipped.find((listed) => listed.path === path);
    if (skipped) throw unreadable(path, skipped.reason);
    return !path || commit.files.some((listed) => listed.path.startsWith(`${path}/`)) ? { folder: path } : undefined;
  }
  if (!exists) return undefined;
  const stats = statSync(absolute);
  if (stats.isDirectory()) return { folder: realPath };
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES)
    throw unreadable(path, stats.isFile() ? SKIP.large : SKIP.special);
  return decode(path, realPath, readRegularFile(absolute));
}

/** A sentence that offers files with the same name elsewhere, or with a near one. */
export function suggestPaths(files: readonly { path: string }[], wanted: string): string {
  const paths = files.map(({ path }) => path);
  const stem = (path: string): string =>
    fileName(path)
      .toLowerCase()
      .replace(/(?<=.)\.\w+$/, '');
  const ending = paths.filter((path) => path.endsWith(`/${wanted}`));
  const namesakes = paths.filter((path) => stem(path) === stem(wanted));
  return didYouMean([...new Set([...ending, ...nearest(wanted, paths, 2), ...namesakes])].slice(0, 3));
}
