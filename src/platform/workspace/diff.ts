// Compares a commit with the files on disk, including those that git does not track yet.
import { lstatSync } from 'node:fs';
import { decodeText, splitLines } from '../../core/text.ts';
import { type Diff, type DiffOptions, diffTracked, type FileDiff, MAX_DIFF_BYTES } from '../git/diff.ts';
import { git, recordsOf } from '../git/git.ts';
import { blobId } from '../git/objects.ts';
import { byPath, MAX_FILE_BYTES } from './tree.ts';
import { readRegularFile } from './working-tree.ts';

function untrackedFile(path: string, bytes: Buffer | undefined): FileDiff {
  const file: FileDiff = { path, status: 'added', untracked: true, hunks: [] };
  const text = bytes && decodeText(bytes);
  if (!bytes || text === undefined || text.slice(0, 8000).includes('\0')) return { ...file, binary: true };
  const lines = splitLines(text).map((line) => `+${line}`);
  const hunks = lines.length > 0 ? [{ oldStart: 0, oldCount: 0, newStart: 1, newCount: lines.length, lines }] : [];
  return { ...file, newBlob: blobId(bytes), hunks };
}

/** Compares `base` with the files on disk, staged or not. Untracked files count as added. */
export async function diffWorkTree(root: string, base = 'HEAD', options: DiffOptions = {}): Promise<Diff> {
  const { paths = [], signal } = options;
  const [diff, others] = await Promise.all([
    diffTracked(root, base, options),
    git(root, ['ls-files', '-z', '-o', '--exclude-standard', '--', ...paths], { signal }),
  ]);
  let room = MAX_DIFF_BYTES;
  for (const path of recordsOf(others)) {
    const stats = lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    const bytes = stats.size <= MAX_FILE_BYTES && room > 0 ? readRegularFile(`${root}/${path}`) : undefined;
    if (room > 0) diff.files.push(untrackedFile(path, bytes));
    else diff.cut = true;
    room -= bytes?.length ?? 0;
  }
  diff.files.sort(byPath);
  return diff;
}
