// Rails: `routes.ts` reads the routes file, and `controllers.ts` finds the action that each route names.
import { findAll, nameOf } from '../../../languages/code.ts';
import type { Connection, Framework, RouteDeclaration, Routing, Sources } from '../framework.ts';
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
      name: name && pathsByName.get(name) === path ? name : namesByPath.get(path),
    };
    found.push(...pathsOf(path, constraints).map((form) => ({ ...route, path: form })));
  }
  return found;
}

/** A controller's test names an action in place of a URL, as in `get :show`. */
async function controllerTests(sources: Sources): Promise<Connection[]> {
  const found: Connection[] = [];
  const verbs = ['get', 'post', 'put', 'patch', 'delete'];
  for (const file of await sources.filesWith(verbs, /^\s*(?:get|post|put|patch|delete)[ (]\s*:\w/m, { tests: true })) {
    const name = /\/(?:controllers|functional)\/(.+)_controller\w*_(?:test|spec)\.rb$/.exec(file.path)?.[1];
    const controller = name && (await controllerNamed(sources, name, file.path));
    if (!controller) continue;
    for (const call of findAll(file, 'call')) {
      const [action] = call.args;
      if (call.callee.kind !== 'name' || !verbs.includes(nameOf(call)) || action?.kind !== 'text') continue;
      const [handler, via] = [await controller.handlerOf(action.text), `action ${name}#${action.text}`];
      for (const to of handler ? [handler, ...controller.filtersBefore(action.text)] : [])
        found.push({ from: call, to, via, certainty: to === handler ? 'exact' : 'likely' });
    }
  }
  return found;
}

const namedRoutes: Routing['namedRoutes'] = {
  identifiers: ['path', 'url'],
  // `user.avatar_url` and `@avatar_url` are no helpers.
  pattern:
    /(?:(?<![\w.@:$]|def )|(?<=(?:helpers|[Rr]outes|main_app)\.))([a-z]\w*)_(?:path|url)\b(?![?!]|:(?!:)| =[^=>~])/,
  methodIn(line) {
    const stated = /method(?::|"?\s*=>?)\s*[:"'](get|post|put|patch|delete)\b|^\s*(get|post|put|patch|delete)\b/i;
    const [, option, request] = stated.exec(line) ?? [];
    if (option ?? request) return (option ?? request)?.toUpperCase();
    // A call that goes on may state its method on a later line.
    if (/[,(]\s*$/.test(line)) return undefined;
    if (/\b(?:button_to|form_tag)\b/.test(line)) return 'POST';
    return /\b(?:link_to|redirect\w*|assert_redirected_to|visit|href)\b/.test(line) ? 'GET' : undefined;
  },
};

export const rails: Framework = {
  name: 'Rails',
  sign: { files: RUBY, identifiers: ['routes'], pattern: /\.routes\.draw\b/ },
  routing: { precedence: 'declared', formatSuffix: true, namedRoutes, routes },
  connections: controllerTests,
};
