// Resolves a Go import path to its package's folder, using go.mod, `replace` directives and go.work.
import type { Locate } from '../../languages/language.ts';
import { foldersAbove, joinPath } from '../../languages/paths.ts';
import { folderOf } from '../../platform/workspace/paths.ts';
import type { ImportRules } from '../ecosystem.ts';
import type { ProjectFiles } from '../project-files.ts';
import { installed } from './installed.ts';
import { type GoManifest, goMod, goWork } from './manifest.ts';

type Module = [name: string, folder: string];

const isWithin = (module: string, specifier: string): boolean => `${specifier}/`.startsWith(`${module}/`);

async function locator(files: ProjectFiles): Promise<Locate> {
  const byFolder = async (format: typeof goMod): Promise<Map<string, GoManifest>> => {
    const manifests = await files.parseAll(files.named(format.file), format.read);
    return new Map([...manifests].map(([path, manifest]) => [folderOf(path), manifest]));
  };
  const [modules, workspaces] = [await byFolder(goMod), await byFolder(goWork)];
  const moduleIn = (folder: string): Module => [modules.get(folder)?.name ?? '', folder];
  const replacedIn = (folder: string, manifest: GoManifest | undefined): Module[] =>
    [...(manifest?.replacements ?? [])].map(([name, path]) => [name, joinPath(folder, path)]);

  /** Ordered by name, the longest first. Among modules with the same name, the one that `go` would use comes first. */
  const visibleFrom = (own: string): Module[] => {
    const top = [own, ...foldersAbove(own)].find((folder) => workspaces.has(folder)) ?? '';
    const used = (workspaces.get(top)?.members ?? []).map((path) => joinPath(top, path));
    const main = used.includes(own) ? used : [own];
    const chosen = [
      ...main.map(moduleIn),
      ...(used.includes(own) ? replacedIn(top, workspaces.get(top)) : []),
      ...main.flatMap((folder) => replacedIn(folder, modules.get(folder))),
      // A module that is required by version is most likely the project's own module of that name.
      ...[...modules.keys()].map(moduleIn),
    ];
    return chosen.filter(([name]) => name).sort(([a], [b]) => b.length - a.length);
  };
  const visible = new Map<string, Module[]>();
  return (specifier, from) => {
    const own = foldersAbove(from).find((folder) => modules.has(folder)) ?? '';
    if (!visible.has(own)) visible.set(own, visibleFrom(own));
    const [name, folder] = visible.get(own)?.find(([module]) => isWithin(module, specifier)) ?? [];
    if (name === undefined || folder === undefined) return [joinPath(own, 'vendor', specifier), `vendor/${specifier}`];
    return [joinPath(folder, specifier.slice(name.length))];
  };
}

export const imports: ImportRules = {
  family: 'go',
  locator,
  installed,
  isRelative: () => false,
  packageOf: (specifier) => (/^[^/]+\./.test(specifier) ? specifier : undefined),
  provides: isWithin,
};
