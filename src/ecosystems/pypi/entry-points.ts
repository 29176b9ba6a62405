// A Python project's programs, and the top packages of one that is published.
import { joinPath } from '../../languages/paths.ts';
import { fileName, folderOf } from '../../platform/workspace/paths.ts';
import type { EntryPoint, EntryPointSearch } from '../ecosystem.ts';
import { declaredEntries } from '../manifest.ts';

export function entryPoints({ files, manifests, ownSources }: EntryPointSearch): EntryPoint[] {
  const [declared, isPublished] = [declaredEntries(manifests), manifests.some(({ name }) => name)];
  return ownSources.flatMap((path): EntryPoint[] => {
    const name = fileName(path);
    const isTopPackage = name === '__init__.py' && !files.has(joinPath(folderOf(path), '..', name));
    if (isPublished && isTopPackage) return [{ path, kind: 'package' }];
    return name === '__main__.py' || declared.has(path) ? [{ path, kind: 'program' }] : [];
  });
}
