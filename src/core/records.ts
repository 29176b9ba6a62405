// Search among things that are not files: commits, discussions and memories.
import type { Gap } from './gaps.ts';

export interface RecordQuery {
  query: string;
  /** `text` and `regex` match literally; any other mode ranks. */
  mode: string;
  /** The number of best hits to return. */
  limit: number;
  /** Only records about this folder, file or glob. */
  path?: string;
  /** For memories, a category. */
  kind?: string;
  tags?: string[];
  minImportance?: number;
  caseSensitive?: boolean;
  revision?: string;
}

export interface RecordHit {
  ref: string;
  /** The part that matches, verbatim and short. */
  text: string;
  /** Facts for the line above the quote, such as a date, an author or a state. */
  about: string;
  /** For a memory: whether its code has changed substantially or was deleted. */
  stale?: boolean;
}

export interface RecordHits {
  /** Ordered best first. Weak matches are left out. */
  hits: RecordHit[];
  total: number;
  gaps: Gap[];
}
