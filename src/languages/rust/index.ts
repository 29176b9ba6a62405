// Rust: modules by their files, and crates by their root files.

import type { Language, Layout, Locate, Module, Resolver } from '../language.ts';
import { foldersAbove, joinPath, parentOf } from '../paths.ts';
import { deadCode } from './dead-code.ts';
import { expressions } from './expressions.ts';
import { openItemMacros } from './macros.ts';
import { rules } from './rules.ts';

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
    const parts = specifier.split('::');
    const file = /^(?:self|super|crate)\b/.test(specifier) ? parts.reduce(step, from) : first(locate(specifier, from));
    return file === undefined ? undefined : { files: [file] };
  };
}

export const rust: Language = {
  name: 'Rust',
  files: ['.rs'],
  role: 'code',
  grammar: { name: 'rust', rules, expressions, prepare: openItemMacros, repair: (text) => text },
  linking: {
    family: 'rust',
    deadCode,
    visibility: 'file',
    resolver,
    implicitModules: true,
    library: {
      element: [
        'unwrap',
        'expect',
        'unwrap_or',
        'unwrap_or_else',
        'unwrap_or_default',
        'borrow',
        'borrow_mut',
        'remove',
      ],
      same: 'iter iter_mut into_iter as_ref as_mut as_deref take get get_mut first last next pop find filter rev values cloned ok ok_or ok_or_else map_err context with_context lock read write'.split(
        ' ',
      ),
      wrappers: ['Box', 'Arc', 'Rc', 'Pin', 'Cow', 'MutexGuard'],
    },
  },
};
