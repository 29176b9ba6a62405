// Finds the project's middleware behind the names of groups and aliases, as the kernel or bootstrap/app.php gives them.
import { type Code, type CodeOf, findAll, nameOf } from '../../../languages/code.ts';
import type { Sources } from '../framework.ts';
import { bindingsIn } from '../shared/scopes.ts';
import { chainOf, entriesOf, evaluated, outermostCalls, textsOf } from '../shared/statements.ts';
import { argument, argumentsOf, type BoundCode, positional } from '../shared/values.ts';
import { methodOf } from './controllers.ts';

/** What each group or alias stands for. The middleware of every request is under the empty name. */
export type MiddlewareNames = ReadonlyMap<string, readonly BoundCode[]>;

const MAX_DEPTH = 6;

export async function middlewareNames(sources: Sources): Promise<MiddlewareNames> {
  const names = new Map<string, BoundCode[]>();
  const add = (name: string, ...given: (BoundCode | undefined)[]): void =>
    void names.set(name, [...(names.get(name) ?? []), ...given.filter((one) => one !== undefined)]);
  const addEntries = async (array: BoundCode | undefined): Promise<void> => {
    for (const [name, given] of await entriesOf(sources, array)) add(name, given);
  };
  const pattern = /\$middlewareGroups\b|->withMiddleware\(|\baliasMiddleware\(/;
  for (const file of await sources.filesWith(['middleware'], pattern)) {
    for (const code of findAll(file, 'assign')) {
      if (nameOf(code) === '$middleware') add('', { code });
      if (/^\$(?:middlewareGroups|middlewareAliases|routeMiddleware)$/.test(nameOf(code))) await addEntries({ code });
    }
    for (const call of findAll(file, 'call')) {
      const [name, args] = [nameOf(call), argumentsOf(call)];
      const start = chainOf(call)[0]?.callee;
      if (name !== 'aliasMiddleware' && (start?.kind !== 'member' || nameOf(start.of) !== '$middleware')) continue;
      if (name === 'alias') await addEntries(args[0]);
      else if (/^(?:use|append|prepend)$/.test(name)) add('', args[0]);
      else if (/^(?:web|api)$/.test(name)) add(name, argument(args, 1, 'prepend'), argument(args, 0, 'append'));
      else if (/^(?:group|appendToGroup|prependToGroup|aliasMiddleware)$/.test(name))
        add((await textsOf(sources, args[0])).join(''), args[1]);
    }
  }
  return names;
}

/** The `handle` methods that the names, classes and lists stand for. */
export async function middlewareOf(
  sources: Sources,
  names: MiddlewareNames,
  given: readonly BoundCode[],
  depth = 0,
): Promise<Code[]> {
  const found: Code[] = [];
  for (const bound of depth > MAX_DEPTH ? [] : given) {
    // A middleware's parameters may be appended to its class, as in `Role::class . ':admin'`.
    const code = bound.code.kind === 'concat' ? (bound.code.parts[0] ?? bound.code) : bound.code;
    const value = await evaluated(sources, { ...bound, code });
    if (value.kind === 'class') found.push((await methodOf(sources, value.code, 'handle')) ?? value.code);
    const named = value.kind === 'text' && value.text ? names.get(value.text.replace(/:.*/, '')) : undefined;
    found.push(...(await middlewareOf(sources, names, value.kind === 'list' ? value.items : (named ?? []), depth + 1)));
  }
  return found;
}

/** What a controller's constructor asks for, as in `$this->middleware('auth')->except('show')`. */
export async function controllerMiddleware(
  sources: Sources,
  controller: CodeOf<'class'>,
  action: string,
): Promise<BoundCode[]> {
  const found: BoundCode[] = [];
  for (const last of bindingsIn(controller, '__construct').flatMap(outermostCalls)) {
    const [first, limit] = chainOf(last);
    if (nameOf(first) !== 'middleware') continue;
    const [given, options] = argumentsOf(first);
    const [kind, listed] = [...(await entriesOf(sources, options))][0] ?? [nameOf(limit)];
    const isListed = (await textsOf(sources, listed, ...positional(argumentsOf(limit)))).includes(action);
    if (given && isListed === (kind === 'only')) found.push(given);
  }
  return found;
}
