// The application's routes, as its frameworks declare them, and which of them a request leads to.
import { distance } from 'fastest-levenshtein';
import type { Gap } from '../../../core/gaps.ts';
import { someOf } from '../../../core/phrases.ts';
import type { Framework, RouteDeclaration, Routing } from '../../../ecosystems/frameworks/framework.ts';
import { FRAMEWORKS } from '../../../ecosystems/frameworks/registry.ts';
import {
  displayPath,
  joinPaths,
  parsePath,
  pathRegex,
  requestPath,
  specificityKey,
  UNKNOWN_TEXT,
} from '../../../ecosystems/frameworks/url-pattern.ts';
import { memoizeWeak } from '../../../project/project.ts';
import type { Graph } from '../graph.ts';
import { isTestCode } from '../test-cases.ts';
import { placeFor, plainLocation } from './locations.ts';
import { cachedResults } from './result-cache.ts';
import { filesMatching, servedFiles } from './texts.ts';

export interface Route extends RouteDeclaration {
  framework: Framework & { routing: Routing };
  /** As in `GET /orders/:id`. */
  ref: string;
  /** Part of its path could not be worked out. */
  isPartial: boolean;
  /** Assumes that the unknown parts are empty, as a base path from a setting usually is. */
  regex: RegExp;
  /** Lets the unknown parts be anything. Only for a path with literal text after them. */
  looseRegex?: RegExp;
  specificity: string;
  /**
   * The literal text that every matching path starts with, in lower case. It rules out most routes without running
   * their patterns.
   */
  start: string;
}

export interface RouteTable {
  /** Each framework's routes are in the order in which it tries them. */
  routes: Route[];
  frameworks: Framework[];
  gaps: Gap[];
}

export const frameworksOf = memoizeWeak(async (graph: Graph): Promise<Framework[]> => {
  const served = servedFiles(graph);
  const filesOf = memoizeWeak((files: RegExp) => served.filter(({ path }) => files.test(path)));
  const found: Framework[] = [];
  for (const framework of FRAMEWORKS)
    if ((await filesMatching(graph, filesOf(framework.sign.files), framework.sign)).length > 0) found.push(framework);
  return found;
});

const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);

const knownPath = (path: string): string => joinPaths(path.replace(/(?<=^|\/)\u2026+/g, ''));

const plainRoute = (route: RouteDeclaration): RouteDeclaration => ({
  ...route,
  handler: route.handler && plainLocation(route.handler),
  declaredAt: plainLocation(route.declaredAt),
  middleware: route.middleware?.map(plainLocation),
  afterwards: route.afterwards?.map(plainLocation),
});

function routesOf(framework: Route['framework'], declarations: readonly RouteDeclaration[]): Route[] {
  const { routing } = framework;
  const distinct = new Map<string, Route>();
  for (const declared of declarations) {
    const { method, handler, declaredAt } = declared;
    const path = routing.strictSlash ? declared.path : declared.path.replace(/(?<=.)\/$/, '');
    const [parts, known] = [parsePath(path), parsePath(knownPath(path))];
    const key = `${method} ${knownPath(path)} ${(handler ?? declaredAt).path} ${(handler ?? declaredAt).startLine}`;
    // An optional prefix would list every route twice.
    if (distinct.has(key) && (!distinct.get(key)?.isPartial || path.includes(UNKNOWN_TEXT))) continue;
    distinct.set(key, {
      ...declared,
      framework,
      ref: `${method} ${displayPath(parts)}`,
      isPartial: path.includes(UNKNOWN_TEXT),
      regex: pathRegex(known, routing),
      looseRegex: /\u2026.*\/[a-z][^\u2026]*$/i.test(displayPath(parts)) ? pathRegex(parts, routing) : undefined,
      specificity: specificityKey(known),
      start: typeof parts[0] === 'string' ? parts[0].toLowerCase().replace(/[/.]?(?:\u2026.*)?$/s, '') : '',
    });
  }
  const routes = [...distinct.values()];
  if (routing.precedence === 'declared') return routes;
  const isAny = ({ method }: Route): number => Number(method === 'ANY');
  return routes.sort(
    (a, b) => (a.rank ?? 0) - (b.rank ?? 0) || byText(a.specificity, b.specificity) || isAny(a) - isAny(b),
  );
}

