// The built-in functions with which a script finds its route files, as in a loop over `readdirSync(__dirname)`.
import { posix } from 'node:path';
import type { Code } from '../../../../languages/code.ts';
import { joinPath, parentOf } from '../../../../languages/paths.ts';
import type { Sources } from '../../framework.ts';
import { UNKNOWN_TEXT } from '../../url-pattern.ts';
import { libraryName, type Value } from '../values.ts';

/** Stands for the project's root in the path of a file, so that no such path is taken for a URL. */
const ROOT = '\0';

const text = (value: string): Value => ({ kind: 'text', text: value });

const listOf = (at: Code, texts: readonly string[]): Value => ({
  kind: 'list',
  items: texts.map((one) => ({ code: { ...at, kind: 'text', text: one } })),
});

/** What `__dirname` stands for. */
export const folderOf = ({ path }: Code): Value => text(`${ROOT}/${parentOf(path)}`);

/** The path from the root, for a text that was built from `folderOf` or else is relative to `folder`. */
export function projectPath(written: string, folder = ''): string {
  return written.startsWith(ROOT) ? joinPath(written.slice(ROOT.length)) : joinPath(folder, written);
}

function stringMethod(at: Code, of: string, name: string, args: readonly Value[]): Value | undefined {
  const [first, second] = args.map((arg) => (arg.kind === 'text' ? arg : undefined));
  if (!first || of.includes(UNKNOWN_TEXT)) return undefined;
  if (name === 'split' && !first.isRegex) return listOf(at, of.split(first.text));
  if (name === 'slice' && (second || args.length === 1)) return text(of.slice(+first.text, second && +second.text));
  if (name !== 'replace' || second?.text !== '') return undefined;
  // The project's regular expressions are not run. One that removes an extension is known by its form.
  if (first.isRegex) return /^\\\..*\$$/.test(first.text) ? text(of.replace(/\.\w+$/, '')) : undefined;
  return text(of.replace(first.text, ''));
}

/** The names of the library functions and methods that `builtinResult` may know. */
export const BUILTIN = /^(?:join|resolve|basename|parse|readdirSync|readdir|split|slice|replace|filter|sort)$/;

export function builtinResult(sources: Sources, at: Code, callee: Value, args: readonly Value[]): Value | undefined {
  if (callee.kind !== 'library') return undefined;
  const { name, of } = callee;
  if (of?.kind === 'text') return stringMethod(at, of.text, name, args);
  // `filter` and `sort` return the whole list, since every route that may exist is wanted.
  if (of?.kind === 'list') return name === 'filter' || name === 'sort' ? of : undefined;
  const texts = args.map((arg) => (arg.kind === 'text' ? arg.text : UNKNOWN_TEXT));
  const [first = UNKNOWN_TEXT, second] = texts;
  const [, module] = /^(?:node:)?(path|fs)\b/.exec(libraryName(callee)) ?? [];
  if (!module || first.includes(UNKNOWN_TEXT)) return undefined;
  if (module === 'fs') {
    if (!name.startsWith('readdir')) return undefined;
    const start = `${projectPath(first)}/`.replace(/^\/$/, '');
    const names = sources.paths.flatMap((path) =>
      path.startsWith(start) ? path.slice(start.length).split('/', 1) : [],
    );
    return listOf(at, [...new Set(names)]);
  }
  if (name === 'basename') return text(posix.basename(first, second));
  if (name !== 'parse') return text(posix.join(...texts));
  const [key, value] = ['name', posix.parse(first).name].map((one): Code => ({ ...at, kind: 'text', text: one }));
  return key && value && { kind: 'list', items: [{ code: { ...at, kind: 'pair', key, value } }] };
}
