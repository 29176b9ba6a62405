// What ties an application together without a call: requests, the names of routes, and its frameworks' own links.
// The result is plain data, so that it can be kept between commands.

import type { Gap } from '../../../core/gaps.ts';
import { prefer } from '../../../core/prefer.ts';
import type { Connection, Location } from '../../../ecosystems/frameworks/framework.ts';
import { ranOutOfSteps } from '../../../ecosystems/frameworks/shared/evaluation.ts';
import { type Request, requestsIn } from '../../../ecosystems/frameworks/shared/requests.ts';
import { joinPaths, UNKNOWN_TEXT } from '../../../ecosystems/frameworks/url-pattern.ts';
import { memoizeWeak } from '../../../project/project.ts';
import type { Graph } from '../graph.ts';
import type { Certainty } from '../sites.ts';
import { CUT, frameworksOf, matchingRoutes, type Route, type RouteTable, routeTableOf } from './routes.ts';
import { filesMatching, sourcesOf } from './sources.ts';

export interface Connections {
  routes: { ref: string; handler?: Location; middleware: Location[] }[];
  /** `route` is a position in `routes`. */
  requests: { at: Location; route: number; certainty: Certainty; kind: 'call' | 'reference' }[];
  others: Connection[];
  gaps: Gap[];
}

const plain = ({ path, startLine, endLine }: Location): Location => ({ path, startLine, endLine });
const lineOf = (path: string, line: number): Location => ({ path, startLine: line, endLine: line });

/** What a client may put before its paths: the literal beginnings, such as `/api/v1`, that many routes share. */
function basesOf({ routes }: RouteTable): string[] {
  const counts = new Map<string, number>();
  for (const { ref } of routes) {
    const segments = ref.replaceAll(`/${UNKNOWN_TEXT}`, '').split('/').slice(1, -1);
    for (
      let length = 1;
      length <= Math.min(3, segments.length) && /^[\w.-]+$/.test(segments[length - 1] ?? '');
      length++
    ) {
      const base = joinPaths(...segments.slice(0, length));
      counts.set(base, (counts.get(base) ?? 0) + 1);
    }
  }
  const isBase = (base: string, count: number): boolean =>
    /\/(?:api|rest|v\d+)$/.test(base) || (count > 1 && count > routes.length / 2);
  return [...counts].filter(([base, count]) => isBase(base, count)).map(([base]) => base);
}

function routesFor(table: RouteTable, bases: readonly string[], { method, url }: Request): [Route, Certainty][] {
  // An unknown start is the client's base, and an unknown end after literal text is a query.
  const path = joinPaths(url.replace(/^\u2026+/, '').replace(/(?<=[^/])\u2026+$/, ''));
  const chosen = (candidate: string): Route[] => {
    const all = matchingRoutes(table, method, candidate).filter(
      ({ ref, isPage }) => !isPage && !/^\w+ \/(?:\u2026\/)?\*\w*$/.test(ref),
    );
    return method ? all.slice(0, 1) : all.filter(({ specificity }) => specificity === all[0]?.specificity);
  };
  const sure = (routes: Route[], isExact: boolean): [Route, Certainty][] =>
    routes.map((route) => [
      route,
      new Set(routes.map(({ handler }) => handler)).size > 1
        ? 'possible'
        : isExact && !route.isPartial
          ? 'exact'
          : 'likely',
    ]);
  if (!/[a-z]/i.test(path) && url !== '/') return [];
  const [direct, based] = [chosen(path), bases.flatMap((base) => chosen(joinPaths(base, path)))];
  // A route that begins with a parameter would take the place of any base.
  const isLoose = direct.every(({ ref }) => /^\w+ \/[:*]/.test(ref));
  if (based.length > 0 && (isLoose || !url.startsWith('/'))) return sure(based, false);
  return sure(direct, url.startsWith('/') && !isLoose);
}

async function namedRouteUses(graph: Graph, table: RouteTable): Promise<[Route, Location][]> {
  const uses: [Route, Location][] = [];
  for (const { name: framework, routing } of table.frameworks) {
    if (!routing?.namedRoutes) continue;
    const { identifiers, pattern, methodIn } = routing.namedRoutes;
    const named = table.routes.filter((route) => route.name && route.framework.name === framework);
    const files = graph.snapshot.files.filter(({ purpose }) => purpose !== 'docs' && purpose !== 'vendored');
    for (const { path } of await filesMatching(graph, files, identifiers, pattern)) {
      const text = (await sourcesOf(graph).text(path)) ?? '';
      const lines = text.split('\n');
      let [line, position] = [1, 0];
      for (const { 1: name = '', index } of text.matchAll(new RegExp(pattern, 'g'))) {
        for (; position < index; position++) if (text[position] === '\n') line++;
        // A name that starts with a dot is relative to the group that the code is in.
        const found = named.filter((route) =>
          name.startsWith('.') ? route.name?.endsWith(name) : route.name === name,
        );
        const method = methodIn?.(lines[line - 1] ?? '');
        for (const route of prefer(found, (one) => one.method === method)) uses.push([route, lineOf(path, line)]);
      }
    }
  }
  return uses;
}

/** Those through jobs, signals and events. */
export const frameworkConnectionsOf = memoizeWeak(async (graph: Graph): Promise<Connection[]> => {
  const found: Connection[] = [];
  for (const { connections } of await frameworksOf(graph))
    found.push(...((await connections?.(sourcesOf(graph))) ?? []));
  return found;
});

export async function connectionsOf(graph: Graph): Promise<Connections> {
  const [table, sources] = [await routeTableOf(graph), sourcesOf(graph)];
  const positions = new Map(table.routes.map((route, index) => [route, index]));
  const requests = new Map<string, Connections['requests'][number]>();
  const add = (route: Route, at: Location, certainty: Certainty, kind: 'call' | 'reference'): void => {
    const key = `${at.path} ${at.startLine} ${route.handler?.path} ${route.handler?.startLine}`;
    if (!requests.has(key)) requests.set(key, { at, route: positions.get(route) ?? 0, certainty, kind });
  };
  const declared = new Set(table.routes.map(({ declaredAt }) => `${declaredAt.path} ${declaredAt.startLine}`));
  const bases = basesOf(table);
  const made =
    table.routes.length > 0 ? await requestsIn(sources, ({ path, line }) => declared.has(`${path} ${line}`)) : [];
  for (const request of made)
    for (const [route, certainty] of routesFor(table, bases, request))
      add(route, lineOf(request.at.path, request.at.line), certainty, 'call');
  // A test names a route in order to request it, with a method that is not known here.
  for (const [route, at] of await namedRouteUses(graph, table))
    add(route, at, 'likely', graph.snapshot.file(at.path)?.purpose === 'test' ? 'call' : 'reference');
  const others = await frameworkConnectionsOf(graph);
  return {
    routes: table.routes.map(({ ref, handler, middleware = [], afterwards = [] }) => ({
      ref,
      handler: handler && plain(handler),
      middleware: [...middleware, ...afterwards].map(plain),
    })),
    gaps: ranOutOfSteps(sources) ? [CUT] : [],
    requests: [...requests.values()],
    others: others.map((other) => ({ ...other, from: plain(other.from), to: plain(other.to) })),
  };
}
