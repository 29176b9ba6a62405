// The queries through which frameworks learn about the project. Arguments and answers are plain data, and no query
// parses a file, so it is cheap to check whether an answer has changed.
import type { Site } from '../../indexer/links.ts';
import { edgesInto } from '../edges.ts';
import { type Graph, symbolsNamed } from '../graph.ts';
import { importerEdges } from '../imports.ts';
import { resolveSite } from '../sites.ts';
import { symbolsIn } from '../symbol.ts';
import { filesMatching, isServed, servedFiles, versionOf } from './texts.ts';

export const QUERIES = {
  /** This is asked for each file whose text or tree is read, so that a change to the file invalidates the result. */
  version(graph: Graph, path: string) {
    const file = graph.snapshot.file(path);
    return file && versionOf(file);
  },
  paths: (graph: Graph) => servedFiles(graph).map(({ path }) => path),
  async codeMatching(graph: Graph, identifiers: readonly string[], source: string, flags: string) {
    const code = servedFiles(graph).filter(({ language }) => language.codeRules);
    const found = await filesMatching(graph, code, { identifiers, pattern: new RegExp(source, flags) });
    return found.map(({ path }) => path);
  },
  /** A line may hold the name twice, as in `users.list, orders.list`, so the use nearest to the column counts. */
  definition(graph: Graph, path: string, name: string, line: number, column: number) {
    const file = graph.snapshot.file(path);
    if (!file) return undefined;
    const offBy = (site: Site): number => Math.abs(column - site.column);
    const [site] = graph
      .links(file)
      .sites(name)
      .filter((one) => one.line === line)
      .sort((a, b) => offBy(a) - offBy(b));
    const symbol =
      site && resolveSite(graph, file, site).targets.find(({ certainty }) => certainty !== 'possible')?.symbol;
    return symbol && { path: symbol.file.path, name: symbol.definition.name, line: symbol.definition.line };
  },
  /** Returns no uses if no symbol is defined there. */
  uses(graph: Graph, path: string, name: string, line: number) {
    const file = graph.snapshot.file(path);
    const symbol =
      file && symbolsIn(file).find(({ definition }) => definition.line === line && definition.name === name);
    if (!symbol) return undefined;
    return edgesInto(graph, symbol, (files) => files.filter(isServed)).map((edge) => ({
      path: edge.file.path,
      line: edge.line,
      // A call on a value of unknown type must refer to this symbol if nothing else has its name.
      isOnlyGuess: edge.certainty === 'possible' && symbolsNamed(graph, name).length === 1,
    }));
  },
  importers(graph: Graph, path: string) {
    const imported = graph.snapshot.file(path);
    return (imported ? importerEdges(graph, imported) : []).flatMap(({ file }) => (isServed(file) ? file.path : []));
  },
  modulePath(graph: Graph, specifier: string, from: string) {
    const file = graph.snapshot.file(from);
    const module = file && graph.resolve(specifier, file);
    return module && (module.files?.length === 1 && !module.namespace ? module.files[0] : '');
  },
};

type Queries = typeof QUERIES;

/** Runs a query on the graph that the work is about. */
export type Ask = <Name extends keyof Queries>(
  name: Name,
  ...args: Parameters<Queries[Name]> extends [Graph, ...infer Rest] ? Rest : never
) => ReturnType<Queries[Name]>;
