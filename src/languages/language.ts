// What a language's folder supplies. Shared code reads these fields and never a language's name.

import type { Definition } from '../core/definitions.ts';
import type { CheckRules } from './check-rules.ts';
import type { CodeRules } from './code-builder.ts';
import type { DeadCodeRules } from './dead-code-rules.ts';
import type { Host, Mark } from './host.ts';
import type { Node } from './node.ts';
import type { ExpressionRules, Rules } from './recorder.ts';
import type { RefactorRules } from './refactor-rules.ts';

/** Both tables go by node type. Every node is visited, parents first: its rule runs, then it is converted. */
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
  /** In a tree that joins several languages: the rules for each node, by its id. */
  meanings?: readonly Meaning[];
  /** What the text outside its pieces of code is. A later mark overrules an earlier one. */
  marks?: readonly Mark[];
}

export interface Grammar extends Meaning {
  /** The grammar's name in `tree-sitter-wasm`; the folder's `grammar.json` has the build copy it. */
  name: string;
  /** Its lexer is one function so large that optimising it takes hundreds of megabytes, or gigabytes. */
  unoptimised?: boolean;
  /** Works round what the grammar gets wrong in valid code. Used if a first parse fails; offsets and lines must stay. */
  repair?: (text: string) => string;
  /** As `repair`, and used if the repaired text fails too. */
  secondRepair?: (text: string) => string;
  /** As `repair`, but for the first parse: where failing is common and slow, or the grammar misreads without failing. */
  prepare?: (text: string) => string;
  /** As `repair`, but it drops code. Used only if nothing else parses and this does; the file then counts as partly read. */
  lastResort?: (text: string) => string;
}

/** The project's files, for resolving imports. Paths run from the root. */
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
 * The paths that the project's manifests and settings map a specifier to, for an import in `from`, the likeliest first:
 * by an alias, a source root or a package of the project. A path may lack its extension, or not exist.
 */
export type Locate = (specifier: string, from: string) => string[];

/** A module is some files, a namespace, or neither, as with a folder that only holds other modules. */
export interface Module {
  files?: readonly string[];
  namespace?: string;
  /** The specifier of the module below it with that name. */
  below?: (name: string) => string;
}

/** Gives nothing for a module from outside the project. */
export type Resolver = (specifier: string, from: string) => Module | undefined;

export interface Linking {
  /** Languages of one family see each other's definitions. */
  family: string;
  /**
   * Who sees a top-level definition. `exports`: importers, if it is exported. `file`: importers, as they see all that
   * the file imports. `namespace`: every file in the same namespace, or one below it, without an import.
   */
  visibility: 'exports' | 'file' | 'namespace';
  /** Called once for each state of the project. The default takes a specifier for a namespace. */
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
  /** Types and modules of one name in one namespace are one, however many files add to them. */
  openTypes?: boolean | 'marked';
  /** Definitions may have a `receiver`. `static`: they can also be called plainly, with it as the first argument. */
  extensions?: 'member' | 'static';
  /** A call must spell the labels of the parameters. */
  labels?: boolean;
  /** A type and its instances have members of their own, which may share names. */
  separateStatics?: boolean;
  /** A type implements an interface by having its methods. */
  structural?: boolean;
  /** Functions of one name differ by their parameters. Gives the outside types that an outside type can be passed as. */
  overloads?: Record<string, readonly string[]>;
  /** Declaring a variable runs a constructor, and so does passing an argument that one can convert. */
  implicitConstructors?: boolean;
  /** Naming a method calls it, as in a template's `{{ order.total }}`. */
  readingCalls?: boolean;
  /** The method that runs when an object is called. */
  callOperator?: string;
  /** Whether code in the file `from` can name a `private` member of the file `owner`. */
  seesPrivate?: (from: string, owner: string) => boolean;
  /** The names of a field's getter and setter, a getter's first; and the fields that a method may be an accessor of. */
  accessors?: {
    namesOf: (field: string) => string[];
    fieldsOf: (method: string) => string[];
    readsGettersAsProperties?: boolean;
  };
  /** Matches a class that a compiler makes of a file's top-level definitions. It stands for its namespace. */
  fileClass?: RegExp;
  /**
   * A member that a value lacks is looked up on what it points at. That is what its `method` gives, or the type
   * argument of a library's type other than the `collections`.
   */
  dereference?: { method: string; collections?: RegExp };
  /** A trait of the project can add methods to a library's types. */
  traitsExtendLibraries?: boolean;
  /** The files in which a file's providers may be, the nearest first. */
  providers?: (path: string) => string[];
  /** What members of outside collections give: an element, the like collection, or a named outside type. */
  library?: {
    element?: readonly string[];
    same?: readonly string[];
    /** These give a collection of what their callback gives. */
    mapping?: readonly string[];
    wrappers?: readonly string[];
    results?: Record<string, string>;
    /** A library's function gives one of the library's types, unless its arguments hold one of the project's. */
    returnsOwnTypes?: boolean;
    /** Types to which nothing converts. */
    opaque?: readonly string[];
    /** Functions are capitalised too, so a capital does not tell a type. */
    capitalised?: boolean;
  };
}

/** The names that a build tool lets the files below a folder use without an import. */
export interface AutoImports {
  folder: string;
  /** Files all of whose named exports are imported. */
  modules: string[];
  /** By name, the file whose default export it is. */
  defaults: Map<string, string>;
}

/** Text that is indexed, shown and edited in place of a format that nobody reads as it is stored. */
export interface View {
  /** Keeps each line's number wherever it can. Gives nothing for a malformed file, which is then shown as it is stored. */
  show(stored: string): string | undefined;
  /** The stored text after a change of the shown one. */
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
   * A `template` is text that a server fills in, and holds code. `unknown` is any file that no language claims; it may be
   * code whose symbols are missed.
   */
  role: 'code' | 'template' | 'prose' | 'settings' | 'data' | 'unknown';
  grammar?: Grammar;
  /** In place of a grammar, for a language with more dialects than any grammar knows. */
  reader?: Meaning & { read: (text: string) => Tree };
  /** For a format that embeds other languages. It reads the file even where there is a grammar. */
  host?: Host;
  view?: View;
  /**
   * Makes it a variant of the language that otherwise has its files, for those whose text passes this test. It runs on
   * every such file, so it must be quick.
   */
  recognises?: (text: string) => boolean;
  /** Limits a variant to the paths that match. It must have a host with `nameOf`, so that its facts are kept apart. */
  folders?: RegExp;
  /** For a template language: which of its files the name means that the file `from` gives. */
  findTemplates?: (name: string, from: string, paths: readonly string[]) => string[];
  linking?: Linking;
  /** Holds for the whole family of a project that has a file in this language. `find` gets the texts that `configs` matches. */
  autoImports?: {
    configs: RegExp;
    find(paths: readonly string[], configs: ReadonlyMap<string, string>): AutoImports[];
  };
  /** Lets an edit be checked for undefined names, unknown members and missing fields. Loaded on the first edit. */
  checkRules?: () => Promise<CheckRules>;
  /** Turns the grammar's tree into the `Code` that frameworks read. Loaded when one first asks. */
  codeRules?: () => Promise<CodeRules>;
  /** Its files declare much that other files of the project define. */
  isHeader?: boolean;
  /** The lines of mistakes that the grammar lets pass, in a text that parses. */
  extraSyntaxErrors?: (text: string) => number[];
  /** The lines that look like code and are only documentation. */
  docstringLines?: (lines: readonly string[]) => ReadonlySet<number>;
  /** For formats whose outline needs no parser. */
  scan?: (lines: readonly string[]) => Definition[];
}
