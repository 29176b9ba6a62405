// Reads route files from top to bottom, starting at the providers and at bootstrap/app.php, which load them.
import { type Code, type CodeOf, findAll, nameOf } from '../../../languages/code.ts';
import { foldersAbove, joinPath } from '../../../languages/paths.ts';
import type { RouteDeclaration, Sources } from '../framework.ts';
import { alternatives } from '../shared/evaluation/alternatives.ts';
import { chainOf, entriesOf, evaluated, outermostCalls, textsOf } from '../shared/statements.ts';
import { argument, argumentsOf, type BoundCode } from '../shared/values.ts';
import { UNKNOWN_TEXT } from '../url-pattern.ts';
import { type Action, actionOf, classNamed, methodOf } from './controllers.ts';
import { constraintsOf, type Group, pathIn, ROOT, withAttributes } from './group.ts';
import { controllerMiddleware, type MiddlewareNames, middlewareOf } from './middleware.ts';
import { AUTH_ROUTES, resourceRoutes } from './resources.ts';

type Call = CodeOf<'call'>;

const MAX_DEPTH = 20;
const ROUTER = /^(?:Route|Volt|\$router)$/;
const RESOURCE = /^(?:api)?(?:resource|singleton)s?$/i;
/** The calls that add one route, with its HTTP method. */
const VERBS: Record<string, string> = {
  ...Object.fromEntries('get post put patch delete options any'.split(' ').map((name) => [name, name.toUpperCase()])),
  ...Object.fromEntries('view inertia livewire route fallback'.split(' ').map((name) => [name, 'GET'])),
  ...Object.fromEntries('redirect permanentRedirect match'.split(' ').map((name) => [name, 'ANY'])),
};

export class RoutesReader {
  readonly found: (RouteDeclaration & { domain: string })[] = [];
  readonly #sources: Sources;
  readonly #middleware: MiddlewareNames;
  /** The files and functions that have been read. */
  readonly #seen = new Set<Code>();
  /** What `Route::pattern` sets for all routes after it. */
  #patterns: Group['constraints'] = {};

  constructor(sources: Sources, middleware: MiddlewareNames) {
    this.#sources = sources;
    this.#middleware = middleware;
  }

  /** Reads a file that nothing has loaded so far, and each of its methods that nothing has called. */
  async start(file: Code, group = ROOT): Promise<void> {
    const methods = findAll(file, 'function').filter(({ name }) => name);
    for (const code of [file, ...methods]) if (!this.#seen.has(code)) await this.#run(code, group);
  }

  async #run(body: Code, outer: Group): Promise<void> {
    if (outer.depth > MAX_DEPTH) return;
    this.#seen.add(body);
    const group = { ...outer, depth: outer.depth + 1 };
    for (const call of outermostCalls(body)) await this.#read(call, group);
  }

