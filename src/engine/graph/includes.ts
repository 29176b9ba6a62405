// Decides between definitions of one name by the files that a file includes, as in C.

import { isType } from '../../core/definitions.ts';
import { prefer } from '../../core/prefer.ts';
import { OP } from '../../languages/expression.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { type Graph, linkingOf, memoizePerGraph } from './graph.ts';
import type { Sym } from './symbol.ts';

/** The file itself, and all that it includes, directly or not. */
const includedBy = memoizePerGraph((graph, start: IndexedFile): ReadonlySet<IndexedFile> => {
  const files = new Set([start]);
  for (const file of files) {
    const links = graph.links(file);
    for (const { expressionId } of links.stored.imports) {
      const module = links.op(expressionId) === OP.module ? graph.resolve(links.name(expressionId), file) : undefined;
      for (const included of module?.files?.flatMap((path) => graph.snapshot.file(path) ?? []) ?? [])
        files.add(included);
    }
  }
  return files;
});

/**
 * Of several types with one name, `from` uses one that it includes. A macro replaces a function only where it is
 * included.
 */
export function narrowByIncludes(graph: Graph, symbols: readonly Sym[], from: IndexedFile): readonly Sym[] {
  if (!linkingOf(from).openTypes && symbols.every(({ definition }) => isType(definition.kind)))
    return prefer(symbols, ({ file }) => includedBy(graph, from).has(file));
  const macros = symbols.filter(({ definition }) => definition.kind === 'macro');
  if (macros.length === 0 || macros.length === symbols.length) return symbols;
  const included = includedBy(graph, from);
  const others = symbols.filter((symbol) => !macros.includes(symbol));
  const visible = macros.filter(({ file }) => included.has(file));
  if (visible.length === 0) return others;
  // Where both are included, a condition usually picks one of them.
  return others.some(({ file }) => included.has(file)) ? symbols : visible;
}
