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
  /** How much stays unchecked while this error is there: all, or the code that depends on its file. */
  hides?: 'all' | 'dependents';
}

export interface CheckerCommand {
  words: Words;
  /** Arguments that make it keep its own files in `folder`. The run on the last commit has another folder. */
  cacheArguments?(folder: string, isBaseline: boolean): Words;
  /** Its output names each file that it checked, on a line of its own. */
  listsFiles?: true;
  /** It does not go on to the packages that need one with errors. */
  stopsAtPackage?: true;
}

export interface Check {
  /** The folder that it runs in, and covers. The root is the empty string. */
  cwd: string;
  /** The project's own choice first. Later ones serve where a program is not installed. */
  commands: CheckerCommand[];
}

export interface TypeChecker {
  /** Matches the paths of the sources that it checks. */
  files: RegExp;
  /** All of the project's checks. */
  checks(files: ProjectFiles): Check[] | Promise<Check[]>;
  /** The error on one line of output, with its path as printed. Warnings are not errors. */
  read(line: string): Diagnostic | undefined;
  /** Matches the folders that it writes. A copy of the project must not share them. */
  outputs?: RegExp;
  /** Matches the folders of installed packages, among which there may be links to the project's own. */
  installed?: RegExp;
}

/** The pattern's groups are named after the fields. */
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
