// The folders from which Python's modules are imported, as packaging and test settings declare them.
import type { Locate } from '../../languages/language.ts';
import { foldersAbove, joinPath } from '../../languages/paths.ts';
import { STANDARD_LIBRARY } from '../../languages/python/standard-modules.ts';
import { folderOf } from '../../platform/workspace/paths.ts';
import type { ImportRules } from '../ecosystem.ts';
import { at, listOf, strings, table, text } from '../parse.ts';
import type { ProjectFiles } from '../project-files.ts';
import { installed } from './installed.ts';
import { INI_FILE, parseIni, pyproject, setupPy } from './manifest.ts';
import { DISTRIBUTIONS } from './modules.ts';

/** A list of folders, or one text that holds several. */
const foldersIn = (value: unknown): string[] =>
  typeof value === 'string' ? value.split(/[\s,:=]+/).filter(Boolean) : strings.parse(value);

function rootsInPyproject(document: unknown): string[] {
  const tool = (...keys: string[]): unknown => at(document, 'tool', ...keys);
  const hatch = [tool('hatch', 'build', 'targets', 'wheel'), tool('hatch', 'build')];
  return [
    tool('setuptools', 'package-dir', ''),
    tool('setuptools', 'packages', 'find', 'where'),
    listOf(tool('poetry', 'packages')).map((entry) => at(entry, 'from')),
    ...hatch.map((build) => strings.parse(at(build, 'packages')).map(folderOf)),
    ...hatch.flatMap((build) => [at(build, 'sources'), Object.keys(table.parse(at(build, 'sources')))]),
    tool('pdm', 'build', 'package-dir'),
    tool('uv', 'build-backend', 'module-root'),
    tool('maturin', 'python-source'),
    tool('pytest', 'ini_options', 'pythonpath'),
    tool('pytest', 'pythonpath'),
    tool('mypy', 'mypy_path'),
    tool('pyright', 'extraPaths'),
  ].flatMap(foldersIn);
}

const rootsInIni = (sections: unknown): string[] =>
  [
    at(sections, 'options', 'package_dir'),
    at(sections, 'options.packages.find', 'where'),
    at(sections, 'pytest', 'pythonpath'),
    at(sections, 'tool:pytest', 'pythonpath'),
    at(sections, 'mypy', 'mypy_path'),
  ].flatMap(foldersIn);

async function locator(files: ProjectFiles): Promise<Locate> {
  /** By the folder of each project. */
  const roots = new Map<string, string[]>();
  /** The roots of projects that have a name, which others can install and import. */
  const installable = new Set<string>();
  const add = (path: string, declared: readonly string[], name?: unknown): void => {
    const folder = folderOf(path);
    const own = [...declared, 'src', '.'].map((root) => joinPath(folder, root));
    roots.set(folder, [...new Set([...(roots.get(folder) ?? []), ...own])]);
    if (name) for (const root of own) installable.add(root);
  };
  for (const [path, { name, document }] of await files.parseAll(files.named(pyproject.file), pyproject.read))
    add(path, rootsInPyproject(document), name);
  for (const [path, { name, document }] of await files.parseAll(files.named(setupPy.file), setupPy.read))
    if (name) add(path, foldersIn(at(document, 'sourceRoot')), name);
  for (const [path, sections] of await files.parseAll(files.named(INI_FILE), parseIni))
    add(path, rootsInIni(sections), text.parse(at(sections, 'metadata', 'name')));
  for (const path of files.named(/^manage\.py$/)) add(path, []);
  return (specifier, from) => {
    const own = foldersAbove(from).flatMap((folder) => roots.get(folder) ?? []);
    const others = STANDARD_LIBRARY.has(specifier.split('.', 1)[0] ?? '') ? [] : installable;
    return [...new Set([...own, ...others])].map((root) => joinPath(root, specifier.replaceAll('.', '/')));
  };
}

export const imports: ImportRules = {
  family: 'python',
  locator,
  installed,
  isRelative: (specifier) => specifier.startsWith('.'),
  packageOf(specifier) {
    const [name = ''] = specifier.split('.');
    return /^[a-z]/i.test(name) && !STANDARD_LIBRARY.has(name) ? name : undefined;
  },
  provides(declared, module) {
    const wanted = module.toLowerCase().replaceAll('_', '-');
    const names = [wanted, `py${wanted}`, `${wanted}py`, DISTRIBUTIONS.get(wanted) ?? wanted];
    return names.some((name) => `-${declared.toLowerCase().replaceAll('_', '-')}-`.includes(`-${name}-`));
  },
};
