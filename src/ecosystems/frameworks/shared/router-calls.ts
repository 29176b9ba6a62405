// Reads the routes of a framework whose routers are built by calls, such as `app.get(path, handler)`. Each call is read
// on its own; then every route gets the prefixes of the mounts that lead from an application to its router.
import { type Code, type CodeOf, enclosing, findAll, nameOf } from '../../../languages/code.ts';
import type { RouteDeclaration, Sources } from '../framework.ts';
import { joinPaths, UNKNOWN_TEXT } from '../url-pattern.ts';
import { alternativesOfEach } from './evaluation/alternatives.ts';
import type { Evaluation } from './evaluation/index.ts';
import { handlerOf, handlersIn, implementationOf, methodHandlers, methodOf } from './handlers.ts';
import {
  pathArgument,
  prefixOf,
  type Registration,
  type Router,
  type RouterCall,
  type RouterStyle,
  routerOf,
} from './routers.ts';
import { chainOf } from './statements.ts';
import { argument, argumentsOf, positional } from './values.ts';

type Placed = Registration & { router: Router; code: Code; position: number[] };

/** One chain of mounts from an application to a router. */
interface Mounting {
  prefix: string;
  position: number[];
  middleware: Code[];
}

const MAX_MOUNTINGS = 20;

/** `get: 'GET'` and so on, for the names by which a library spells the HTTP methods. */
export const verbs = (names: string, strip = ''): Record<string, string> =>
  Object.fromEntries(names.split(' ').map((name) => [name, name.slice(strip.length).toUpperCase()]));

/** The function or class that the call decorates. */
function decoratedBy(call: Code): Code | undefined {
  const { parent } = call;
  return (parent?.kind === 'function' || parent?.kind === 'class') && parent.decorators.includes(call)
    ? parent
    : undefined;
}

/** The path of the nearest call that has one, among those that the call is chained to. */
async function pathBefore({ evaluation, code }: RouterCall): Promise<string | undefined> {
  for (const earlier of chainOf(code).slice(0, -1).reverse()) {
    const path = await pathArgument(evaluation, argumentsOf(earlier));
    if (path !== undefined) return path;
  }
  return undefined;
}

async function routesOf(call: RouterCall, style: RouterStyle): Promise<Registration[]> {
  const { evaluation, name, code, args: all, router } = call;
  const usual = style.routes[name] ?? 'ANY';
  const args = usual === 'ARGUMENT' ? all.slice(1) : all;
  const stated = usual === 'ARGUMENT' ? all[0] : argument(args, undefined, 'methods');
  const method = stated ? await methodOf(evaluation, stated) : usual;
  const decorated = decoratedBy(code);
  const path = await pathArgument(evaluation, args);
  // The path may come from an earlier call in the chain, as in `router.route('/a').get(handler)`.
  const mayRepeat = style.repeatsPath && /^(?:function|result)$/.test((await evaluation.value(args[0])).kind);
  const repeated = mayRepeat ? await pathBefore(call) : undefined;
  const mayLackPath = !style.requiresPath && (args.length < 2 || router.made.length > 1 || !!repeated);
  const hasPath = path !== undefined || !!decorated || !mayLackPath;
  const functions = positional(args).slice(Number(hasPath));
  const chosen = style.handlerPosition === 'first' ? functions[0] : functions.at(-1);
  const given = decorated
    ? { code: decorated }
    : (argument(args, undefined, 'view_func', 'endpoint', 'handler') ?? chosen);
  // Without a handler it reads a setting, as `app.get('port')` does.
  if (!given) return [];
  const last = (await evaluation.items(given)).at(-1);
  const handler = await implementationOf(evaluation, await handlerOf(evaluation, await evaluation.value(last)));
  if (!handler && hasPath && (path ?? UNKNOWN_TEXT) === UNKNOWN_TEXT) return [];
  const middleware = (await handlersIn(evaluation, functions)).filter((one) => one !== handler?.code);
  const routeName = argument(args, undefined, 'name', ...(decorated ? ['endpoint'] : []));
  const ownName = routeName ? await evaluation.text(routeName) : nameOf(handler?.code);
  const route = {
    kind: 'route',
    path: path ?? repeated ?? (hasPath ? UNKNOWN_TEXT : ''),
    middleware,
    name: await style.routeName?.(call, ownName),
  } as const;
  const byMethod = await methodHandlers(evaluation, handler);
  if (byMethod.length === 0) return [{ ...route, method, handler: handler?.code }];
  return byMethod.map(([own, member]) => ({ ...route, method: own, handler: member }));
}

