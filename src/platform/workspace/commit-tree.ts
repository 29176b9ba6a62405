// The files of a commit, filtered by the current rules for hiding files.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listTree, readNestedBlobs } from '../git/objects.ts';
import { resolveCommit } from '../git/repository.ts';
import { hiddenPaths, type Location } from './access.ts';
import { currentTree } from './current-tree.ts';
import { byPath, MAX_FILE_BYTES, repositoryOf, SKIP, type Skipped, type Tree, type TreeFile } from './tree.ts';

async function commitTree(location: Location, revision: string): Promise<Tree> {
  const { root } = location;
  const commit = await resolveCommit(root, revision);
  const hidden = hiddenPaths(location);
  const files: TreeFile[] = [];
  const skipped: Skipped[] = [];
  const nested: string[] = [];
  const entries = await listTree(root, commit);
  for (const { path, kind, oid, size } of entries) {
    const reason = hidden(path);
    if (reason === 'ignored') continue;
    if (reason) skipped.push({ path, reason: SKIP.withheld });
    else if (kind === 'link') skipped.push({ path, reason: SKIP.link });
    else if (kind === 'submodule') {
      const isCheckedOut = existsSync(join(root, path, '.git'));
      const inside = isCheckedOut && (await listTree(join(root, path), oid).catch(() => undefined));
      if (inside) nested.push(path);
      else skipped.push({ path, reason: SKIP.submodule });
      for (const entry of inside || []) entries.push({ ...entry, path: `${path}/${entry.path}` });
    } else if (Number.isNaN(size)) skipped.push({ path, reason: SKIP.unreadable });
    else if (size > MAX_FILE_BYTES) skipped.push({ path, reason: SKIP.large });
    else files.push({ path, size, stamp: oid });
  }
  return {
    commit,
    files: files.sort(byPath),
    skipped: skipped.sort(byPath),
    nested,
    read: (some) =>
      readNestedBlobs(
        root,
        some.map(({ path, stamp }) => ({ oid: stamp, repository: repositoryOf(nested, path) })),
      ),
  };
}

/** The working tree, unless a revision is named. */
export function treeAt(location: Location, revision?: string): Promise<Tree> {
  return revision === undefined ? currentTree(location) : commitTree(location, revision);
}
