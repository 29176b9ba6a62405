// How each file comes to be loaded.

import type { Graph } from '../../../engine/graph/graph.ts';
import { importsOf } from '../../../engine/graph/imports.ts';
import { filesOf } from '../../../engine/graph/members.ts';
import { deadCodeRulesOf, isGlobalScript } from '../../../engine/graph/visibility.ts';
import { SITE } from '../../../engine/indexer/links.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { OP } from '../../../languages/expression.ts';
import { fileName } from '../../../platform/workspace/paths.ts';
import { sharesNamespace } from '../dependencies.ts';
import { entryPoints, stemOf } from '../entry-points.ts';
import { addTo, perGraph } from '../pass.ts';
import { isDeclarationFile, isInProgram } from './file-kinds.ts';
import { surveyOf } from './survey.ts';

interface Loading {
  imported: Set<IndexedFile>;
  /** The files whose exports may all be used by something that the graph cannot see. */
  entered: Set<IndexedFile>;
  /** The files that are run as programs. */
  run: Set<IndexedFile>;
}

/** An alias that only a bundler knows, such as `@/cart` or `$lib/cart`. */
const ALIASED = /^(?:[~$#]|@\/|@?\w+\/.*\/)/;

/** The modules that the file uses as a whole, as in `Object.values(handlers)` or `getattr(commands, name)`. */
function passedWhole(graph: Graph, file: IndexedFile): IndexedFile[] {
  const links = graph.links(file);
  const modulesOf = (expressionId: number): IndexedFile[] =>
    graph
      .evaluate(file, expressionId)
      .flatMap((value) => (value.kind === 'module' ? filesOf(graph, value.module) : []));
  const surplus = new Map(
    links.stored.imports.flatMap(({ expressionId }) => (modulesOf(expressionId).length > 0 ? [[expressionId, 0]] : [])),
  );
  const add = (expressionId: number, amount: number): unknown =>
    surplus.has(expressionId) && surplus.set(expressionId, (surplus.get(expressionId) ?? 0) + amount);
  for (const { expressionId, kind } of surplus.size > 0 ? links.sites() : []) {
    if (kind === SITE.import) continue;
    const used = kind === SITE.call ? (links.operands(expressionId)[0] ?? 0) : expressionId;
    add(used, 1);
    if (links.op(used) === OP.member) add(links.operands(used)[0] ?? 0, -1);
  }
  return [...surplus].flatMap(([expressionId, uses]) => (uses > 0 ? modulesOf(expressionId) : []));
}

export const loadingOf = perGraph(async (pass): Promise<Loading> => {
  const { graph, pace } = pass;
  const { named, scripts } = await surveyOf(pass);
  const loading: Loading = { imported: new Set(), entered: new Set(), run: new Set(scripts) };
  const importedByCode = new Set<IndexedFile>();
  const byName = new Map<string, IndexedFile[]>();
  for (const file of graph.files) addTo(byName, fileName(stemOf(file.path).replace(/\/index$/, '')), file);
  for (const file of graph.files.filter((one) => !sharesNamespace(one))) {
    for (const { files, specifier, resolved } of importsOf(graph, file)) {
      const guessed = !resolved && ALIASED.test(specifier) ? byName.get(fileName(stemOf(specifier))) : undefined;
      for (const other of guessed ?? files) {
        loading.imported.add(other);
        if (guessed) loading.entered.add(other);
        if (file.purpose !== 'test') importedByCode.add(other);
      }
    }
    if (deadCodeRulesOf(file).api === 'entries' && file.purpose !== 'test')
      for (const other of passedWhole(graph, file)) loading.entered.add(other);
    await pace();
  }
  for (const { path, kind } of await entryPoints(pass)) {
    const file = graph.snapshot.file(path);
    if (file) loading[kind === 'package' && !isInProgram(graph, file) ? 'entered' : 'run'].add(file);
  }
  for (const file of graph.files) {
    const isLoaded =
      named.has(file) || deadCodeRulesOf(file).loadedByPath?.test(file.path) || isGlobalScript(graph, file);
    if (named.get(file) === 'build' || isDeclarationFile(file) || (isLoaded && !importedByCode.has(file)))
      loading.entered.add(file);
    await pace();
  }
  return loading;
});
