// Rails: `routes.ts` reads the routes file, and `controllers.ts` finds the action that each route names.
import type { Framework, RouteDeclaration, RouteNaming, Sources } from '../framework.ts';
import { RUBY } from '../shared/file-types.ts';
import { type Controller, controllerNamed } from './controllers.ts';
import { pathsOf } from './paths.ts';
import { drawnRoutes } from './routes.ts';

async function routes(sources: Sources): Promise<RouteDeclaration[]> {
  const drawn = await drawnRoutes(sources);
  const controllers = new Map<string, Controller | undefined>();
  // A helper gives the path of the first route with its name, and that path serves every method.
  const pathsByName = new Map(drawn.toReversed().map(({ name, path }) => [name, path]));
  const namesByPath = new Map([...pathsByName].flatMap(([name, path]) => (name ? [[path, name] as const] : [])));
  const found: RouteDeclaration[] = [];
  for (const { method, path, constraints, name, controller: owner, action = '', code } of drawn) {
    const key = `${code.path} ${owner}`;
    if (owner && !controllers.has(key)) controllers.set(key, await controllerNamed(sources, owner, code.path));
    const controller = controllers.get(key);
    const route = {
      method,
      handler: await controller?.handlerOf(action),
      middleware: controller?.filtersBefore(action),
      declaredAt: code,
      action: owner && `${owner}#${action}`,
      name: name && pathsByName.get(name) === path ? name : namesByPath.get(path),
    };
    found.push(...pathsOf(path, constraints).map((form) => ({ ...route, path: form })));
  }
  return found;
}

/** A controller's test names an action in place of a URL, as in `get :show`. */
const testedActions: RouteNaming = {
  identifiers: ['get', 'post', 'put', 'patch', 'delete'],
  pattern: /^[ \t]*(?:get|post|put|patch|delete)[ (]\s*[:"'](\w+)(?![\w/])/m,
  prefixIn: (path) =>
    /\/(?:controllers|functional)\/(.+)_controller\w*_(?:test|spec)\.rb$/.exec(path)?.[1]?.concat('#'),
  methodIn: (line) => /\w+/.exec(line)?.[0].toUpperCase(),
};

const namedRoutes: RouteNaming = {
  identifiers: ['path', 'url'],
  // `user.avatar_url` and `@avatar_url` are not route helpers.
  pattern:
    /(?:(?<![\w.@:$]|def )|(?<=(?:helpers|[Rr]outes|main_app)\.))([a-z]\w*)_(?:path|url)\b(?![?!]|:(?!:)| =[^=>~])/,
  methodIn(line) {
    const stated = /method(?::|"?\s*=>?)\s*[:"'](get|post|put|patch|delete)\b|^\s*(get|post|put|patch|delete)\b/i;
    const [, option, request] = stated.exec(line) ?? [];
    if (option ?? request) return (option ?? request)?.toUpperCase();
    // A call that continues on the next line may state its method there.
    if (/[,(]\s*$/.test(line)) return undefined;
    if (/\b(?:button_to|form_tag)\b/.test(line)) return 'POST';
    return /\b(?:link_to|redirect\w*|assert_redirected_to|visit|href)\b/.test(line) ? 'GET' : undefined;
  },
};

export const rails: Framework = {
  name: 'Rails',
  sign: { files: RUBY, identifiers: ['routes'], pattern: /\.routes\.draw\b/ },
  routing: { precedence: 'declared', formatSuffix: true, namedRoutes, testedActions, routes },
};
