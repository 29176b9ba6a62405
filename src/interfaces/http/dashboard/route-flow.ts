// The flow of one route's requests: from the pages that make them, through its handler, to the tables.
import type { Call } from '../../../core/call.ts';
import { isData, isType } from '../../../core/definitions.ts';
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { groupBy } from '../../../core/group-by.ts';
import { count, someOf } from '../../../core/phrases.ts';
import type { Location } from '../../../ecosystems/frameworks/framework.ts';
import { LIMITS } from '../../../engine/graph/application/data-reference.ts';
import { placeFor, symbolFor } from '../../../engine/graph/application/locations.ts';
import { handlerReference } from '../../../engine/graph/application/route-reference.ts';
import { type Route, routeTableOf } from '../../../engine/graph/application/routes.ts';
import { type Stack, stackOf } from '../../../engine/graph/application/stack.ts';
import { usesOfTable } from '../../../engine/graph/application/table-uses.ts';
import { tablesOf } from '../../../engine/graph/application/tables.ts';
import { type Edge, edgesOutOf } from '../../../engine/graph/edges.ts';
import type { Graph } from '../../../engine/graph/graph.ts';
import { openGraph } from '../../../engine/graph/open.ts';
import { fileOf, isSymbol, type Place, refOf, type Sym } from '../../../engine/graph/symbol.ts';
import { isTestCode } from '../../../engine/graph/test-cases.ts';
import { testEdges } from '../../../engine/graph/tests.ts';
import { describeEdges } from '../../../engine/graph/trace-edges.ts';
import type { TraceEdge } from '../../../engine/graph/trace-result.ts';
import { TRAVERSALS } from '../../../engine/graph/traversals.ts';
import { memoizeWeak, type Project } from '../../../project/project.ts';

export interface FlowNode {
  /** A reference. */
  id: string;
  role: 'page' | 'request' | 'handler' | 'function' | 'table';
  /** What a click opens. */
  path: string;
  line: number;
}

export interface RouteFlow {
  nodes: FlowNode[];
  links: { from: string; to: string }[];
  /** The lines that request or name the route, apart from tests. */
  requests: TraceEdge[];
  tables: { ref: string; roles: string[] }[];
  tests: TraceEdge[];
  gaps: Gap[];
}

interface Drawing {
  nodes: Map<string, FlowNode>;
  links: Map<string, RouteFlow['links'][number]>;
}

const MAX_VISITED = 500;
const MAX_IMPLEMENTATIONS = 3;
const MAX_BOXES_BELOW_HANDLER = 16;
const MAX_DRAWN_REQUESTS = 6;
const MAX_PAGES_PER_REQUEST = 3;
const MAX_TESTS = 200;

const tableUsesByPath = memoizeWeak(async (graph: Graph) => {
  const uses = [];
  for (const table of await tablesOf(graph)) {
    const node: FlowNode = { id: `table:${table.table}`, role: 'table', path: table.file.path, line: table.line };
    for (const { role, file, line } of await usesOfTable(graph, table))
      if (role === 'reads' || role === 'writes' || role === 'uses') uses.push({ node, role, path: file.path, line });
  }
  return groupBy(uses, ({ path }) => path);
});

function draw({ nodes, links }: Drawing, chain: readonly FlowNode[]): void {
  for (const [index, node] of chain.entries()) {
    if (!nodes.has(node.id)) nodes.set(node.id, node);
    const from = chain[index - 1]?.id;
    if (from && from !== node.id) links.set(`${from}\0${node.id}`, { from, to: node.id });
  }
}

/** The shortest chain of calls from the handler to one read or write of a table. The table is its last node. */
interface Access {
  table: string;
  role: string;
  chain: FlowNode[];
}

