// The edges that cross the application's stack, such as from a page's `fetch` or a test's request to the handler. They
// need files to be parsed again, so unlike other edges they are prepared before a walk.
//
// `routes.ts`, `requests.ts` and `connections.ts` run the frameworks on `sources.ts`. `result-cache.ts` and `texts.ts`
// save their results in `store.ts`, so that an edit repeats little work. `tables.ts` and `environment.ts` read only
// text.
import type { Gap } from '../../../core/gaps.ts';
import { groupBy } from '../../../core/group-by.ts';
import type { Connection, Location } from '../../../ecosystems/frameworks/framework.ts';
import type { Request } from '../../../ecosystems/frameworks/shared/requests.ts';
import { memoizeWeak } from '../../../project/project.ts';
import type { Edge } from '../edges.ts';
import type { Graph } from '../graph.ts';
import { fileOf, isSymbol, isWithin, type Place } from '../symbol.ts';
import { locationOfLine, placeFor } from './locations.ts';
import type { RouteUse } from './requests.ts';
import type { Route } from './routes.ts';

export interface Stack {
  gaps: readonly Gap[];
  /** How many requests in tests have a URL that could not be worked out. */
  unknownRequests: number;
  into(place: Place): readonly Edge[];
  /** The edges that start in the place, including its nested definitions. */
  outOf(place: Place): readonly Edge[];
  /** The requests that pass through the place as middleware. */
  through(place: Place): readonly Edge[];
  /** For a handler that no test is known to request: the test requests with an unknown URL that may be for it. */
  guessedInto(place: Place): readonly Edge[];
  /** The routes that the place handles, and those for which it runs as middleware. */
  routesOf(place: Place): { handled: readonly string[]; guarded: readonly string[] };
}

interface Parts {
  routes: readonly Route[];
  uses: readonly RouteUse[];
  unknown: readonly Request[];
  connections: readonly Connection[];
  gaps: readonly Gap[];
}

/** Finds the items that have a location in a place. A file's locations are looked up only once it is asked about. */
function finderOf<Item>(
  graph: Graph,
  items: readonly Item[],
  locationsOf: (item: Item) => readonly Location[],
): (place: Place) => Item[] {
  const located = items.flatMap((item) => locationsOf(item).map((location) => ({ item, location })));
  const byPath = groupBy(located, ({ location }) => location.path);
  const byPlace = memoizeWeak(({ path }: { path: string }) =>
    groupBy(byPath.get(path) ?? [], ({ location }) => placeFor(graph, location)),
  );
  return (place) => [
    ...new Set(
      byPlace(fileOf(place))
        .get(place)
        ?.map(({ item }) => item),
    ),
  ];
}

function stackFrom(graph: Graph, { routes, uses, unknown, connections, gaps }: Parts): Stack {
  const handledBy = finderOf(graph, routes, ({ handler }) => (handler ? [handler] : []));
  const guardedBy = finderOf(graph, routes, ({ middleware = [], afterwards = [] }) => [...middleware, ...afterwards]);
  const connectedTo = finderOf(graph, connections, ({ to }) => [to]);
  const [usesOf, usesIn] = [groupBy(uses, ({ route }) => route), groupBy(uses, ({ at }) => at.path)];
  const connectionsIn = groupBy(connections, ({ from }) => from.path);
  const edgeBetween = (
    at: Location,
    target: Location | undefined,
    rest: Pick<Edge, 'kind' | 'certainty' | 'via'>,
  ): Edge[] => {
    const [from, to] = [placeFor(graph, at), target && placeFor(graph, target)];
    return from && to ? [{ from, to, file: fileOf(from), line: at.startLine, ...rest }] : [];
  };
  const requestEdge = memoizeWeak(({ at, route, kind, certainty }: RouteUse) =>
    edgeBetween(at, route.handler, { kind, certainty, via: route.ref }),
  );
  const connectionEdge = memoizeWeak(({ from, to, certainty, via }: Connection) =>
    edgeBetween(from, to, { kind: 'call', certainty, via }),
  );
  const requestsTo = (found: readonly Route[]): Edge[] =>
    found.flatMap((route) => usesOf.get(route) ?? []).flatMap(requestEdge);
  const refsOf = (found: readonly Route[]): string[] => [...new Set(found.map(({ ref }) => ref))];
  // An unknown URL usually comes from the response of a neighbouring route, such as the URL of a record that was just
  // created.
  const guessesFor = (route: Route): Edge[] =>
    unknown
      .filter(({ method }) => route.method === 'ANY' || method === route.method)
      .flatMap(({ at: { path, line } }) => {
        const details = { kind: 'call', certainty: 'possible', via: route.ref } as const;
        const nearby = (usesIn.get(path) ?? []).filter((use) => use.route.handler?.path === route.handler?.path);
        const edges = nearby.length > 0 ? edgeBetween(locationOfLine(path, line), route.handler, details) : [];
        return edges.filter(({ from }) => nearby.flatMap(requestEdge).some((edge) => edge.from === from));
      });
  return {
    gaps,
    unknownRequests: unknown.length,
    guessedInto: memoizeWeak((place: Place) =>
      requestsTo(handledBy(place)).some(({ file }) => file.purpose === 'test')
        ? []
        : handledBy(place).flatMap(guessesFor),
    ),
    into: memoizeWeak((place: Place) => [
      ...requestsTo(handledBy(place)),
      ...connectedTo(place).flatMap(connectionEdge),
    ]),
    outOf(place) {
      const { path } = fileOf(place);
      return [
        ...(usesIn.get(path) ?? []).flatMap(requestEdge),
        ...(connectionsIn.get(path) ?? []).flatMap(connectionEdge),
      ].filter(({ from }) => !isSymbol(place) || (isSymbol(from) && isWithin(from, place)));
    },
    through: memoizeWeak((place: Place) =>
      requestsTo(guardedBy(place))
        .filter(({ kind }) => kind === 'call')
        .map((edge) => ({ ...edge, to: place })),
    ),
    routesOf: (place) => ({ handled: refsOf(handledBy(place)), guarded: refsOf(guardedBy(place)) }),
  };
}

/** For a walk that follows no calls. */
export const emptyStack = (graph: Graph): Stack =>
  stackFrom(graph, { routes: [], uses: [], unknown: [], connections: [], gaps: [] });

async function load(graph: Graph, withRequests: boolean): Promise<Stack> {
  const table = await (await import('./routes.ts')).routeTableOf(graph);
  const { connections, gaps } = await (await import('./connections.ts')).connectionsOf(graph);
  const requests =
    withRequests && table.routes.length > 0 ? await (await import('./requests.ts')).routeUsesOf(graph) : undefined;
  const [cut] = [...table.gaps, ...gaps, ...(requests?.gaps ?? [])].filter(({ code }) => code === 'too-many');
  return stackFrom(graph, {
    routes: table.routes,
    uses: requests?.uses ?? [],
    unknown: requests?.unknown ?? [],
    connections,
    gaps: cut ? [cut] : [],
  });
}

export const stackOf = memoizeWeak((graph: Graph) => load(graph, true));

const stackWithoutRequests = memoizeWeak((graph: Graph) => load(graph, false));

/**
 * Only `into` and `routesOf` of these places are complete. Requests are the costliest part, and are loaded only for
 * handlers.
 */
export async function stackInto(graph: Graph, places: readonly Place[]): Promise<Stack> {
  const stack = await stackWithoutRequests(graph);
  return places.some((place) => stack.routesOf(place).handled.length > 0) ? stackOf(graph) : stack;
}
