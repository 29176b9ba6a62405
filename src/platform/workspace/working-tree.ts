// Scans the working tree for its files, and stamps each so that changes can be detected.
import { closeSync, constants, existsSync, lstatSync, openSync, readdirSync, readFileSync, type Stats } from 'node:fs';
import { LoreError, systemCode } from '../../core/errors.ts';
import { hiddenPaths, type Location } from './access.ts';
import { listInside, listPaths } from './listing.ts';
import { folderOf } from './paths.ts';
import { byPath, MAX_FILE_BYTES, SKIP, type Skipped, type Tree, type TreeFile } from './tree.ts';

/** A write within one tick of the file system's clock leaves the times as they were; FAT ticks every two seconds. */
const CLOCK_TICK_MS = 2100;
const MAX_FILES = 500_000;

const lastListed = new WeakMap<Location, string[]>();

function statsOf(file: string): Stats | 'unreadable' | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    return systemCode(error) === 'ENOTDIR' ? undefined : 'unreadable';
  }
}

/** The flags keep this safe even if a link or a FIFO replaced the file after it was checked. */
export function readRegularFile(absolute: string): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(absolute, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return readFileSync(descriptor);
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function stamped(path: string, { size, mtimeMs, ctimeMs, ino }: Stats, settled: number): TreeFile {
  return { path, size, stamp: ctimeMs > settled ? '' : `${size} ${mtimeMs} ${ctimeMs} ${ino}` };
}

/** Updates the tree for changes to these paths only. Returns undefined if a file may have been added or removed. */
export function restamp({ root }: Location, tree: Tree, paths: readonly string[]): Tree | undefined {
  if (paths.length === 0) return tree;
  const settled = Date.now() - CLOCK_TICK_MS;
  const others = new Set(paths);
  const files = [...tree.files];
  for (const [index, { path, stamp }] of tree.files.entries()) {
    if (!others.delete(path) && stamp) continue;
    const stats = statsOf(`${root}/${path}`);
    if (typeof stats !== 'object' || !stats.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
    files[index] = stamped(path, stats, settled);
  }
  // Any other changed path is harmless only if it no longer exists, like the temporary file of an editor's save.
  const matters = (path: string): boolean => path.includes('\uFFFD') || statsOf(`${root}/${path}`) !== undefined;
  const wasListed = ({ path }: Skipped): boolean => others.has(path);
  return [...others].some(matters) || tree.skipped.some(wasListed) ? undefined : { ...tree, files };
}

export async function scanWorkingTree(location: Location): Promise<Tree> {
  const { root } = location;
  const settled = Date.now() - CLOCK_TICK_MS;
  const listing = listPaths(root, !!location.repository);
  // While git lists the files, those from the last listing are checked. Nearly all of them still exist.
  const early = new Map(lastListed.get(location)?.map((path) => [path, statsOf(`${root}/${path}`)]));
  const paths = new Set(await listing);
  const hidden = hiddenPaths(location);
  const files: TreeFile[] = [];
  const skipped: Skipped[] = [];
  const nested: string[] = [];
  // Git still lists a tracked file after its folder was replaced by a link, which may lead outside.
  const realFolders = new Map([['', true]]);
  const isRealFolder = (folder: string): boolean => {
    let real = realFolders.get(folder);
    if (real === undefined) {
      const stats = isRealFolder(folderOf(folder)) && statsOf(`${root}/${folder}`);
      real = stats === 'unreadable' || (!!stats && stats.isDirectory());
      realFolders.set(folder, real);
    }
    return real;
  };

  const enter = async (folder: string): Promise<void> => {
    if (hidden(`${folder}/`) === 'ignored') return;
    const inside = await listInside(`${root}/${folder}`);
    if (inside.kind === 'repository') nested.push(folder);
    if ('paths' in inside) for (const path of inside.paths) paths.add(`${folder}/${path}`);
    else if (inside.kind !== 'empty') skipped.push({ path: folder, reason: SKIP.nested });
    else if (existsSync(`${root}/.gitmodules`)) skipped.push({ path: folder, reason: SKIP.submodule });
  };

  // The loop also visits the paths that `enter` adds.
  for (const path of paths) {
    if (paths.size > MAX_FILES) {
      throw new LoreError('bad-root', `${root} holds over 500,000 files. Name a subfolder, or add to .gitignore.`);
    }
    const reason = hidden(path);
    const stats =
      reason !== 'ignored' && isRealFolder(folderOf(path)) && (early.get(path) ?? statsOf(`${root}/${path}`));
    if (stats === undefined && path.includes('\uFFFD')) skipped.push({ path, reason: SKIP.name });
    if (!stats) continue;
    if (reason) skipped.push({ path, reason: SKIP.withheld });
    else if (stats === 'unreadable') skipped.push({ path, reason: SKIP.unreadable });
    else if (stats.isSymbolicLink()) skipped.push({ path, reason: SKIP.link });
    else if (stats.isDirectory()) await enter(path.replace(/\/$/, ''));
    else if (!stats.isFile()) skipped.push({ path, reason: SKIP.special });
    else if (stats.size > MAX_FILE_BYTES) skipped.push({ path, reason: SKIP.large });
    else files.push(stamped(path, stats, settled));
  }
  lastListed.set(
    location,
    files.map(({ path }) => path),
  );
  return {
    files: files.sort(byPath),
    skipped: skipped.sort(byPath),
    nested,
    read: async (some) => some.map(({ path }) => readRegularFile(`${root}/${path}`)),
  };
}

/** Listings silently omit FIFOs, sockets and some links, so a report has to look for them. */
export function unlistedEntries(location: Location, tree: Pick<Tree, 'files' | 'skipped'>): Skipped[] {
  const hidden = hiddenPaths(location);
  const listed = new Set(tree.skipped.map(({ path }) => path));
  return [...new Set(['', ...tree.files.map(({ path }) => folderOf(path))])]
    .flatMap((folder) =>
      readdirSync(`${location.root}/${folder}`, { withFileTypes: true })
        .filter((entry) => !entry.isFile() && !entry.isDirectory())
        .map((entry) => ({
          path: folder ? `${folder}/${entry.name}` : entry.name,
          reason: entry.isSymbolicLink() ? SKIP.link : SKIP.special,
        })),
    )
    .filter(({ path }) => !listed.has(path) && !hidden(path));
}
