// With its filter off, git compares a Git LFS file with its pointer, and reports it as modified whenever its timestamp
// is inconclusive, as after a clone. The size and hash in the pointer show whether it really changed.
import { createHash } from 'node:crypto';
import { createReadStream, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { git, recordsOf } from './git.ts';
import { readBlobs } from './objects.ts';

const POINTER = /^version https:\/\/git-lfs\.\S+\noid sha256:([0-9a-f]{64})\nsize (\d+)\n$/;

async function matchesPointer(file: string, pointer: string): Promise<boolean> {
  const [, expected, size] = POINTER.exec(pointer) ?? [];
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size !== Number(size)) return false;
  const hash = createHash('sha256');
  for await (const part of createReadStream(file)) hash.update(part);
  return hash.digest('hex') === expected;
}

/** `blobs` maps each path, relative to the root, to the blob that the file seems to differ from. */
export async function unchangedLfsFiles(root: string, blobs: ReadonlyMap<string, string>): Promise<Set<string>> {
  const unchanged = new Set<string>();
  if (blobs.size === 0) return unchanged;
  const input = [...blobs.keys()].join('\0');
  // Each answer has three records: the path, the attribute and its value.
  const records = recordsOf(await git(root, ['check-attr', '--stdin', '-z', 'filter'], { input }));
  const paths = records.filter((_, index) => index % 3 === 0 && records[index + 2] === 'lfs');
  const pointers = await readBlobs(
    root,
    paths.map((path) => blobs.get(path) ?? ''),
  );
  for (const [index, path] of paths.entries()) {
    const pointer = pointers[index]?.toString('latin1', 0, 1024) ?? '';
    if (await matchesPointer(join(root, path), pointer).catch(() => false)) unchanged.add(path);
  }
  return unchanged;
}
