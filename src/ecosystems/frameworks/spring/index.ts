// Spring MVC and WebFlux: annotated methods of controllers, and of the interfaces and classes that they extend.
import { parseAllDocuments } from 'yaml';
import { squash } from '../../../core/words.ts';
import { type Code, type CodeOf, decoratorOf, findAll, nameOf } from '../../../languages/code.ts';
import type { Framework, RouteDeclaration, Sources } from '../framework.ts';
import { alternativesOfEach } from '../shared/evaluation/alternatives.ts';
import { Evaluation } from '../shared/evaluation/index.ts';
import { JVM } from '../shared/file-types.ts';
import { methodOf } from '../shared/handlers.ts';
import { type Operation, operationsIn } from '../shared/openapi.ts';
import { bindingsIn, scopeOf } from '../shared/scopes.ts';
import { argument, argumentsOf } from '../shared/values.ts';
import { joinPaths, UNKNOWN_TEXT } from '../url-pattern.ts';
import { functionalRoutes } from './functional.ts';

const MAPPINGS = ['Request', 'Get', 'Post', 'Put', 'Patch', 'Delete'].map((name) => `${name}Mapping`);

function flatten(value: unknown, key: string, into: Map<string, string>): void {
  if (typeof value !== 'object' || value === null) into.set(key, String(value ?? ''));
  else for (const [name, inner] of Object.entries(value)) flatten(inner, key ? `${key}.${name}` : name, into);
}

/** The settings of the default profile, in the module that holds the file. */
async function settingsFor(sources: Sources, path: string): Promise<Map<string, string>> {
  const settings = new Map<string, string>();
  const start = `${path.replace(/src\/main\/.*/, '')}src/main/resources/application`;
  for (const ending of ['yaml', 'yml']) {
    const [document] = parseAllDocuments((await sources.text(`${start}.${ending}`)) ?? '');
    if (document?.errors.length === 0) flatten(document.toJS(), '', settings);
  }
  for (const [, key = '', value = ''] of (await sources.text(`${start}.properties`))?.matchAll(
    /^([\w.-]+)[ \t]*[=:](.*)/gm,
  ) ?? [])
    settings.set(key, value.trim());
  return settings;
}

function expand(text: string, settings: ReadonlyMap<string, string>, depth = 0): string {
  return text.replace(/\$\{([\w.-]+)(?::([^{}]*))?\}/g, (_, key: string, fallback?: string) =>
    depth > 3 ? UNKNOWN_TEXT : expand(settings.get(key) ?? fallback ?? UNKNOWN_TEXT, settings, depth + 1),
  );
}

const contextOf = (settings: ReadonlyMap<string, string>): string =>
  settings.get('server.servlet.context-path') ?? settings.get('spring.webflux.base-path') ?? '';

/** For a class that implements an interface which the build generates from an OpenAPI description. */
async function generatedRoutes(
  sources: Sources,
  type: CodeOf<'class'>,
  operations: readonly Operation[],
): Promise<RouteDeclaration[]> {
  const evaluation = new Evaluation(sources);
  const settings = await settingsFor(sources, type.path);
  const mapping = decoratorOf(type, 'RequestMapping');
  const stated = mapping && (await evaluation.text(argument(argumentsOf(mapping), 0, 'value', 'path')));
  const context = contextOf(settings);
  const isDelegate = type.bases.some((base) => nameOf(base).endsWith('Delegate'));
  const found: RouteDeclaration[] = [];
  for (const handler of findAll(type, 'function').filter((one) => !decoratorOf(one, ...MAPPINGS)))
    for (const { method, path, base, id, declaredAt } of operations) {
      // The generated controller of a delegate is mapped to the description's own base.
      const prefix = stated ?? (isDelegate ? base : '');
      if (squash(id) === squash(handler.name))
        found.push({ method, path: expand(joinPaths(context, prefix, path), settings), handler, declaredAt });
    }
  return found;
}

async function controllerRoutes(sources: Sources, controller: CodeOf<'class'>): Promise<RouteDeclaration[]> {
  const settings = await settingsFor(sources, controller.path);
  const context = contextOf(settings);
  const lineage = await new Evaluation(sources).lineage({ kind: 'class', code: controller });
  const classes = lineage.flatMap((type) => (type.kind === 'class' ? [type.code] : []));
  const outer = classes.map((code) => decoratorOf(code, 'RequestMapping')).find(Boolean);
  const methods = classes.flatMap((code) => findAll(code, 'function').filter((one) => scopeOf(one) === code));
  return alternativesOfEach(sources, methods, async (declared, evaluation) => {
    const mapping = decoratorOf(declared, ...MAPPINGS);
    if (!mapping) return [];
    const pathOf = (code: Code | undefined): Promise<string> =>
      evaluation.text(argument(argumentsOf(code), 0, 'value', 'path'));
    const stated = argument(argumentsOf(mapping), undefined, 'method');
    const method = stated ? await methodOf(evaluation, stated) : nameOf(mapping).replace('Mapping', '').toUpperCase();
    const path = expand(joinPaths(context, await pathOf(outer), await pathOf(mapping)), settings);
    const handler =
      scopeOf(declared) === controller ? declared : (bindingsIn(controller, declared.name)[0] ?? declared);
    // A mapping that demands parameters or headers does not answer a plain request.
    const rank = argument(argumentsOf(mapping), undefined, 'params', 'headers') && 1;
    return [{ method: method.replace('REQUEST', 'ANY'), path: joinPaths(path), handler, declaredAt: mapping, rank }];
  });
}

async function routes(sources: Sources): Promise<RouteDeclaration[]> {
  const found: RouteDeclaration[] = [];
  for (const file of await sources.filesWith(['Controller', 'RestController'], /@(?:Rest)?Controller\b/))
    for (const controller of findAll(file, 'class'))
      if (decoratorOf(controller, 'Controller', 'RestController'))
        found.push(...(await controllerRoutes(sources, controller)));
  const mapped = new Set(found.map(({ handler }) => handler));
  const implementing = (await sources.filesWith(['Api'], /(?:implements|[:,])\s*\w+Api(?:Delegate)?\b/))
    .flatMap((file) => (JVM.test(file.path) ? findAll(file, 'class') : []))
    .filter((type) => decoratorOf(type, 'Controller', 'RestController', 'Service', 'Component'))
    .filter(({ bases }) => bases.some((base) => /Api(?:Delegate)?$/.test(nameOf(base))));
  const operations = implementing.length > 0 ? await operationsIn(sources) : [];
  for (const type of implementing)
    found.push(...(await generatedRoutes(sources, type, operations)).filter(({ handler }) => !mapped.has(handler)));
  for (const route of await functionalRoutes(sources)) {
    const context = contextOf(await settingsFor(sources, route.declaredAt.path));
    found.push({ ...route, path: joinPaths(context, route.path === '/' ? '' : route.path) });
  }
  return found;
}

export const spring: Framework = {
  name: 'Spring',
  sign: {
    files: JVM,
    identifiers: ['springframework'],
    pattern:
      /import org\.springframework\.(?:web\.(?:bind|reactive\.function\.server|servlet\.function)|stereotype\.Controller)/,
  },
  routing: { precedence: 'specific', strictSlash: true, routes },
};
