// Puts the handler of a pasted URL or request before the other hits.
import type { RouteReference } from '../../core/references.ts';
import type { Project } from '../../project/project.ts';
import { symbolFor } from '../graph/application/locations.ts';
import { matchingRoutes, routeTableOf } from '../graph/application/routes.ts';
import { graphOf } from '../graph/open.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { type Hit, placeOf, type SearchResult, textOf } from './hit.ts';
import type { Scope } from './scope.ts';

export async function withHandlerFirst(
  project: Project,
  snapshot: Snapshot,
  scope: Scope,
  { method, url }: RouteReference,
  result: SearchResult,
): Promise<SearchResult> {
  const graph = await graphOf(project, snapshot);
  const [route] = matchingRoutes(await routeTableOf(graph), method, url);
  // A route that takes every path says nothing about this one.
  if (!route || /^\w+ \/\*\w*$/.test(route.ref)) return result;
  const span = route.handler ?? route.declaredAt;
  const file = snapshot.file(span.path);
  if (!file || !scope.hasPath(file.path)) return result;
  const lines = (await snapshot.sources([file])).get(file)?.lines ?? [];
  const hit: Hit = {
    ...placeOf(file, span, symbolFor(graph, span)?.definition),
    text: textOf(lines, span),
    // Twice the next, so that the others get one line each.
    score: 2 * (result.hits[0]?.score ?? 1),
    notes: [`Handles ${route.ref} (${route.declaredAt.path}:${route.declaredAt.startLine}).`],
  };
  const others = result.hits.filter(({ ref }) => ref !== hit.ref);
  return {
    ...result,
    absentWords: undefined,
    hits: [hit, ...others],
    total: result.total + 1 + others.length - result.hits.length,
    gaps: result.gaps.filter(({ code }) => code !== 'weak-match'),
  };
}
