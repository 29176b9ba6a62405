// One step from a place in each direction that `trace` offers.

import { isData, isTitle, isType } from '../../core/definitions.ts';
import type { Stack } from './application/stack.ts';
import { type Edge, edgesInto, edgesOutOf, implementationEdges } from './edges.ts';
import { type Graph, hasTrait } from './graph.ts';
import { defaultImportEdges, importEdges, importerEdges } from './imports.ts';
import { fileOf, isSymbol, type Place, type Sym, symbolsIn } from './symbol.ts';
import { renderedWith } from './templates.ts';
import type { Direction } from './trace-result.ts';

/** For a file, the uses that other files make of its definitions. */
function usesOf(graph: Graph, place: Place): Edge[] {
  if (isSymbol(place)) return edgesInto(graph, renderedWith(place));
  const symbols = symbolsIn(place).filter(({ definition: { kind } }) => !isTitle(kind) && kind !== 'impl');
  return symbols
    .flatMap((symbol) => edgesInto(graph, symbol))
    .filter(
      ({ file, certainty, through }) =>
        file !== place && (certainty !== 'possible' || through || place.language.role === 'template'),
    );
}

function calleesIn(graph: Graph, place: Place): Edge[] {
  const calls = edgesOutOf(graph, place).filter(({ kind }) => kind === 'call');
  // Constructing a type is one call, shown at its constructor if it has one.
  const constructing = new Set(
    calls.filter(({ to }) => isSymbol(to) && hasTrait(graph, to, 'constructor')).map(({ line }) => line),
  );
  return calls.filter(({ to, line }) => !(isSymbol(to) && isType(to.definition.kind) && constructing.has(line)));
}

export interface Traversal {
  edges(graph: Graph, place: Place, stack: Stack): Edge[];
  /** The end of an edge from which the next step starts. */
  next: 'from' | 'to';
}

/** Every import of a definition. */
const importsOfSymbol = (graph: Graph, symbol: Sym): Edge[] => [
  ...edgesInto(graph, symbol).filter(({ kind }) => kind === 'import'),
  ...defaultImportEdges(graph, symbol),
];

/** A constant, an interface, a page's component or a file may have uses but no calls. Its uses then count as its callers. */
const isUncallable = (place: Place): boolean =>
  !isSymbol(place) ||
  isData(place.definition.kind) ||
  /^(?:interface|type|struct|enum|module|component)$/.test(place.definition.kind);

export const TRAVERSALS: Record<Exclude<Direction, 'tests'>, Traversal> = {
  callers: {
    next: 'from',
    edges(graph, place, stack) {
      const uses = usesOf(graph, place).filter(({ kind }) => kind !== 'import');
      const calls = uses.filter(({ kind }) => kind === 'call');
      const own = calls.length === 0 && isUncallable(place) ? uses : calls;
      // A link or a form that names a route is the closest thing to a caller that a handler has.
      return [...own, ...stack.into(place)];
    },
  },
  callees: {
    next: 'to',
    edges: (graph, place, stack) => [
      ...calleesIn(graph, place),
      ...stack.outOf(place).filter(({ kind }) => kind === 'call'),
    ],
  },
  references: {
    next: 'from',
    edges: (graph, place, stack) => [
      ...usesOf(graph, place),
      ...(isSymbol(place) ? defaultImportEdges(graph, place) : []),
      ...stack.into(place),
    ],
  },
  implementations: {
    next: 'from',
    edges: (graph, place) =>
      (isSymbol(place)
        ? [place]
        : symbolsIn(place).filter(({ definition: { kind } }) => isType(kind) || kind === 'module')
      ).flatMap((symbol) => implementationEdges(graph, symbol)),
  },
  imports: { next: 'to', edges: (graph, place) => importEdges(graph, fileOf(place)) },
  importers: {
    next: 'from',
    edges: (graph, place) => (isSymbol(place) ? importsOfSymbol(graph, place) : importerEdges(graph, place)),
  },
};
