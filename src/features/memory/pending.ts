// Personal memories that were saved where the data folder is read-only, as in an agent's sandbox. They wait in the
// repository, are read from there, and move to the data folder once a process can write to it.
// Opening the data folder to the sandbox instead would let its commands grant approvals and change the launcher.
// The temporary folder is no place for them: a restart may empty it, and other projects' sandboxes can write to it.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LoreError, messageOf, systemCode } from '../../core/errors.ts';
import { ownFolders } from '../../platform/config/folders.ts';
import { writeFileDurably } from '../../platform/files/write.ts';
import { git } from '../../platform/git/git.ts';
import { confine } from '../../platform/workspace/paths.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import { dataFolder } from '../../project/data-folder.ts';
import type { Project } from '../../project/project.ts';
import { foldersToStart } from '../../project/subfolder-roots.ts';

const WORK_TREE_FOLDER = '.codelore/pending';

/** A folder in which memories may wait: `path` below `base`. */
export interface PendingFolder {
  base: string;
  path: string;
  /** If so, `git clean -x` deletes it. */
  inWorkTree: boolean;
}

export function isDataReadOnly(): boolean {
  const { data } = ownFolders();
  try {
    mkdirSync(data, { recursive: true, mode: 0o700 });
    rmdirSync(mkdtempSync(join(data, '.probe-')));
    return false;
  } catch (error) {
    // On a read-only disk, Node reports a folder that it cannot make as missing.
    return /^(?:EROFS|EACCES|EPERM|ENOENT)$/.test(systemCode(error) ?? '');
  }
}

/**
 * The safest comes first. Some sandboxes, such as Codex's, keep `.git` read-only, and one that was started in a subfolder
 * can write only there.
 */
function pendingFolders(project: Project): PendingFolder[] {
  const { root, repository } = project;
  const paths = [WORK_TREE_FOLDER, ...foldersToStart(project).map((folder) => `${folder}/${WORK_TREE_FOLDER}`)];
  return [
    ...(repository ? [{ base: repository.commonFolder, path: 'codelore-pending', inWorkTree: false }] : []),
    ...paths.map((path) => ({ base: root, path, inWorkTree: true })),
  ];
}

/** A link or a tracked file came with the repository. It must neither pass for the user's own memory nor be moved. */
async function isOwn({ repository }: Project, { base, path, inWorkTree }: PendingFolder): Promise<boolean> {
  try {
    if (confine(base, path).realPath !== path) return false;
    const folder = join(base, path);
    return !repository || !inWorkTree || !existsSync(folder) || (await git(folder, ['ls-files'])).length === 0;
  } catch (error) {
    if (error instanceof LoreError) return false;
    throw error;
  }
}

function filesIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.flatMap((entry) => (entry.isFile() && /^\w+\.md$/.test(entry.name) ? join(folder, entry.name) : []));
  } catch {
    return [];
  }
}

/** Absolute paths. */
export async function pendingFiles(project: Project): Promise<string[]> {
  const own: string[] = [];
  for (const place of pendingFolders(project)) {
    const files = filesIn(join(place.base, place.path));
    if (files.length > 0 && (await isOwn(project, place))) own.push(...files);
  }
  return own;
}

/** `content` is the file that the data folder will get. */
export async function savePending(project: Project, id: string, content: string | Buffer): Promise<PendingFolder> {
  let cause = 'it is a link, or git tracks files in it';
  for (const place of pendingFolders(project)) {
    if (!(await isOwn(project, place))) continue;
    const folder = join(place.base, place.path);
    try {
      mkdirSync(folder, { recursive: true });
      if (place.inWorkTree) writeFileDurably(join(folder, '.gitignore'), '*\n', { replaceLink: true });
      writeFileDurably(join(folder, `${id}.md`), content, { mode: 0o600, replaceLink: true });
      return place;
    } catch (error) {
      cause = messageOf(error);
    }
  }
  throw new LoreError(
    'write-failed',
    `Nothing was saved: codelore's data folder is read-only, and ${WORK_TREE_FOLDER} cannot be used (${cause}). In a sandbox, call the MCP tool instead.`,
  );
}

export function pendingNote({ base, path, inWorkTree }: PendingFolder): string {
  const kept = `The data folder is read-only here, so the memory waits in ${inWorkTree ? path : join(base, path)} until a server moves it there. Answers show it already.`;
  const risk =
    'Until then, `git clean -x` or removing this checkout would delete it. To store it now, call the MCP tool `remember` with the same text.';
  return inWorkTree ? `${kept} ${risk}` : kept;
}

/** The caller holds the lock. The copy is flushed first, so a kill in between loses nothing. */
export async function movePending(project: Project): Promise<void> {
  for (const file of await pendingFiles(project)) {
    const bytes = readRegularFile(file);
    if (!bytes) continue;
    const folder = join(await dataFolder(project), 'memory');
    const isTaken = (path: string): boolean => existsSync(path) && !readRegularFile(path)?.equals(bytes);
    let target = join(folder, basename(file));
    for (let copy = 2; isTaken(target); copy++) target = join(folder, `${basename(file, '.md')}-${copy}.md`);
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    writeFileDurably(target, bytes, { mode: 0o600 });
    rmSync(file);
  }
}
