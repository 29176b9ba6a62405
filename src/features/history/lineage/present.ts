// Maps lines of a file on disk to the lines of a commit, so that blame never has to read the work tree.

import { blobId } from '../../../platform/git/objects.ts';
import { objectId } from '../../../platform/git/revisions.ts';
import { diffWorkTree } from '../../../platform/workspace/diff.ts';
import { Changes } from './predecessor.ts';

export interface Mapped {
  line: number;
  /** Its position in the commit, with the path relative to the top of the repository. Absent for a new line. */
  before?: { path: string; line: number };
  /** Whether the line has changed since the commit, or is new. */
  differs: boolean;
}

const MAX_COMPARED = 300;

/** `path` is relative to `top`, and `bytes` are the file's contents as they were read. */
export async function linesAt(
  top: string,
  commit: string,
  { path, bytes }: { path: string; bytes: Uint8Array },
  lines: readonly number[],
  signal: AbortSignal,
): Promise<Mapped[]> {
  const committed = await objectId(top, `${commit}:${path}`, signal);
  if (committed === blobId(bytes)) return lines.map((line) => ({ line, before: { path, line }, differs: false }));
  // A file that the commit lacks may have been moved, which only the whole diff shows.
  const { files } = await diffWorkTree(top, commit, {
    paths: committed ? [path] : [],
    context: 0,
    ignoreSpace: true,
    signal,
  });
  if (!committed && !files.some((file) => file.path === path)) return lines.map((line) => ({ line, differs: true }));
  const changes = new Changes(files);
  let compared = 0;
  return lines.map((line) => {
    const same = changes.untouched(path, line);
    if (same) return { line, before: same, differs: false };
    const found = compared++ < MAX_COMPARED ? changes.predecessor(path, line) : undefined;
    if (!found) return { line, differs: true };
    return {
      line,
      before: { path: found.path, line: found.line },
      differs: found.removed.length + found.added.length > 0,
    };
  });
}
