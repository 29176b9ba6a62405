// What a language's folder supplies. Shared code reads these fields and never a language's name.
import type { Definition } from '../core/definitions.ts';

/**
 * One tree-sitter query yields every fact in a single pass. Its captures:
 *
 * - `@<kind>` (see `KINDS`) on a definition, with `@name` and optionally `@owner`. Where several patterns capture one
 *   name, the last in the query wins.
 * - `@wrapper` on a node that ends with a definition and belongs to it, such as `export`.
 * - `@comment` on prose, and `@attribute` on other lines that lead into the definition below them.
 */
interface Grammar {
  /** The grammar's name in `tree-sitter-wasm`. */
  name: string;
  query: string;
}

export interface Language {
  name: string;
  /** Matched against the lower-cased file name: a whole name, or an ending that starts with a dot. */
  files: readonly string[];
  /** `unknown` is any file that no language claims; it may be code whose symbols are missed. */
  role: 'code' | 'prose' | 'settings' | 'data' | 'unknown';
  grammar?: Grammar;
  /** For formats whose outline needs no parser. */
  scan?: (lines: readonly string[]) => Definition[];
}
