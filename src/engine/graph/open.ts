// Opens the graph of the project as it is now, or at a revision.
import { basename } from 'node:path';
import type { Call } from '../../core/call.ts';
import { importLocators } from '../../ecosystems/import-paths.ts';
import type { Layout, Linking, Module, Resolver } from '../../languages/language.ts';
import { hasChangedAboveRoot } from '../../platform/workspace/above-root.ts';
import { fileName, folderOf } from '../../platform/workspace/paths.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { indexOf } from '../indexer/index.ts';
import { Links, NO_LINKS } from '../indexer/links.ts';
import type { IndexedFile, Snapshot } from '../indexer/snapshot.ts';
import { loadAutoImports } from './auto-imports.ts';
import { createEvaluator } from './evaluate.ts';
import { type Graph, linkingOf } from './graph.ts';
import { type PreciseUses, preciseStoreOf } from './precise.ts';

const parsedLinks = new WeakMap<IndexedFile, Links>();
const graphs = new WeakMap<Snapshot, { graph: Promise<Graph>; imported: string | undefined }>();

function grouped({ files }: Snapshot, keyOf: (path: string) => string): (key: string) => string[] {
  let groups: Map<string, string[]> | undefined;
  return (key) => {
    if (!groups) {
      groups = new Map();
      for (const { path } of files) if (!groups.get(keyOf(path))?.push(path)) groups.set(keyOf(path), [path]);
    }
    return groups.get(key) ?? [];
  };
}

function layoutOf(root: string, snapshot: Snapshot): Layout {
  return {
    rootName: basename(root),
    has: (path) => snapshot.file(path) !== undefined,
    filesIn: grouped(snapshot, folderOf),
    named: grouped(snapshot, fileName),
    paths: () => snapshot.files.map(({ path }) => path),
  };
}

async function create(project: Project, snapshot: Snapshot, hasImports: boolean): Promise<Graph> {
  const files = snapshot.files.filter(({ facts }) => facts.summary.namespaces);
  const layout = layoutOf(project.root, snapshot);
  const locators = await importLocators(project, snapshot.tree, new Set(files.map((file) => linkingOf(file).family)));
  const resolverOf = memoizeWeak(
    (linking: Linking): Resolver =>
      linking.resolver?.(layout, locators.get(linking.family) ?? (() => [])) ?? ((namespace) => ({ namespace })),
  );
  const modulesOf = memoizeWeak((_: IndexedFile) => new Map<string, Module | undefined>());
  const importedFor = memoizeWeak(({ path, facts }: IndexedFile): { uses?: PreciseUses } => {
    const json = preciseStoreOf(project).get(path, facts.key);
    return json ? { uses: JSON.parse(json) as PreciseUses } : {};
  });
  const graph: Graph = {
    project,
    snapshot,
    files,
    links(file) {
      let links = parsedLinks.get(file);
      if (!links) {
        links = new Links(indexOf(project).detail(file, 'links') || NO_LINKS);
        parsedLinks.set(file, links);
      }
      return links;
    },
    precise: (file) => (hasImports ? importedFor(file).uses : undefined),
    resolve(specifier, from) {
      const modules = modulesOf(from);
      if (!modules.has(specifier)) modules.set(specifier, resolverOf(linkingOf(from))(specifier, from.path));
      return modules.get(specifier);
    },
    autoImports: await loadAutoImports(snapshot, files),
    evaluate: (file, expressionId) => evaluate(file, expressionId),
  };
  const evaluate = createEvaluator(graph);
  return graph;
}

export function graphOf(project: Project, snapshot: Snapshot): Promise<Graph> {
  // A SCIP import, by this process or another, changes edges without changing a file.
  const [known, imported] = [graphs.get(snapshot), preciseStoreOf(project).version()];
  if (known && known.imported === imported && !hasChangedAboveRoot(project)) return known.graph;
  const graph = create(project, snapshot, imported !== undefined);
  graphs.set(snapshot, { graph, imported });
  return graph;
}

export async function openGraph(project: Project, call: Call, revision?: string): Promise<Graph> {
  return graphOf(project, await indexOf(project).snapshot(call, revision));
}
