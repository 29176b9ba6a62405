// What a language's folder supplies. Shared code reads these fields and never a language's name.

import type { Definition } from '../core/definitions.ts';
import type { CheckRules } from './check-rules.ts';
import type { CodeRules } from './code-builder.ts';
import type { DeadCodeRules } from './dead-code-rules.ts';
import type { Host, Mark } from './host.ts';
import type { Node } from './node.ts';
import type { ExpressionRules, Rules } from './recorder.ts';
import type { RefactorRules } from './refactor-rules.ts';

/**
 * The tables are keyed by node type. Every node is visited, parents first: its rule runs, then it is converted to an
 * expression.
 */
export interface Meaning {
  /** Definitions, variables, imports and scopes. */
  rules: Rules;
  /** Names, members, calls and whatever passes a value on. */
  expressions: ExpressionRules;
  /** Rules that run once everything below the node has been visited. */
  after?: Rules;
}

export interface Tree {
  root: Node;
  nodeCount: number;
  comments: Node[];
  /** The offsets of the syntax errors, where the parser tells them. */
  errorOffsets?: readonly number[];
  /** In a tree that joins several languages: the rules for each node, by its id. */
  meanings?: readonly Meaning[];
  /** Classifies the text outside the embedded code. A later mark overrides an earlier one. */
  marks?: readonly Mark[];
}

export interface Grammar extends Meaning {
  /** The grammar's name in `tree-sitter-wasm`. The folder's `grammar.json` tells the build to copy it. */
  name: string;
  /** The lexer is one function so large that optimising it costs V8 gigabytes of memory, or more time than it saves. */
  unoptimised?: boolean;
  /**
   * Rewrites valid code that the grammar rejects. It runs if the first parse fails, and must keep offsets and lines.
   */
  repair?: (text: string) => string;
  /** Like `repair`. It runs if the repaired text fails too. */
  secondRepair?: (text: string) => string;
  /**
   * Like `repair`, but it runs before the first parse. Use it if failures are common and slow, or if the grammar
   * misreads code without failing.
   */
  prepare?: (text: string) => string;
  /**
   * Like `repair`, but it drops code. It is used only if nothing else parses, and the file then counts as partly read.
   */
  lastResort?: (text: string) => string;
}

/** The project's files, for resolving imports. Paths are relative to the root. */
export interface Layout {
  /** The name of the root folder itself. */
  rootName: string;
  has(path: string): boolean;
  /** The files directly in a folder; the root is the empty string. */
  filesIn(folder: string): readonly string[];
  /** The files with this name, in any folder. */
  named(name: string): readonly string[];
  paths(): readonly string[];
}

/**
 * Returns the paths that the project's manifests and settings map a specifier to, for an import in `from`, most likely
 * first. They come from aliases, source roots and the project's packages. A path may lack its extension, or not exist.
 */
export type Locate = (specifier: string, from: string) => string[];

/** A module consists of files, a namespace, or neither, as with a folder that only holds other modules. */
export interface Module {
  files?: readonly string[];
  namespace?: string;
  /** Returns the specifier of the submodule with this name. */
  below?: (name: string) => string;
}

/** Returns undefined for a module from outside the project. */
export type Resolver = (specifier: string, from: string) => Module | undefined;

export interface Linking {
  /** Languages of one family see each other's definitions. */
  family: string;
  /**
   * Who sees a top-level definition. `exports`: importers, if it is exported. `file`: importers, as they see all that
   * the file imports. `namespace`: every file in the same namespace, or one below it, without an import.
   */
  visibility: 'exports' | 'file' | 'namespace';
  /** Called once for each state of the project. By default a specifier is treated as a namespace. */
  resolver?: (layout: Layout, locate: Locate) => Resolver;
  /** Without these, dead code is judged cautiously. */
  deadCode?: DeadCodeRules;
  /** For `rename` and `move`. Loaded when one is first asked for. */
  refactorRules?: () => Promise<RefactorRules>;
  /** The namespace of a file, given the one that it declares. */
  namespaceOf?: (path: string, declared: string) => string;
  /** A bare name may be a member of the enclosing type. */
  implicitSelf?: boolean;
  /** A bare name may be a module, without an import. */
  implicitModules?: boolean;
  /** Types and modules with the same name in one namespace are merged, however many files add to them. */
  openTypes?: boolean | 'marked';
  /** Definitions may have a `receiver`. `static`: they can also be called plainly, with it as the first argument. */
  extensions?: 'member' | 'static';
  /** A call must include the labels of the parameters. */
  labels?: boolean;
  /** Static and instance members are separate, and may share names. */
  separateStatics?: boolean;
  /** A type implements an interface by having its methods. */
  structural?: boolean;
  /** Set if functions can be overloaded. It maps each external type to the external types that it converts to. */
  overloads?: Record<string, readonly string[]>;
  /** Declaring a variable runs a constructor, and so does passing an argument that a constructor can convert. */
  implicitConstructors?: boolean;
  /** Naming a method calls it, as in a template's `{{ order.total }}`. */
  readingCalls?: boolean;
  /** The method that runs when an object is called. */
  callOperator?: string;
  /** Whether code in the file `from` can name a `private` member of the file `owner`. */
  seesPrivate?: (from: string, owner: string) => boolean;
  /** Maps a field to the names of its accessors, getter first, and a method to the fields that it may access. */
  accessors?: {
    namesOf: (field: string) => string[];
    fieldsOf: (method: string) => string[];
    readsGettersAsProperties?: boolean;
  };
  /** Matches the class that a compiler generates for a file's top-level definitions. It resolves to their namespace. */
  fileClass?: RegExp;
  /**
   * A member that a value lacks is looked up on the value that it points to. That is the result of its `method`, or the
   * type argument of a library type other than the `collections`.
   */
  dereference?: { method: string; collections?: RegExp };
  /** A trait of the project can add methods to a library's types. */
  traitsExtendLibraries?: boolean;
  /** The files that may hold providers (such as pytest fixtures) for a file, nearest first. */
  providers?: (path: string) => string[];
  /**
   * What the methods of external collections return: an element, the same kind of collection, or a named external type.
   */
  library?: {
    element?: readonly string[];
    same?: readonly string[];
    /** Methods that return a collection of their callback's results. */
    mapping?: readonly string[];
    wrappers?: readonly string[];
    results?: Record<string, string>;
    /** Matches the paths of functions, such as `requests.get`, that never return one of the project's objects. */
    ownResults?: RegExp;
    /** A library function returns a library type, unless its arguments contain one of the project's types. */
    returnsOwnTypes?: boolean;
    /** Types to which no other type converts. */
    opaque?: readonly string[];
    /** Function names are capitalised too, so a capital letter does not indicate a type. */
    capitalised?: boolean;
  };
}

