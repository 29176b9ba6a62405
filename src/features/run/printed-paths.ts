// Turns a path that a program printed into one of the project's files.
import { isAbsolute, resolve } from 'node:path';
import type { FindPath } from '../../ecosystems/test-report.ts';
import { fileName, folderOf, relativeInside } from '../../platform/workspace/paths.ts';

/** A runner prints paths from its own root, which in a workspace need not be the folder where the command began. */
export function pathFinder(root: string, cwd: string, paths: Iterable<string>): FindPath {
  const byName = new Map<string, string[]>();
  for (const path of paths) if (!byName.get(fileName(path))?.push(path)) byName.set(fileName(path), [path]);
  return (text, folder) => {
    const printed = text.replaceAll('\\', '/').replace(/^file:\/\/|^\.\//, '');
    const named = byName.get(fileName(printed)) ?? [];
    const direct = named.find((path) => path === relativeInside(root, resolve(cwd, printed)));
    if (isAbsolute(printed)) return direct;
    const ending = named.filter((path) => `/${path}`.endsWith(`/${printed}`));
    // A package's import path may end in its folder's path from the module's top.
    const shared = (path: string): number => {
      const [own, wanted] = [folderOf(path).split('/').reverse(), folder?.split('/').reverse() ?? []];
      const differs = own.findIndex((part, index) => part !== wanted[index]);
      return differs < 0 ? own.length + 0.5 : differs;
    };
    const [best] = ending.filter((path) => shared(path) > 0).sort((a, b) => shared(b) - shared(a));
    return best ?? direct ?? (ending.length === 1 ? ending[0] : undefined);
  };
}
