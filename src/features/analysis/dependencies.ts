// Which files each file depends on.
import { linkingOf } from '../../engine/graph/graph.ts';
import { importsOf } from '../../engine/graph/imports.ts';
import { resolveSite } from '../../engine/graph/sites.ts';
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import { perGraph } from './pass.ts';

/** In such a language a file needs no import to use its neighbours, and an import may name a whole package. */
export const sharesNamespace = (file: IndexedFile): boolean => linkingOf(file).visibility === 'namespace';

/** Test files are left out: they depend on everything, and nothing on them. */
export const fileDependencies = perGraph(async ({ graph, pace }) => {
  const shared = new Set<string>();
  for (const { facts } of graph.files.filter(sharesNamespace)) {
    for (const { name, parent, owner } of facts.definitions) if (parent < 0 && !owner) shared.add(name);
    await pace();
  }
  const dependencies = new Map<IndexedFile, Set<IndexedFile>>();
  for (const file of graph.files.filter(({ purpose }) => purpose !== 'test')) {
    const used = new Set<IndexedFile>();
    for (const { files } of importsOf(graph, file))
      if (!sharesNamespace(file) || files.length === 1) for (const other of files) used.add(other);
    for (const site of sharesNamespace(file) ? graph.links(file).sites() : []) {
      if (!shared.has(site.name)) continue;
      for (const { symbol, certainty } of resolveSite(graph, file, site).targets)
        if (certainty !== 'possible' && symbol.file !== file) used.add(symbol.file);
      await pace();
    }
    dependencies.set(file, used);
    await pace();
  }
  return dependencies;
});
