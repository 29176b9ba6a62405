// Python. Packages are found by their `__init__.py`, and pytest's fixtures by name.

import type { Language, Layout, Locate, Module, Resolver } from '../language.ts';
import { foldersAbove, joinPath, parentOf } from '../paths.ts';
import { deadCode } from './dead-code.ts';
import { exportSettings } from './django-settings.ts';
import { docstringLines } from './docstrings.ts';
import { expressions } from './expressions.ts';
import { indentationErrors } from './indentation.ts';
import { LIBRARY } from './libraries.ts';
import { rules } from './rules.ts';
import { STANDARD_LIBRARY } from './standard-modules.ts';

function resolver(layout: Layout, locate: Locate): Resolver {
  const isPackage = (folder: string): boolean => layout.has(joinPath(folder, '__init__.py'));
  const packages = layout.named('__init__.py').map(parentOf);
  // A package can be imported from its parent folder. Shallow roots come first, since tests often nest packages with
  // the same names.
  const roots = [...new Set(['', 'src', ...packages.map(parentOf).filter((folder) => !isPackage(folder))])].sort(
    (a, b) => a.split('/').length - b.split('/').length,
  );
  const foldersWithCode = new Set(
    [...new Set(layout.paths().flatMap((path) => (path.endsWith('.py') ? parentOf(path) : [])))].flatMap((folder) => [
      folder,
      ...foldersAbove(folder),
    ]),
  );
  const moduleAt = (path: string): Module | undefined => {
    const file = [joinPath(path, '__init__.py'), `${path}.py`, joinPath(path, '__init__.pyi'), `${path}.pyi`].find(
      (name) => layout.has(name),
    );
    const holdsCode = file !== undefined || foldersWithCode.has(path);
    return holdsCode ? { files: file ? [file] : [], below: (name) => `/${joinPath(path, name)}` } : undefined;
  };
  return (specifier, from) => {
    if (specifier.startsWith('/')) return moduleAt(specifier.slice(1));
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
    const path = specifier.slice(dots).replaceAll('.', '/');
    if (dots > 0) return moduleAt(joinPath(parentOf(from), '../'.repeat(dots - 1), path));
    // The root may itself be the package.
    if (isPackage('') && `${path}/`.startsWith(`${layout.rootName}/`))
      return moduleAt(path.slice(layout.rootName.length + 1));
    // Inside a package, `import json` never means the package's own `json`.
    // A plain folder below a package may be a part of it, or hold scripts that import their neighbours.
    const isStandard = STANDARD_LIBRARY.has(specifier.split('.', 1)[0] ?? '');
    const near = foldersAbove(from).filter(
      (folder) => !isPackage(folder) && !(isStandard && foldersAbove(folder).some(isPackage)),
    );
    const paths = [
      ...near.map((root) => joinPath(root, path)),
      ...locate(specifier, from),
      ...roots.map((root) => joinPath(root, path)),
    ];
    const found = paths.flatMap((candidate) => moduleAt(candidate) ?? []);
    // A namespace package may have a part under each root, so its submodules are looked up in all of them.
    const namespace: Module = { files: [], below: (name) => `${specifier}.${name}` };
    return found.find(({ files }) => files?.length) ?? (found.length > 0 ? namespace : undefined);
  };
}

export const python: Language = {
  name: 'Python',
  files: ['.py', '.pyi', '.pyw'],
  hasSignificantIndentation: true,
  extraSyntaxErrors: indentationErrors,
  interpreters: ['python', 'pypy', 'uv'],
  role: 'code',
  checkRules: async () => (await import('./checks.ts')).checkRules,
  codeRules: async () => (await import('./code.ts')).codeRules,
  grammar: { name: 'python', rules, expressions, after: { module: exportSettings } },
  docstringLines,
  linking: {
    family: 'python',
    deadCode,
    refactorRules: async () => (await import('./refactoring.ts')).refactorRules,
    visibility: 'file',
    resolver,
    providers: (path) => [path, ...foldersAbove(path).map((folder) => joinPath(folder, 'conftest.py'))],
    callOperator: '__call__',
    library: LIBRARY,
  },
};
