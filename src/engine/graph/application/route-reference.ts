// What a reference such as `GET /api/orders/42` points at.
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { someOf } from '../../../core/phrases.ts';
import { type RouteReference, spanReference } from '../../../core/references.ts';
import type { Graph } from '../graph.ts';
import { refOf } from '../symbol.ts';
import { symbolFor } from './locations.ts';
import { frameworksOf, matchingRoutes, nearestRoutes, type Route, type RouteTable, routeTableOf } from './routes.ts';
import { unreadRouteGaps } from './unread-routes.ts';

/** What `read` opens for the route: its handler, or else where it is declared. */
export function handlerReference(graph: Graph, { handler, declaredAt }: Route): string {
  const symbol = handler && symbolFor(graph, handler);
  if (symbol) return refOf(symbol);
  const location = handler ?? declaredAt;
  const isWhole =
    location.startLine === 1 && location.endLine >= (graph.snapshot.file(location.path)?.facts.summary.lineCount ?? 0);
  return isWhole ? location.path : spanReference(location.path, location);
}

export function noRoutesMessage({ frameworks }: RouteTable): string {
  const read = frameworks.filter(({ routing }) => routing).map(({ name }) => name);
  return read.length > 0
    ? `No routes were found, though the project uses ${someOf(read)}.`
    : 'No routes were read: the project uses no web framework whose routes are known.';
}

/**
 * `/a/b` is a file if it is inside the root, and otherwise a URL. Returns the result of `asFile`, or undefined for a
 * URL. In a project without routes, the error about the path is thrown.
 */
export async function tryAsFile<Found>(
  { method, url }: RouteReference,
  graph: () => Promise<Graph>,
  asFile: (path: string) => Promise<Found>,
): Promise<Found | undefined> {
  if (method || !url.startsWith('/')) return undefined;
  try {
    return await asFile(url);
  } catch (error) {
    const isOutside = error instanceof LoreError && error.code === 'outside-root';
    if (isOutside && (await frameworksOf(await graph())).some(({ routing, connections }) => routing || !connections))
      return undefined;
    throw error;
  }
}

/**
 * Returns the routes that would handle the request (one for each method if none is given), then the other matching
 * routes.
 */
export async function findRoutes(
  graph: Graph,
  { method, url }: RouteReference,
): Promise<{ chosen: Route[]; others: Route[]; gaps: Gap[] }> {
  const table = await routeTableOf(graph);
  const all = matchingRoutes(table, method, url);
  const [first] = all;
  if (!first) {
    const nearest = [
      ...new Set([...matchingRoutes(table, undefined, url), ...nearestRoutes(table, url)].map(({ ref }) => ref)),
    ];
    const request = method ? `${method} ${url}` : url;
    const message =
      nearest.length > 0
        ? `No route matches ${request}. The nearest: ${nearest.slice(0, 5).join(', ')}.`
        : noRoutesMessage(table);
    throw new LoreError(
      graph.snapshot.gaps[0] ? 'indexing' : 'not-found',
      [message, ...[...table.gaps, ...(await unreadRouteGaps(graph, table))].map((gap) => gap.message)].join(' '),
    );
  }
  const isChosen = (route: Route): boolean =>
    method
      ? route === first
      : route.specificity === first.specificity && route === all.find((other) => other.method === route.method);
  const partial = {
    code: 'partly-known',
    message: `The path of ${first.ref} is only partly known, so it may not be this request's.`,
  };
  return {
    chosen: all.filter(isChosen),
    others: all.filter((route) => !isChosen(route)),
    gaps: [...table.gaps, ...(first.isPartial ? [partial] : [])],
  };
}
