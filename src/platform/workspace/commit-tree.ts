// The files of a commit, under today's rules on what is hidden.
import { listTree, readBlobs } from '../git/objects.ts';
import { resolveCommit } from '../git/repository.ts';
import { hiddenPaths, type Location } from './access.ts';
import { currentTree } from './current-tree.ts';
import { byPath, MAX_FILE_BYTES, SKIP, type Skipped, type Tree, type TreeFile } from './tree.ts';

async function commitTree(location: Location, revision: string): Promise<Tree> {
  const { root } = location;
  const commit = await resolveCommit(root, revision);
  const hidden = hiddenPaths(location);
  const files: TreeFile[] = [];
  const skipped: Skipped[] = [];
  for (const { path, kind, oid, size } of (await listTree(root, commit)).sort(byPath)) {
    const reason = hidden(path);
    if (reason === 'ignored') continue;
    if (reason) skipped.push({ path, reason: SKIP.withheld });
    else if (kind !== 'file') skipped.push({ path, reason: kind === 'link' ? SKIP.link : SKIP.nested });
    else if (Number.isNaN(size)) skipped.push({ path, reason: SKIP.unreadable });
    else if (size > MAX_FILE_BYTES) skipped.push({ path, reason: SKIP.large });
    else files.push({ path, size, stamp: oid });
  }
  return {
    commit,
    files,
    skipped,
    read: (some) =>
      readBlobs(
        root,
        some.map(({ stamp }) => stamp),
      ),
  };
}

/** The working tree, unless a revision is named. */
export function treeAt(location: Location, revision?: string): Promise<Tree> {
  return revision === undefined ? currentTree(location) : commitTree(location, revision);
}
