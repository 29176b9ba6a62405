// Resolves a crate's name to its root file. The name is the one that the importing package gives to the dependency.
import type { Locate } from '../../languages/language.ts';
import { foldersAbove, joinPath } from '../../languages/paths.ts';
import { folderOf } from '../../platform/workspace/paths.ts';
import type { ImportRules } from '../ecosystem.ts';
import { at, table, text } from '../parse.ts';
import type { ProjectFiles } from '../project-files.ts';
import { cargoToml, dependencyTables } from './manifest.ts';

const asIdentifier = (name: string): string => name.replaceAll('-', '_');

/** The specifier `crate` gives the root files that the importing package itself declares. */
async function locator(files: ProjectFiles): Promise<Locate> {
  const manifests = await files.parseAll(files.named(cargoToml.file), cargoToml.read);
  const packages = new Map([...manifests].map(([path, manifest]) => [folderOf(path), manifest]));
  const documentIn = (folder: string | undefined): unknown => packages.get(folder ?? '')?.document;
  const libraryName = (folder: string): string =>
    asIdentifier(text.parse(at(documentIn(folder), 'lib', 'name')) ?? packages.get(folder)?.name ?? '');
  const byLibraryName = new Map([...packages.keys()].reverse().map((folder) => [libraryName(folder), folder]));
  const byPackageName = new Map([...packages].reverse().map(([folder, { name }]) => [name, folder]));

  /** The folders of the crates that a package depends on, by the names that its code uses. */
  const dependenciesOf = (folder: string): Map<string, string> => {
    const top = [folder, ...foldersAbove(folder)].find((above) => at(documentIn(above), 'workspace'));
    const stated = dependencyTables(documentIn(folder)).flatMap(({ fields }) => Object.entries(table.parse(fields)));
    const named = stated.flatMap(([key, own]): [string, string][] => {
      const isInherited = at(own, 'workspace') === true;
      const fields = isInherited ? at(documentIn(top), 'workspace', 'dependencies', key) : own;
      const [path, renamed] = [text.parse(at(fields, 'path')), text.parse(at(fields, 'package'))];
      // Without a path, `[patch]` may still lead to the project's own crate.
      const target = path ? joinPath(isInherited ? (top ?? '') : folder, path) : byPackageName.get(renamed ?? key);
      return target === undefined ? [] : [[renamed ? asIdentifier(key) : libraryName(target), target]];
    });
    return new Map([[libraryName(folder), folder], ...named]);
  };
  const dependencies = new Map([...packages.keys()].map((folder) => [folder, dependenciesOf(folder)]));

  return (specifier, from) => {
    const own = foldersAbove(from).find((folder) => packages.has(folder)) ?? '';
    if (specifier === 'crate') return (packages.get(own)?.entries ?? []).map((path) => joinPath(own, path));
    const folder = dependencies.get(own)?.get(specifier) ?? byLibraryName.get(specifier);
    if (folder === undefined) return [];
    const declared = text.parse(at(documentIn(folder), 'lib', 'path'));
    return (declared ? [declared] : ['src/lib.rs', 'lib.rs']).map((path) => joinPath(folder, path));
  };
}

export const imports: ImportRules = {
  family: 'rust',
  locator,
  isRelative: (specifier) => /^(?:crate|super|self)\b/.test(specifier),
  packageOf: (specifier) => /^(?!(?:std|core|alloc|proc_macro|test)\b)[a-z]\w*/.exec(specifier)?.[0],
  provides: (declared, wanted) => asIdentifier(declared) === wanted,
};
