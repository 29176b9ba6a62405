// How an ecosystem checks a project's types, or compiles it, without running it.
import { folderOf } from '../platform/workspace/paths.ts';
import type { Words } from './command-line.ts';
import type { ProjectFiles } from './project-files.ts';

export interface Diagnostic {
  path: string;
  line: number;
  column?: number;
  message: string;
  /** The checker's name for this kind of error. */
  code?: string;
  /** What stays unchecked until this error is fixed: everything, or the code that depends on its file. */
  hides?: 'all' | 'dependents';
}

export interface CheckerCommand {
  words: Words;
  /**
   * Arguments that make the checker keep its cache in `folder`. The baseline run, on the last commit, has its own
   * folder.
   */
  cacheArguments?(folder: string, isBaseline: boolean): Words;
  /** Its output names each file that it checked, on a line of its own. */
  listsFiles?: true;
  /** The checker skips the packages that depend on a package with errors. */
  stopsAtPackage?: true;
}

export interface Check {
  /** The folder that it runs in, and covers. The root is the empty string. */
  cwd: string;
  /** Alternative commands, the project's own first. Later ones are fallbacks for a missing program. */
  commands: CheckerCommand[];
}

export interface TypeChecker {
  /** Matches the paths of the sources that it checks. */
  files: RegExp;
  /** All of the project's checks. */
  checks(files: ProjectFiles): Check[] | Promise<Check[]>;
  /** Parses the error on one line of output, with its path as printed. Warnings are ignored. */
  read(line: string): Diagnostic | undefined;
  /** Matches the folders that it writes. A copy of the project must not share them. */
  outputs?: RegExp;
  /** Matches the folders of installed packages, among which there may be links to the project's own. */
  installed?: RegExp;
}

/** The pattern's named groups must have the names of the fields of `Diagnostic`. */
export function diagnosticIn(text: string, pattern: RegExp): Diagnostic | undefined {
  const { path, line, column, message, code } = pattern.exec(text)?.groups ?? {};
  if (!path || !message) return undefined;
  return { path, line: Number(line), ...(column && { column: Number(column) }), message, ...(code && { code }) };
}

export const foldersWith = (files: ProjectFiles, name: RegExp): string[] => [
  ...new Set(files.named(name).map(folderOf)),
];

export const isWithin = (folder: string, path: string): boolean => `${path}/`.startsWith(folder && `${folder}/`);

export const outermost = (folders: readonly string[]): string[] =>
  folders.filter((folder) => !folders.some((other) => other !== folder && isWithin(other, folder)));
