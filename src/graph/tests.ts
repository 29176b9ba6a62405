// The tests that reach a place.
import type { Edge } from './edges.ts';
import { type Graph, hasTrait } from './graph.ts';
import { usesOf } from './steps.ts';
import type { Place } from './symbol.ts';

/** For each test, the edge out of it that leads towards the places, the most telling test first. */
export function testEdges(graph: Graph, places: readonly Place[]): (Edge & { depth: number })[] {
  const edges = places.flatMap((place) => usesOf(graph, place));
  return edges
    .filter(({ from }) => 'definition' in from && hasTrait(graph, from, 'test'))
    .map((edge) => ({ ...edge, depth: 1 }));
}
