// Which files import which.

import { OP } from '../../languages/expression.ts';
import type { StoredImport } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import type { Edge } from './edges.ts';
import { type Graph, memoizePerGraph } from './graph.ts';
import { filesOf } from './members.ts';

export interface ResolvedImport extends StoredImport {
  /** Empty for a module from outside the project, or one that is not there. */
  files: readonly IndexedFile[];
  /** The module as it is written. */
  specifier: string;
  resolved: boolean;
}

/** The files of the innermost module on the import's path; where modules have no files, the file of what it names. */
function filesBehind(graph: Graph, file: IndexedFile, expressionId: number): IndexedFile[] {
  const links = graph.links(file);
  const values = graph.evaluate(file, expressionId);
  const own = values.flatMap((value) => (value.kind === 'module' ? filesOf(graph, value.module) : []));
  if (own.length > 0 || links.op(expressionId) !== OP.member) return own;
  const holder = filesBehind(graph, file, links.operands(expressionId)[0] ?? 0);
  return holder.length > 0 ? holder : values.flatMap((value) => (value.kind === 'symbol' ? value.symbol.file : []));
}

export const importsOf = memoizePerGraph((graph, file: IndexedFile): ResolvedImport[] => {
  const links = graph.links(file);
  return links.stored.imports.flatMap((stored) => {
    let root = stored.expressionId;
    while (links.op(root) === OP.member) root = links.operands(root)[0] ?? 0;
    // `export { a }` names something of the file's own.
    if (links.op(root) !== OP.module && links.op(root) !== OP.free) return [];
    const files = [...new Set(filesBehind(graph, file, stored.expressionId))].filter((other) => other !== file);
    const resolved =
      files.length > 0 || graph.evaluate(file, stored.expressionId).some(({ kind }) => kind !== 'foreign');
    return { ...stored, files, specifier: links.name(root) || stored.text, resolved };
  });
});

/** One edge for each imported file, at its first import. */
export function importEdges(graph: Graph, file: IndexedFile): Edge[] {
  const lines = new Map<IndexedFile, number>();
  for (const { files, line } of importsOf(graph, file))
    for (const other of files) if (!lines.has(other)) lines.set(other, line);
  return [...lines].map(([to, line]) => ({ from: file, to, file, line, kind: 'import', certainty: 'exact' }));
}

const importersByFile = memoizePerGraph((graph, _: undefined): Map<IndexedFile, Edge[]> => {
  const importers = new Map<IndexedFile, Edge[]>();
  for (const edge of graph.files.flatMap((file) => importEdges(graph, file))) {
    const imported = edge.to as IndexedFile;
    if (!importers.get(imported)?.push(edge)) importers.set(imported, [edge]);
  }
  return importers;
});

export function importerEdges(graph: Graph, file: IndexedFile): Edge[] {
  return importersByFile(graph, undefined).get(file) ?? [];
}
