// What `why` takes and returns.
import type { Gap } from '../../core/gaps.ts';
import type { Page } from '../../core/pages.ts';
import type { Commit } from './commits.ts';

export interface WhyRequest {
  target?: string;
  question?: string;
  asOf?: string;
  limit?: number;
  cursor?: string;
}

export interface Evidence {
  ref: string;
  /** Occurs verbatim in what `read` returns for `ref`. */
  quote: string;
  kind: 'commit' | 'discussion' | 'design';
  /** As YYYY-MM-DD. A design record may state none. */
  date?: string;
  /** Date, author, status and what it did, for the line above the quote. */
  about: string;
  /** For a commit, its full hash. For a discussion, the hash of the commit through which it was found. */
  commit?: string;
  /** A commit that changed only the form or place of the code. */
  mechanical?: true;
  /** A reverted commit, or a design record that is not in force. */
  outdated?: true;
}

/** Evidence before it is ranked. */
export interface Candidate extends Evidence {
  score: number;
  /** For a commit, its author date. */
  time?: number;
  /** Whether it records a reason, and not only that something was done. */
  explains: boolean;
}

export interface Found {
  candidates: Candidate[];
  /** Includes at least the commits that the candidates cite. */
  commits: Commit[];
  gaps: Gap[];
}

export interface WhyResult extends Page {
  /** What was explained. */
  subjects: { ref: string; text?: string }[];
  /** The commit that `asOf` resolved to. */
  asOf?: string;
  /** Best first. */
  evidence: Evidence[];
  gaps: Gap[];
}