export const routeTableOf = memoizeWeak(async (graph: Graph): Promise<RouteTable> => {
  const frameworks = await frameworksOf(graph);
  const routed = frameworks.filter((framework): framework is Route['framework'] => !!framework.routing);
  const declared = await cachedResults(
    graph,
    'routes',
    routed.map(({ name, routing }) => ({
      key: name,
      run: async (sources) => (await routing.routes(sources)).map(plainRoute),
    })),
  );
  // Some languages keep tests in the file of the code that they test.
  const isInTest = ({ declaredAt }: RouteDeclaration): boolean => {
    const place = placeFor(graph, declaredAt);
    return !!place && isTestCode(graph, place);
  };
  const routes = routed.flatMap((framework, index) =>
    routesOf(framework, declared.results[index]?.filter((route) => !isInTest(route)) ?? []),
  );
  const unread = frameworks.filter(({ routing, connections }) => !routing && !connections).map(({ name }) => name);
  const message = `The routes of ${someOf(unread)} are not read. Use \`search\` for them.`;
  const gaps = [
    ...graph.snapshot.gaps,
    ...(unread.length > 0 ? [{ code: 'unknown-framework', message }] : []),
    ...declared.gaps,
  ];
  return { routes, frameworks, gaps };
});

const hasWildcard = (route: Route | undefined): boolean => !!route?.ref.includes('*');

/** Each framework chooses its own route. Between frameworks, as with a back end and its pages, the more specific wins. */
function acrossFrameworks(found: Route[]): Route[] {
  const first = new Map(found.toReversed().map((route) => [route.framework.name, route.specificity]));
  return found.sort((a, b) => byText(first.get(a.framework.name) ?? '', first.get(b.framework.name) ?? ''));
}

/** The routes that match, the one that would handle the request first. `url` may also be a pattern. */
export function matchingRoutes({ routes }: RouteTable, method: string | undefined, url: string): Route[] {
  const path = requestPath(url);
  const [lowerCase, methods] = [path.toLowerCase(), [method, 'ANY', method === 'HEAD' && 'GET']];
  const accepted = routes.filter(
    (route) => lowerCase.startsWith(route.start) && (!method || method === 'ANY' || methods.includes(route.method)),
  );
  const matching = (regexOf: (route: Route) => RegExp | undefined): Route[] => {
    const exact = accepted.filter((route) => regexOf(route)?.test(path));
    // Frameworks that distinguish a trailing slash redirect from one form to the other.
    const other = path.endsWith('/') ? path.slice(0, -1) : `${path}/`;
    return acrossFrameworks(exact.length > 0 ? exact : accepted.filter((route) => regexOf(route)?.test(other)));
  };
  const known = matching(({ isPartial, regex }) => (isPartial ? undefined : regex));
  const partial = matching(({ isPartial, regex }) => (isPartial ? regex : undefined));
  const loose = matching(({ looseRegex }) => looseRegex);
  const yields = hasWildcard(known[0]) && partial.length > 0 && !hasWildcard(partial[0]);
  const found = [...new Set([...(yields ? [...partial, ...known] : [...known, ...partial]), ...loose])];
  const isOther = (route: Route): number => Number(!method && route.method !== 'GET' && route.method !== 'ANY');
  return found.sort((a, b) => isOther(a) - isOther(b));
}

/** For a URL that no route matches: those whose paths differ least from it. */
export function nearestRoutes({ routes }: RouteTable, url: string, count = 5): Route[] {
  const wanted = requestPath(url).split('/');
  const distanceTo = ({ ref }: Route): number => {
    const own = ref.slice(ref.indexOf('/')).split('/');
    const filled = own.map((segment, index) => (segment.startsWith(':') ? (wanted[index] ?? segment) : segment));
    const parameters = own.filter((segment) => segment.startsWith(':')).length;
    return distance(filled.join('/'), wanted.join('/')) + 4 * parameters;
  };
  const ranked = routes
    .map((route) => ({ route, distance: distanceTo(route) }))
    .sort((a, b) => a.distance - b.distance);
  return [...new Map(ranked.map(({ route }) => [route.ref, route])).values()].slice(0, count);
}
