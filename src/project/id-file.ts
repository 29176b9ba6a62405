// The file in a git folder that holds the id of a clone or a worktree. Git neither tracks nor clones it.
import { join } from 'node:path';
import { writeFileDurably } from '../platform/files/write.ts';
import { readRegularFile } from '../platform/workspace/working-tree.ts';

const ID_FILE = 'codelore-id';

export function readId(gitFolder: string): string | undefined {
  return /^[0-9a-f]{16}\b/.exec(readRegularFile(join(gitFolder, ID_FILE))?.toString() ?? '')?.[0];
}

/** Keeps an id that is already there. */
export function saveId(gitFolder: string, id: string): void {
  try {
    if (!readId(gitFolder)) writeFileDurably(join(gitFolder, ID_FILE), `${id}\n`, { replaceLink: true });
  } catch {
    // Sandboxes make the git folder read-only. The checkout is then recognised by its path and inode alone.
  }
}
