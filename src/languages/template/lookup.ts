// Finds the files that a template's name refers to. An application sets its template folders at run time, so they are
// recognised by their conventional names.
import { fileNameOf, joinPath, parentOf } from '../paths.ts';

/** Returns the folder relative to which the name matches the path, if any. The name may lack the file's extensions. */
function rootOf(path: string, name: string): string | undefined {
  const [folder, wanted] = [parentOf(name), fileNameOf(name)];
  const file = fileNameOf(path);
  const starts = wanted.endsWith('*') ? [wanted.slice(0, -1)] : [`${wanted}.`, `${wanted}+`];
  if (file !== wanted && !starts.some((start) => file.startsWith(start))) return undefined;
  const own = parentOf(path);
  if (!folder) return own;
  return `/${own}`.endsWith(`/${folder}`) ? own.slice(0, Math.max(0, own.length - folder.length - 1)) : undefined;
}

export const inAnyFolder = (name: string, paths: readonly string[]): string[] =>
  paths.filter((path) => rootOf(path, name) !== undefined);

export const inFolder = (folder: string, name: string, paths: readonly string[]): string[] =>
  paths.filter((path) => rootOf(path, joinPath(folder, name)) === '');

/** The first list that is not empty. */
export const firstFound = (...lists: string[][]): string[] => lists.find((list) => list.length > 0) ?? [];

/**
 * Creates a lookup that searches the template folders, whose names match `roots`. A template outside all of them is
 * matched relative to any folder.
 *
 * A name's first folder may be the parent of a template folder: `shop/cart` may be `shop/templates/cart`. A name that
 * starts with `@shop/` is looked up in paths that contain `shop`, and one that starts with a dot is relative to `from`.
 */
export function searchIn(roots: string): (name: string, from: string, paths: readonly string[]) => string[] {
  const [isRoot, isBelowRoot] = [new RegExp(`(?:^|/)(?:${roots})$`), new RegExp(`(?:^|/)(?:${roots})/`)];
  return (written, from, paths) => {
    if (/^\.\.?\//.test(written)) return inFolder(parentOf(from), written, paths);
    const [, namespace, name = ''] = /^(?:@([\w-]+))?\/?(.*)/.exec(written) ?? [];
    if (namespace)
      return inAnyFolder(name, paths).filter((path) => path.toLowerCase().includes(namespace.toLowerCase()));
    const inRoots = paths.filter((path) => isRoot.test(rootOf(path, name) ?? ''));
    const [, prefix, rest = ''] = /^([^/]+)\/(.*)/.exec(name) ?? [];
    const isPrefixed = (root = ''): boolean => isRoot.test(root) && `/${parentOf(root)}`.endsWith(`/${prefix}`);
    return firstFound(
      inRoots,
      paths.filter((path) => prefix && isPrefixed(rootOf(path, rest))),
      inFolder('', name, paths),
      inAnyFolder(
        name,
        paths.filter((path) => !isBelowRoot.test(path)),
      ),
    );
  };
}
