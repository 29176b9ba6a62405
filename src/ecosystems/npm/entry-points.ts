// Finds what JavaScript packages export and run, including patterns. A manifest names built files, so they are mapped
// to their sources.
import { stringsIn } from '../../core/parse-json.ts';
import { joinPath } from '../../languages/paths.ts';
import { folderOf } from '../../platform/workspace/paths.ts';
import { denoJson } from '../deno/manifest.ts';
import type { EntryPoint, EntryPointSearch } from '../ecosystem.ts';
import { at, table } from '../parse.ts';
import { packageJson } from './manifest.ts';
import { sourcePathsOf } from './path-patterns.ts';

const ENTRY_FIELDS = ['exports', 'main', 'module', 'browser', 'types', 'typings', 'source'];

const stemOf = (path: string): string => path.replace(/(?:\.d)?\.\w+$/, '');

export async function entryPoints({ files, sources, resolve }: EntryPointSearch): Promise<EntryPoint[]> {
  const byStem = new Map<string, string[]>();
  for (const path of sources) if (!byStem.get(stemOf(path))?.push(path)) byStem.set(stemOf(path), [path]);
  const sourcesOf = (folder: string, targets: unknown): string[] =>
    stringsIn(targets)
      .flatMap((target) => sourcePathsOf(stemOf(joinPath(target))))
      .flatMap((stem) => {
        const [before = '', after] = joinPath(folder, stem).split('*');
        if (after === undefined) return byStem.get(before) ?? byStem.get(joinPath(before, 'index')) ?? [];
        return sources.filter((path) => path.startsWith(before) && stemOf(path).endsWith(after));
      });
  const manifests = [
    ...(await files.parseAll(files.named(packageJson.file), packageJson.read)),
    ...(await files.parseAll(files.named(/^(?:deno|jsr)\.jsonc?$/), denoJson.read)),
  ];
  return manifests.flatMap(([manifestPath, { name, document }]): EntryPoint[] => {
    const [fields, folder] = [table.parse(document), folderOf(manifestPath)];
    const offered = [ENTRY_FIELDS.map((field) => fields[field]), at(fields, 'publishConfig', 'exports')];
    // A bundler's output may not be named like its source, so the package is also resolved by its own name.
    const subpaths = ['.', ...Object.keys(table.parse(fields.exports)).filter((key) => key.startsWith('./'))];
    const byName =
      name && fields.private !== true ? subpaths.flatMap((subpath) => resolve(name + subpath.slice(1))) : [];
    return [
      ...sourcesOf(folder, fields.bin).map((path) => ({ path, kind: 'program' as const })),
      ...[...sourcesOf(folder, offered), ...byName].map((path) => ({ path, kind: 'package' as const })),
    ];
  });
}
