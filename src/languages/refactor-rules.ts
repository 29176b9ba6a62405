// What `rename` and `move` must know of a language beyond what the linker does.
import type { Range } from './host.ts';
import type { Module } from './language.ts';
import type { Node } from './node.ts';

export interface TextEdit extends Range {
  text: string;
}

/** One word that stands for both a key and a value, as in `{ total }`. */
export interface Shorthand {
  /** It takes a value apart, so its key is a use and its value declares a variable. */
  isPattern: boolean;
  /** Writes it out. The edit stays on one line. */
  expand(key: string, value: string): TextEdit;
}

export interface RenameRules {
  isValidName(name: string, isMember: boolean): boolean;
  /** Methods that the runtime or the standard library calls by name. */
  libraryMembers?: RegExp;
  /** Whether the definition with this name says that it overrides or implements another. */
  isOverride?(name: Node): boolean;
  shorthandAt?(name: Node): Shorthand | undefined;
  /** Whether an import chooses this name for what it imports. */
  isImportAlias?(name: Node): boolean;
  /** The words that must change with this one though the linker has no use there, such as a closing tag. */
  linkedNames?(name: Node): Node[];
  /** How markup may also spell a name. */
  markupSpelling?(name: string): string;
  /** Whether a test runner runs that line of a comment, counted from 0. */
  isDocExample?(lines: readonly string[], index: number): boolean;
  /** Matches a longer word that a library takes apart to find a field of that name. */
  fieldInWord?(name: string): RegExp;
  /** A value may pass for any type whose members it has. */
  isDuckTyped?: boolean;
  /** A field and a method of one name are unrelated. */
  separatesFields?: boolean;
  /** An embedded type is also a field of its own name. */
  embedsTypes?: boolean;
  /** A top-level type lies in a file of its name. */
  namesFilesAfterTypes?: boolean;
}

/** A file as it was before a move. */
export interface FileOutline {
  path: string;
  /** The one that it declares, or an empty string. */
  namespace: string;
  /** Of its top-level definitions. */
  names: readonly string[];
}

export interface Move {
  /** The file or folder that moves. */
  from: string;
  /** The files that move, binary ones included. */
  moved: readonly FileOutline[];
  /** Where any file or folder is afterwards. */
  pathAfter(path: string): string;
  existed(path: string): boolean;
  exists(path: string): boolean;
  /** The files that were directly in a folder. */
  filesIn(folder: string): readonly FileOutline[];
  textOf(path: string): Promise<string | undefined>;
}

/** A use of a definition in another file, where at least one of the two files moves. */
export interface Use {
  start: number;
  name: string;
  definedIn: FileOutline;
  isTopLevel: boolean;
  isExported: boolean;
  isImport: boolean;
}

/** A file whose imports may have to change. It need not be one that moves. */
export interface Importer extends FileOutline {
  newPath: string;
  text: string;
  root(): Promise<Node | undefined>;
  /** Whether the word that starts there is in a string. */
  isInString(offset: number): boolean;
  resolveBefore(specifier: string): Module | undefined;
  resolveAfter(specifier: string): Module | undefined;
  /** The files that the imports on a line led to. */
  importedOn(line: number): string[];
  uses(): Use[];
  edit(edit: TextEdit): void;
  /** Reports a place that the move may break and that is left as it is. */
  leave(offset: number, reason: string): void;
}

export interface MoveRules {
  /** Gives the function that is called for each file of the language. */
  rewriter(move: Move): (file: Importer) => void | Promise<void>;
  /** The names, besides its path, by which a string or a setting may refer to the file. */
  namesOf?(file: FileOutline, move: Move): string[];
  /** Matches code whose meaning depends on the folder of its file. */
  usesOwnFolder?: RegExp;
}

export interface RefactorRules {
  rename: RenameRules;
  move?: MoveRules;
}

export const IDENTIFIER_NAME = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;

/** Of two paths, how many parts they share at their ends. */
export function sharedEnding(a: readonly string[], b: readonly string[]): number {
  let count = 0;
  while (count < Math.min(a.length, b.length) && a.at(-1 - count) === b.at(-1 - count)) count++;
  return count;
}