  /** Reads a closure, or the files that a path or a list of paths names. */
  async #load(given: BoundCode | undefined, group: Group): Promise<void> {
    if (!given) return;
    const value = await evaluated(this.#sources, given);
    if (value.kind === 'function') return this.#run(value.code, group);
    const paths = await alternatives(this.#sources, async (evaluation) => {
      const item = evaluation.choose(given, await evaluation.items(given));
      const one = await evaluation.value(item);
      // For `base_path` and similar functions, the path is the last argument.
      return [await evaluation.text(one.kind === 'result' ? one.args.at(-1) : item)];
    });
    for (const path of new Set(paths)) {
      // An unknown start is `__DIR__` or the application's folder.
      const known = foldersAbove(given.code.path)
        .map((folder) => joinPath(folder, path.replace(/^\u2026+/, '')))
        .find((candidate) => this.#sources.paths.includes(candidate));
      const file = known && (await this.#sources.file(known));
      if (file) await this.#run(file, group);
    }
  }

  async #read(last: Call, group: Group): Promise<void> {
    const chain = chainOf(last);
    const { callee } = chain[0] ?? last;
    const receiver = callee.kind === 'member' ? nameOf(callee.of) : '';
    if (ROUTER.test(receiver)) return this.#readRouter(chain, group);
    if (receiver === 'Auth' && nameOf(last) === 'routes') return this.#auth(last, group);
    for (const call of chain) {
      const [name, args] = [nameOf(call), argumentsOf(call)];
      if (name === 'require' || name === 'loadRoutesFrom') await this.#load(args[0], group);
      else if (name === 'withRouting') await this.#withRouting(call, group);
      else if (name === 'routes' || name === 'booted') await this.#load(args[0], group);
      else if (call.callee.kind === 'member' && call.callee.of.kind === 'self') {
        const own = await evaluated(this.#sources, { code: call.callee });
        if (own.kind === 'function' && !this.#seen.has(own.code)) await this.#run(own.code, group);
      }
    }
  }

  async #withRouting(call: Call, group: Group): Promise<void> {
    const args = argumentsOf(call);
    const named = (text: string): BoundCode[] => [{ code: { ...call, kind: 'text', text } }];
    const [prefix = 'api'] = await textsOf(this.#sources, argument(args, undefined, 'apiPrefix'));
    const [health] = await textsOf(this.#sources, argument(args, undefined, 'health'));
    await this.#load(argument(args, 0, 'using'), group);
    await this.#load(argument(args, 2, 'api'), { ...group, prefix, middleware: named('api') });
    if (health) await this.#add(['GET'], health, {}, group, call);
    await this.#load(argument(args, 1, 'web'), { ...group, middleware: named('web') });
    await this.#load(argument(args, undefined, 'then'), group);
  }

  async #readRouter(chain: readonly Call[], outer: Group): Promise<void> {
    const sources = this.#sources;
    const isMain = (name: string): boolean =>
      Object.hasOwn(VERBS, name) || RESOURCE.test(name) || /^(?:group|patterns?)$/.test(name);
    const index = chain.map(nameOf).findIndex(isMain);
    const call = chain[index];
    if (!call) return;
    const [name, args, after] = [nameOf(call), argumentsOf(call), chain.slice(index + 1)];
    const array = name === 'group' && args.length > 1 ? args[0] : undefined;
    const group = await withAttributes(sources, outer, array, chain.slice(0, index));
    if (name === 'group') return this.#load(args.at(-1), group);
    if (RESOURCE.test(name)) return this.#resources(call, after, group);
    if (name.startsWith('pattern')) {
      this.#patterns = { ...this.#patterns, ...(await constraintsOf(sources, name, args)) };
      return;
    }
    const methods = name === 'match' ? await textsOf(sources, args.shift()) : [VERBS[name] ?? 'ANY'];
    const [path = ''] = name === 'fallback' ? ['*'] : await textsOf(sources, args.shift());
    const hasAction = !/^(?:view|inertia|route|redirect|permanentRedirect)$/.test(name);
    const given = hasAction ? (args[0] ?? argumentsOf(after.find((one) => nameOf(one) === 'uses'))[0]) : undefined;
    const own = await withAttributes(sources, group, given, after);
    const isNamed = own.name !== outer.name;
    await this.#add(
      methods,
      path,
      await actionOf(sources, group, given),
      { ...own, name: isNamed ? own.name : '' },
      call,
    );
  }

  async #resources(call: Call, after: readonly Call[], outer: Group): Promise<void> {
    const [sources, kind, args] = [this.#sources, nameOf(call), argumentsOf(call)];
    const isMany = kind.endsWith('s');
    const [single = ''] = await textsOf(sources, args[0]);
    const options = args[isMany ? 1 : 2];
    const group = await withAttributes(sources, outer, options, after);
    for (const [written, controller] of isMany ? await entriesOf(sources, args[0]) : [[single, args[1]] as const])
      for (const { methods, path, action, name } of await resourceRoutes(sources, kind, written, options, after)) {
        const found = await actionOf(sources, outer, controller, action);
        await this.#add(methods, path, found, { ...group, name: outer.name + name }, call);
      }
  }

  async #auth(call: Call, group: Group): Promise<void> {
    const options = await entriesOf(this.#sources, argumentsOf(call)[0]);
    for (const [option, routes] of Object.entries(AUTH_ROUTES)) {
      if ((await textsOf(this.#sources, options.get(option)))[0] === 'false') continue;
      for (const route of routes) {
        const [method = '', path = '', type, action = '', name = ''] = route.split(/[ @]/);
        const controller = await classNamed(this.#sources, `Auth\\${type}`);
        // The method usually comes from a library's trait.
        const handler = controller && ((await methodOf(this.#sources, controller, action)) ?? controller);
        await this.#add([method], path, { controller, handler }, { ...group, name }, call);
      }
    }
  }

  async #add(
    methods: string[],
    written: string,
    { handler, controller }: Action,
    group: Group,
    call: Call,
  ): Promise<void> {
    const [sources, names] = [this.#sources, this.#middleware];
    const own = controller ? await controllerMiddleware(sources, controller, nameOf(handler)) : [];
    const all = await middlewareOf(sources, names, [...(names.get('') ?? []), ...group.middleware, ...own]);
    const without = await middlewareOf(sources, names, group.withoutMiddleware);
    for (const method of methods)
      this.found.push({
        method: method.toUpperCase().replace(UNKNOWN_TEXT, 'ANY'),
        path: pathIn({ ...group, constraints: { ...this.#patterns, ...group.constraints } }, written),
        handler,
        declaredAt: { path: call.path, startLine: call.line, endLine: call.endLine },
        middleware: all.filter((one) => !without.includes(one)),
        name: group.name || undefined,
        rank: Number(nameOf(call) === 'fallback'),
        domain: group.domain,
      });
  }
}
