// Finds the files that a word in a string or setting may refer to: `./worker.js`, `src/cli`, `shop.jobs.run`,
// `./locales/*.js`.

import type { Graph } from '../../../engine/graph/graph.ts';
import { deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { foldersAbove, joinPath } from '../../../languages/paths.ts';
import { languageOf } from '../../../languages/registry.ts';
import { fileName, folderOf } from '../../../platform/workspace/paths.ts';
import { memoizeWeak } from '../../../project/project.ts';
import { stemOf } from '../entry-points.ts';
import { addTo } from '../pass.ts';

/** `rest` is what follows the word in a line of code. */
type Finder = (word: string, from: IndexedFile, rest: string | undefined) => readonly IndexedFile[];

const OTHER_ENDING = /\.(?:s?css|html|json|md|txt|svg|png|ya?ml|\*)$/;
const CONTINUED = /^(?:[*{$%]|["'`] ?\+)/;
/** If more files than this have a name, such as `index.js`, only the nearby ones are matched. */
const MAX_NAMESAKES = 3;

/** For each folder, all files below it. */
const filesByAncestor = memoizeWeak((graph: Graph) => {
  const below = new Map<string, IndexedFile[]>();
  for (const file of graph.files) for (const folder of foldersAbove(file.path)) addTo(below, folder, file);
  return below;
});

/** The files below the folder that a loader names, beside or above its own file, as in `require.context('./widgets')`. */
export function filesBelow(graph: Graph, from: IndexedFile, written: string): IndexedFile[] {
  const folders = foldersAbove(from.path).map((above) => joinPath(above, written));
  for (const folder of written.startsWith('.') ? folders.slice(0, 1) : folders) {
    // A path to one of the loader's own ancestors is a root from which other paths start.
    if (written !== '.' && written !== './' && (!folder || from.path.startsWith(`${folder}/`))) continue;
    const files = folder ? filesByAncestor(graph).get(folder) : undefined;
    if (files) return files;
  }
  return [];
}

export function fileFinder(graph: Graph): Finder {
  const byName = new Map<string, IndexedFile[]>();
  const byFolderName = new Map<string, IndexedFile[]>();
  for (const file of graph.files) {
    addTo(byName, fileName(stemOf(file.path)), file);
    addTo(byFolderName, fileName(folderOf(file.path)), file);
  }
  const ending = (stem: string): IndexedFile[] =>
    byName.get(fileName(stem))?.filter(({ path }) => `/${stemOf(path)}`.endsWith(`/${stem}`)) ?? [];

  /** Finds the files for a path or module name whose end is a wildcard or a variable. */
  const completing = (word: string, from: IndexedFile, rest: string): readonly IndexedFile[] => {
    if (word.endsWith('.')) {
      const folder = word.slice(0, -1).replaceAll('.', '/');
      return (
        byFolderName.get(fileName(folder))?.filter(({ path }) => `/${folderOf(path)}`.endsWith(`/${folder}`)) ?? []
      );
    }
    const tail = rest.split(/["'`]/, 1)[0] ?? '';
    if (OTHER_ENDING.test(tail) || (!word.startsWith('.') && tail.includes('**'))) return [];
    const folder = joinPath(folderOf(from.path), word);
    const depth = folder.split('/').length + tail.split('/').length;
    const isMeant = ({ path }: IndexedFile): boolean =>
      tail.includes('**') || [path, path.replace(/\/index\.\w+$/, '')].some((one) => one.split('/').length === depth);
    return filesByAncestor(graph).get(folder)?.filter(isMeant) ?? [];
  };

  const atPath = (word: string, from: IndexedFile): IndexedFile[] => {
    const tail = word.replace(/^(?:\.{0,2}\/)+/, '').replace(/^(?:dist|build|lib|out)\/(?=.)/, '');
    // What follows a dot may be the name of an export, as in `src/jobs.run`.
    const found = OTHER_ENDING.test(word) ? [] : [...new Set([tail, stemOf(tail)])].flatMap(ending);
    const exact = found.filter(({ path }) => stemOf(path) === stemOf(joinPath(folderOf(from.path), word)));
    if (exact.length > 0 || found.length <= MAX_NAMESAKES) return exact.length > 0 ? exact : found;
    return found.filter(({ path }) => path.startsWith(from.path.replace(/[^/]*$/, '')));
  };

  return (written, from, rest) => {
    if (rest !== undefined && /[./]$/.test(written))
      return /\w.$/.test(written) && CONTINUED.test(rest) ? completing(written, from, rest) : [];
    const word = written.replace(/\.$/, '');
    if (/[/-]/.test(word)) return atPath(word, from);
    // A name such as `db.sql` may be a file, or a module in a package.
    const files = word.includes('.') && languageOf(word).linking ? atPath(word, from) : [];
    const parts = word.split('.').filter(Boolean);
    const modules = parts.length > 1 ? [parts, parts.slice(0, -1)] : word.startsWith('.') ? [parts] : [];
    const named = modules.flatMap((module) => ending(module.join('/')));
    return [...files, ...named.filter((file) => deadCodeRulesOf(file).dottedModules)];
  };
}
