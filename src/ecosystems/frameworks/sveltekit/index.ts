// SvelteKit: a folder below `src/routes` is a URL, with a page, its loader and form actions, or an endpoint.
import type { Framework, RouteDeclaration, Sources } from '../framework.ts';
import {
  applicationFolders,
  exportedHandler,
  fileRoute,
  filesBelow,
  methodRoutes,
  urlOf,
  wholeFile,
} from '../shared/file-routes.ts';

async function routes(sources: Sources): Promise<RouteDeclaration[]> {
  const [handlers, pages]: [RouteDeclaration[], RouteDeclaration[]] = [[], []];
  for (const root of await applicationFolders(sources, '@sveltejs/kit')) {
    for (const { path, rest } of filesBelow(sources, root, 'src/routes')) {
      const [, folder = '', name = ''] = /^(.*\/)?\+([^/]+)$/.exec(rest) ?? [];
      // A rest parameter may be empty here, and `=name` picks a matcher.
      const url = urlOf(folder.replace(/=\w+\]/g, ']').replace(/\[(\.\.\.\w+)\]/g, '[[$1]]'));
      if (/^server\.[jt]s$/.test(name)) handlers.push(...(await methodRoutes(sources, url, path)));
      if (/^page(?:@.*)?\.svelte$/.test(name))
        pages.push({ ...fileRoute('GET', url, path, await wholeFile(sources, path)), isPage: true });
      if (!/^page(?:\.server)?\.[jt]s$/.test(name)) continue;
      for (const [method, exported] of [
        ['GET', 'load'],
        ['POST', 'actions'],
      ] as const) {
        const handler = await exportedHandler(sources, path, exported);
        if (handler) handlers.push(fileRoute(method, url, path, handler));
      }
    }
  }
  return [...handlers, ...pages];
}

export const sveltekit: Framework = {
  name: 'SvelteKit',
  sign: { identifiers: ['sveltejs'], files: /(?:^|\/)package\.json$/, pattern: /"@sveltejs\/kit":/ },
  routing: { precedence: 'specific', routes },
};
