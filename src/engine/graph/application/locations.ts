// The graph's places for the lines that a framework points at.
import { definitionAt, isDefinedInMethod } from '../../../core/definitions.ts';
import type { Location } from '../../../ecosystems/frameworks/framework.ts';
import type { Graph } from '../graph.ts';
import { type Place, type Sym, symbolsIn } from '../symbol.ts';

/** Drops the syntax tree that a `Code` carries, so that the location can be stored. */
export const plainLocation = ({ path, startLine, endLine }: Location): Location => ({ path, startLine, endLine });

export const locationOfLine = (path: string, line: number): Location => ({ path, startLine: line, endLine: line });

/** Finds the definition that covers exactly those lines. An inline handler has none. */
export function symbolFor(graph: Graph, { path, startLine, endLine }: Location): Sym | undefined {
  const file = graph.snapshot.file(path);
  return (file ? symbolsIn(file) : []).findLast(
    ({ definition }) =>
      definition.endLine === endLine && definition.startLine <= startLine && startLine <= definition.line + 1,
  );
}

/** The definition or file in which the lines lie. */
export function placeFor(graph: Graph, location: Location): Place | undefined {
  const file = graph.snapshot.file(location.path);
  if (!file) return undefined;
  const around = definitionAt(file.facts.definitions, location.startLine);
  const isInside = around && around.endLine >= location.endLine;
  const exact = symbolFor(graph, location);
  // A line such as `@order = Order.new` defines a field, but it is the method around it that runs the line.
  if (exact && !isDefinedInMethod(file.facts.definitions, exact.definition)) return exact;
  return symbolsIn(file).find(({ definition }) => isInside && definition === around) ?? file;
}
