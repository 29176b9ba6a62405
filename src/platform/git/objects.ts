// Reads committed files straight from git's object store, leaving the checkout alone.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { git, recordsOf, tryGit } from './git.ts';

export interface TreeEntry {
  path: string;
  kind: 'file' | 'link' | 'submodule';
  oid: string;
  /** NaN if the object is missing, as in a partial clone. */
  size: number;
}

/** Git's object id for these bytes. Using it lets a committed file and its checkout share cached facts. */
export function blobId(bytes: Uint8Array): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

/** Everything below the root at that commit. */
export async function listTree(root: string, commit: string): Promise<TreeEntry[]> {
  return recordsOf(await git(root, ['ls-tree', '-r', '-z', '--long', commit])).map((record) => {
    const tab = record.indexOf('\t');
    const [mode, , oid = '', size] = record.slice(0, tab).split(/ +/);
    const kind = mode === '120000' ? 'link' : mode === '160000' ? 'submodule' : 'file';
    return { path: record.slice(tab + 1), kind, oid, size: Number(size) };
  });
}

export async function readBlobs(root: string, oids: readonly string[]): Promise<(Buffer | undefined)[]> {
  if (oids.length === 0) return [];
  const { stdout } = await tryGit(root, ['cat-file', '--batch'], { input: `${oids.join('\n')}\n` });
  let position = 0;
  return oids.map(() => {
    const end = stdout.indexOf('\n', position);
    if (end < 0) return undefined;
    const size = / (\d+)$/.exec(stdout.toString('latin1', position, end))?.[1];
    position = end + 1 + (size ? Number(size) + 1 : 0);
    return size ? stdout.subarray(end + 1, position - 1) : undefined;
  });
}

/** Like `readBlobs`, but each blob may be in a nested `repository`, whose path is relative to the root. */
export async function readNestedBlobs(
  root: string,
  blobs: readonly { oid: string; repository?: string }[],
): Promise<(Buffer | undefined)[]> {
  const found = new Map<string, Buffer | undefined>();
  for (const folder of new Set(blobs.map(({ repository }) => repository))) {
    const oids = blobs.flatMap(({ oid, repository }) => (repository === folder ? oid : []));
    for (const [index, bytes] of (await readBlobs(join(root, folder ?? ''), oids)).entries())
      found.set(oids[index] ?? '', bytes);
  }
  return blobs.map(({ oid }) => found.get(oid));
}
