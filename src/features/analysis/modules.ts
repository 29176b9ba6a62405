// Divides files into the modules of one view: folders, single files, and the loose files of a folder.
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import { addTo } from './pass.ts';

/** A folder with more than this share of the files is expanded in the overview, as long as there are few modules. */
const DOMINANT = 0.5;
const ENOUGH_MODULES = 16;

/** The deepest folder that holds them all, with its final slash; empty for the root. */
export function commonFolder(files: readonly { path: string }[]): string {
  let folder = files[0]?.path.replace(/[^/]*$/, '') ?? '';
  for (const { path } of files) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, '');
  return folder;
}

/** The file or subfolder of `folder` in which the path lies. */
export function childOf(folder: string, path: string): string {
  return path.slice(0, path.indexOf('/', folder.length) + 1) || path;
}

function childrenOf(files: readonly IndexedFile[], gathersLoose: boolean): Map<string, IndexedFile[]> {
  const folder = commonFolder(files);
  const children = new Map<string, IndexedFile[]>();
  const gathers = gathersLoose && files.some(({ path }) => childOf(folder, path) !== path);
  for (const file of files) {
    const child = childOf(folder, file.path);
    addTo(children, gathers && child === file.path ? `${folder}*` : child, file);
  }
  return children;
}

/** Keys are `src/http/`, `src/cache.ts` or `src/*`. An overview expands folders such as `src/`, which say nothing. */
export function modulesOf(files: readonly IndexedFile[], isOverview: boolean): Map<string, IndexedFile[]> {
  const dominant = (modules: Map<string, IndexedFile[]>): [string, IndexedFile[]] | undefined =>
    [...modules].find(([key, held]) => key.endsWith('/') && held.length > files.length * DOMINANT);
  const plain = childrenOf(files, false);
  if (!isOverview || !dominant(plain)) return plain;
  const modules = childrenOf(files, true);
  for (let large = dominant(modules); large && modules.size < ENOUGH_MODULES; large = dominant(modules)) {
    modules.delete(large[0]);
    for (const [key, held] of childrenOf(large[1], true)) modules.set(key, held);
  }
  return modules;
}
