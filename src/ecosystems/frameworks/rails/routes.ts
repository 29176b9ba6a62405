// Reads a routes file from top to bottom. Each block narrows the scope for the calls in it.
import pluralize from 'pluralize';
import { wordsOf } from '../../../core/words.ts';
import { type Code, type CodeOf, findAll, nameOf } from '../../../languages/code.ts';
import type { Sources } from '../framework.ts';
import { evaluated, namesOf, outermostCalls, textsOf } from '../shared/statements.ts';
import type { BoundCode, Frame } from '../shared/values.ts';
import { joinPaths, UNKNOWN_TEXT } from '../url-pattern.ts';
import { deviseRoutes } from './devise.ts';
import { below, optionText, type Statement, statementOf, withOptions } from './options.ts';
import { type DrawnRoute, ROOT, routeName, type Scope, within } from './scope.ts';

const MAX_DEPTH = 30;
const VERBS = /^(?:get|post|put|patch|delete|head|options|match)$/;
/** In a resource's own blocks, these add nothing to the path or the name. */
const STANDARD_ACTION = /^(?:index|create|new|show|update|destroy)$/;
/** A resource's routes, in the order in which they are tried. */
const RESOURCE_ROUTES = [
  ['collection', 'GET', 'index'],
  ['collection', 'POST', 'create'],
  ['new', 'GET', 'new'],
  ['member', 'GET', 'edit'],
  ['member', 'GET', 'show'],
  ['member', 'PATCH', 'update'],
  ['member', 'PUT', 'update'],
  ['member', 'DELETE', 'destroy'],
] as const;

/** For `Shop::Engine.routes.draw`, the engine's name. Empty for the application. */
const engineOf = (code: Code): string => /^.*Engine\b/.exec(namesOf(code).join('::'))?.[0] ?? '';

class RoutesReader {
  readonly found: DrawnRoute[] = [];
  readonly #sources: Sources;
  /** The `routes.draw` calls that have not been read yet. */
  readonly #unread: Set<CodeOf<'call'>>;
  readonly #concerns = new Map<string, CodeOf<'function'>>();
  /** The actions that resources leave out. An API-only application has no forms, and so no `new` or `edit`. */
  readonly #omitted: readonly string[];

  constructor(sources: Sources, draws: CodeOf<'call'>[], isApiOnly: boolean) {
    this.#sources = sources;
    this.#unread = new Set(draws);
    this.#omitted = isApiOnly ? ['new', 'edit'] : [];
  }

  async readAll(): Promise<void> {
    await this.#readDraws('', ROOT);
    // An engine that nothing here mounts is mounted by the application that installs it.
    for (const draw of this.#unread) await this.#readDraws(engineOf(draw), { ...ROOT, path: UNKNOWN_TEXT });
  }

  async #readDraws(engine: string, scope: Scope): Promise<boolean> {
    const draws = [...this.#unread].filter((draw) => engineOf(draw) === engine);
    const folder = engine
      .split('::')
      .slice(0, -1)
      .map((name) => wordsOf(name).join('_'))
      .join('/');
    const isIsolated = folder && this.#sources.paths.some((path) => path.includes(`controllers/${folder}/`));
    for (const draw of draws) {
      this.#unread.delete(draw);
      await this.#run(draw.args.at(-1), { ...scope, module: isIsolated ? folder : '' });
    }
    return draws.length > 0;
  }

  async #run(body: Code | undefined, outer: Scope, frame?: Frame): Promise<void> {
    if (!body || outer.depth > MAX_DEPTH) return;
    const scope = { ...outer, depth: outer.depth + 1 };
    for (const call of outermostCalls(body)) await this.#read(await statementOf(this.#sources, call, frame), scope);
  }

