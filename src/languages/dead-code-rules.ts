// How a language's code can be used without a use that the graph sees. Each language has its own in `dead-code.ts`.
import type { Definition } from '../core/definitions.ts';

/** A definition that seems unused. */
export interface Suspect {
  definition: Definition;
  /** All those of its file, which `definition.parent` points into. */
  definitions: readonly Definition[];
  isExported: boolean;
  isStatic: boolean;
  /** Whether it extends a type from outside the project, directly or not. */
  hasOutsideBase(): boolean;
  /** Whether a runtime or framework may call one of its members. */
  hasHookedMember(): boolean;
}

/** An import at the top level of a file. */
export interface TopLevelImport {
  path: string;
  lines: readonly string[];
  line: number;
  /** As written, with dots before members. */
  text: string;
  importedPaths: readonly string[];
  /** It names a module, and no member of one. */
  isWholeModule: boolean;
  isOnlyType(): boolean;
}

export interface DeadCodeRules {
  /** If the rules are not complete, only private functions are judged, and any mention spares them. */
  complete: boolean;
  /** Who can use a definition that is not exported. */
  privacy: 'file' | 'namespace' | 'none';
  /** How a library's public names are told: by its entry files, or by their own modifiers. */
  api: 'entries' | 'modifiers';
  /** What a string can name, by reflection. */
  reflects: 'all' | 'members' | 'nothing';
  /** Code may put together the name of any definition, not only that of a public method. */
  computesAnyName?: boolean;
  /** A value may stand for a type that it never names. */
  duckTyped?: boolean;
  /** A class may implement an interface without naming it. */
  implicitInterfaces?: boolean;
  /** Which methods may override one of a base from outside. `marked`: only those that say so. Default: `exported`. */
  overriding?: 'any' | 'exported' | 'marked';
  /** A variable states no type, so one that starts as nothing may later hold anything. */
  untypedVariables?: boolean;
  /** A function with no parameters cannot be called with arguments. */
  refusesExtraArguments?: boolean;
  /** In the body of a class, a bare name may mean one of its members. */
  classBodyScope?: boolean;
  /** A file without imports or exports is a script whose top-level names are global. */
  globalScripts?: boolean;
  /** Files that declare what is defined elsewhere. */
  declarationFiles?: RegExp;
  /** Folders whose exported names are not for other projects. */
  internalFolders?: RegExp;
  /** Files that a tool or framework loads by their path, if no code imports them. */
  loadedByPath?: RegExp;
  /** A line that loads every file of a folder that it names in a string. */
  loadsFolder?: RegExp;
  /** Members that a runtime or library calls on any object that has them. */
  protocolMembers?: RegExp;
  /** Top-level names that a host looks for. */
  hostNames?: RegExp;
  /** Those two apply only to what is exported. */
  hooksMustBeExported?: boolean;
  /** A global pattern for the parts that a macro pastes into names. Its first group marks a part that starts one. */
  pastedParts?: RegExp;
  /** Its bare words may name code in any language, so it is read as text. */
  readAsText?: boolean;
  /** A dotted name in a string or a setting may stand for one of its files. */
  dottedModules?: boolean;
  /** Where nothing is hidden, a library's interface is what its package files, export lists and docs offer. */
  packages?: { file: RegExp; exportList: string };
  /** Whether the file is built into a program, which offers nothing to other projects. */
  isInProgram?(file: { path: string; namespace: string | undefined }, hasFile: (path: string) => boolean): boolean;
  /** Whether a compiler, framework or page uses it without naming it in code. */
  isUsedImplicitly?(suspect: Suspect): boolean;
  /** Whether the import runs when its file is loaded. Absent where files are compiled together. */
  runsOnLoad?(imported: TopLevelImport): boolean;
}

/** For a language that has no rules of its own. */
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
