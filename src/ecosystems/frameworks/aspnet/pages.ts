// Razor Pages: a file below `Pages` that starts with `@page` is a URL, and its model's `OnGet` and `OnPost` handle it.
import { findAll } from '../../../languages/code.ts';
import type { RouteDeclaration, Sources } from '../framework.ts';
import { fileRoute, wholeFile } from '../shared/file-routes.ts';
import { joinPaths } from '../url-pattern.ts';

export async function pageRoutes(sources: Sources): Promise<RouteDeclaration[]> {
  const found: RouteDeclaration[] = [];
  for (const path of sources.paths) {
    const [, area = '', name] = /(?:Areas\/(\w+)\/|^|\/)Pages\/(.+)\.cshtml$/.exec(path) ?? [];
    const directive = name ? /^\s*@page\b[ \t]*(?:"(.*)")?/m.exec((await sources.text(path)) ?? '') : undefined;
    if (!name || !directive) continue;
    const [, template = ''] = directive;
    const urls = /^~?\//.test(template)
      ? [template.replace(/^~/, '')]
      : [...new Set([name, name.replace(/(?:^|\/)Index$/, '')])].map((own) => joinPaths(area, own, template));
    const model = await sources.file(`${path}.cs`);
    const handlers = (model ? findAll(model, 'function') : []).flatMap((code) => {
      const [, method, handler = ''] = /^On(Get|Post|Put|Patch|Delete)(\w*?)(?:Async)?$/.exec(code.name) ?? [];
      return method ? [{ method: method.toUpperCase(), handler, code }] : [];
    });
    for (const url of urls) {
      for (const { method, handler, code } of handlers) {
        // If the path has no `{handler}` part, a named handler is chosen by the query string, so the unnamed one ranks
        // first.
        const rank = handler && !url.includes('{handler') ? 1 : undefined;
        found.push({
          method,
          path: joinPaths(url.replace(/\{handler\??\}/, handler)),
          handler: code,
          declaredAt: code,
          rank,
        });
      }
      if (!handlers.some(({ method, handler }) => method === 'GET' && !handler))
        found.push(fileRoute('GET', url, path, await wholeFile(sources, path)));
    }
  }
  return found;
}
