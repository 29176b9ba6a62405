// Django: lists of URL patterns that include each other, from the module that `ROOT_URLCONF` names.
import { type Code, findAll, nameOf } from '../../../languages/code.ts';
import type { Framework, RouteDeclaration, Sources } from '../framework.ts';
import { alternatives, alternativesOfEach } from '../shared/evaluation/alternatives.ts';
import type { Evaluation } from '../shared/evaluation/index.ts';
import { PYTHON } from '../shared/file-types.ts';
import { handlerOf, methodHandlers } from '../shared/handlers.ts';
import { argument, type BoundCode, calledName, positional, type Value } from '../shared/values.ts';
import { pathOfRegex, UNKNOWN_TEXT } from '../url-pattern.ts';
import type { Place } from './place.ts';
import { actionRoutes, routerRoutes } from './rest-framework.ts';
import { runForEveryRequest } from './settings.ts';

const MAX_INCLUDES = 8;
const PATTERN = /^(?:path|re_path|url)$/;

const within = (place: Place, namespace: string): Place => ({
  ...place,
  namespace: namespace ? `${place.namespace}${namespace}:` : place.namespace,
  depth: place.depth + 1,
});

async function included(evaluation: Evaluation, args: readonly BoundCode[], place: Place): Promise<RouteDeclaration[]> {
  const { sources } = evaluation;
  let [value, applicationName] = [await evaluation.value(args[0]), ''];
  // `include` may be given a pair of the patterns and the application's name.
  if (value.kind === 'list' && value.items.length === 2 && (await evaluation.value(value.items[1])).kind === 'text')
    [applicationName, value] = [await evaluation.text(value.items[1]), await evaluation.value(value.items[0])];
  if (value.kind === 'text') {
    const code = await sources.file(sources.modulePath(value.text, args[0]?.code.path ?? '') ?? '');
    if (!code) return [{ method: 'ANY', path: `${place.prefix}*`, declaredAt: args[0]?.code as Code, rank: 1 }];
    value = { kind: 'file', code };
  }
  const stated = await evaluation.member(value, 'app_name');
  const namespace = await evaluation.text(argument(args, 1, 'namespace'));
  return patternsOf(
    evaluation,
    value,
    within(place, namespace || (stated?.kind === 'text' ? stated.text : applicationName)),
  );
}

async function patternsOf(evaluation: Evaluation, value: Value | undefined, place: Place): Promise<RouteDeclaration[]> {
  const { sources } = evaluation;
  if (!value || place.depth > MAX_INCLUDES) return [];
  if (value.kind === 'file') {
    place.seen.add(value.code);
    return alternatives(sources, async (inner) => patternsOf(inner, await inner.member(value, 'urlpatterns'), place));
  }
  const each = (items: readonly BoundCode[]): Promise<RouteDeclaration[]> =>
    alternativesOfEach(sources, items, async (item, inner) => patternsOf(inner, await inner.value(item), place));
  if (value.kind === 'list') return each(value.items);
  if (value.kind === 'library') return value.name === 'urls' ? routerRoutes(evaluation, value.of, place) : [];
  // The project's own router may add patterns to those of the library.
  if (value.kind === 'function' && value.code.name === 'urls') {
    const added = findAll(value.code.parent ?? value.code, 'call').filter((call) => PATTERN.test(nameOf(call)));
    return [...(await routerRoutes(evaluation, value.self, place)), ...(await each(added.map((code) => ({ code }))))];
  }
  if (value.kind !== 'result') return [];
  const name = calledName(value);
  if (name === 'include') return included(evaluation, value.args, place);
  // Functions such as `i18n_patterns` and `format_suffix_patterns` return the patterns that they are given.
  if (name.endsWith('_patterns')) return each(positional(value.args));
  if (!PATTERN.test(name)) return [];

  const written = await evaluation.text(argument(value.args, 0, 'route'));
  const prefix = place.prefix + (name === 'path' ? written : pathOfRegex(written));
  const view = await evaluation.value(argument(value.args, 1, 'view'));
  if (calledName(view) === 'include' || view.kind === 'list' || (view.kind === 'library' && view.name === 'urls')) {
    const below = await patternsOf(evaluation, view, { ...place, prefix });
    const isLibrary = below.length === 0 && view.kind === 'library';
    return isLibrary ? [{ method: 'ANY', path: `${prefix}*`, declaredAt: value.code, rank: 1 }] : below;
  }
  const given = await evaluation.text(argument(value.args, undefined, 'name'));
  // A regular expression that does not end in `$` matches any longer path too.
  const isOpen = name !== 'path' && !/(?:\$|\\Z)$/.test(written);
  const route = {
    path: isOpen ? `${prefix}{:.*}` : prefix,
    declaredAt: value.code,
    name: given ? place.namespace + given : undefined,
  };
  const handler = await handlerOf(evaluation, view);
  const mapped =
    view.kind === 'result' && nameOf(view.code) === 'as_view'
      ? await actionRoutes(evaluation, handler, view.args[0])
      : [];
  const byMethod =
    mapped.length > 0 ? mapped : [...(await methodHandlers(evaluation, handler)), ['ANY', handler?.code] as const];
  return byMethod.map(([method, code]) => ({ ...route, method, handler: code }));
}

async function routes(sources: Sources): Promise<RouteDeclaration[]> {
  const seen = new Set<Code>();
  const from = (code: Code, prefix: string): Promise<RouteDeclaration[]> =>
    alternatives(sources, (evaluation) =>
      patternsOf(evaluation, { kind: 'file', code }, { prefix, namespace: '', depth: 0, seen }),
    );
  const settings = await sources.filesWith(['ROOT_URLCONF'], /^\s*ROOT_URLCONF\s*=/m);
  const roots = await alternativesOfEach(sources, settings, async (code, evaluation) => {
    const name = await evaluation.member({ kind: 'file', code }, 'ROOT_URLCONF');
    const root = name?.kind === 'text' && (await sources.file(sources.modulePath(name.text, code.path) ?? ''));
    return root ? [root] : [];
  });
  const found: RouteDeclaration[] = [];
  for (const root of new Set(roots)) found.push(...(await from(root, '/')));
  // A module with no visible `include` may be included by a plugin, or by the project that installs this one.
  for (const file of await sources.filesWith(['urlpatterns'], /^urlpatterns\b/m)) {
    const isReached = seen.has(file) || found.some(({ declaredAt }) => declaredAt.path === file.path);
    if (!isReached) found.push(...(await from(file, `/${UNKNOWN_TEXT}/`)));
  }
  const shared = await runForEveryRequest(sources);
  return found.map((route) => ({ ...route, ...shared }));
}

const namedRoutes = {
  identifiers: ['reverse', 'redirect', 'url'],
  pattern: /(?:\b(?:reverse(?:_lazy)?|redirect|resolve_url)\(\s*|\{%\s*url\s+)["']([\w:.-]+)["']/,
};

export const django: Framework = {
  name: 'Django',
  sign: { files: PYTHON, identifiers: ['urlpatterns'], pattern: /^urlpatterns\b/m },
  routing: { precedence: 'declared', strictSlash: true, namedRoutes, routes },
};
