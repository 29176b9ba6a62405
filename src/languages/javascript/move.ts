// Rewrites module specifiers after a move, keeping their alias and extension. Specifiers are found in the text, because
// mocks, type declarations and JSDoc contain some that the linker does not treat as imports.
import { posix } from 'node:path';
import { foldersAbove, joinPath, parentOf } from '../paths.ts';
import { type Importer, type Move, type MoveRules, sharedEnding } from '../refactor-rules.ts';

const SPECIFIER = new RegExp(
  String.raw`\b(?:(?:from|import|module|use|forward)\s*|(?:src|reference path)=|(?:templateUrl|styleUrls?):\s*\[?\s*` +
    String.raw`|(?:import|require|require\.resolve|new URL|(?:vi|jest)\.\w*(?:[mM]ock|Actual)\w*(?:<.*>)?)\(\s*(?:/\*.*?\*/\s*)?)` +
    String.raw`(['"\x60])([^'"\x60\s?]+)(?:\?[^'"\x60\s]*)?\1`,
  'dg',
);
/** This comment names a module without quotes. */
const JSX_SOURCE = /(@jsxImportSource) +(\.[^\s*]*)/dg;
const SCRIPT_ENDING = /(?:\.d)?\.[cm]?[jt]sx?$/;
const ENDING = /(?:\.d)?\.\w+$/;
const INDEX = /(?:^|\/)index$/;

const isRelative = (specifier: string): boolean => /^\.\.?(?:\/|$)/.test(specifier);

/** Writes `path` in the style of the specifier `written`, which resolved to the file `old`. */
function inStyleOf(written: string, old: string, path: string): string {
  if (posix.basename(written) === posix.basename(old)) return path;
  // Only scripts can be imported without their extension, unless this import shows otherwise.
  if (SCRIPT_ENDING.test(old) && !SCRIPT_ENDING.test(path)) return path;
  const stem = path.replace(ENDING, '');
  const output = SCRIPT_ENDING.exec(written)?.[0];
  if (output)
    return stem + (posix.extname(old) === posix.extname(path) ? output : `.${/\.([cm]?)\w+$/.exec(path)?.[1]}js`);
  return INDEX.test(old.replace(ENDING, '')) && !INDEX.test(written) ? stem.replace(INDEX, '') : stem;
}

/** A file's name is always written out, since `..` means a folder even if a file beside it has the same name. */
function relativeTo(importer: string, path: string, isFolder: boolean): string {
  const folder = posix.relative(`/${parentOf(importer)}`, `/${isFolder ? path : parentOf(path)}`);
  const start = isRelative(folder) ? folder : folder ? `./${folder}` : '.';
  return isFolder ? start : `${start}/${posix.basename(path)}`;
}

/** An image or a font is not in the graph, so it is found by its path. */
function targetOf(move: Move, file: Importer, specifier: string): string | undefined {
  const resolved = file.resolveBefore(specifier)?.files?.[0];
  if (resolved) return resolved;
  const beside = joinPath(parentOf(file.path), specifier);
  if (isRelative(specifier)) return move.existed(beside) ? beside : undefined;
  const tail = /^(?:[@~#$][\w-]*|src)(\/.+\.\w+)$/.exec(specifier)?.[1];
  const fitting = tail ? move.moved.filter(({ path }) => `/${path}`.endsWith(tail)) : [];
  return fitting.length === 1 ? fitting[0]?.path : undefined;
}

/** Tries each prefix of the specifier as an alias for a folder, and applies it to the new path. */
function withAlias(specifier: string, oldPath: string, newPath: string): string[] {
  const [written, old] = [specifier.split('/'), oldPath.split('/')];
  const shared = sharedEnding(written, old);
  return Array.from({ length: shared }, (_, index) => shared - index).flatMap((count) => {
    const folder = old.slice(0, -count);
    const parts = newPath.split('/');
    return folder.every((part, index) => parts[index] === part)
      ? [...written.slice(0, -count), ...parts.slice(folder.length)].join('/')
      : [];
  });
}

function respell(move: Move, file: Importer, specifier: string, old: string): string | undefined {
  const target = move.pathAfter(old);
  const isInGraph = !!file.resolveBefore(specifier);
  const leadsThere = (candidate: string): boolean => !isInGraph || file.resolveAfter(candidate)?.files?.[0] === target;
  const namesFolder = /(?:^|\/)\.\.?\/?$/.test(specifier) && !INDEX.test(target.replace(ENDING, ''));
  // From a new folder, the old text may reach the file by chance, as through the `main` of a package.
  const isCoincidence =
    isRelative(specifier) &&
    parentOf(file.newPath) !== parentOf(file.path) &&
    joinPath(parentOf(file.newPath), specifier) !== move.pathAfter(joinPath(parentOf(file.path), specifier));
  if (isInGraph ? leadsThere(specifier) && !namesFolder && !isCoincidence : target === old && !isRelative(specifier))
    return specifier;
  const styled = inStyleOf(specifier, old, target);
  // If a file has the same name as a folder, the folder's `index` must be written out.
  const relative = [styled, target.replace(ENDING, ''), target].map((path) =>
    relativeTo(file.newPath, path, path === parentOf(target)),
  );
  if (isRelative(specifier)) return relative.find(leadsThere);
  const packageOf = (path: string): string | undefined =>
    foldersAbove(path).find((folder) => move.exists(joinPath(folder, 'package.json')));
  const aliased = withAlias(specifier, inStyleOf(specifier, old, old), styled);
  return [...aliased, ...(packageOf(file.newPath) === packageOf(target) ? relative : [])].find(leadsThere);
}

export const moveRules: MoveRules = {
  usesOwnFolder:
    /\b__dirname\b|\bimport\.meta\.(?:dirname|glob)\b|\brequire\.context\b|\b(?:import|require)\(`\.[^`]*\$\{/,
  rewriter: (move) => (file) => {
    for (const match of [...file.text.matchAll(SPECIFIER), ...file.text.matchAll(JSX_SOURCE)]) {
      const [specifier = '', [start, end] = [0, 0]] = [match[2], match.indices?.[2]];
      const old = targetOf(move, file, specifier);
      if (old === undefined || (move.pathAfter(old) === old && file.newPath === file.path)) continue;
      if (file.isInString(match.index)) continue;
      const text = respell(move, file, specifier, old);
      if (text === undefined) file.leave(start, `a manifest or an alias must now lead to ${move.pathAfter(old)}`);
      else if (text !== specifier) file.edit({ start, end, text });
    }
  },
};
