// Reads settings files outside a narrowed root, in the same repository, which are needed to resolve imports. Only
// resolvers may use their text. It must never reach an answer.
import { lstatSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { git, recordsOf } from '../git/git.ts';
import { hiddenPaths, type Location } from './access.ts';
import { folderOf } from './paths.ts';
import type { Tree, TreeFile } from './tree.ts';
import { readRegularFile } from './working-tree.ts';

type Files = Pick<Tree, 'files' | 'read'>;

/** The time of the last change to each file and folder that was looked at, by its absolute path. */
const lookedAt = new WeakMap<Location, Map<string, number | undefined>>();

const changeTime = (absolute: string): number | undefined => lstatSync(absolute, { throwIfNoEntry: false })?.ctimeMs;

export function hasChangedAboveRoot(location: Location): boolean {
  return [...(lookedAt.get(location) ?? [])].some(([absolute, time]) => changeTime(absolute) !== time);
}

/**
 * Returns the tree with paths relative to the repository's top. It adds the files directly in the folders above the
 * root, and tracked JSON files elsewhere, since one settings file may extend another.
 */
export async function withFilesAboveRoot(location: Location, tree: Files): Promise<Files> {
  const { top = '', prefix = '' } = location.repository ?? {};
  if (!prefix) return tree;
  const times = new Map<string, number | undefined>();
  lookedAt.set(location, times);
  const noted = (path: string): string => {
    const absolute = join(top, path);
    times.set(absolute, changeTime(absolute));
    return absolute;
  };
  const paths = recordsOf(await git(top, ['ls-files', '-z', '--', '*.json'], { env: { GIT_LITERAL_PATHSPECS: '0' } }));
  for (let folder = prefix.slice(0, -1); folder; ) {
    folder = folderOf(folder);
    for (const entry of readdirSync(noted(folder), { withFileTypes: true }))
      if (entry.isFile()) paths.push(posix.join(folder, entry.name));
  }
  const hidden = hiddenPaths({ root: top, repository: undefined });
  const outside = [...new Set(paths)].filter((path) => !path.startsWith(prefix));
  const inside = new Map(tree.files.map((file) => [prefix + file.path, file]));
  return {
    files: [
      ...outside.map((path): TreeFile => ({ path, size: 0, stamp: '' })),
      ...tree.files.map(({ path, size, stamp }) => ({ path: prefix + path, size, stamp })),
    ],
    async read(files) {
      const contents = await tree.read(files.flatMap(({ path }) => inside.get(path) ?? []));
      return files.map(({ path }) => {
        if (inside.has(path)) return contents.shift();
        return hidden(path) ? undefined : readRegularFile(noted(path));
      });
    },
  };
}
