// The language rules that `rename` and `move` need in addition to the linker's.
import { wordSet } from './check-rules.ts';
import type { Expression } from './expression.ts';
import type { Range } from './host.ts';
import type { Module } from './language.ts';
import type { Node } from './node.ts';
import type { Recorder } from './recorder.ts';

export interface TextEdit extends Range {
  text: string;
}

/** One word that stands for both a key and a value, as in `{ total }`. */
export interface Shorthand {
  /** It is part of a destructuring pattern, so its key is a use and its value declares a variable. */
  isPattern: boolean;
  /** Rewrites it in the long form, with a separate key and value. The edit stays on one line. */
  expand(key: string, value: string): TextEdit;
}

/** A value that is passed, assigned or returned. */
export interface Flow {
  value: Node;
  /** The type of the parameter, variable or result that receives it. */
  expected: Expression;
  /** For an argument: what is called, and how that is written. */
  callee?: Expression;
  calleeName?: string;
  /** The code only asserts that the value has the type. */
  isCast?: boolean;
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
  /** The words that must be renamed with this one although the linker records no use of them, such as a closing tag. */
  linkedNames?(name: Node): Node[];
  /** Another spelling of the name that markup accepts. */
  markupSpelling?(name: string): string;
  /** Whether a test runner runs that line of a comment, counted from 0. */
  isDocExample?(lines: readonly string[], index: number): boolean;
  /** Matches a longer identifier that a library splits to find a field of this name. */
  fieldInWord?(name: string): RegExp;
  /** Whether a type of the standard library has the member. Returns undefined for any other type. */
  standardTypeHas?(type: string, member: string): boolean | undefined;
  /** Needed where a value can be used as a type without naming it. It is called once the whole file is recorded. */
  flowsAt?(node: Node, out: Recorder): Flow[];
  /** Matches the functions that only store, compare, print or return a value, and so use none of its members. */
  passesThrough?: RegExp;
  /** Matches the bases that make a class an interface. */
  structuralBases?: RegExp;
  /** The places below the node that may spell a variable although the linker records no use there. */
  unlinkedUses?(scope: Node, name: string): Node[];
  /** For a language where macros have their own namespace: matches the text after a name that makes it a macro call. */
  macroCall?: RegExp;
  /** Whether a word that the linker takes for a variable may be a key, as in the unparsed arguments of a macro. */
  mayBeKey?(name: Node): boolean;
  /** Whether the word looks like a variable and is only a label. */
  isLabel?(name: Node): boolean;
  /** Matches the functions that reach a scope's variables by their names. */
  readsVariablesByName?: RegExp;
  /** If the word names an argument, the last name of what is called. */
  calleeOfArgument?(name: Node): Node | undefined;
  /** Whether the call of that name takes named arguments from a value. */
  spreadsArguments?(callee: Node): boolean;
  /** Whether a framework fills the parameter by its name. */
  isBoundByName?(parameter: Node): boolean;
  /** A value is accepted as any type whose members it has. */
  isDuckTyped?: boolean;
  /** A field and a method of one name are unrelated. */
  separatesFields?: boolean;
  /** An embedded type is also a field with the type's name. */
  embedsTypes?: boolean;
  /** A top-level type must be in a file of the same name. */
  namesFilesAfterTypes?: boolean;
}

/** A file as it was before a move. */
export interface FileOutline {
  path: string;
  /** The namespace that the file declares, or an empty string. */
  namespace: string;
  /** The names of its top-level definitions. */
  names: readonly string[];
}

export interface Move {
  /** The file or folder that moves. */
  from: string;
  /** The files that move, binary ones included. */
  moved: readonly FileOutline[];
  /** Returns the path that a file or folder has after the move. */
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
  /** Whether the word at this offset is inside a string. */
  isInString(offset: number): boolean;
  resolveBefore(specifier: string): Module | undefined;
  resolveAfter(specifier: string): Module | undefined;
  /** The files that the imports on a line resolved to before the move. */
  importedOn(line: number): string[];
  uses(): Use[];
  edit(edit: TextEdit): void;
  /** Reports a place that the move may break and that is left as it is. */
  leave(offset: number, reason: string): void;
}

export interface MoveRules {
  /** Returns the function that is called for each file of the language. */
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

/** Builds `standardTypeHas` from a table. Each key lists types and each value their members, separated by spaces. */
export function standardTypes(table: Readonly<Record<string, string>>): RenameRules['standardTypeHas'] {
  const entries = Object.entries(table).map(([types, members]) => [wordSet(types), wordSet(members)] as const);
  return (type, member) => entries.find(([types]) => types.has(type))?.[1].has(member);
}

export const IDENTIFIER_NAME = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;

/** Counts the trailing parts that two paths share. */
export function sharedEnding(a: readonly string[], b: readonly string[]): number {
  let count = 0;
  while (count < Math.min(a.length, b.length) && a.at(-1 - count) === b.at(-1 - count)) count++;
  return count;
}
