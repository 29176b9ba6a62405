// Laravel: `routes.ts` reads the route files, `controllers.ts` finds each action, and `middleware.ts` what runs before.
import type { Framework, RouteDeclaration, Routing, Sources } from '../framework.ts';
import { PHP } from '../shared/file-types.ts';
import { UNKNOWN_TEXT } from '../url-pattern.ts';
import { ROOT } from './group.ts';
import { middlewareNames } from './middleware.ts';
import { RoutesReader } from './routes.ts';

const DECLARES =
  /(?:\bRoute::|\$router->)(?:get|post|put|patch|delete|any|match|view|(?:api)?[Rr]esources?|group|prefix|middleware|namespace|domain|controller|name|pattern)\(|->(?:withRouting|loadRoutesFrom)\(/;

async function routes(sources: Sources): Promise<RouteDeclaration[]> {
  const reader = new RoutesReader(sources, await middlewareNames(sources));
  const files = await sources.filesWith(['Route', 'router', 'routes', 'routing'], DECLARES);
  const loaders = files.filter(({ path }) => /(?:Provider|bootstrap\/app)\.php$/.test(path));
  for (const file of loaders) await reader.start(file);
  // The code that loads any remaining file was not found, so that file's prefix is unknown.
  for (const file of files) await reader.start(file, { ...ROOT, prefix: UNKNOWN_TEXT });
  // A later route with the same method and path takes the place of the earlier one.
  const byPath = new Map<string, RouteDeclaration[]>();
  for (const { domain, ...route } of reader.found) {
    const key = `${route.method} ${domain} ${route.path}`;
    byPath.set(key, [route, ...(byPath.get(key) ?? [])]);
  }
  return [...byPath.values()].flat().sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
}

const namedRoutes: Routing['namedRoutes'] = {
  identifiers: ['route'],
  pattern:
    /(?<!request(?:\(\))?->)\b(?:route|to_route|(?:signed|temporarySigned|redirectTo)Route)\(\s*["']([\w.:-]+)["']/,
};

export const laravel: Framework = {
  name: 'Laravel',
  sign: { files: PHP, identifiers: ['Route'], pattern: /\bRoute::(?:get|post|group|resource|middleware|prefix)\(/ },
  routing: { precedence: 'declared', namedRoutes, routes },
};
