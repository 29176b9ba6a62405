// How code in each language comes to be used without a use that the graph can see.
import type { Graph } from '../../../engine/graph/graph.ts';
import type { IndexedFile, Snapshot } from '../../../engine/indexer/snapshot.ts';
import { foldersAbove, joinPath } from '../../../languages/paths.ts';

export interface Conventions {
  /** Without known conventions, only private functions are judged, and any mention spares them. */
  known: boolean;
  /** Who can use a definition that is not exported. */
  privacy: 'file' | 'namespace' | 'none';
  /** How a library's public names are told: by its entry files, or by their own modifiers. */
  api: 'entries' | 'modifiers';
  /** What a string can name, by reflection. */
  reflects: 'all' | 'members' | 'nothing';
  /** A value may stand for a type that it never names. */
  duckTyped?: boolean;
  /** Folders whose exported names are not for other projects. */
  internal?: RegExp;
  /** Files that a tool or framework loads by their path, if no code imports them. */
  loaded?: RegExp;
  /** Members that a runtime or library calls on any object that has them. */
  protocol?: RegExp;
  /** Top-level names that a host looks for. */
  sought?: RegExp;
  /** Its bare words may name code in any language, so it is read as text. */
  readAsText?: boolean;
  /** A dotted name in a string or a setting may stand for one of its files. */
  dottedModules?: boolean;
  /** Whether the file is built into a program, which offers nothing to other projects. */
  isInProgram?(file: IndexedFile, snapshot: Snapshot): boolean;
}

const TOOLING = String.raw`(?:^|/)(?:\.[^/]+|bin|scripts?|tools?|migrations|seeds|plugins|commands)/`;

const SCRIPT: Conventions = {
  known: true,
  privacy: 'file',
  api: 'entries',
  reflects: 'members',
  duckTyped: true,
  loaded: new RegExp(
    String.raw`${TOOLING}|(?:^|/)(?:pages|routes|api|functions|layouts|middleware|composables|public|static|build)/|\.(?:config|conf|setup|stories|story|workspace|worker|server|client)\.\w+$` +
      String.raw`|(?:^|/)(?:[.+_][^/]+|\w+file|gatsby-\w+|setup\w*|index|main|app|App|server|cli|handler|worker|sw|service-worker|root|page|layout|route|loading|error|global-error|not-found|template|default|sitemap|robots|manifest|middleware|proxy|instrumentation|hooks)\.\w+$`,
  ),
  protocol:
    /^(?:toString|toJSON|valueOf|then|next|return|throw|handleEvent|apply|fetch|alarm|start|pull|cancel|write|close|abort|transform|flush|dispose|get|set|has|ownKeys|deleteProperty)$/,
  sought: /^(?:default|handler|getServerSideProps|getStatic(?:Props|Paths)|generate(?:Metadata|StaticParams))$/,
};

const UNKNOWN: Conventions = { known: false, privacy: 'none', api: 'modifiers', reflects: 'all', duckTyped: true };

const CONVENTIONS: Record<string, Conventions> = {
  TypeScript: SCRIPT,
  TSX: SCRIPT,
  JavaScript: SCRIPT,
  Shell: { ...UNKNOWN, readAsText: true },
  Python: {
    known: true,
    privacy: 'none',
    api: 'entries',
    reflects: 'all',
    duckTyped: true,
    loaded: new RegExp(
      `${TOOLING}|(?:^|/)(?:templatetags|versions|settings|dags|pages|spiders)/` +
        String.raw`|(?:^|/)(?:__\w+__|\w+file|\w+[._]conf(?:ig)?|conf|setup|manage|main|app|server|handler|lambda_function|wsgi|asgi|settings|urls|admin|apps|models|tasks|env|sitecustomize)\.py$`,
    ),
    protocol:
      /^(?:_[a-z]\w*_|_asdict|read\w*|writ\w+|close|flush|seek\w*|tell|fileno|isatty|keys|items|values|get|send|throw|filter|process_\w+)$/,
    sought: /^(?:create_app|make_app|lambda_handler|handler|setup|load_\w+_extension)$/,
    dottedModules: true,
  },
  Go: {
    known: true,
    privacy: 'namespace',
    api: 'modifiers',
    reflects: 'nothing',
    internal: /(?:^|\/)internal\//,
    // Interfaces are met without being named, so any exported method may meet one from outside.
    protocol: /^\p{Lu}/u,
    isInProgram: ({ facts }) => facts.summary.namespaces?.[0] === 'main',
  },
  Java: {
    known: true,
    privacy: 'namespace',
    api: 'modifiers',
    reflects: 'all',
    internal: /\/internal\//,
    protocol: /^(?:serialVersionUID|serialPersistentFields|readObjectNoData|finalize|clone|valueOf|fromString)$/,
  },
  Rust: {
    known: true,
    privacy: 'none',
    api: 'modifiers',
    reflects: 'all',
    loaded: /(?:^|\/)(?:build|main|lib|bin\/[^/]+)\.rs$/,
    isInProgram({ path }, snapshot) {
      const has = (folder: string, name: string): boolean => snapshot.file(joinPath(folder, name)) !== undefined;
      const crate = foldersAbove(path).find((folder) => has(folder, 'lib.rs') || has(folder, 'main.rs'));
      return crate !== undefined && !has(crate, 'lib.rs');
    },
  },
};

export const conventionsOf = ({ language }: IndexedFile): Conventions => CONVENTIONS[language.name] ?? UNKNOWN;

/** Files that declare what is defined elsewhere. */
export const isDeclarationFile = ({ path }: IndexedFile): boolean => /\.d\.[cm]?ts$|\.pyi$/.test(path);

/** JavaScript without imports or exports. A page loads it, and its top-level names are global. */
export function isScript(graph: Graph, file: IndexedFile): boolean {
  if (conventionsOf(file) !== SCRIPT) return false;
  const { imports, exports } = graph.links(file).stored;
  return imports.length + exports.length === 0;
}

/** Also true of a line inside a block comment that starts with a star. */
export const isCommentLine = (text: string): boolean => /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|:|$))/.test(text);
