// Which files import which.

import { isGlobalName, OP } from '../../languages/expression.ts';
import { templateReferenceIn } from '../../languages/template-names.ts';
import { SITE, type StoredImport } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { hasAutoImports } from './auto-imports.ts';
import type { Edge } from './edges.ts';
import { type Graph, linkingOf, memoizePerGraph } from './graph.ts';
import { filesOf, moduleMember } from './members.ts';
import { parentOf, type Sym } from './symbol.ts';

export interface ResolvedImport extends StoredImport {
  /** Empty for a module from outside the project, or one that is not there. */
  files: readonly IndexedFile[];
  /** The module as it is written. */
  specifier: string;
  resolved: boolean;
}

/**
 * The files of the innermost module on the import's path. If modules have no files, it is the file of the imported
 * definition.
 */
function filesBehind(graph: Graph, file: IndexedFile, expressionId: number): IndexedFile[] {
  const links = graph.links(file);
  const values = graph.evaluate(file, expressionId);
  const own = values.flatMap((value) => (value.kind === 'module' ? filesOf(graph, value.module) : []));
  // A name from a library may be guessed to be a member of a project interface. Such a guess is not an import of that
  // file.
  const isGuessedMember = (symbol: Sym, guessed?: boolean): boolean =>
    !!guessed && parentOf(symbol)?.definition.kind === 'interface';
  const defining = values.flatMap((value) =>
    value.kind === 'symbol' && !isGuessedMember(value.symbol, value.guessed) ? value.symbol.file : [],
  );
  if (links.op(expressionId) === OP.free && own.length === 0) return defining;
  if (own.length > 0 || links.op(expressionId) !== OP.member) return own;
  const holder = filesBehind(graph, file, links.operands(expressionId)[0] ?? 0);
  return holder.length > 0 ? holder : defining;
}

function writtenImports(graph: Graph, file: IndexedFile): ResolvedImport[] {
  const links = graph.links(file);
  return links.stored.imports.flatMap((stored) => {
    let root = stored.expressionId;
    while (links.op(root) === OP.member) root = links.operands(root)[0] ?? 0;
    // `export { a }` refers to the file's own definition, and imports nothing.
    if (links.op(root) !== OP.module && links.op(root) !== OP.free) return [];
    const files = [...new Set(filesBehind(graph, file, stored.expressionId))].filter((other) => other !== file);
    const resolved =
      files.length > 0 || graph.evaluate(file, stored.expressionId).some(({ kind }) => kind !== 'foreign');
    return { ...stored, files, specifier: links.name(root) || stored.text, resolved };
  });
}

/** A use of another file's definition through an auto-import or a global name counts as an import of that file. */
function implicitImports(graph: Graph, file: IndexedFile): ResolvedImport[] {
  const links = graph.links(file);
  // In other languages a free name may be any file's, with no global name involved.
  if (linkingOf(file).visibility !== 'exports') return [];
  if (!hasAutoImports(graph, file) && !links.stored.names.some(isGlobalName)) return [];
  const byName = new Map<string, ResolvedImport>();
  for (const { name, line, kind, expressionId: used } of links.sites()) {
    const named = kind === SITE.call ? (links.operands(used)[0] ?? 0) : used;
    // In a template, a name is first looked up among the component's members.
    const expressionId = links.op(named) === OP.either ? (links.operands(named).at(-1) ?? 0) : named;
    if (links.op(expressionId) !== OP.free || byName.has(name)) continue;
    const values = graph.evaluate(file, expressionId);
    const files = (values[0] === graph.evaluate(file, named)[0] ? values : []).flatMap((value) =>
      value.kind === 'symbol' && value.symbol.file !== file ? value.symbol.file : [],
    );
    if (files.length > 0)
      byName.set(name, { expressionId, line, text: name, specifier: name, files, resolved: true, lazy: true });
  }
  return [...byName.values()];
}

/** Rendering, including or extending a template counts as an import of its file. */
function templateImports(graph: Graph, file: IndexedFile): ResolvedImport[] {
  const links = graph.links(file);
  if (!links.stored.names.some(templateReferenceIn)) return [];
  return links.sites().flatMap(({ name, line, expressionId: call }) => {
    const [expressionId = 0] = templateReferenceIn(name) ? links.operands(call) : [];
    const files = graph
      .evaluate(file, expressionId)
      .flatMap((value) => (value.kind === 'symbol' ? value.symbol.file : []));
    const text = files[0]?.path;
    return text ? { expressionId, line, text, specifier: text, files, resolved: true, lazy: true as const } : [];
  });
}

export const importsOf = memoizePerGraph((graph, file: IndexedFile): ResolvedImport[] => [
  ...writtenImports(graph, file),
  ...implicitImports(graph, file),
  ...templateImports(graph, file),
]);

/** One edge for each imported file, at its first import. */
export function importEdges(graph: Graph, file: IndexedFile): Edge[] {
  const lines = new Map<IndexedFile, number>();
  for (const { files, line } of importsOf(graph, file))
    for (const other of files) lines.set(other, Math.min(line, lines.get(other) ?? line));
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

export function isDefaultExport(graph: Graph, symbol: Sym): boolean {
  const values = moduleMember(graph, { files: [symbol.file.path] }, 'default', symbol.file) ?? [];
  return values.some((value) => value.kind === 'symbol' && value.symbol === symbol);
}

/** The lines that import the symbol's file whole, or its default export. Neither kind of import has a site. */
function defaultImportLines(graph: Graph, file: IndexedFile, symbol: Sym): number[] {
  const links = graph.links(file);
  return importsOf(graph, file)
    .filter(({ files }) => files.includes(symbol.file))
    .filter(({ expressionId }) => links.op(expressionId) === OP.module || links.name(expressionId) === 'default')
    .map(({ line }) => line);
}

export const importsDefaultExport = (graph: Graph, file: IndexedFile, line: number, symbol: Sym): boolean =>
  isDefaultExport(graph, symbol) && defaultImportLines(graph, file, symbol).includes(line);

/** The imports of a default export, such as `import Cart from './cart'` and `const cart = require('./cart')`. */
export function defaultImportEdges(graph: Graph, symbol: Sym): Edge[] {
  if (!isDefaultExport(graph, symbol)) return [];
  return importerEdges(graph, symbol.file).flatMap((edge) =>
    defaultImportLines(graph, edge.file, symbol).map((line) => ({ ...edge, to: symbol, line })),
  );
}