async function accessesFrom(graph: Graph, stack: Stack, start: FlowNode, handler: Location) {
  const uses = await tableUsesByPath(graph);
  const accesses = new Map<string, Access>();
  const [seen, unfollowed] = [new Set<Sym>(), new Set<string>()];
  const queue = [{ place: placeFor(graph, handler), lines: handler, chain: [start] }];
  for (const { place, lines, chain } of queue) {
    const isInside = ({ line }: { line: number }): boolean => lines.startLine <= line && line <= lines.endLine;
    for (const { node, role } of (uses.get(lines.path) ?? []).filter(isInside)) {
      const key = `${role} ${node.id}`;
      if (!accesses.has(key)) accesses.set(key, { table: node.id, role, chain: [...chain, node] });
    }
    const edges = place
      ? [...edgesOutOf(graph, place), ...stack.outOf(place).filter(({ kind }) => kind === 'call')].filter(isInside)
      : [];
    const implementations = groupBy(edges, ({ through }) => through);
    for (const { to, kind, certainty, through } of edges) {
      if (!isSymbol(to) || seen.has(to) || (certainty === 'possible' && !through) || kind === 'import') continue;
      // Generic code, such as a base repository, would otherwise lead every route to every table.
      if (through && new Set(implementations.get(through)?.map((edge) => edge.to)).size > MAX_IMPLEMENTATIONS) {
        unfollowed.add(through.definition.name);
        continue;
      }
      // Creating an object does not run its methods, and naming a constant runs nothing.
      const { definition, file } = to;
      if (isType(definition.kind) || definition.kind === 'module' || (isData(definition.kind) && kind !== 'call'))
        continue;
      if (seen.add(to).size > MAX_VISITED) continue;
      const node: FlowNode = { id: refOf(to), role: 'function', path: file.path, line: definition.line };
      queue.push({ place: to, lines: { ...definition, path: file.path }, chain: [...chain, node] });
    }
  }
  return { accesses: [...accesses.values()], unfollowed: [...unfollowed], isCut: seen.size > MAX_VISITED };
}

/** Draws writes first, then the nearest other accesses, for as long as there is room. Returns how many did not fit. */
function drawAccesses(drawing: Drawing, accesses: readonly Access[]): number {
  const room = drawing.nodes.size + MAX_BOXES_BELOW_HANDLER;
  const sorted = accesses.toSorted((a, b) => Number(b.role === 'writes') - Number(a.role === 'writes'));
  let omitted = 0;
  for (const [index, { table, role, chain }] of sorted.entries()) {
    if (role === 'uses' && drawing.nodes.has(table)) continue;
    const added = chain.filter(({ id }) => !drawing.nodes.has(id)).length;
    if (index === 0 || drawing.nodes.size + added <= room) draw(drawing, chain);
    else omitted++;
  }
  return omitted;
}

/** The nearest pages from which calls lead to the place. */
function pagesAbove(graph: Graph, stack: Stack, start: Place, pages: Map<string, Route[]>): FlowNode[] {
  const found = new Set<Route>();
  const places = new Set([start]);
  for (const place of places) {
    const [page] = pages.get(fileOf(place).path) ?? [];
    if (page) found.add(page);
    if (found.size >= MAX_PAGES_PER_REQUEST) break;
    if (page || !isSymbol(place) || places.size > MAX_VISITED) continue;
    for (const { from, certainty, via } of TRAVERSALS.callers.edges(graph, place, stack))
      if (certainty !== 'possible' && !via && !isTestCode(graph, from)) places.add(from);
  }
  return [...found].map(({ ref, declaredAt, handler = declaredAt }) => ({
    id: ref,
    role: 'page',
    path: handler.path,
    line: handler.startLine,
  }));
}

