// What next.config.js does to the routes of an application's files: its base path, redirects and rewrites.
import { DEFAULT_EXPORT } from '../../../languages/code.ts';
import { joinPath } from '../../../languages/paths.ts';
import type { RouteDeclaration, Sources } from '../framework.ts';
import { Evaluation } from '../shared/evaluation/index.ts';
import { entriesOf, textsOf } from '../shared/statements.ts';
import type { Value } from '../shared/values.ts';
import { joinPaths, parsePath, pathRegex, requestPath, specificityKey, UNKNOWN_TEXT } from '../url-pattern.ts';

/** The object behind any plugins that wrap it, as in `withPlugin(config)`. */
async function unwrapped(evaluation: Evaluation, value: Value | undefined, depth = 0): Promise<Value | undefined> {
  if (!value || value.kind === 'list' || depth > 8) return value;
  if (value.kind === 'function') return unwrapped(evaluation, await evaluation.result(value), depth + 1);
  return value.kind === 'result' ? unwrapped(evaluation, await evaluation.value(value.args[0]), depth + 1) : undefined;
}

interface Rule {
  source: string;
  destination: string;
  declaredAt: RouteDeclaration['declaredAt'];
}

/** Returns the rules that apply to every request. Rewrites may be listed in stages, such as `beforeFiles`. */
async function rulesIn(evaluation: Evaluation, list: Value | undefined): Promise<Rule[]> {
  const { sources } = evaluation;
  const rules: Rule[] = [];
  for (const { code, frame } of list?.kind === 'list' ? list.items : []) {
    if (code.kind === 'pair') {
      rules.push(...(await rulesIn(evaluation, await evaluation.value({ code: code.value, frame }))));
      continue;
    }
    const entries = await entriesOf(sources, { code, frame });
    const [source = '', destination = ''] = await textsOf(sources, entries.get('source'), entries.get('destination'));
    if (source.startsWith('/') && !source.includes(UNKNOWN_TEXT) && !entries.has('has') && !entries.has('missing'))
      rules.push({ source, destination, declaredAt: code });
  }
  return rules;
}

/** The routes that a rewrite leads to, under the paths by which it reaches them. */
function rewritten({ source, destination, declaredAt }: Rule, routes: readonly RouteDeclaration[]): RouteDeclaration[] {
  const [, start, rest] = /^(\/.*)(:\w+[*+])$/.exec(destination) ?? [];
  if (start && rest && source.endsWith(rest)) {
    const below = routes.filter(({ path }) => `${path}/`.startsWith(start));
    const pathOf = (path: string): string => joinPaths(source.slice(0, -rest.length), path.slice(start.length));
    return below.map((route) => ({ ...route, path: pathOf(route.path), declaredAt, isAlias: true }));
  }
  const keyOf = ({ path }: RouteDeclaration): string => specificityKey(parsePath(path));
  const matching = routes.filter(
    ({ path }) => destination.startsWith('/') && pathRegex(parsePath(path), {}).test(requestPath(destination)),
  );
  const [best] = matching.map(keyOf).sort();
  const targets = matching.filter((route) => keyOf(route) === best);
  // Another server handles it.
  if (targets.length === 0) return [{ method: 'ANY', path: source, declaredAt, isPage: true }];
  return targets.map((route) => ({ ...route, path: source, declaredAt }));
}

export async function configured(
  sources: Sources,
  root: string,
  routes: RouteDeclaration[],
): Promise<RouteDeclaration[]> {
  const path = sources.paths.find((one) => one.startsWith(joinPath(root, 'next.config.')));
  const code = path && (await sources.file(path));
  const evaluation = new Evaluation(sources);
  const config = code && (await unwrapped(evaluation, await evaluation.member({ kind: 'file', code }, DEFAULT_EXPORT)));
  if (!config) return routes;
  const rulesOf = async (name: string): Promise<Rule[]> => {
    const given = await evaluation.member(config, name);
    return rulesIn(evaluation, given && (await evaluation.result(given)));
  };
  const redirects = (await rulesOf('redirects')).map(
    ({ source, declaredAt }): RouteDeclaration => ({ method: 'ANY', path: source, declaredAt, isPage: true, rank: -1 }),
  );
  const rewrites = (await rulesOf('rewrites')).flatMap((rule) => rewritten(rule, routes));
  const stated = await evaluation.member(config, 'basePath');
  const isUnset = !stated || (stated.kind === 'library' && stated.name === 'undefined');
  const base = isUnset ? '' : stated.kind === 'text' ? stated.text : UNKNOWN_TEXT;
  return [...redirects, ...routes, ...rewrites].map((route) => ({ ...route, path: joinPaths(base, route.path) }));
}
