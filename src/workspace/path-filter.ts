// The `path` argument of a query: a folder, a file or a glob.
import picomatch from 'picomatch';
import { confine, relativeInside } from './paths.ts';

export type PathFilter = (path: string) => boolean;

export function pathFilter(root: string, pattern: string | undefined): PathFilter {
  if (!pattern) return () => true;
  if (pattern.startsWith('!')) {
    const matches = pathFilter(root, pattern.slice(1) || '.');
    return (path) => !matches(path);
  }
  const isGlob = /[*?{[]/.test(pattern);
  const inside = (isGlob && relativeInside(root, pattern)) || confine(root, pattern).path;
  if (!inside) return () => true;
  // As in .gitignore, a glob without a slash matches at any depth.
  const glob = inside.includes('/') ? inside : `**/${inside}`;
  const matchesGlob = isGlob ? picomatch([glob, `${glob}/**`], { dot: true }) : () => false;
  // The literal reading comes first: `app/[id]` is a folder's name as well as a glob.
  return (path) => path === inside || path.startsWith(`${inside}/`) || matchesGlob(path);
}
