// Spring MVC and WebFlux: annotated methods of controllers, and of the interfaces and classes that they extend.
import { parseAllDocuments } from 'yaml';
import { type Code, type CodeOf, decoratorOf, findAll, nameOf } from '../../../languages/code.ts';
import type { Framework, RouteDeclaration, Sources } from '../framework.ts';
import { alternativesOfEach, Evaluation } from '../shared/evaluation.ts';
import { JVM } from '../shared/file-types.ts';
import { methodOf } from '../shared/handlers.ts';
import { bindingsIn, scopeOf } from '../shared/scopes.ts';
import { argument, argumentsOf } from '../shared/values.ts';
import { joinPaths, UNKNOWN_TEXT } from '../url-pattern.ts';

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

async function controllerRoutes(sources: Sources, controller: CodeOf<'class'>): Promise<RouteDeclaration[]> {
  const settings = await settingsFor(sources, controller.path);
  const context = settings.get('server.servlet.context-path') ?? settings.get('spring.webflux.base-path') ?? '';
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
  return found;
}

export const spring: Framework = {
  name: 'Spring',
  sign: {
    files: JVM,
    identifiers: ['springframework'],
    pattern: /import org\.springframework\.(?:web\.bind|stereotype\.Controller)/,
  },
  routing: { precedence: 'specific', strictSlash: true, routes },
};
