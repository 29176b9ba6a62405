// The entry points: programs, and the files that a package exports.
import type { EntryPoint } from '../../ecosystems/ecosystem.ts';
import { readManifests } from '../../ecosystems/manifests.ts';
import { ProjectFiles } from '../../ecosystems/project-files.ts';
import { ECOSYSTEMS } from '../../ecosystems/registry.ts';
import { linkingOf } from '../../engine/graph/graph.ts';
import { isOwnCode, perGraph } from './pass.ts';

export type { EntryPoint };

export const stemOf = (path: string): string => path.replace(/(?:\.d)?\.\w+$/, '');

const projectOf = perGraph(async ({ graph, classifier }) => {
  const files = new ProjectFiles(graph.snapshot.tree);
  return { files, manifests: (await readManifests(files, classifier)).manifests };
});

/** The families of languages in which the project has a package with a name, which others may install. */
export const publishedFamilies = perGraph(async (pass) => {
  const { manifests } = await projectOf(pass);
  const published = ECOSYSTEMS.filter(({ name }) => manifests.some((one) => one.ecosystem === name && one.name));
  return new Set(published.map(({ imports }) => imports?.family));
});

/** Ordered by depth, shallowest first. */
export const entryPoints = perGraph(async (pass): Promise<EntryPoint[]> => {
  const { graph, classifier, pace } = pass;
  const { files, manifests } = await projectOf(pass);
  const entries: EntryPoint[] = [];
  for (const { name, imports, entryPoints: find } of ECOSYSTEMS) {
    const sources = graph.files.filter((file) => linkingOf(file).family === imports?.family);
    const [anyFile] = sources;
    if (!find || !anyFile) continue;
    const found = await find({
      files,
      manifests: manifests.filter(({ ecosystem }) => ecosystem === name),
      sources: sources.map(({ path }) => path),
      ownSources: sources.flatMap((file) => (isOwnCode(file) && !classifier.isAuxiliary(file.path) ? file.path : [])),
      resolve: (specifier) => graph.resolve(specifier, anyFile)?.files ?? [],
    });
    for (const entry of found) entries.push(entry);
    await pace();
  }
  for (const file of graph.files.filter(isOwnCode)) {
    if (graph.links(file).stored.isEntryPoint) entries.push({ path: file.path, kind: 'program' });
    await pace();
  }
  const distinct = new Map(entries.map((entry) => [`${entry.kind} ${entry.path}`, entry]));
  return [...distinct.values()].sort((a, b) => a.path.split('/').length - b.path.split('/').length);
});
