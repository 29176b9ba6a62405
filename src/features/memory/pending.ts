// Personal memories that were saved where the data folder is read-only, as in an agent's sandbox. They wait in a folder
// of the project that git ignores, are read from there, and move to the data folder once a process can write to it.
// Opening the data folder to the sandbox instead would let its commands grant approvals and change the launcher.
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

export const PENDING_FOLDER = '.codelore/pending';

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

/** A sandbox that was started in a subfolder can write only there. */
function placesOf(project: Project): string[] {
  return [PENDING_FOLDER, ...foldersToStart(project).map((folder) => `${folder}/${PENDING_FOLDER}`)];
}

/** A link or a tracked file came with the repository. It must neither pass for the user's own memory nor be moved. */
async function isOwn({ root, repository }: Project, place: string): Promise<boolean> {
  try {
    if (confine(root, place).realPath !== place) return false;
    const folder = join(root, place);
    return !repository || !existsSync(folder) || (await git(folder, ['ls-files'])).length === 0;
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
  for (const place of placesOf(project)) {
    const files = filesIn(join(project.root, place));
    if (files.length > 0 && (await isOwn(project, place))) own.push(...files);
  }
  return own;
}

/** `content` is the file that the data folder will get. */
export async function savePending(project: Project, id: string, content: string | Buffer): Promise<void> {
  let cause = 'it is a link, or git tracks files in it';
  for (const place of placesOf(project)) {
    if (!(await isOwn(project, place))) continue;
    const folder = join(project.root, place);
    try {
      mkdirSync(folder, { recursive: true });
      writeFileDurably(join(folder, '.gitignore'), '*\n', { replaceLink: true });
      writeFileDurably(join(folder, `${id}.md`), content, { mode: 0o600, replaceLink: true });
      return;
    } catch (error) {
      cause = messageOf(error);
    }
  }
  throw new LoreError(
    'write-failed',
    `Nothing was saved: codelore's data folder is read-only, and ${PENDING_FOLDER} cannot be used (${cause}). In a sandbox, call the MCP tool instead.`,
  );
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
