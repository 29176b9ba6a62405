// The symbols or files that a reference means to the graph.
import type { Call } from '../../core/call.ts';
import { definitionAt } from '../../core/definitions.ts';
import { LoreError } from '../../core/errors.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import type { Project } from '../../project/project.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { resolveTarget } from '../reading/target.ts';
import type { Graph } from './graph.ts';
import { definitionsOf } from './namespaces.ts';
import { type Place, type Sym, symbolsIn } from './symbol.ts';

/** The definition whose name is on the line, else the innermost that holds it. */
function symbolAt(file: IndexedFile, line: number): Sym | undefined {
  const symbols = symbolsIn(file);
  const innermost = definitionAt(file.facts.definitions, line);
  return (
    symbols.find(({ definition }) => definition.line === line) ??
    symbols.find(({ definition }) => definition === innermost)
  );
}

/** A prototype beside its definition would give each caller twice. */
function withoutRepeats(graph: Graph, symbols: readonly Sym[]): Sym[] {
  const all = new Set(symbols);
  return [...all].filter((symbol) => !definitionsOf(graph, symbol).some((defined) => all.has(defined)));
}

export async function placesOf(project: Project, graph: Graph, reference: string, call: Call): Promise<Place[]> {
  const { snapshot } = graph;
  const target = await resolveTarget(
    project,
    reference,
    call,
    snapshot.commit ? await treeAt(project, snapshot.commit) : undefined,
  );
  const indexed = (path: string): IndexedFile => {
    const file = snapshot.file(path);
    if (file) return file;
    const [indexing] = snapshot.gaps;
    throw indexing
      ? new LoreError('indexing', indexing.message)
      : new LoreError(
          'not-found',
          `${path} is not indexed: git ignores it, or it is a link. Use \`search\` for its names.`,
        );
  };
  const same = (file: IndexedFile, { name, line }: Sym['definition']): Sym[] =>
    symbolsIn(file).filter(({ definition }) => definition.name === name && definition.line === line);
  switch (target.kind) {
    case 'folder':
      return graph.files.filter(({ path }) => path.startsWith(target.path && `${target.path}/`));
    case 'name':
      return withoutRepeats(
        graph,
        target.symbols.flatMap(({ file, definition }) => same(indexed(file.path), definition)),
      );
    case 'file':
      return [indexed(target.file.path)];
    case 'definitions':
      return withoutRepeats(
        graph,
        target.definitions.flatMap((definition) => same(indexed(target.file.path), definition)),
      );
    case 'lines': {
      const file = indexed(target.file.path);
      const { startLine, endLine } = target.span;
      const inside = symbolsIn(file).filter(({ definition: { line } }) => startLine < line && line <= endLine);
      const symbols = [symbolAt(file, startLine) ?? [], inside].flat();
      return symbols.length > 0 ? symbols : [file];
    }
  }
}
