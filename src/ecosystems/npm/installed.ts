// Finds a module from outside the project in node_modules. Its type declarations are preferred to its code.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { stringsIn } from '../../core/parse-json.ts';
import type { Module } from '../../languages/language.ts';
import { foldersUpTo, parseFile, type Surroundings } from '../disk.ts';
import { table } from '../parse.ts';
import { targetsOf } from './path-patterns.ts';

const DECLARATIONS = ['.d.ts', '.d.mts', '.d.cts', '.ts'];
const CODE = ['.js', '.mjs', '.cjs'];

function entriesOf(folder: string, subpath: string): string[] {
  const { exports, types, typings, module, main } = table.parse(parseFile(join(folder, 'package.json'), JSON.parse));
  const whole = subpath === '.' ? stringsIn([types, typings, module, main, exports]) : [];
  return [...targetsOf(table.parse(exports), subpath), ...whole, subpath].map((path) => join(folder, path));
}

function candidatesFor(specifier: string, from: string): string[] {
  if (/^\.\.?(?:\/|$)/.test(specifier)) return [join(dirname(from), specifier)];
  const [, name, rest = ''] = /^((?:@[\w.-]+\/)?\w[\w.-]*)(\/.*)?$/.exec(specifier) ?? [];
  return (name ? [name, `@types/${name.replace(/^@(.*)\//, '$1__')}`] : []).flatMap((wanted) => {
    const folder = foldersUpTo(parse(from).root, dirname(from))
      .map((above) => join(above, 'node_modules', wanted))
      .find(existsSync);
    return folder ? entriesOf(folder, `.${rest}`) : [];
  });
}

export function installed(specifier: string, _around: Surroundings, from: string): Module | undefined {
  const paths = candidatesFor(specifier, from).map((path) => path.replace(/(?:\.d)?\.[cm]?[jt]s$/, ''));
  const file = [DECLARATIONS, CODE]
    .flatMap((endings) =>
      paths.flatMap((path) => endings.flatMap((ending) => [path + ending, join(path, `index${ending}`)])),
    )
    .find((path) => existsSync(path) && statSync(path).isFile());
  // pnpm links each package, and keeps its dependencies beside the real folder.
  return file ? { files: [realpathSync(file)] } : undefined;
}
