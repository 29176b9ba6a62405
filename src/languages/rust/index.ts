// Rust: modules by their files, and crates by their `Cargo.toml`.

import type { Language, Layout, Module, Resolver } from '../language.ts';
import { foldersAbove, joinPath, parentOf } from '../paths.ts';
import { deadCode } from './dead-code.ts';
import { expressions } from './expressions.ts';
import { openItemMacros } from './macros.ts';
import { rules } from './rules.ts';

const ROOT_FILES = ['lib.rs', 'main.rs'];
/** Each file directly in these folders is a crate of its own. */
const OWN_CRATE = /(?:^|\/)(?:tests|examples|benches|bin)\/[^/]+$/;

function resolver(layout: Layout): Resolver {
  const first = (paths: readonly string[]): string | undefined => paths.find((path) => layout.has(path));
  const crates = new Map(
    layout.named('Cargo.toml').map((path) => {
      const name = /^\[package\][^[]*?^name\s*=\s*"([^"]+)"/m.exec(layout.manifest(path) ?? '')?.[1];
      return [
        name?.replaceAll('-', '_'),
        first([joinPath(parentOf(path), 'src/lib.rs'), joinPath(parentOf(path), 'lib.rs')]),
      ];
    }),
  );
  const ownsFolder = (file: string): boolean =>
    /(?:^|\/)(?:mod|lib|main|build)\.rs$/.test(file) || OWN_CRATE.test(file);
  const folderOf = (file: string): string => (ownsFolder(file) ? parentOf(file) : file.slice(0, -3));
  const fileOf = (folder: string): string | undefined =>
    first([`${folder}.rs`, ...['mod.rs', ...ROOT_FILES].map((name) => joinPath(folder, name))]);
  const step = (file: string | undefined, part: string): string | undefined => {
    if (file === undefined || part === 'self') return file;
    if (part === 'crate')
      return first(foldersAbove(file).flatMap((folder) => ROOT_FILES.map((name) => joinPath(folder, name)))) ?? file;
    if (part === 'super') return fileOf(parentOf(file.endsWith('/mod.rs') ? parentOf(file) : file));
    return first([joinPath(folderOf(file), `${part}.rs`), joinPath(folderOf(file), part, 'mod.rs')]);
  };
  return (specifier, from): Module | undefined => {
    const parts = specifier.split('::');
    const file = /^(?:self|super|crate)\b/.test(specifier) ? parts.reduce(step, from) : crates.get(specifier);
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
    manifests: /(?:^|\/)Cargo\.toml$/,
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
