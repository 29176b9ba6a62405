// The position of a list of URL patterns in the tree of includes.
import type { Code } from '../../../languages/code.ts';

export interface Place {
  prefix: string;
  /** Empty, or the namespaces around it, each followed by a colon. */
  namespace: string;
  depth: number;
  /** The modules whose patterns have been read. */
  seen: Set<Code>;
}
