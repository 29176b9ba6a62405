// `trace` walks the graph from a target, or finds the path from one symbol to another.

import type { Call } from '../../core/call.ts';
import type { Gap } from '../../core/gaps.ts';
import { pageOf } from '../../core/pages.ts';
import { someOf } from '../../core/phrases.ts';
import { type DataReference, parseDataReference, spanText } from '../../core/references.ts';
import { clip } from '../../core/text.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import { byPath } from '../../platform/workspace/tree.ts';
import type { Project } from '../../project/project.ts';
import { flawGaps } from '../indexer/coverage.ts';
import { emptyStack, type Stack, stackInto, stackOf } from './application/stack.ts';
import { type Edge, edgesOutOf } from './edges.ts';
import { filesUsing, type Graph, hasTrait } from './graph.ts';
import { importsOf } from './imports.ts';
import { openGraph } from './open.ts';
import { placesOf } from './places.ts';
import { CERTAINTIES } from './sites.ts';
import { fileOf, isSymbol, isWithin, type Place, refOf, symbolsIn } from './symbol.ts';
import { renderedWith } from './templates.ts';
import { testEdges } from './tests.ts';
import { describeMention, unsearchedGaps, withAccount } from './trace-account.ts';
import type { TraceEdge, TraceRequest, TraceResult } from './trace-result.ts';
import { TRAVERSALS, type Traversal } from './traversals.ts';

type Reached = Edge & { depth: number };

const MOST_TARGETS = 5;
const MOST_OTHER_USES = 3;
const MOST_VISITED = 400;
const MOST_VISITED_FOR_PATH = 4000;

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
      cut ||= visits.size >= MOST_VISITED + starts.length;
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
        cut ||= chains.size >= MOST_VISITED_FOR_PATH;
        // Making an object does not run its methods.
        const runs = 'definition' in edge.to && !/^(?:class|struct|interface|enum)$/.test(edge.to.definition.kind);
        if (runs && chains.size < MOST_VISITED_FOR_PATH) chains.set(edge.to, [...chain, edge]);
      }
    }
  }
  return { reached: [], cut };
}

function ordered(edges: readonly Reached[], next: Traversal['next']): Reached[] {
  const seen = new Set<string>();
  const siteOf = ({ file, line, depth }: Reached): string => `${file.path} ${line} ${depth}`;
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
      // A line that certainly leads to one target is not also listed as a guess for another.
      if (next === 'from' && edge.certainty === 'possible' && seen.has(siteOf(edge))) return false;
      if (edge.certainty !== 'possible') seen.add(siteOf(edge));
      return seen.size < seen.add(`${siteOf(edge)} ${refOf(edge.from)} ${refOf(edge.to)}`).size;
    });
}

/** As much of the edges that cross the stack as the request can meet. */
async function stackFor(
  graph: Graph,
  places: readonly Place[],
  { to, direction, depth }: TraceRequest,
): Promise<Stack> {
  if (to !== undefined) return stackOf(graph);
  if (/^(?:imports|importers|implementations)$/.test(direction)) return emptyStack(graph);
  return depth === 1 && /^(?:callers|references)$/.test(direction) ? stackInto(graph, places) : stackOf(graph);
}

async function follow(
  graph: Graph,
  stack: Stack,
  places: readonly Place[],
  { direction, depth }: TraceRequest,
): Promise<{ reached: Reached[]; cut: boolean }> {
  if (direction === 'tests') return testEdges(graph, stack, places);
  const { reached, cut } = walk(graph, stack, places, TRAVERSALS[direction], depth);
  return { reached: ordered(reached, TRAVERSALS[direction].next), cut };
}

