// The `path` argument of a query: a folder, a file or a glob.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import picomatch from 'picomatch';
import { confine, relativeInside } from './paths.ts';

export type PathFilter = (path: string) => boolean;

export function pathFilter(root: string, pattern: string | undefined): PathFilter {
  if (!pattern) return () => true;
  if (pattern.startsWith('!')) {
    const matches = pathFilter(root, pattern.slice(1) || '.');
    return (path) => !matches(path);
  }
  // The literal reading comes first: `app/[id]` is a folder's name as well as a glob.
  const isGlob = /[*?{[]/.test(pattern) && !existsSync(resolve(root, pattern));
  const spelled = isGlob ? relativeInside(root, pattern) : undefined;
  // Files are listed under their real paths, so a link to a folder is resolved to that folder.
  const { path: inside, realPath } = spelled ? { path: spelled, realPath: spelled } : confine(root, pattern);
  if (!inside || !realPath) return () => true;
  // As in .gitignore, a glob without a slash matches at any depth. So does one that starts as `*Name/` does.
  const glob = inside.includes('/') && !/^\*[^*/]/.test(inside) ? inside : `**/${inside}`;
  // Routers name folders `(group)` and `[id]`, so brackets are also taken as they are written.
  const literal = (brackets: RegExp): string => glob.replace(brackets, '\\$&');
  const readings = new Set([glob, literal(/[()]/g), literal(/[()[\]]/g)]);
  const globs = [...readings].flatMap((reading) => [reading, `${reading}/**`]);
  const matchesGlob = isGlob ? picomatch(globs, { dot: true }) : () => false;
  const isUnder = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);
  const matches = (path: string): boolean => isUnder(path, inside) || isUnder(path, realPath) || matchesGlob(path);
  // macOS tools may store an accent as a character of its own.
  return /[^\0-\x7f]/.test(pattern) ? (path) => matches(path) || matches(path.normalize()) : matches;
}
