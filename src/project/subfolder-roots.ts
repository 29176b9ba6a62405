// Remembers roots below the top of a repository, so that their stored data follows them when they are renamed.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { readJsonFile } from '../platform/config/json-file.ts';
import { writeFileDurably } from '../platform/files/write.ts';
import { relativeInside } from '../platform/workspace/paths.ts';
import { findDataFolder } from './data-folder.ts';
import { inodeOf, isSameInode } from './identity.ts';
import type { Project } from './project.ts';
import { linkedWorktree } from './worktree.ts';

const subfolderRoot = z.object({
  /** The id of a linked worktree, or empty for the main one. */
  worktree: z.string(),
  /** Its path from the top when it was last seen, ending in `/`. */
  prefix: z.string(),
  key: z.string(),
  inode: z.string().optional(),
});
const stored = z.object({ version: z.literal(1).default(1), roots: z.array(subfolderRoot).default([]) });

export type SubfolderRoot = z.output<typeof subfolderRoot>;

const fileIn = (data: string): string => join(data, 'roots.json');
const worktreeOf = (project: Project): string => linkedWorktree(project)?.id ?? '';

/** The subfolder roots of this worktree. `data` is the repository's data folder. */
export function subfolderRoots(project: Project, data: string): SubfolderRoot[] {
  const worktree = worktreeOf(project);
  return readJsonFile(fileIn(data), stored).roots.filter((root) => root.worktree === worktree);
}

/** Assigns the data stored under this key to the root. */
export function saveRootKey(project: Project, data: string, key: string): void {
  const own = {
    worktree: worktreeOf(project),
    prefix: project.repository?.prefix ?? '',
    key,
    inode: inodeOf(project.root),
  };
  const others = readJsonFile(fileIn(data), stored).roots.filter(
    (root) => root.worktree !== own.worktree || (root.key !== key && root.prefix !== own.prefix),
  );
  writeFileDurably(fileIn(data), JSON.stringify({ version: 1, roots: [...others, own] }), { mode: 0o600 });
}

/**
 * Names a root within its worktree: empty at the top, else the prefix that it had when it was first seen. Pass `save`
 * when storing data under the key.
 */
export function rootKey(project: Project, data: string, { save = false } = {}): string {
  const prefix = project.repository?.prefix;
  if (!prefix) return '';
  const roots = subfolderRoots(project, data);
  const inode = inodeOf(project.root);
  // Git recreates a folder when a branch switch brings it back, so the same path also counts as the same root.
  const known = roots.find((root) => isSameInode(root.inode, inode)) ?? roots.find((root) => root.prefix === prefix);
  const isTaken = roots.some(({ key }) => key === prefix);
  const key = known?.key ?? (isTaken ? `${prefix}${randomBytes(4).toString('hex')}` : prefix);
  if (save && (known?.prefix !== prefix || known.inode !== inode)) saveRootKey(project, data, key);
  return key;
}

/** The project as it would be with another root in the same worktree. Use it only to look up where its data is. */
export function withRoot(project: Project, root: string): Project {
  const { repository } = project;
  const path = repository && relativeInside(repository.top, root);
  return { ...project, root, repository: repository && { ...repository, prefix: path ? `${path}/` : '' } };
}

/** The folders below the root down to the one in which the command was started. Each may have been used as a root. */
export function foldersToStart({ root, startFolder }: Project): string[] {
  const steps = (startFolder && relativeInside(root, startFolder)?.split('/').filter(Boolean)) || [];
  return steps.map((_, index) => steps.slice(0, index + 1).join('/'));
}

/** Tells the user of data that a command in a subfolder leaves out because it answers for the whole repository. */
export async function announceSubfolderData(
  project: Project,
  what: string,
  hasSome: (asRoot: Project, data: string) => boolean,
): Promise<void> {
  const data = project.startFolder && (await findDataFolder(project));
  if (!data) return;
  for (const folder of foldersToStart(project)) {
    const root = join(project.root, folder);
    if (hasSome(withRoot(project, root), data))
      project.announce(
        `${folder}/ has ${what} of its own, which this command leaves out. \`-C ${root}\` reaches them.`,
      );
  }
}
