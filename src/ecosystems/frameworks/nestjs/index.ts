// NestJS: decorated methods of controllers, below a global prefix and a version.
import { prefer } from '../../../core/prefer.ts';
import { type Code, type CodeOf, decoratorOf, findAll, nameOf } from '../../../languages/code.ts';
import type { Framework, RouteDeclaration, Sources } from '../framework.ts';
import { alternativesOfEach } from '../shared/evaluation/alternatives.ts';
import { Evaluation } from '../shared/evaluation/index.ts';
import { SCRIPTS } from '../shared/file-types.ts';
import { handlersIn } from '../shared/handlers.ts';
import { entriesOf, namesOf } from '../shared/statements.ts';
import { argument, argumentsOf, type BoundCode, libraryName, UNKNOWN } from '../shared/values.ts';
import { joinPaths, parsePath, pathRegex, UNKNOWN_TEXT } from '../url-pattern.ts';

const DECORATORS = ['Get', 'Post', 'Put', 'Patch', 'Delete', 'Head', 'Options', 'All', 'Sse'];

async function callsNamed(sources: Sources, name: string): Promise<CodeOf<'call'>[]> {
  const files = await sources.filesWith([name], new RegExp(`\\b${name}\\b`));
  return files.flatMap((file) => findAll(file, 'call')).filter((call) => nameOf(call) === name);
}

/** Follows `config.get('app.prefix')` to the object that `registerAs('app', …)` gives. */
async function settingText(evaluation: Evaluation, bound: BoundCode | undefined): Promise<string> {
  const value = await evaluation.value(bound);
  if (value.kind !== 'result' || !/^get(?:OrThrow)?$/.test(nameOf(value.code))) return evaluation.text(bound);
  const [namespace, ...keys] = (await evaluation.text(value.args[0])).split('.');
  for (const call of await callsNamed(evaluation.sources, 'registerAs')) {
    const [name, factory] = argumentsOf(call);
    if ((await evaluation.text(name)) !== namespace) continue;
    let found = await evaluation.result(await evaluation.value(factory));
    for (const key of keys) found = (await evaluation.member(found, key)) ?? UNKNOWN;
    if (found.kind === 'text') return found.text;
  }
  return value.args[1] ? evaluation.text(value.args[1]) : UNKNOWN_TEXT;
}

/** Returns a function that gives a path's prefix, which is empty for an excluded path. */
async function globalPrefix(sources: Sources): Promise<(path: string) => string> {
  const evaluation = new Evaluation(sources);
  // A project may start further servers. Nest's own entry file is `main`.
  const [call] = prefer(await callsNamed(sources, 'setGlobalPrefix'), ({ path }) => /(?:^|\/)main\.\w+$/.test(path));
  const args = argumentsOf(call);
  const prefix = await settingText(evaluation, args[0]);
  const excluded: RegExp[] = [];
  for (const item of await evaluation.items(await evaluation.option(args.slice(1), 'exclude'))) {
    const path = await evaluation.text((await evaluation.option([item], 'path')) ?? item);
    if (!path.includes(UNKNOWN_TEXT)) excluded.push(pathRegex(parsePath(joinPaths(path)), {}));
  }
  return (path) => (excluded.some((pattern) => pattern.test(path)) ? '' : prefix);
}

async function versionSegment(
  evaluation: Evaluation,
  options: BoundCode[] | undefined,
  stated: BoundCode | undefined,
): Promise<string> {
  const type = options && (await evaluation.option(options, 'type'));
  if (!options || (type && nameOf(type.code) !== 'URI')) return '';
  const version = stated ?? (await evaluation.option(options, 'defaultVersion'));
  if (!version || libraryName(await evaluation.value(version)).endsWith('VERSION_NEUTRAL')) return '';
  const prefix = await evaluation.option(options, 'prefix');
  return `${prefix ? (await evaluation.text(prefix)).replace(/^false$/, '') : 'v'}${await evaluation.text(version)}`;
}

/** The prefix that `RouterModule.register([{ path, module, children }])` gives each controller of a module. */
async function modulePrefixes(sources: Sources): Promise<Map<Code, string>> {
  const prefixes = new Map<Code, string>();
  const read = async (list: BoundCode | undefined, outer: string, depth: number): Promise<void> => {
    for (const item of depth < 10 ? await new Evaluation(sources).items(list) : []) {
      const [evaluation, entry] = [new Evaluation(sources), await entriesOf(sources, item)];
      const prefix = joinPaths(outer, await evaluation.text(entry.get('path')));
      const module = await evaluation.value(entry.get('module') ?? item);
      const options = module.kind === 'class' ? argumentsOf(decoratorOf(module.code, 'Module')) : [];
      for (const listed of await evaluation.items(await evaluation.option(options, 'controllers'))) {
        const controller = await evaluation.value(listed);
        if (controller.kind === 'class') prefixes.set(controller.code, prefix);
      }
      await read(entry.get('children'), prefix, depth + 1);
    }
  };
  for (const file of await sources.filesWith(['RouterModule'], /\bRouterModule\.(?:register|forRoutes)\(/))
    for (const call of findAll(file, 'call'))
      if (namesOf(call)[0] === 'RouterModule') await read(argumentsOf(call)[0], '', 0);
  return prefixes;
}

async function routes(sources: Sources): Promise<RouteDeclaration[]> {
  const prefixOf = await globalPrefix(sources);
  const prefixes = await modulePrefixes(sources);
  const [versioning] = await callsNamed(sources, 'enableVersioning');
  const actions = (await sources.filesWith(['Controller'], /@Controller\s*\(/))
    .flatMap((file) => findAll(file, 'class'))
    .filter((controller) => decoratorOf(controller, 'Controller'))
    .flatMap((controller) => findAll(controller, 'function').map((handler) => ({ controller, handler })));
  return alternativesOfEach(sources, actions, async ({ controller, handler }, evaluation) => {
    const decorator = decoratorOf(handler, ...DECORATORS);
    if (!decorator) return [];
    const [given] = argumentsOf(decoratorOf(controller, 'Controller'));
    const options = (await evaluation.items(given)).filter(({ code }) => code.kind === 'pair');
    const base = await evaluation.text(options.length > 0 ? argument(options, undefined, 'path') : given);
    const path = joinPaths(prefixes.get(controller) ?? '', base, await evaluation.text(argumentsOf(decorator)[0]));
    const stated = argumentsOf(decoratorOf(handler, 'Version'))[0] ?? argument(options, undefined, 'version');
    const version = await versionSegment(evaluation, versioning && argumentsOf(versioning), stated);
    const guards = [controller, handler].flatMap((code) => argumentsOf(decoratorOf(code, 'UseGuards')));
    return [
      {
        method: nameOf(decorator).toUpperCase().replace('ALL', 'ANY').replace('SSE', 'GET'),
        path: joinPaths(prefixOf(path), version, path === '/' ? '' : path),
        handler,
        declaredAt: decorator,
        middleware: await handlersIn(evaluation, guards),
      },
    ];
  });
}

export const nestjs: Framework = {
  name: 'NestJS',
  sign: { files: SCRIPTS, identifiers: ['nestjs'], pattern: /from\s*["']@nestjs\/common["']/ },
  routing: { precedence: 'declared', ignoresCase: true, routes },
};
