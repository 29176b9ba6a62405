// Nuxt: pages, and the server's handlers, whose file names may end in their method.
import type { Framework, RouteDeclaration, Sources } from '../framework.ts';
import { applicationFolders, defaultRoute, fileRoute, filesBelow, urlOf, wholeFile } from '../shared/file-routes.ts';

const withoutIndex = (path: string): string => path.replace(/(?:^|\/)index$/, '');

async function routes(sources: Sources): Promise<RouteDeclaration[]> {
  const found: RouteDeclaration[] = [];
  for (const root of await applicationFolders(sources, 'nuxt')) {
    for (const { path, rest } of filesBelow(sources, root, 'server')) {
      const [, name, method] =
        /^(api\/.*?|routes\/.*?)(?:\.(get|post|put|patch|delete|head|options))?\.[jt]s$/.exec(rest) ?? [];
      const url = name && urlOf(withoutIndex(name.replace(/^routes\//, '')));
      if (url) found.push(await defaultRoute(sources, method?.toUpperCase() ?? 'ANY', url, path));
    }
    // `a/index.vue` goes before `a.vue`, which is only its parent layout.
    const pages = filesBelow(sources, root, 'pages', 'app/pages', 'src/pages').toReversed();
    for (const { path, rest } of pages.filter((page) => page.rest.endsWith('.vue'))) {
      // Nuxt 2 writes a parameter as `_id`.
      const segments = rest
        .slice(0, -'.vue'.length)
        .replace(/(?<=^|\/)_(\w+)/g, '[$1]')
        .split('/');
      const url = urlOf(segments.filter((segment) => segment !== 'index').join('/'));
      found.push({ ...fileRoute('GET', url, path, await wholeFile(sources, path)), isPage: true });
    }
  }
  return found;
}

export const nuxt: Framework = {
  name: 'Nuxt',
  sign: { identifiers: ['nuxt'], files: /(?:^|\/)package\.json$/, pattern: /"nuxt":/ },
  routing: { precedence: 'specific', routes },
};
