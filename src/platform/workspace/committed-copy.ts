// Copies a checkout without its uncommitted changes, so that the project's tools can run there. The checkout and its
// git are only read. Ignored files, such as installed packages and generated code, are included as they are now.
import { constants, lstatSync } from 'node:fs';
import { copyFile, mkdir, readdir, readlink, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { git, recordsOf } from '../git/git.ts';
import { listTree, readBlobs } from '../git/objects.ts';
import { workingStatus } from '../git/status.ts';
import { relativeInside } from './paths.ts';
import { MAX_FILE_BYTES } from './tree.ts';

export interface CopyRules {
  /** Whether an ignored path is left out, since a tool would write there. */
  isOutput(path: string): boolean;
  /**
   * Whether a folder holds installed packages. They are linked one by one, so that workspace packages point into the
   * copy.
   */
  isInstalled(path: string): boolean;
}

/** An ignored folder with more entries is linked. Smaller ones are copied, since some tools refuse a link. */
const MAX_COPIED = 1000;

async function isLarge(folder: string): Promise<boolean> {
  const folders = [folder];
  let entries = 0;
  for (const current of folders) {
    for (const entry of await readdir(current, { withFileTypes: true }).catch(() => [])) {
      if (++entries > MAX_COPIED) return true;
      if (entry.isDirectory()) folders.push(join(current, entry.name));
    }
  }
  return false;
}

/** `top` is the top of the checkout, and `copy` is an empty folder. */
export async function copyCommitted(top: string, copy: string, rules: CopyRules, signal: AbortSignal): Promise<void> {
  const untracked = async (...flags: string[]): Promise<string[]> =>
    recordsOf(
      await git(top, ['ls-files', '-z', '--others', '--exclude-standard', '--directory', ...flags], { signal }),
    ).map((path) => path.replace(/\/$/, ''));
  const [committed, { changes }, ignored, added] = await Promise.all([
    listTree(top, 'HEAD'),
    workingStatus(top, signal),
    untracked('--ignored'),
    untracked(),
  ]);
  const target = async (path: string): Promise<string> => {
    signal.throwIfAborted();
    await mkdir(dirname(join(copy, path)), { recursive: true });
    return join(copy, path);
  };
  const link = async (path: string, to: string): Promise<void> => {
    const isFolder = (await stat(join(top, path)).catch(() => undefined))?.isDirectory();
    await symlink(to, await target(path), isFolder ? 'junction' : 'file');
  };
  const linkAsIn = (path: string, text: string): Promise<void> => {
    const to = resolve(top, dirname(path), text);
    const inside = relativeInside(top, to);
    return link(path, inside === undefined ? to : join(copy, inside));
  };
  const bring = async (path: string, mayCopy: boolean): Promise<void> => {
    const source = join(top, path);
    const stats = lstatSync(source, { throwIfNoEntry: false });
    if (!stats || lstatSync(join(copy, path), { throwIfNoEntry: false })) return;
    if (stats.isSymbolicLink()) return linkAsIn(path, await readlink(source));
    if (stats.isFile() && mayCopy && stats.size <= MAX_FILE_BYTES)
      // A file that cannot be read is of no use to a tool either.
      return copyFile(source, await target(path), constants.COPYFILE_FICLONE).catch(() => link(path, source));
    const isInstalled = rules.isInstalled(path);
    if (!stats.isDirectory() || (!isInstalled && (!mayCopy || (await isLarge(source))))) return link(path, source);
    for (const name of await readdir(source).catch(() => []))
      if (name !== '.git' && (isInstalled || !rules.isOutput(`${path}/${name}`)))
        await bring(`${path}/${name}`, !isInstalled);
  };

  // Unchanged files come from the disk, where git's filters have been applied.
  const changed = new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath]));
  const isFromGit = ({ path, kind }: (typeof committed)[number]): boolean => kind !== 'submodule' && changed.has(path);
  const restored = committed.filter(isFromGit);
  const blobs = await readBlobs(
    top,
    restored.map(({ oid }) => oid),
  );
  for (const [index, { path, kind }] of restored.entries()) {
    const bytes = blobs[index];
    if (!bytes) throw new Error(`git lacks the committed ${path}`);
    if (kind === 'link') await linkAsIn(path, bytes.toString());
    else await writeFile(await target(path), bytes);
  }
  for (const entry of committed) if (!isFromGit(entry)) await bring(entry.path, true);
  // Git also lists a folder whose contents are all ignored, so the contents are handled first.
  const extras = [...ignored.toReversed(), ...added.filter(rules.isInstalled)];
  const isInOutput = (path: string): boolean => path !== '.' && (rules.isOutput(path) || isInOutput(dirname(path)));
  for (const path of extras) if (!isInOutput(path)) await bring(path, true);
}
