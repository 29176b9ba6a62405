// What a framework's folder supplies, and what it may ask about the project. No project code is run: a framework
// reads the shared `Code` tree, and `shared/evaluation/` works out the constants in it.
import type { Span } from '../../core/definitions.ts';
import type { Code, CodeOf } from '../../languages/code.ts';

export interface Location extends Span {
  path: string;
}

/** The project as a framework sees it. Tests are left out. */
export interface Sources {
  readonly paths: readonly string[];
  /** How many steps all evaluations of these sources may take together. */
  readonly maxSteps: number;
  /** The files that hold one of the identifiers and match the pattern, among those whose path matches. Only those are parsed. */
  filesWith(identifiers: readonly string[], pattern: RegExp, paths?: RegExp): Promise<Code[]>;
  /** Returns undefined if the file's language has no `Code` rules. */
  file(path: string): Promise<Code | undefined>;
  text(path: string): Promise<string | undefined>;
  /** The function, class or assignment to which the linker binds the name. */
  definitionOf(use: CodeOf<'name' | 'member'>): Promise<Code | undefined>;
  /** The names and imports that the linker binds to the definition. */
  usesOf(definition: Code): Promise<Code[]>;
  /**
   * The path of a module's file. It is empty for a project module that has no single file, and undefined for a library.
   */
  modulePath(specifier: string, from: string): string | undefined;
}

export interface RouteDeclaration {
  /** In capitals, or `ANY`. */
  method: string;
  /** The whole path, in a notation of `url-pattern.ts`. `UNKNOWN_TEXT` stands for a part that could not be worked out. */
  path: string;
  /** Absent if a library handles it, or if it could not be found. */
  handler?: Location;
  declaredAt: Location;
  /** The project's functions that run before the handler. */
  middleware?: readonly Location[];
  /** The project's functions that may run later in the request, such as error handlers and context processors. */
  afterwards?: readonly Location[];
  /** The name by which code asks for the route's URL. */
  name?: string;
  /** The name by which a test requests the route's handler; see `Routing.testedActions`. */
  action?: string;
  /** The route's priority, if the framework has priorities. Lower ranks are tried first. */
  rank?: number;
  /** Set for a page that a browser navigates to. An HTTP client's request is never matched with it. */
  isPage?: boolean;
  /**
   * Set for one of the many extra paths that a wildcard rewrite gives to other routes. It is matched, but not listed.
   */
  isAlias?: boolean;
}

/** A way to name a route in place of its URL. It is found in the text, since templates use it too. */
export interface RouteNaming {
  identifiers: readonly string[];
  /** Its first group is the name. */
  pattern: RegExp;
  /**
   * Returns the prefix that the file's path adds to the name, or undefined if the file cannot name routes in this way.
   */
  prefixIn?(path: string): string | undefined;
  /** If one name serves several HTTP methods, returns the method that the line states, if any. */
  methodIn?(line: string): string | undefined;
}

export interface Routing {
  /** Which of several matching routes wins: the first that was declared, or the one with the most literal text. */
  precedence: 'declared' | 'specific';
  /** A path with a trailing slash is a different path. */
  strictSlash?: boolean;
  ignoresCase?: boolean;
  /** Any path may end in a format, such as `.json`. */
  formatSuffix?: boolean;
  /** How code and templates ask for a route's URL by its `name`. */
  namedRoutes?: RouteNaming;
  /** How a test requests a route by its `action`. */
  testedActions?: RouteNaming;
  /** In the order of their declaration. */
  routes(sources: Sources): Promise<RouteDeclaration[]>;
}

/** One piece of code makes the framework run another, as with a queued job, a signal or an event. */
export interface Connection {
  from: Location;
  to: Location;
  /** What connects them, as in `signal post_save`. */
  via: string;
  certainty: 'exact' | 'likely' | 'possible';
}

export interface Framework {
  name: string;
  /** A project uses the framework if one of `files` holds one of the identifiers and matches the pattern. */
  sign: { identifiers: readonly string[]; pattern: RegExp; files: RegExp };
  /** Absent for a framework that is recognised but whose routes are not read, so that answers can say so. */
  routing?: Routing;
  connections?(sources: Sources): Promise<Connection[]>;
}
