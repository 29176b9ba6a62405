// The routes of controllers: by their attributes, or else by the patterns that the application maps.
import { type Code, type CodeOf, decoratorOf, findAll, nameOf } from '../../../languages/code.ts';
import { foldersAbove, parentOf } from '../../../languages/paths.ts';
import type { RouteDeclaration, Sources } from '../framework.ts';
import { alternativesOfEach } from '../shared/evaluation/alternatives.ts';
import type { Evaluation } from '../shared/evaluation/index.ts';
import { scopeOf } from '../shared/scopes.ts';
import { argument, argumentsOf } from '../shared/values.ts';
import { joinPaths } from '../url-pattern.ts';

const DEFAULT_PATTERN = '{controller=Home}/{action=Index}/{id?}';
const VERB = /^Http(Get|Post|Put|Patch|Delete|Head|Options)$/;

/** The folder of the project file that the path lies under. Each project is an application of its own. */
function projectOf(sources: Sources, path: string): string {
  const folders = sources.paths.filter((one) => one.endsWith('.csproj')).map(parentOf);
  return foldersAbove(path).find((folder) => folders.includes(folder)) ?? '';
}

async function conventionalPatterns(sources: Sources): Promise<{ project: string; pattern: string }[]> {
  const names = ['MapControllerRoute', 'MapAreaControllerRoute', 'MapDefaultControllerRoute', 'MapRoute'];
  const calls = (await sources.filesWith(names, /\.Map\w*Route\(/))
    .flatMap((file) => findAll(file, 'call'))
    .filter((call) => names.includes(nameOf(call)));
  return alternativesOfEach(sources, calls, async (call, evaluation) => {
    const given = argument(argumentsOf(call), nameOf(call).includes('Area') ? 2 : 1, 'pattern', 'template');
    const pattern = given ? await evaluation.text(given) : DEFAULT_PATTERN;
    return /\{controller\b.*\{action\b/.test(pattern) ? [{ project: projectOf(sources, call.path), pattern }] : [];
  });
}

/** The paths of an action by one pattern: in full, and without the trailing parts that have their default. */
function conventionalPaths(pattern: string, tokens: Record<string, string>): string[] {
  if (pattern.includes('{area') !== Boolean(tokens.area)) return [];
  const segments = pattern.split('/').map((segment) => {
    const [, name = '', constraint, fallback] =
      /^\{(controller|action|area)(:[^=}]*)?(?:=(\w+))?\}$/.exec(segment) ?? [];
    const value = tokens[name];
    if (value === undefined) return { text: segment, canGo: /[?=]/.test(segment) };
    return { text: constraint?.includes('slug') ? slugOf(value) : value, canGo: fallback === value };
  });
  const paths = [joinPaths(...segments.map(({ text }) => text))];
  while (segments.at(-1)?.canGo) {
    segments.pop();
    paths.push(joinPaths(...segments.map(({ text }) => text)));
  }
  return paths;
}

const slugOf = (name: string): string => name.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase();

export async function controllerRoutes(sources: Sources): Promise<RouteDeclaration[]> {
  const patterns = await conventionalPatterns(sources);
  // The usual transformer of route tokens makes slugs, as the framework's documentation shows.
  const transforming = await sources.filesWith(
    ['RouteTokenTransformerConvention'],
    /RouteTokenTransformerConvention\(\s*new \w*(?:Slug|Kebab)/,
  );
  const slugged = transforming.map(({ path }) => projectOf(sources, path));
  const files = await sources.filesWith(
    ['Controller', 'HttpGet', 'HttpPost', 'HttpPut', 'HttpPatch', 'HttpDelete'],
    /class \w+Controller\b|\[Http[A-Z]/,
  );
  const actions = files
    .flatMap((file) => findAll(file, 'function'))
    .filter((action) => scopeOf(action).kind === 'class');

  async function routesOf(action: CodeOf<'function'>, evaluation: Evaluation): Promise<RouteDeclaration[]> {
    const controller = scopeOf(action) as CodeOf<'class'>;
    const verbs = action.decorators.filter((attribute) => VERB.test(nameOf(attribute)));
    const header = (await sources.text(action.path))?.split('\n')[action.line - 1] ?? '';
    const isAction =
      verbs.length > 0 || (/Controller$/.test(controller.name) && /\bpublic (?!static|override)/.test(header));
    if (!isAction || action.name === controller.name || decoratorOf(action, 'NonAction')) return [];
    const classes = (await evaluation.lineage({ kind: 'class', code: controller })).flatMap((type) =>
      type.kind === 'class' ? [type.code] : [],
    );
    const routesOn = (code: Code & { decorators: Code[] }): Code[] =>
      code.decorators.filter((one) => nameOf(one) === 'Route');
    const templateOf = (attribute: Code | undefined): Promise<string> =>
      evaluation.text(argument(argumentsOf(attribute), 0, 'template'));
    const verb = evaluation.choose(action.decorators, verbs);
    const outer = evaluation.choose(controller, classes.map(routesOn).find((found) => found.length > 0) ?? []);
    const own = (await templateOf(verb)) || (await templateOf(evaluation.choose(action.parameters, routesOn(action))));
    const tokens: Record<string, string> = {
      controller: controller.name.replace(/Controller$/, ''),
      action: (await templateOf(decoratorOf(action, 'ActionName'))) || action.name.replace(/Async$/, ''),
      area: await templateOf(classes.map((code) => decoratorOf(code, 'Area')).find(Boolean)),
    };
    const project = projectOf(sources, action.path);
    const template = /^~?\//.test(own) ? own.replace(/^~/, '') : joinPaths(await templateOf(outer), own);
    const filled = template.replace(/\[(controller|action|area)\]/gi, (_, name: string) => {
      const value = tokens[name.toLowerCase()] ?? '';
      return slugged.includes(project) ? slugOf(value) : value;
    });
    const paths =
      outer || own
        ? [filled]
        : patterns
            .filter((one) => one.project === project)
            .flatMap(({ pattern }) => conventionalPaths(pattern, tokens));
    const method = VERB.exec(nameOf(verb))?.[1]?.toUpperCase() ?? 'ANY';
    return paths.map((path) => ({ method, path, handler: action, declaredAt: verb ?? action }));
  }
  return alternativesOfEach(sources, actions, routesOf);
}
