// The ways in which a language's code can be used without an edge in the graph. Each language states its own in
// `dead-code.ts`.
import type { Definition } from '../core/definitions.ts';

/** A definition that seems unused. */
export interface Suspect {
  path: string;
  definition: Definition;
  /** All definitions of the same file. `definition.parent` is an index into this list. */
  definitions: readonly Definition[];
  isExported: boolean;
  isStatic: boolean;
  /** Whether it extends a type from outside the project, directly or not. */
  hasOutsideBase(): boolean;
  /** Whether a runtime or framework may call one of its members. */
  hasImplicitlyUsedMember(): boolean;
  /** Whether a type of the project extends or includes this type of its file. */
  hasSubtype(type: Definition): boolean;
}

/** An import at the top level of a file. */
export interface TopLevelImport {
  path: string;
  lines: readonly string[];
  line: number;
  /** The imported name as written, with dots before members. */
  text: string;
  importedPaths: readonly string[];
  /** The import names a module, not one of its members. */
  isWholeModule: boolean;
  isOnlyType(): boolean;
}

export interface DeadCodeRules {
  /** If the rules are incomplete, only functions are checked, public ones only in a program, and any mention is a use. */
  complete: boolean;
  /** Who can use a definition that is not exported. */
  privacy: 'file' | 'namespace' | 'none';
  /** What makes a library's names public: its entry files, or each name's own modifiers. */
  api: 'entries' | 'modifiers';
  /** What code can reach by reflection, given a name in a string. */
  reflects: 'all' | 'members' | 'nothing';
  /** Code may compute the name of any definition, not only that of a public method. */
  computesAnyName?: boolean;
  /** A value may be used as a type that it never names. */
  duckTyped?: boolean;
  /** A class may implement an interface without naming it. */
  implicitInterfaces?: boolean;
  /**
   * Which methods may override a method of an external base. `marked` means only those that are declared as overrides.
   * The default is `exported`.
   */
  overriding?: 'any' | 'exported' | 'marked';
  /** Variables have no declared type, so one that starts as null may later hold anything. */
  untypedVariables?: boolean;
  /** A function with no parameters cannot be called with arguments. */
  refusesExtraArguments?: boolean;
  /** In the body of a class, a bare name may mean one of its members. */
  classBodyScope?: boolean;
  /** A file without imports or exports is a script whose top-level names are global. */
  globalScripts?: boolean;
  /** Objects through which any function may be reached once it is assigned to them, such as a browser's `window`. */
  globalObjects?: RegExp;
  /** Files that declare what is defined elsewhere. */
  declarationFiles?: RegExp;
  /** Folders whose exported names other projects cannot import. */
  internalFolders?: RegExp;
  /** Files that a tool or framework loads by their path, if no code imports them. */
  loadedByPath?: RegExp;
  /** Matches a line that loads every file of a folder, which it names in a string. */
  loadsFolder?: RegExp;
  /** Members that a runtime or library calls on any object that has them. */
  protocolMembers?: RegExp;
  /** Matches the prefix of a getter or setter that libraries call when they are given the name of its property. */
  accessorPrefix?: RegExp;
  /** A base that a class includes in its body, as a trait is, may call the class's private methods. */
  mixinsSeePrivate?: boolean;
  /** A line that declares a variable, but is there for what its value does. */
  declaresForEffect?: RegExp;
  /** Library classes that call no methods besides `protocolMembers`. Their paths are written with dots. */
  knownBases?: RegExp;
  /** Calls in the body of a class that add no base to it. Omitted for a language in which no call does. */
  plainMacros?: RegExp;
  /** Files in which projects reopen the classes of libraries. */
  patchFiles?: RegExp;
  /** Top-level names that a runtime or framework looks for. */
  hostNames?: RegExp;
  /** `protocolMembers` and `hostNames` apply only to exported definitions. */
  hooksMustBeExported?: boolean;
  /** A global pattern for the fragments that a macro pastes into names. Its first group matches a name's prefix. */
  pastedParts?: RegExp;
  /** A bare word may name code in any language, so these files are searched as text. */
  readAsText?: boolean;
  /** A dotted name in a string or a setting may refer to a file in this language. */
  dottedModules?: boolean;
  /** For a language without private names: a library's API is what its package files, export lists and docs name. */
  packages?: { file: RegExp; exportList: string };
  /** Whether the file is built into an executable, which exports nothing to other projects. */
  isInProgram?(file: { path: string; namespace: string | undefined }, hasFile: (path: string) => boolean): boolean;
  /** Whether a compiler, framework or page uses the definition without naming it in code. */
  isUsedImplicitly?(suspect: Suspect): boolean;
  /** Whether the import runs when its file is loaded. Omitted for a language whose files are compiled together. */
  runsOnLoad?(imported: TopLevelImport): boolean;
}

/** Matches a whole name that fits one of the patterns, which white space separates. */
export const anyOf = (patterns: string): RegExp => new RegExp(`^(?:${patterns.trim().split(/\s+/).join('|')})$`);

/** The defaults for a language that has no rules of its own. */
export const CAUTIOUS_RULES: DeadCodeRules = {
  complete: false,
  privacy: 'none',
  api: 'modifiers',
  reflects: 'all',
  duckTyped: true,
  overriding: 'any',
};

/** Folders whose files tools load by their path, in any language. */
export const TOOLING_FOLDERS = String.raw`(?:^|/)(?:\.[^/]+|bin|scripts?|tools?|migrations|seeds|plugins|commands)/`;