  #call(code: CodeOf<'function'>, args: readonly BoundCode[], scope: Scope, outer?: Frame): Promise<void> {
    return this.#run(code, scope, { function: code, args, outer });
  }

  async #read(statement: Statement, scope: Scope): Promise<void> {
    const { code, frame, args, block } = statement;
    const [sources, name] = [this.#sources, nameOf(code)];
    const inBlock = (inner: Scope): Promise<void> => this.#run(block, inner, frame);
    const option = (key: string): Promise<string | undefined> => optionText(sources, statement, key);
    if (code.callee.kind === 'member' && /^each/.test(name)) return this.#loop(code.callee.of, statement, scope);
    if (VERBS.test(name) || name === 'root') return this.#route(statement, scope);
    const texts = await textsOf(sources, ...args);
    const [first = ''] = texts;
    switch (name) {
      case 'resource':
      case 'resources':
        for (const text of texts) await this.#resource(text, statement, within(scope, 'nested'));
        return;
      case 'collection':
      case 'member':
      case 'new':
      case 'nested':
        return inBlock(within(scope, name));
      case 'namespace': {
        const outer = await withOptions(sources, within(scope, 'nested'), statement);
        const module = statement.options.has('module') ? outer.module : joinPaths(outer.module, first).slice(1);
        return inBlock(below({ ...outer, module }, (await option('path')) ?? first, (await option('as')) ?? first));
      }
      case 'scope':
      case 'with_options': {
        const path = (await option('path')) ?? texts.join('/');
        return inBlock(below(await withOptions(sources, scope, statement), path, (await option('as')) ?? ''));
      }
      case 'constraints':
        return inBlock({ ...scope, constraints: (await withOptions(sources, scope, statement)).constraints });
      case 'controller':
        return inBlock({ ...scope, controller: first });
      case 'shallow':
        return inBlock({ ...scope, isShallow: true });
      case 'concern':
        if (block) this.#concerns.set(first, block);
        return;
      case 'concerns':
        return this.#useConcerns(texts, scope, statement);
      case 'draw':
        return this.#run(await sources.file(code.path.replace(/routes(?:\/.*|\.rb)$/, `routes/${first}.rb`)), scope);
      case 'mount':
        return this.#mount(statement, scope);
      case 'devise_for':
        this.found.push(...(await deviseRoutes(sources, first, statement, scope)));
        return;
      case 'direct':
      case 'resolve':
        return;
      default: {
        // A method that the file defines, or a library's block such as `authenticate :user do`.
        const own = await evaluated(sources, { code: code.callee, frame });
        if (own.kind === 'function' && own.code.path === code.path) await this.#call(own.code, args, scope);
        return inBlock(scope);
      }
    }
  }

  async #loop(over: Code, { block, frame }: Statement, scope: Scope): Promise<void> {
    const list = await evaluated(this.#sources, { code: over, frame });
    if (!block || list.kind !== 'list') return this.#run(block, scope, frame);
    for (const item of list.items) {
      const parts = item.code.kind === 'pair' ? [item.code.key, item.code.value] : [item.code];
      const args = parts.map((code) => ({ code, frame: item.frame }));
      await this.#call(block, args, scope, frame);
    }
  }

  async #useConcerns(names: readonly string[], scope: Scope, { code, frame }: Statement): Promise<void> {
    const items = nameOf(code) === 'concerns' ? code.args.filter(({ kind }) => kind === 'pair') : [];
    for (const name of names) {
      const concern = this.#concerns.get(name);
      if (concern) await this.#call(concern, [{ code: { ...code, kind: 'list', items }, frame }], scope);
    }
  }

  async #mount(statement: Statement, scope: Scope): Promise<void> {
    const { code, frame, args } = statement;
    const [given] = code.args;
    const at = given?.kind === 'pair' ? { code: given.value, frame } : statement.options.get('at');
    const path = joinPaths(scope.path, ...(await textsOf(this.#sources, at)));
    const engine = namesOf(given?.kind === 'pair' ? given.key : args[0]?.code).join('::');
    if (engine && (await this.#readDraws(engine, { ...ROOT, path, depth: scope.depth }))) return;
    // An engine at the root passes on the requests that it does not handle, so it must not hide the routes after it.
    if (path !== '/') this.found.push({ method: 'ANY', path: joinPaths(path, '*'), constraints: {}, code });
  }

  async #resource(name: string, statement: Statement, outer: Scope): Promise<void> {
    const { code, frame, block, options } = statement;
    const option = (key: string): Promise<string | undefined> => optionText(this.#sources, statement, key);
    const isPlural = nameOf(code) === 'resources';
    const own = (await option('as')) || name;
    const singular = isPlural ? pluralize.singular(own) : own;
    const { only, except, ...stated } = await withOptions(this.#sources, outer, statement);
    const scope: Scope = {
      ...stated,
      only: outer.only,
      except: outer.except,
      controller: (await option('controller')) ?? (isPlural ? name : pluralize.plural(own)),
      level: 'resource',
      resource: {
        path: (await option('path')) ?? name,
        singular,
        collection: isPlural && singular === own ? `${own}_index` : own,
        parameter: isPlural ? ((await option('param')) ?? 'id') : '',
        isShallow: isPlural && !!stated.isShallow,
      },
    };
    await this.#run(block, scope, frame);
    await this.#useConcerns(await textsOf(this.#sources, options.get('concerns')), scope, statement);
    for (const [level, method, action] of RESOURCE_ROUTES) {
      const isOffered = only ? only.includes(action) : !this.#omitted.includes(action);
      if (isOffered && !except?.includes(action) && (isPlural || action !== 'index'))
        this.#add(within(scope, level), { method, written: action, action, code });
    }
  }

  async #route(statement: Statement, outer: Scope): Promise<void> {
    const { code, args, options } = statement;
    const [sources, verb] = [this.#sources, nameOf(code)];
    const option = (key: string): Promise<string | undefined> => optionText(sources, statement, key);
    const usual = outer.resource?.parameter ? (verb === 'root' ? 'collection' : 'nested') : 'member';
    const on = await option('on');
    const level = RESOURCE_ROUTES.find(([known]) => known === on)?.[0] ?? usual;
    const scope = await withOptions(sources, within(outer, level), statement);
    const given = await textsOf(sources, ...args);
    // As in `get 'about' => 'pages#about'`.
    const [shortPath, shortTarget] = verb !== 'root' && args.length === 0 ? ([...options][0] ?? []) : [];
    const to = (verb === 'root' ? given[0] : (await textsOf(sources, shortTarget))[0]) ?? scope.to;
    const paths = verb === 'root' ? ['/'] : shortPath === undefined ? given : [shortPath];
    const methods = verb === 'match' ? (scope.via ?? ['all']) : [verb.replace('root', 'get')];
    const name = (await option('as')) ?? (verb === 'root' ? 'root' : undefined);
    const path = await option('path');
    for (const written of paths) {
      // Without a target, `get 'pages/about'` names its controller and action.
      const implied = scope.action ? undefined : /^\/?([\w/-]+)\/([\w-]+)$/.exec(written.replace('(.:format)', ''));
      const target = to ?? implied?.slice(1).join('#').replaceAll('-', '_');
      const [, controller, action] = /^(?:([\w/]*)#)?(\w+)$/.exec(target ?? '') ?? [];
      const isElsewhere = target !== undefined && !action;
      const inner = { ...scope, controller: controller || scope.controller };
      for (const method of methods)
        this.#add(inner, {
          method: method.toUpperCase().replace(/^ALL$/, 'ANY'),
          written,
          action: isElsewhere ? undefined : (action ?? scope.action ?? written.replace(/^\//, '').replaceAll('-', '_')),
          code,
          name,
          path,
        });
    }
  }

  #add(
    scope: Scope,
    route: Pick<DrawnRoute, 'method' | 'action' | 'code' | 'name'> & { written: string; path?: string },
  ): void {
    const { method, written, action, code } = route;
    const isStandard = /^(?:collection|member|new)$/.test(scope.level ?? '') && STANDARD_ACTION.test(written);
    const segment = route.path ?? (isStandard ? '' : (scope.pathNames[written] ?? written));
    const isWord = /^[\w/-]+$/.test(written);
    const own = route.name ?? (isWord && !isStandard ? written.replace(/^\/|\/$/g, '') : '');
    // Without a controller, the namespace names it.
    const { module, controller = '', constraints } = scope;
    this.found.push({
      method,
      path: joinPaths(scope.path, segment),
      constraints,
      name: (route.name ?? isWord) ? routeName(scope, own) : undefined,
      controller: action && joinPaths(controller.startsWith('/') ? '' : module, controller).slice(1),
      action,
      code,
    });
  }
}

export async function drawnRoutes(sources: Sources): Promise<DrawnRoute[]> {
  const draws = (await sources.filesWith(['routes'], /\broutes\.(?:draw|append|prepend)\b/))
    .flatMap((file) => findAll(file, 'call'))
    .filter((call) => /\.routes\.(?:draw|append|prepend)$/.test(`.${namesOf(call).join('.')}`));
  const isApiOnly = (await sources.filesWith(['api_only'], /^\s*config\.api_only\s*=\s*true/m)).length > 0;
  const reader = new RoutesReader(sources, draws, isApiOnly);
  await reader.readAll();
  return reader.found;
}
