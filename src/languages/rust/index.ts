// Rust. Modules are resolved by their files, and crates by their root files.

import type { Language, Layout, Locate, Module, Resolver } from '../language.ts';
import { foldersAbove, joinPath, parentOf } from '../paths.ts';
import { deadCode } from './dead-code.ts';
import { expressions } from './expressions.ts';
import { COLLECTIONS, LIBRARY } from './library.ts';
import { unwrapExpressionMacros, unwrapItemMacros } from './macros.ts';
import { FILE_MODULE, rules } from './rules.ts';

const ROOT_FILES = ['lib.rs', 'main.rs'];
/** Each file directly in these folders is a crate of its own. */
const OWN_CRATE = /(?:^|\/)(?:tests|examples|benches|bin)\/[^/]+$/;

function resolver(layout: Layout, locate: Locate): Resolver {
  const first = (paths: readonly string[]): string | undefined => paths.find((path) => layout.has(path));
  const ownsFolder = (file: string): boolean =>
    /(?:^|\/)(?:mod|lib|main|build)\.rs$/.test(file) || OWN_CRATE.test(file) || locate('crate', file).includes(file);
  const folderOf = (file: string): string => (ownsFolder(file) ? parentOf(file) : file.slice(0, -3));
  /** A package may give the root file of a crate any name. */
  const rootsIn = (folder: string, from: string): string[] => [
    ...ROOT_FILES.map((name) => joinPath(folder, name)),
    ...locate('crate', from).filter((path) => parentOf(path) === folder && !OWN_CRATE.test(path)),
  ];
  const fileOf = (folder: string, from: string): string | undefined =>
    first([`${folder}.rs`, joinPath(folder, 'mod.rs'), ...rootsIn(folder, from)]);
  const step = (file: string | undefined, part: string): string | undefined => {
    if (file === undefined || part === 'self') return file;
    if (part === 'crate') return first(foldersAbove(file).flatMap((folder) => rootsIn(folder, file))) ?? file;
    if (part === 'super') return fileOf(parentOf(file.endsWith('/mod.rs') ? parentOf(file) : file), file);
    return first([joinPath(folderOf(file), `${part}.rs`), joinPath(folderOf(file), part, 'mod.rs')]);
  };
  return (specifier, from): Module | undefined => {
    if (specifier.startsWith(FILE_MODULE)) {
      const path = joinPath(parentOf(from), specifier.slice(FILE_MODULE.length));
      const file = first([path, path.replace(/\.rs$/, '/mod.rs')]);
      return file === undefined ? undefined : { files: [file] };
    }
    // A file among the tests is a crate of its own, or a module of one whose root lies directly in that folder.
    const nested = /(?:^|\/)(?:tests|examples|benches)\/(.+)$/.exec(from)?.[1];
    if (specifier === 'crate' && nested && step(from, 'crate') === from) {
      const up = '../'.repeat(nested.split('/').length - 1);
      return { files: [from], below: (name) => `${FILE_MODULE}${up}${name}.rs` };
    }
    const parts = specifier.split('::');
    const file = /^(?:self|super|crate)\b/.test(specifier) ? parts.reduce(step, from) : first(locate(specifier, from));
    return file === undefined ? undefined : { files: [file] };
  };
}

export const rust: Language = {
  name: 'Rust',
  files: ['.rs'],
  role: 'code',
  checkRules: async () => (await import('./checks.ts')).checkRules,
  codeRules: async () => (await import('./code.ts')).codeRules,
  grammar: {
    name: 'rust',
    rules,
    expressions,
    prepare: (text) => unwrapExpressionMacros(unwrapItemMacros(text)),
    repair: unwrapItemMacros,
    secondRepair: (text) => text,
  },
  linking: {
    family: 'rust',
    deadCode,
    refactorRules: async () => (await import('./refactoring.ts')).refactorRules,
    visibility: 'file',
    resolver,
    implicitModules: true,
    // What is private to a module is visible in the modules below it.
    seesPrivate: (from, owner) =>
      from === owner || from.startsWith(owner.replace(/(?:(?<=^|\/)(?:mod|lib|main))?\.rs$/, '')),
    dereference: { method: 'deref', collections: COLLECTIONS },
    traitsExtendLibraries: true,
    library: LIBRARY,
  },
};
