// A host is a format that embeds other languages, such as a component, a template or a notebook.
//
// A host finds the code in its file and says which language each piece is written in. The indexer parses the pieces
// and joins them into one syntax tree whose nodes have their true offsets and lines. Each piece is then read by its
// own language's rules, so scopes reach from one piece into another and every feature sees an ordinary file.
import type { Language } from './language.ts';
import type { Node } from './node.ts';
import type { Recorder } from './recorder.ts';

/** Offsets in UTF-16 units, as in a JavaScript string. The end is exclusive. */
export interface Range {
  start: number;
  end: number;
}

/**
 * Says what a range of the host's text is. Unmarked text counts as `code`. If no embedded piece covers it, answers list
 * its words as possible uses.
 */
export interface Mark extends Range {
  role: 'prose' | 'name' | 'string' | 'code';
}

export interface EmbedOptions {
  /** Text to parse in place of the range's own. It must have the same length and line breaks. */
  code?: string;
  /** Text to put around the code so that it parses, such as brackets around an expression. */
  wrap?: readonly [before: string, after: string];
}

/** The file that a host is reading, and the tree that it builds. Nodes are visited in the order they were added. */
export interface HostFile {
  readonly text: string;
  /** The result of `Host.nameOf` for the file's path. */
  readonly name: string;
  readonly root: Node;
  /**
   * Adds a node for the host's own syntax. Its rule runs once every piece is parsed, before the rules of the nodes
   * below it.
   */
  add(parent: Node, range: Range, rule?: (node: Node, out: Recorder) => void): Node;
  /**
   * Parses a range and adds its tree below the parent. Returns that tree's root, or undefined if it was not parsed. The
   * language may be given as an extension such as `.scss`; the range stays plain text if that has no parser.
   */
  embed(parent: Node, language: Language | string, range: Range, options?: EmbedOptions): Promise<Node | undefined>;
  comment(range: Range): void;
  /** Classifies the host's own text, so that a word in it is not mistaken for code that could not be parsed. */
  mark(range: Range, role: Mark['role']): void;
  /** Reports a syntax error in the host's own format. The cause completes "line 3: …". */
  error(offset: number, cause: string): void;
  /** Reports valid code that is not read, such as a template in a language without a parser. */
  unread(offset: number, cause: string): void;
}

export interface Host {
  read(file: HostFile): Promise<void>;
  /**
   * Derives the file's name from its path, for a format whose meaning depends on it. `read` never sees the path itself.
   */
  nameOf?(path: string): string;
  /** The language of the embedded code. Required if that language's grammar is `unoptimised`. */
  embeds?: Language;
}
