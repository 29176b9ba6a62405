// Helps frameworks whose routes are files: finds their applications and turns a file's path into a URL's.
import { DEFAULT_EXPORT } from '../../../languages/code.ts';
import { joinPath, parentOf } from '../../../languages/paths.ts';
import type { Location, RouteDeclaration, Sources } from '../framework.ts';
import { joinPaths } from '../url-pattern.ts';
import { Evaluation } from './evaluation/index.ts';
import { HTTP_METHODS, handlerOf } from './handlers.ts';
import { bindingsAt } from './scopes.ts';

/** The folders whose package.json depends on the package. */
export async function applicationFolders(sources: Sources, dependency: string): Promise<string[]> {
  const folders: string[] = [];
  for (const path of sources.paths.filter((one) => /(?:^|\/)package\.json$/.test(one)))
    if ((await sources.text(path))?.includes(`"${dependency}":`)) folders.push(parentOf(path));
  return folders;
}

/** The files below the folders, each with its path from that folder. */
export function filesBelow(sources: Sources, root: string, ...folders: string[]): { path: string; rest: string }[] {
  return folders.flatMap((folder) => {
    const start = `${joinPath(root, folder)}/`;
    return sources.paths
      .filter((path) => path.startsWith(start))
      .map((path) => ({ path, rest: path.slice(start.length) }));
  });
}

/** Folders in round brackets, and those that start with `@`, group files and are not part of the URL. */
export function urlOf(path: string): string {
  return joinPaths(...path.split('/').filter((segment) => !/^\(.*\)$|^@/.test(segment)));
}

export async function wholeFile(sources: Sources, path: string): Promise<Location> {
  return { path, startLine: 1, endLine: (await sources.text(path))?.trimEnd().split('\n').length ?? 1 };
}

/** The function that the file exports under the name, behind any wrapper. */
export async function exportedHandler(
  sources: Sources,
  path: string,
  name = DEFAULT_EXPORT,
): Promise<Location | undefined> {
  const file = await sources.file(path);
  const [binding] = file ? bindingsAt(file, name) : [];
  if (!binding) return undefined;
  const evaluation = new Evaluation(sources);
  const handler = await handlerOf(evaluation, await evaluation.value({ code: binding }), 0, true);
  return handler?.code ?? binding;
}

export function fileRoute(method: string, url: string, path: string, handler: Location): RouteDeclaration {
  return {
    method,
    path: url,
    handler,
    declaredAt: handler.path === path ? handler : { path, startLine: 1, endLine: 1 },
  };
}

/** The route of a file that is one page or one handler. */
export async function defaultRoute(
  sources: Sources,
  method: string,
  url: string,
  path: string,
): Promise<RouteDeclaration> {
  return fileRoute(method, url, path, (await exportedHandler(sources, path)) ?? (await wholeFile(sources, path)));
}

/** The routes of a file that exports `GET`, `POST` and so on. */
export async function methodRoutes(sources: Sources, url: string, path: string): Promise<RouteDeclaration[]> {
  const routes: RouteDeclaration[] = [];
  for (const method of HTTP_METHODS) {
    const handler = await exportedHandler(sources, path, method);
    if (handler) routes.push(fileRoute(method, url, path, handler));
  }
  return routes;
}
