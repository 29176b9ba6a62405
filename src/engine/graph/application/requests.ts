// The requests that pages and tests make, by a URL or by a route's name, each with the route that it leads to.
import type { Gap } from '../../../core/gaps.ts';
import { groupBy } from '../../../core/group-by.ts';
import { prefer } from '../../../core/prefer.ts';
import type { Location, RouteNaming } from '../../../ecosystems/frameworks/framework.ts';
import { REQUEST_SIGN, type Request, requestsIn } from '../../../ecosystems/frameworks/shared/requests.ts';
import { joinPaths, UNKNOWN_TEXT } from '../../../ecosystems/frameworks/url-pattern.ts';
import { memoizeWeak } from '../../../project/project.ts';
import type { Graph } from '../graph.ts';
import type { Certainty } from '../sites.ts';
import { matchedLines } from './data-use.ts';
import { locationOfLine } from './locations.ts';
import { cachedResults, MAX_STEPS, type Work } from './result-cache.ts';
import { matchingRoutes, type Route, type RouteTable, routeTableOf } from './routes.ts';
import { filesHolding, filesMatching, fromTexts } from './texts.ts';

export interface RouteUse {
  at: Location;
  route: Route;
  certainty: Certainty;
  kind: 'call' | 'reference';
}

export interface RouteUses {
  uses: RouteUse[];
  /** The requests of tests that lead to no route because too little of their URL is known. */
  unknown: Request[];
  gaps: Gap[];
}

/** Returns the base paths that a client may prepend: literal prefixes, such as `/api/v1`, that many routes share. */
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
  // An unknown prefix is assumed to be the client's base URL, and an unknown suffix after literal text to be a query
  // string.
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
  // A route that begins with a parameter would also match any base path.
  const isLoose = direct.every(({ ref }) => /^\w+ \/[:*]/.test(ref));
  if (based.length > 0 && (isLoose || !url.startsWith('/'))) return sure(based, false);
  // A word without a slash may be any key, and such a route would match them all.
  if (isLoose && !url.includes('/')) return [];
  return sure(direct, url.startsWith('/') && !isLoose);
}

async function usesByUrl(graph: Graph, table: RouteTable): Promise<RouteUses> {
  const code = graph.snapshot.files.filter(({ language, purpose }) => language.codeRules && purpose !== 'vendored');
  const declaredIn = groupBy(table.routes, ({ declaredAt }) => declaredAt.path);
  const works = (await filesMatching(graph, code, REQUEST_SIGN)).map(({ path }): Work<Request> => {
    const routeLines = [...new Set(declaredIn.get(path)?.map(({ declaredAt }) => declaredAt.startLine))];
    return { key: `${routeLines} ${path}`, run: (sources) => requestsIn(sources, path, routeLines) };
  });
  const { results, gaps } = await cachedResults(graph, 'requests', works, MAX_STEPS.file);
  const bases = basesOf(table);
  const found: RouteUses = { uses: [], unknown: [], gaps };
  const isInTest = ({ at }: Request): boolean => graph.snapshot.file(at.path)?.purpose === 'test';
  for (const same of groupBy(results.flat(), ({ method, url }) => `${method} ${url}`).values()) {
    const request = same[0] as Request;
    const routes = routesFor(table, bases, request);
    for (const [route, certainty] of routes)
      for (const { at } of same)
        found.uses.push({ route, certainty, at: locationOfLine(at.path, at.line), kind: 'call' });
    if (routes.length === 0 && !request.url.startsWith('/')) found.unknown.push(...same.filter(isInTest));
  }
  return found;
}

function namesIn(text: string, { pattern, methodIn }: RouteNaming): { name: string; line: number; method?: string }[] {
  const lines = text.split('\n');
  return matchedLines(text, new RegExp(pattern, `${pattern.flags}g`)).map(({ line, match }) => ({
    name: match[1] ?? '',
    line,
    method: methodIn?.(lines[line - 1] ?? ''),
  }));
}

async function usesByName(
  graph: Graph,
  routes: readonly Route[],
  naming: RouteNaming,
  field: 'name' | 'action',
): Promise<RouteUse[]> {
  const { identifiers, pattern, prefixIn = () => '' } = naming;
  const own = graph.snapshot.files.filter(
    ({ path, purpose }) => purpose !== 'docs' && purpose !== 'vendored' && prefixIn(path) !== undefined,
  );
  const files = filesHolding(own, identifiers);
  const written = await fromTexts(graph, `names ${pattern}`, files, (text) => namesIn(text, naming));
  const byName = groupBy(routes, (route) => route[field]);
  const certainty = field === 'action' ? 'exact' : 'likely';
  return files.flatMap(({ path, purpose }, index) =>
    (written[index] ?? []).flatMap(({ name, line, method }) => {
      // A name that starts with a dot is relative to the group that the code is in.
      const found = name.startsWith('.')
        ? routes.filter((route) => route[field]?.endsWith(name))
        : (byName.get(prefixIn(path) + name) ?? []);
      // A test names a route in order to request it.
      const kind = purpose === 'test' ? 'call' : 'reference';
      return prefer(found, (route) => route.method === method).map(
        (route): RouteUse => ({ route, certainty, at: locationOfLine(path, line), kind }),
      );
    }),
  );
}

export const routeUsesOf = memoizeWeak(async (graph: Graph): Promise<RouteUses> => {
  const table = await routeTableOf(graph);
  if (table.routes.length === 0) return { uses: [], unknown: [], gaps: [] };
  const { uses, unknown, gaps } = await usesByUrl(graph, table);
  const all = [uses];
  for (const [{ routing }, routes] of groupBy(table.routes, ({ framework }) => framework)) {
    if (routing.namedRoutes) all.push(await usesByName(graph, routes, routing.namedRoutes, 'name'));
    if (routing.testedActions) all.push(await usesByName(graph, routes, routing.testedActions, 'action'));
  }
  // A line gets one edge to a handler, however many of the handler's routes match.
  const keyOf = ({ at, route: { handler } }: RouteUse): string =>
    `${at.path} ${at.startLine} ${handler?.path} ${handler?.startLine}`;
  // A request by a route's name has no URL to work out.
  const known = new Set(all.flat().map(({ at }) => `${at.path} ${at.startLine}`));
  return {
    uses: [...groupBy(all.flat(), keyOf).values()].map(([first]) => first as RouteUse),
    unknown: unknown.filter(({ at }) => !known.has(`${at.path} ${at.line}`)),
    gaps,
  };
});
