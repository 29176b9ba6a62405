// Distinguishes a linked worktree from an earlier one that had the same name.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { readRegularFile } from '../platform/workspace/working-tree.ts';
import { readId, saveId } from './id-file.ts';
import type { Project } from './project.ts';

export interface Worktree {
  /** Stays the same when the worktree or its repository moves. A later worktree never has it. */
  id: string;
  /** Git's name for it, which a later worktree may have too. */
  name: string;
  /** When it was added, in milliseconds since 1970. Data last written before then belongs to an earlier worktree. */
  created: number;
}

/**
 * Returns undefined for the main worktree and outside git. Pass `save` when storing data under the id. That writes the
 * id into the worktree's git folder, so that it survives a copy or a restore from a backup.
 */
export function linkedWorktree({ repository }: Project, { save = false } = {}): Worktree | undefined {
  if (!repository) return undefined;
  const link = /^gitdir: (.+)/.exec(readRegularFile(join(repository.top, '.git'))?.toString() ?? '')?.[1];
  if (!link) return undefined;
  const gitFolder = resolve(repository.top, link.trim());
  // Git writes this file once, when it adds the worktree. A submodule has none.
  const created = statSync(join(gitFolder, 'commondir'), { throwIfNoEntry: false })?.mtimeMs;
  if (created === undefined) return undefined;
  const name = basename(gitFolder);
  const id = readId(gitFolder) ?? createHash('sha256').update(`${name} ${created}`).digest('hex').slice(0, 16);
  if (save) saveId(gitFolder, id);
  return { id, name, created };
}