function remarksOn(
  graph: Graph,
  stack: Stack,
  places: readonly Place[],
  { direction }: TraceRequest,
  edges: readonly Edge[],
): string[] {
  if (direction === 'imports') {
    const outside = places.flatMap((place) => importsOf(graph, fileOf(place))).filter(({ resolved }) => !resolved);
    return outside.length > 0
      ? [`From outside the project: ${someOf([...new Set(outside.map(({ specifier }) => specifier))], 20)}.`]
      : [];
  }
  const routes = places.slice(0, MOST_TARGETS).map((place) => stack.routesOf(place));
  const [handled, guarded] = [routes.flatMap((found) => found.handled), routes.flatMap((found) => found.guarded)];
  if (/^(?:callers|references)$/.test(direction) && handled.length + guarded.length > 0)
    return [
      ...(handled.length > 0 ? [`Handles ${someOf(handled)}.`] : []),
      ...(guarded.length > 0 ? [`Runs before the handlers of ${someOf(guarded)}.`] : []),
      'Requests from outside the project, and those whose URL could not be worked out, are not listed.',
    ];
  const isTemplate = (place: Place): boolean =>
    fileOf(place).language.role === 'template' &&
    (!isSymbol(place) || renderedWith(place).definition.kind === 'template');
  if (/^(?:callers|references|importers)$/.test(direction) && places.some(isTemplate))
    return ["Not listed: code that computes the template's name, and a library that renders it by its own convention."];
  const isHooked = places.some((place) => isSymbol(place) && hasTrait(graph, place, 'hooked'));
  return direction === 'callers' && edges.length === 0 && isHooked ? ['A framework or the runtime may call it.'] : [];
}

function gapsOf(graph: Graph, places: readonly Place[], cut: boolean): Gap[] {
  const files = places
    .slice(0, MOST_TARGETS)
    .flatMap((place) => ('definition' in place ? [place.file, ...filesUsing(graph, place.definition.name)] : place));
  const unlinked = places.map(fileOf).filter(({ language }) => !language.linking);
  return [
    ...graph.snapshot.gaps,
    ...flawGaps(files),
    ...(unlinked.length > 0
      ? [
          {
            code: 'not-linked',
            message: `Calls and imports are not read from ${unlinked[0]?.path}. Use \`search\` with mode "text".`,
          },
        ]
      : []),
    ...(cut
      ? [
          {
            code: 'too-many',
            message: 'Too much is connected to follow it all. The nearest was followed, so more may lie beyond.',
          },
        ]
      : []),
  ];
}

export async function describeEdges(graph: Graph, edges: readonly Reached[]): Promise<TraceEdge[]> {
  const sources = await graph.snapshot.sources(edges.map(({ file }) => file));
  return edges.map(({ from, to, file, line, certainty, kind, depth, through, via }) => ({
    from: refOf(from),
    to: refOf(to),
    site: { path: file.path, line, text: clip(sources.get(file)?.lines[line - 1]?.trim() ?? '', 160) },
    certainty,
    kind,
    depth,
    ...(through && { through: refOf(through) }),
    ...(via && { via }),
  }));
}

/** A table or a variable is reached by a last step from the code that uses it. */
async function pathTo(
  project: Project,
  graph: Graph,
  stack: Stack,
  starts: readonly Place[],
  to: string,
  call: Call,
): Promise<{ reached: Reached[]; cut: boolean }> {
  const named = parseDataReference(to);
  if (!named) return pathBetween(graph, stack, starts, (await placesOf(project, graph, to, call)).places);
  const { dataMeant, edgesTo } = await import('./application/data-reference.ts');
  const uses = edgesTo(graph, await dataMeant(graph, named));
  const outOf = (place: Place): Edge[] => [
    ...uses.filter(({ from }) => from === place || (isSymbol(from) && isSymbol(place) && isWithin(from, place))),
    ...stack.outOf(place),
  ];
  return pathBetween(graph, { ...stack, outOf }, starts, [], uses);
}