async function mountsOf({ evaluation, args }: RouterCall, style: RouterStyle): Promise<Registration[]> {
  const found: Registration[] = [];
  const middleware: Code[] = [];
  const first = await routerOf(evaluation, style, await evaluation.value(args[0]));
  const path = (await prefixOf(evaluation, style, first ? args.slice(1) : args)) ?? '';
  for (const arg of args) {
    const given = arg.code.kind === 'pair' ? { code: arg.code.value, frame: arg.frame } : arg;
    for (const item of await evaluation.items(given)) {
      const child = await routerOf(evaluation, style, await evaluation.value(item));
      if (child?.origin) found.push({ kind: 'mount', path, child, middleware: [...middleware] });
      else if (!child) middleware.push(...(await handlersIn(evaluation, [item])));
    }
  }
  return found.length > 0 || middleware.length === 0 ? found : [{ kind: 'middleware', path, middleware }];
}

async function read(code: CodeOf<'call'>, evaluation: Evaluation, style: RouterStyle): Promise<Placed[]> {
  if (code.callee.kind !== 'member') return [];
  const { name, of } = code.callee;
  const receiver = await evaluation.value({ code: of });
  const isUsualName = receiver.kind === 'unknown' && !receiver.type && style.parameterNames?.test(nameOf(of));
  const known = await routerOf(evaluation, style, receiver);
  const router = known ?? (isUsualName ? { ownPrefix: '', groupPrefix: '', made: [], needsMount: true } : undefined);
  if (!router) return [];
  const call = { evaluation, name, code, args: argumentsOf(code), router };
  const usual = async (): Promise<Registration[]> => {
    if (Object.hasOwn(style.routes, name)) return routesOf(call, style);
    return style.mounts?.includes(name) ? mountsOf(call, style) : [];
  };
  const found = await (style.special?.[name]?.(call, usual) ?? usual());
  return found
    .filter((one) => known || (one.kind === 'route' ? one.handler && one.path.startsWith('/') : true))
    .map((one) => ({ ...one, router, code, position: evaluation.position(code) }));
}

function comparePositions(a: readonly number[], b: readonly number[]): number {
  const index = a.findIndex((line, at) => line !== b[at]);
  return index < 0 ? a.length - b.length : (a[index] ?? 0) - (b[index] ?? 0);
}

/** Whether the function that makes the router hands it to its caller, perhaps wrapped. */
function isReturned(origin: Code): boolean {
  const owner = enclosing(origin, 'function');
  return (
    !!owner &&
    findAll(owner, 'return').some((one) => findAll(one, 'name').some(({ name }) => name === nameOf(origin.parent)))
  );
}

