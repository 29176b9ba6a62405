// The edges of a trace: those within some steps of the target, or a chain from one place to another.

import type { Call } from '../../core/call.ts';
import { parseDataReference } from '../../core/references.ts';
import { byPath } from '../../platform/workspace/tree.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { emptyStack, type Stack, stackInto, stackOf } from './application/stack.ts';
import { type Edge, edgesOutOf } from './edges.ts';
import type { Graph } from './graph.ts';
import { placesOf } from './places.ts';
import { CERTAINTIES } from './sites.ts';
import { fileOf, isSymbol, isWithin, type Place, refOf } from './symbol.ts';
import { testEdges } from './tests.ts';
import type { TraceRequest } from './trace-result.ts';
import { TRAVERSALS, type Traversal } from './traversals.ts';

export type Reached = Edge & { depth: number };

const MAX_VISITED = 400;
const MAX_VISITED_FOR_PATH = 4000;

const isFollowed = ({ certainty, through, via }: Edge): boolean => certainty !== 'possible' || !!through || !!via;

function walk(
  graph: Graph,
  stack: Stack,
  starts: readonly Place[],
  { edges, next }: Traversal,
  maxDepth: number,
): { reached: Reached[]; cut: boolean } {
  // Everything beyond a place that was reached by a guess is only possible too.
  const visits = new Map(starts.map((place) => [place, { depth: 0, doubtful: false }]));
  const reached: Reached[] = [];
  let cut = false;
  for (const [place, { depth, doubtful }] of visits) {
    for (const edge of edges(graph, place, stack)) {
      const certainty = doubtful ? 'possible' : edge.certainty;
      reached.push({ ...edge, certainty, depth: depth + 1 });
      const isTopLevel = !('definition' in edge[next]) && edge.kind !== 'import';
      if (depth + 1 >= maxDepth || !isFollowed(edge) || visits.has(edge[next]) || isTopLevel) continue;
      cut ||= visits.size >= MAX_VISITED + starts.length;
      if (!cut) visits.set(edge[next], { depth: depth + 1, doubtful: certainty === 'possible' });
    }
  }
  return { reached, cut };
}

/** The shortest chain of calls, or failing that of calls and other uses. */
function pathBetween(
  graph: Graph,
  stack: Stack,
  starts: readonly Place[],
  ends: readonly Place[],
  lastSteps: readonly Edge[] = [],
): { reached: Reached[]; cut: boolean } {
  const isEnd = (place: Place): boolean =>
    ends.some((end) => ('definition' in end ? 'definition' in place && isWithin(place, end) : fileOf(place) === end));
  let cut = false;
  for (const kinds of [['call'], ['call', 'reference']]) {
    const chains = new Map<Place, Edge[]>(starts.map((place) => [place, []]));
    for (const [place, chain] of chains) {
      for (const edge of [...edgesOutOf(graph, place), ...stack.outOf(place)]) {
        const isLast = lastSteps.includes(edge);
        if (!isLast && (!kinds.includes(edge.kind) || !isFollowed(edge) || chains.has(edge.to))) continue;
        if (isLast || isEnd(edge.to))
          return { reached: [...chain, edge].map((step, index) => ({ ...step, depth: index + 1 })), cut: false };
        cut ||= chains.size >= MAX_VISITED_FOR_PATH;
        // Creating an object does not run its methods.
        const runs = 'definition' in edge.to && !/^(?:class|struct|interface|enum)$/.test(edge.to.definition.kind);
        if (runs && chains.size < MAX_VISITED_FOR_PATH) chains.set(edge.to, [...chain, edge]);
      }
    }
  }
  return { reached: [], cut };
}

function ordered(edges: readonly Reached[], next: Traversal['next']): Reached[] {
  const keptIn = memoizeWeak((_: IndexedFile) => new Map<number, Reached[]>());
  const isSamePlace = (a: Place, b: Place): boolean => a === b || refOf(a) === refOf(b);
  const isPossible = ({ certainty }: Edge): number => Number(certainty === 'possible');
  const isOther = ({ file }: Edge): number => Number(file.purpose !== 'source');
  return edges
    .toSorted(
      (a, b) =>
        isPossible(a) - isPossible(b) ||
        Number(!a.through) - Number(!b.through) ||
        a.depth - b.depth ||
        isOther(a) - isOther(b) ||
        byPath(a.file, b.file) ||
        a.line - b.line ||
        CERTAINTIES.indexOf(a.certainty) - CERTAINTIES.indexOf(b.certainty),
    )
    .filter((edge) => {
      const onLine = keptIn(edge.file).get(edge.line) ?? [];
      // A line that surely leads to one target need not be offered again as a guess at another.
      const isCovered = (kept: Reached): boolean =>
        (next === 'from' && edge.certainty === 'possible' && kept.certainty !== 'possible') ||
        (isSamePlace(kept.from, edge.from) && isSamePlace(kept.to, edge.to));
      if (onLine.some((kept) => kept.depth === edge.depth && isCovered(kept))) return false;
      keptIn(edge.file).set(edge.line, [...onLine, edge]);
      return true;
    });
}

/** Loads only those edges across the stack that the request can reach. */
export async function stackFor(
  graph: Graph,
  places: readonly Place[],
  { to, direction, depth }: TraceRequest,
): Promise<Stack> {
  if (to !== undefined) return stackOf(graph);
  if (/^(?:imports|importers|implementations)$/.test(direction)) return emptyStack(graph);
  return depth === 1 && /^(?:callers|references)$/.test(direction) ? stackInto(graph, places) : stackOf(graph);
}

export async function follow(
  graph: Graph,
  stack: Stack,
  places: readonly Place[],
  { direction, depth }: TraceRequest,
): Promise<{ reached: Reached[]; cut: boolean }> {
  if (direction === 'tests') return testEdges(graph, stack, places);
  const { reached, cut } = walk(graph, stack, places, TRAVERSALS[direction], depth);
  return { reached: ordered(reached, TRAVERSALS[direction].next), cut };
}

/** A table or a variable is reached by a last step from the code that uses it. */
export async function pathTo(
  project: Project,
  graph: Graph,
  stack: Stack,
  starts: readonly Place[],
  to: string,
  call: Call,
): Promise<{ reached: Reached[]; cut: boolean }> {
  const named = parseDataReference(to);
  if (!named) return pathBetween(graph, stack, starts, (await placesOf(project, graph, to, call)).places);
  const { findData, edgesTo } = await import('./application/data-reference.ts');
  const uses = edgesTo(graph, await findData(graph, named));
  const outOf = (place: Place): Edge[] => [
    ...uses.filter(({ from }) => from === place || (isSymbol(from) && isSymbol(place) && isWithin(from, place))),
    ...stack.outOf(place),
  ];
  return pathBetween(graph, { ...stack, outOf }, starts, [], uses);
}
