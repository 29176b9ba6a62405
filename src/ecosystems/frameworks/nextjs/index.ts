// Next.js: the `app` folder's pages and route handlers, and the older `pages` folder.
import type { Framework, RouteDeclaration, Sources } from '../framework.ts';
import { applicationFolders, defaultRoute, filesBelow, methodRoutes, urlOf } from '../shared/file-routes.ts';
import { configured } from './config.ts';

const SCRIPT = /\.(?:[jt]sx?|mdx)$/;

async function fileRoutes(sources: Sources, root: string): Promise<RouteDeclaration[]> {
  const found: RouteDeclaration[] = [];
  for (const { path, rest } of filesBelow(sources, root, 'app', 'src/app')) {
    const [, folder = '', role] = /^(.*\/)?(page|route)\.(?:[jt]sx?|mdx)$/.exec(rest) ?? [];
    // A folder that starts with an underscore is private, and one that starts with `(.)` intercepts another route.
    if (!role || /(?:^|\/)(?:_|\(\.+\))/.test(folder)) continue;
    if (role === 'page') found.push({ ...(await defaultRoute(sources, 'GET', urlOf(folder), path)), isPage: true });
    else found.push(...(await methodRoutes(sources, urlOf(folder), path)));
  }
  for (const { path, rest } of filesBelow(sources, root, 'pages', 'src/pages')) {
    if (!SCRIPT.test(rest) || /^_|\.d\.ts$/.test(rest)) continue;
    const url = urlOf(rest.replace(SCRIPT, '').replace(/(?:^|\/)index$/, ''));
    const isPage = !rest.startsWith('api/');
    found.push({ ...(await defaultRoute(sources, isPage ? 'GET' : 'ANY', url, path)), isPage });
  }
  return found;
}

async function routes(sources: Sources): Promise<RouteDeclaration[]> {
  const found: RouteDeclaration[] = [];
  for (const root of await applicationFolders(sources, 'next'))
    found.push(...(await configured(sources, root, await fileRoutes(sources, root))));
  return found;
}

export const nextjs: Framework = {
  name: 'Next.js',
  sign: { identifiers: ['next'], files: /(?:^|\/)package\.json$/, pattern: /"next":/ },
  routing: { precedence: 'specific', routes },
};