/** The names that a build tool lets the files below a folder use without an import. */
export interface AutoImports {
  folder: string;
  /** Files all of whose named exports are imported. */
  modules: string[];
  /** Maps a name to the file whose default export it is. */
  defaults: Map<string, string>;
}

/**
 * Text that is indexed, shown and edited in place of a stored format that people do not read, such as a notebook's
 * JSON.
 */
export interface View {
  /** Keeps line numbers wherever it can. Returns undefined for a malformed file, which is then shown as stored. */
  show(stored: string): string | undefined;
  /** Returns the text to store after the shown text has changed. */
  write(stored: string, shown: string): string;
  /** Whether the line is one that the view adds to start a part. */
  isHeading(line: string): boolean;
  /** What the view leaves out, for messages. */
  omits: string;
}

export interface Language {
  name: string;
  /** Matched against the lower-cased file name: a whole name, or an ending of one or two parts, each after a dot. */
  files: readonly string[];
  /** The programs that the shebang line of a script may name, without a version. */
  interpreters?: readonly string[];
  /**
   * A `template` is text with embedded code that a server fills in. `unknown` is any file that no language recognises;
   * it may be code whose symbols are missed.
   */
  role: 'code' | 'template' | 'prose' | 'settings' | 'data' | 'unknown';
  grammar?: Grammar;
  /** Replaces the grammar, for a language with more dialects than any grammar covers. */
  reader?: Meaning & { read: (text: string) => Tree };
  /** For a format that embeds other languages. If there is also a grammar, the host reads the file. */
  host?: Host;
  view?: View;
  /**
   * Makes this a variant, which takes over another language's files if their text passes this test. The test runs on
   * every such file, so it must be quick.
   */
  recognises?: (text: string) => boolean;
  /** Limits a variant to the paths that match. It must have a host with `nameOf`, so that its facts are kept apart. */
  folders?: RegExp;
  /** For a template language: the files that a template name, used in the file `from`, may refer to. */
  findTemplates?: (name: string, from: string, paths: readonly string[]) => string[];
  linking?: Linking;
  /**
   * Applies to the whole language family, if the project has a file in this language. `find` receives the texts of the
   * files that `configs` matches.
   */
  autoImports?: {
    configs: RegExp;
    find(paths: readonly string[], configs: ReadonlyMap<string, string>): AutoImports[];
  };
  /** Lets an edit be checked for undefined names, unknown members and missing fields. Loaded on the first edit. */
  checkRules?: () => Promise<CheckRules>;
  /** Turns the grammar's tree into the `Code` tree that frameworks read. Loaded on first use. */
  codeRules?: () => Promise<CodeRules>;
  /** These files mostly declare what other files of the project define. */
  isHeader?: boolean;
  /** A change of indentation alone can change what a line means. */
  hasSignificantIndentation?: boolean;
  /** Finds the lines of syntax errors that the grammar accepts. */
  extraSyntaxErrors?: (text: string) => number[];
  /**
   * For a grammar that rejects much valid code: a program, with its arguments, that parses its input without running
   * it. If it is installed and accepts a file, the grammar's errors do not count.
   */
  syntaxChecker?: readonly [program: string, ...args: string[]];
  /** Finds the lines that look like code but are only documentation. */
  docstringLines?: (lines: readonly string[]) => ReadonlySet<number>;
  /** For formats whose outline needs no parser. */
  scan?: (lines: readonly string[]) => Definition[];
}
