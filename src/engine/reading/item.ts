// What `read` returns.
import type { Kind, Span } from '../../core/definitions.ts';
import type { Gap } from '../../core/gaps.ts';

export interface ReadRequest {
  targets: string[];
  outline?: boolean;
  depth?: number;
  revision?: string;
  /** The number of lines of each record or listing to skip. */
  cursor?: string;
}

export interface Item extends Partial<Span> {
  ref: string;
  /** `source` is the text itself, with no line numbers. */
  kind: 'source' | 'outline' | 'folder' | 'choices' | 'record' | 'uses';
  text: string;
  path?: string;
  /** Set if the item is a definition. */
  symbol?: { kind: Kind; line: number };
  /** For a table or an environment variable: every line that has to do with it. `text` shows the main ones. */
  uses?: { role: string; path: string; line: number; text: string }[];
  /** The text is shown in place of what is stored, as a notebook's cells are. */
  isView?: boolean;
  /** The number of lines in the whole file. */
  lineCount?: number;
  /** A hash of the whole file's bytes. */
  hash?: string;
  /** One line each on what else is known about it, such as its callers and memories. */
  notes?: string[];
}

export interface ReadResult {
  items: Item[];
  gaps: Gap[];
}
