// The edges that cross the stack, such as from a page's `fetch` or a test's request to the handler. They need files to
// be parsed again, so unlike other edges they are prepared before a walk, and kept until any file changes.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Location } from '../../../ecosystems/frameworks/framework.ts';
import { assetPath } from '../../../platform/config/assets.ts';
import { AnswerCache } from '../../../platform/store/answer-cache.ts';
import { claimCacheFolder } from '../../../platform/store/cache-folders.ts';
import { memoizeWeak, type Project } from '../../../project/project.ts';
import type { Edge } from '../edges.ts';
import type { Graph } from '../graph.ts';
import { fileOf, isSymbol, isWithin, type Place } from '../symbol.ts';
import type { Connections } from './connections.ts';
import { placeFor } from './locations.ts';

export interface Stack {
  connections: Connections;
  into(place: Place): readonly Edge[];
  /** Those written in the place, nested definitions included. */
  outOf(place: Place): readonly Edge[];
  /** The requests that pass through the place as middleware. */
  through(place: Place): readonly Edge[];
  /** The routes that it handles, and those before whose handlers it runs. */
  routesOf(place: Place): { handled: readonly string[]; guarded: readonly string[] };
}

const cacheOf = memoizeWeak((project: Project) => {
  const folder = claimCacheFolder(project.repository?.commonFolder ?? project.root);
  const cache = new AnswerCache(join(folder, 'application.db'));
  project.onClose(() => cache.close());
  return cache;
});

async function cachedConnections(project: Project, graph: Graph): Promise<Connections> {
  const hash = createHash('sha256').update(readFileSync(assetPath('build-version')));
  for (const { path, facts, purpose } of graph.snapshot.files) hash.update(`${path}\0${facts.key}\0${purpose}\0`);
  // One entry is kept for the working tree of each root, and one for the revision that was last asked about.
  const slot = `${project.root}\0${graph.snapshot.commit ? 'revision' : 'tree'}\0`.replaceAll('\0', '|');
  const key = slot + hash.digest('hex');
  const known = cacheOf(project).get(key) as Connections | undefined;
  if (known) return known;
  const connections = await (await import('./connections.ts')).connectionsOf(graph);
  cacheOf(project).set(key, connections, slot);
  return connections;
}

function addTo<Item>(lists: Map<Place, Item[]>, place: Place | undefined, item: Item): void {
  if (place && !lists.get(place)?.push(item)) lists.set(place, [item]);
}

function stackFrom(graph: Graph, connections: Connections): Stack {
  const { routes, requests, others } = connections;
  const [into, outOf] = [new Map<Place, Edge[]>(), new Map<Place, Edge[]>()];
  const [handled, guarded] = [new Map<Place, number[]>(), new Map<Place, number[]>()];
  const byRoute = routes.map((): Edge[] => []);
  const connect = (
    at: Location,
    target: Location | undefined,
    details: Pick<Edge, 'kind' | 'certainty' | 'via'>,
  ): Edge[] => {
    const [from, to] = [placeFor(graph, at), target && placeFor(graph, target)];
    if (!from || !to) return [];
    const edge = { from, to, file: fileOf(from), line: at.startLine, ...details };
    addTo(into, to, edge);
    addTo(outOf, edge.file, edge);
    return [edge];
  };
  for (const { at, route, certainty, kind } of requests)
    byRoute[route]?.push(...connect(at, routes[route]?.handler, { kind, certainty, via: routes[route]?.ref }));
  for (const { from, to, certainty, via } of others) connect(from, to, { kind: 'call', certainty, via });
  for (const [index, { handler, middleware }] of routes.entries()) {
    addTo(handled, handler && placeFor(graph, handler), index);
    for (const place of new Set(middleware.map((location) => placeFor(graph, location)))) addTo(guarded, place, index);
  }
  const refsOf = (positions: number[] = []): string[] => [
    ...new Set(positions.map((index) => routes[index]?.ref ?? '')),
  ];
  return {
    connections,
    into: (place) => into.get(place) ?? [],
    outOf: (place) =>
      (outOf.get(fileOf(place)) ?? []).filter(
        ({ from }) => !isSymbol(place) || (isSymbol(from) && isWithin(from, place)),
      ),
    through: (place) =>
      (guarded.get(place) ?? [])
        .flatMap((index) => byRoute[index] ?? [])
        .filter(({ kind }) => kind === 'call')
        .map((edge) => ({ ...edge, to: place })),
    routesOf: (place) => ({ handled: refsOf(handled.get(place)), guarded: refsOf(guarded.get(place)) }),
  };
}

const stacks = new WeakMap<Graph, Promise<Stack>>();

export function stackOf(project: Project, graph: Graph): Promise<Stack> {
  if (!stacks.has(graph))
    stacks.set(
      graph,
      cachedConnections(project, graph).then((found) => stackFrom(graph, found)),
    );
  return stacks.get(graph) as Promise<Stack>;
}
