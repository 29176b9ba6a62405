// Which files each file depends on.
import { type Graph, linkingOf } from '../../engine/graph/graph.ts';
import { importsOf } from '../../engine/graph/imports.ts';
import { filesOf } from '../../engine/graph/members.ts';
import { resolveSite } from '../../engine/graph/sites.ts';
import { symbolsIn } from '../../engine/graph/symbol.ts';
import { isTest } from '../../engine/graph/test-cases.ts';
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import { OP, type Op } from '../../languages/expression.ts';
import { parentOf } from '../../languages/paths.ts';
import { perGraph } from './pass.ts';

const PATH_STEPS: ReadonlySet<Op> = new Set([OP.member, OP.call, OP.instance]);
const PATH_STARTS: ReadonlySet<Op> = new Set([OP.free, OP.freeType, OP.module]);

/** In such a language a file needs no import to use its neighbours, and an import may name a whole package. */
export const sharesNamespace = (file: IndexedFile): boolean => linkingOf(file).visibility === 'namespace';

/** Some languages keep tests in the file that they test. */
function outsideTests(graph: Graph, file: IndexedFile): (use: { line: number }) => boolean {
  const tests = symbolsIn(file).filter((symbol) => symbol.definition.kind === 'test' || isTest(graph, symbol));
  return ({ line }) => !tests.some(({ definition }) => definition.startLine <= line && line <= definition.endLine);
}

/**
 * Finds the other package that a path such as `store::disk::open` starts with. That package may only re-export the
 * name.
 */
function packageAtStart(graph: Graph, file: IndexedFile, expressionId: number): IndexedFile[] {
  const links = graph.links(file);
  let start = expressionId;
  while (PATH_STEPS.has(links.op(start))) start = links.operands(start)[0] ?? 0;
  if (!PATH_STARTS.has(links.op(start))) return [];
  const files = graph
    .evaluate(file, start)
    .flatMap((value) => (value.kind === 'module' ? filesOf(graph, value.module) : []));
  return files.filter(({ path }) => parentOf(path) !== '' && !file.path.startsWith(`${parentOf(path)}/`));
}

/** Tests are left out: they depend on everything, and nothing on them. */
export const fileDependencies = perGraph(async ({ graph, pace }) => {
  const shared = new Set<string>();
  for (const { facts } of graph.files.filter(sharesNamespace)) {
    for (const { name, parent, owner } of facts.definitions) if (parent < 0 && !owner) shared.add(name);
    await pace();
  }
  const dependencies = new Map<IndexedFile, Set<IndexedFile>>();
  for (const file of graph.files.filter(({ purpose }) => purpose !== 'test')) {
    const used = new Set<IndexedFile>();
    const counts = outsideTests(graph, file);
    const imports = importsOf(graph, file).filter(counts);
    for (const { files } of imports)
      if (!sharesNamespace(file) || files.length === 1) for (const other of files) used.add(other);
    for (const site of sharesNamespace(file) ? graph.links(file).sites().filter(counts) : []) {
      if (!shared.has(site.name)) continue;
      for (const { symbol, certainty } of resolveSite(graph, file, site).targets)
        if (certainty !== 'possible' && symbol.file !== file) used.add(symbol.file);
      await pace();
    }
    // If a package can be used without an import, a qualified path may be the only sign of the dependency.
    if (linkingOf(file).implicitModules)
      for (const { expressionId } of [...imports, ...graph.links(file).sites().filter(counts)])
        for (const other of packageAtStart(graph, file, expressionId)) used.add(other);
    dependencies.set(file, used);
    await pace();
  }
  return dependencies;
});