async function traceData(
  graph: Graph,
  reference: DataReference,
  request: TraceRequest,
  inScope: (path: string) => boolean,
): Promise<TraceResult> {
  const { dataMeant, edgesTo } = await import('./application/data-reference.ts');
  const data = await dataMeant(graph, reference);
  const all = edgesTo(graph, data).filter(({ file }) => inScope(file.path));
  const { items, ...page } = pageOf(all, request.cursor, request.limit ?? 100);
  const edges = await describeEdges(
    graph,
    items.map((edge) => ({ ...edge, via: undefined, depth: 1 })),
  );
  const remarks = [`\`read\` ${data.ref} sorts these, and adds where it is declared. ${data.limit}`];
  const none = { possible: 0, otherUses: [], mentions: [], sums: [] };
  return {
    targets: [data.ref],
    edges: edges.map((edge) => ({ ...edge, to: data.ref })),
    ...none,
    remarks,
    ...page,
    gaps: data.gaps,
  };
}

export async function trace(project: Project, request: TraceRequest, call: Call): Promise<TraceResult> {
  const { to } = request;
  const inScope = pathFilter(project.root, request.path);
  const graph = await openGraph(project, call, request.revision);
  const asked =
    to === undefined && /^(?:callers|references)$/.test(request.direction) && parseDataReference(request.target);
  if (asked) return traceData(graph, asked, request, inScope);
  const { places, gaps: targetGaps } = await placesOf(project, graph, request.target, call);
  const symbols = places.filter((place) => 'definition' in place);
  if (symbols.length > MOST_TARGETS && new Set(symbols.map(({ file }) => file)).size > 1) {
    const candidates = symbols.map(
      (symbol) => `${refOf(symbol)}  ${symbol.definition.kind}, lines ${spanText(symbol.definition)}`,
    );
    const { items, ...page } = pageOf(candidates, request.cursor, request.limit ?? 100);
    return {
      targets: [],
      candidates: items,
      edges: [],
      possible: 0,
      otherUses: [],
      mentions: [],
      sums: [],
      remarks: [],
      ...page,
      gaps: [...graph.snapshot.gaps],
    };
  }
  const stack = await stackFor(graph, places, request);
  const { reached, cut } =
    to === undefined
      ? await follow(graph, stack, places, request)
      : await pathTo(project, graph, stack, places, to, call);
  const found = to === undefined ? reached.filter(({ file }) => inScope(file.path)) : reached;
  const limit = request.limit ?? 100;
  // The file of a template stands for the template, so that a string with its name is not passed over.
  const templates = places.length === 1 ? places.flatMap((place) => (isSymbol(place) ? [] : symbolsIn(place))) : [];
  const accounted = [...symbols, ...templates.filter(({ definition }) => definition.kind === 'template')];
  const isAccounted = to === undefined && /^(?:callers|references)$/.test(request.direction) && accounted.length > 0;
  const {
    edges: all,
    otherUses,
    mentions,
    sums,
  } = isAccounted
    ? await withAccount(graph, accounted, found, request.direction === 'references', inScope)
    : { edges: found, otherUses: [], mentions: [], sums: [] };
  const { items, ...page } = pageOf(all, request.cursor, limit);
  return {
    targets: places.length > MOST_TARGETS ? [request.target] : [...new Set(places.map(refOf))],
    edges: await describeEdges(graph, items),
    possible: all.filter(({ certainty }) => certainty === 'possible').length,
    otherUses: await describeEdges(
      graph,
      otherUses.slice(0, MOST_OTHER_USES).map((edge) => ({ ...edge, depth: 1 })),
    ),
    mentions: mentions.slice(0, limit).map(describeMention),
    // Most code names a template without its file's endings, so lines with the whole name are not worth counting.
    sums: symbols.length > 0 ? sums : [],
    remarks: to === undefined ? remarksOn(graph, stack, places, request, all) : [],
    ...page,
    gaps: [
      ...targetGaps,
      ...stack.gaps,
      ...gapsOf(graph, places, cut),
      ...(isAccounted ? unsearchedGaps(project, graph, inScope) : []),
    ],
  };
}