function assemble(all: readonly Placed[], loaded: ReadonlyMap<string, string>): RouteDeclaration[] {
  const mounts = all.filter((one) => one.kind === 'mount');
  const uses = all.filter((one) => one.kind === 'middleware');
  const middlewareBefore = ({ router, position, path }: Placed): Code[] =>
    uses
      .filter((use) => {
        const scope = use.router.made.at(-1)?.code;
        const isAround = router.made.some(({ code }) => code === scope);
        const isBelow = joinPaths(router.groupPrefix, path).startsWith(
          joinPaths(use.router.groupPrefix, use.path.replace(/\*$/, '')),
        );
        return isAround && isBelow && comparePositions(use.position, position) <= 0;
      })
      .flatMap(({ middleware }) => middleware);
  const unknownMounts = all.filter(({ kind }) => kind === 'unknownMount');
  const mayBeMounted = (origin: Code | undefined): boolean =>
    !!origin &&
    unknownMounts.length > 0 &&
    isReturned(origin) &&
    unknownMounts.every(({ router }) => router.origin !== origin);
  const known = new Map<Code, Mounting[]>();
  const waysToRouter = ({ router: { origin, ownPrefix, needsMount, made }, code }: Placed): Mounting[] => {
    const outer = needsMount || mayBeMounted(origin) ? (loaded.get((made[0]?.code ?? code).path) ?? UNKNOWN_TEXT) : '';
    const alone = { prefix: joinPaths(outer, ownPrefix), position: [], middleware: [] };
    if (!origin) return [alone];
    if (!known.has(origin)) {
      // This placeholder ends the recursion if routers seem to mount each other.
      known.set(origin, []);
      const ways = mounts
        .filter(({ child }) => child.origin === origin)
        .flatMap((mount) =>
          waysTo(mount).map((way) => ({
            ...way,
            prefix: joinPaths(way.prefix, mount.replacesPrefix ? '' : mount.child.ownPrefix),
          })),
        );
      known.set(
        origin,
        ways
          .filter((way, index) => ways.findIndex(({ prefix }) => prefix === way.prefix) === index)
          .slice(0, MAX_MOUNTINGS),
      );
    }
    const ways = known.get(origin) ?? [];
    return ways.length > 0 ? ways : [alone];
  };
  const waysTo = (placed: Placed): Mounting[] =>
    waysToRouter(placed).map((way) => ({
      prefix: joinPaths(way.prefix, placed.router.groupPrefix, placed.path),
      position: [...way.position, ...placed.position],
      middleware: [...way.middleware, ...middlewareBefore(placed), ...(placed.middleware ?? [])],
    }));
  return all
    .filter((one) => one.kind === 'route')
    .flatMap((route) => waysTo(route).map((way) => ({ route, way })))
    .sort((a, b) => comparePositions(a.way.position, b.way.position))
    .map(({ route: { method, handler, name, rank, code }, way }) => ({
      method,
      path: way.prefix,
      handler,
      declaredAt: { path: code.path, startLine: code.line, endLine: code.endLine },
      middleware: way.middleware,
      name,
      rank,
    }));
}

/** `loaded` gives the prefixes of files that a library loads and mounts by itself. */
export async function routerRoutes(
  sources: Sources,
  style: RouterStyle,
  loaded: ReadonlyMap<string, string> = new Map(),
): Promise<RouteDeclaration[]> {
  const routes = Object.keys(style.routes);
  const others = [...(style.mounts ?? []), ...Object.keys(style.special ?? {})];
  // Only a file that passes a path, or names a router, is parsed: `.get(` alone is everywhere.
  const call = (names: string[]): string => `\\.\\s*(?:${names.join('|')})\\s*(?:<[^()]*>)?\\(`;
  const withPath = `${call(routes)}\\s*(?:\\[?\\s*\\w?["'\`](?:[/*:{"'\`]|[A-Z]+[ "']))`;
  const onRouter = `(?:[Rr]outer|[Rr]outes?|[Aa]pp|[Aa]pi|[Mm]ux|[Gg]roup|\\br|\\be|\\bg)\\w*\\s*${call(routes)}`;
  const pattern = new RegExp([withPath, onRouter, `@\\w+${call(routes)}`, call([...others, '\\0'])].join('|'));
  const names = [...routes, ...others];
  const files = await sources.filesWith(names, pattern, style.files);
  const mayAddRoute = (code: Code): boolean =>
    routes.includes(nameOf(code)) && (!style.decorators?.test(nameOf(code)) || !!decoratedBy(code));
  const calls = files
    .flatMap((file) => findAll(file, 'call'))
    .filter((code) => mayAddRoute(code) || others.includes(nameOf(code)));
  return assemble(
    await alternativesOfEach(sources, calls, (code, evaluation) => read(code, evaluation, style)),
    loaded,
  );
}