/** `handlerRef` chooses among routes that are declared for the same request. */
export async function routeFlow(
  project: Project,
  ref: string,
  handlerRef: string | undefined,
  call: Call,
): Promise<RouteFlow> {
  const graph = await openGraph(project, call);
  const [table, stack] = await Promise.all([routeTableOf(graph), stackOf(graph)]);
  const named = table.routes.filter((route) => route.ref === ref);
  const route = named.find((one) => handlerReference(graph, one) === handlerRef) ?? named[0];
  if (!route) throw new LoreError('not-found', `There is no route ${ref}. Choose one from the list of routes.`);

  const handler = route.handler ?? route.declaredAt;
  const [place, symbol] = [placeFor(graph, handler), symbolFor(graph, handler)];
  const line = symbol?.definition.line ?? handler.startLine;
  const start: FlowNode = { id: handlerReference(graph, route), role: 'handler', path: handler.path, line };
  const drawing: Drawing = { nodes: new Map([[start.id, start]]), links: new Map() };

  // An inline handler has no symbol of its own, so only the edges that name this route belong to it.
  const isOwn = ({ via }: Pick<Edge, 'via'>): boolean => !!symbol || via === ref;
  const requests = (place ? stack.into(place) : []).filter((edge) => isOwn(edge) && !isTestCode(graph, edge.from));
  const pages = groupBy(
    table.routes.filter(({ isPage }) => isPage),
    ({ handler, declaredAt }) => (handler ?? declaredAt).path,
  );
  const requesters = [...groupBy(requests, ({ from }) => from)];
  const shared: string[] = [];
  for (const [from, [first]] of requesters.slice(0, MAX_DRAWN_REQUESTS)) {
    const node: FlowNode = { id: refOf(from), role: 'request', path: fileOf(from).path, line: first?.line ?? 1 };
    draw(drawing, [node, start]);
    // One line of a base client requests another route for each subclass, and its callers may mean any of them.
    const isShared = stack.outOf(from).some(({ line, to }) => line === node.line && to !== place);
    if (isShared && !pages.has(node.path)) shared.push(node.id.slice(node.id.lastIndexOf('#') + 1));
    else for (const page of pagesAbove(graph, stack, from, pages)) draw(drawing, [page, node]);
  }
  const { accesses, unfollowed, isCut } = await accessesFrom(graph, stack, start, handler);
  const omitted = drawAccesses(drawing, accesses);
  const tables = [...groupBy(accesses, (access) => access.table)].map(([ref, own]) => ({
    ref,
    roles: own.map(({ role }) => role),
  }));
  const tests = place ? (await testEdges(graph, stack, [place])).reached.filter(isOwn) : [];

  const notes = [
    !route.handler &&
      'The handler is a library function, or was not found. The line that declares the route is shown in its place.',
    requesters.length > MAX_DRAWN_REQUESTS &&
      `${MAX_DRAWN_REQUESTS} of the ${requesters.length} places that request it are drawn.`,
    shared.length > 0 && `No page is drawn above ${someOf(shared)}, since the same line also requests other routes.`,
    omitted > 0 &&
      `The diagram leaves out ${count(omitted, 'chain')} of calls to tables. The list of tables covers them.`,
    unfollowed.length > 0 &&
      `Calls of ${someOf(unfollowed)} were not followed into their many implementations, so it may reach more tables.`,
    isCut && `Only the nearest ${MAX_VISITED} functions were followed, so it may reach more tables.`,
    tests.length > MAX_TESTS && `${MAX_TESTS} of its ${tests.length} tests are listed.`,
    'Requests from outside the project, those whose URL could not be worked out, and what middleware does are not shown.',
    LIMITS.table,
    'Saving an object that was loaded earlier may not count as a write.',
  ];
  return {
    nodes: [...drawing.nodes.values()],
    links: [...drawing.links.values()],
    requests: await describeEdges(
      graph,
      requests.map((edge) => ({ ...edge, depth: 1 })),
    ),
    tables,
    tests: await describeEdges(graph, tests.slice(0, MAX_TESTS)),
    gaps: [...table.gaps, ...notes.flatMap((message) => (message ? { code: 'not-shown', message } : []))],
  };
}
