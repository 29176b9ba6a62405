// Names that a build tool imports for the files of a folder, as Nuxt does with components and composables.
import { lazy } from '../../core/lazy.ts';
import type { AutoImports } from '../../languages/language.ts';
import type { IndexedFile, Snapshot } from '../indexer/snapshot.ts';
import { type Graph, linkingOf, memoizePerGraph } from './graph.ts';
import { moduleMember } from './members.ts';
import type { Values } from './value.ts';

/** Reads the tools' configuration now, and works out the tables when they are first needed. The innermost folder is first. */
export async function loadAutoImports(
  snapshot: Snapshot,
  linked: readonly IndexedFile[],
): Promise<Graph['autoImports']> {
  const languages = [...new Set(linked.map(({ language }) => language))].filter(({ autoImports }) => autoImports);
  const configs = snapshot.files.filter(({ path }) =>
    languages.some(({ autoImports }) => autoImports?.configs.test(path)),
  );
  const texts = new Map([...(await snapshot.sources(configs))].map(([{ path }, { text }]) => [path, text]));
  return lazy(() => {
    const paths = texts.size > 0 ? linked.map(({ path }) => path) : [];
    return languages
      .flatMap(({ autoImports, linking }) =>
        (autoImports?.find(paths, texts) ?? []).map((table) => ({ ...table, family: linking?.family })),
      )
      .sort((a, b) => b.folder.length - a.folder.length);
  });
}

const tablesFor = memoizePerGraph((graph, file: IndexedFile): AutoImports[] =>
  graph
    .autoImports()
    .filter(
      ({ folder, family }) => family === linkingOf(file).family && (!folder || file.path.startsWith(`${folder}/`)),
    ),
);

export const hasAutoImports = (graph: Graph, file: IndexedFile): boolean => tablesFor(graph, file).length > 0;

export function autoImported(graph: Graph, from: IndexedFile, name: string): Values | undefined {
  for (const { modules, defaults } of tablesFor(graph, from)) {
    const file = defaults.get(name);
    const found =
      moduleMember(graph, { files: modules }, name, from) ??
      (file === undefined ? undefined : moduleMember(graph, { files: [file] }, 'default', from));
    if (found) return found;
  }
  return undefined;
}

/** The names under which the file's default export is imported. */
export function autoImportNames(graph: Graph, { path }: IndexedFile): string[] {
  return graph
    .autoImports()
    .flatMap(({ defaults }) => [...defaults].flatMap(([name, file]) => (file === path ? name : [])));
}
