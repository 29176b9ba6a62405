// Resolves a JavaScript or TypeScript import by tsconfig, by an alias, or to a package of the workspace.
import { builtinModules } from 'node:module';
import { stringsIn } from '../../core/parse-json.ts';
import type { Locate } from '../../languages/language.ts';
import { foldersAbove, joinPath } from '../../languages/paths.ts';
import { folderOf } from '../../platform/workspace/paths.ts';
import type { ImportRules } from '../ecosystem.ts';
import type { ManifestContent } from '../manifest.ts';
import { at, strings, table } from '../parse.ts';
import type { ProjectFiles } from '../project-files.ts';
import { aliasLocator } from './aliases.ts';
import { installed } from './installed.ts';
import { packageJson } from './manifest.ts';
import { sourcePathsOf, targetsOf } from './path-patterns.ts';
import { tsconfigLocator } from './tsconfig.ts';

const isRelative = (specifier: string): boolean => /^\.\.?(?:\/|$)/.test(specifier);

const sourcesIn = (folder: string, targets: readonly unknown[]): string[] =>
  strings
    .parse(targets)
    .flatMap(sourcePathsOf)
    .map((path) => joinPath(folder, path));

/** `packages` is keyed by folder, the shallowest first. */
function packageLocator(packages: ReadonlyMap<string, ManifestContent>): Locate {
  const byName = new Map([...packages].reverse().map(([folder, { name }]) => [name, folder]));
  return (specifier, from) => {
    const own = foldersAbove(from).find((folder) => packages.has(folder)) ?? '';
    if (specifier.startsWith('#'))
      return sourcesIn(own, targetsOf(table.parse(at(packages.get(own)?.document, 'imports')), specifier));
    const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
    // A dependency on a folder may have any name.
    const version = packages.get(own)?.dependencies.find((dependency) => dependency.name === name)?.version;
    const linked = /^(?:file:|link:|portal:|workspace:(?=\.))(.+)/.exec(version ?? '')?.[1];
    const folder = linked && packages.has(joinPath(own, linked)) ? joinPath(own, linked) : byName.get(name);
    if (folder === undefined) return [];
    const { source, exports, module, main, types } = table.parse(packages.get(folder)?.document);
    const subpath = `.${specifier.slice(name.length)}`;
    const exported = targetsOf(table.parse(exports), subpath);
    if (subpath !== '.') return sourcesIn(folder, [...exported, subpath, `src/${subpath}`]);
    return sourcesIn(folder, [source, ...exported, module, main, types, 'src', '.', ...stringsIn(exports)]);
  };
}

async function locator(files: ProjectFiles): Promise<Locate> {
  const manifests = await files.parseAll(files.named(packageJson.file), packageJson.read);
  const packages = new Map([...manifests].map(([path, manifest]) => [folderOf(path), manifest]));
  const byPackage = packageLocator(packages);
  const [byTsconfig, byAlias] = [await tsconfigLocator(files, byPackage), await aliasLocator(files, packages)];
  return (specifier, from) => {
    if (isRelative(specifier)) {
      const folder = joinPath(folderOf(from), specifier);
      return sourcesIn(folder, [at(packages.get(folder)?.document, 'main')]);
    }
    const mapped = [...byTsconfig(specifier, from), ...byAlias(specifier, from)];
    return [...mapped, ...mapped.flatMap(sourcePathsOf), ...byPackage(specifier, from)];
  };
}

export const imports: ImportRules = {
  family: 'javascript',
  locator,
  installed,
  isRelative,
  packageOf(specifier) {
    const name = /^((?:@[\w.-]+\/)?[a-z0-9][\w.-]*)(?:\/|$)/i.exec(specifier)?.[1];
    return name && !builtinModules.includes(name) && name !== 'bun' ? name : undefined;
  },
  provides: (declared, wanted) => declared === wanted || declared === `@types/${wanted.replace(/^@(.*)\//, '$1__')}`,
};
