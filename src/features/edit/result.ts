// What `edit` and `session` take and return.
import type { Gap } from '../../core/gaps.ts';

export const OPS = ['write', 'replace', 'symbol', 'patch', 'sketch', 'move', 'delete'] as const;

export interface Change {
  op: (typeof OPS)[number];
  path?: string;
  text?: string;
  old?: string;
  all?: boolean;
  target?: string;
  instructions?: string;
  to?: string;
  expect?: string;
}

export interface EditRequest {
  changes: Change[];
  purpose?: string;
  dryRun?: boolean;
  allowSyntaxErrors?: boolean;
  format: boolean;
}

export interface ChangedFile {
  path: string;
  status: 'added' | 'modified' | 'deleted' | 'moved';
  from?: string;
  added: number;
  removed: number;
  /** Pass it as `expect` in the next edit. */
  hash?: string;
  formattedBy?: string;
  /** The model that merged a sketch. */
  mergedBy?: string;
}

/** What a check with at least one finding takes off a score of 1. */
export const CHECKS = { syntax: 0.5, imports: 0.3, callers: 0.3, duplicates: 0.25, packages: 0.15, signatures: 0.1 };
export const REVIEW_BELOW = 0.8;

export interface Finding {
  check: keyof typeof CHECKS;
  ref: string;
  text: string;
}

export interface EditResult {
  /** False for a dry run, and if the files were already so. */
  applied: boolean;
  checkpoint?: number;
  session?: string;
  files: ChangedFile[];
  diff: string;
  findings: Finding[];
  score: number;
  review: boolean;
  tests: { path: string; name: string }[];
  memories: string[];
  gaps: Gap[];
}

export const SESSION_ACTIONS = [
  'start',
  'status',
  'list',
  'log',
  'diff',
  'undo',
  'switch',
  'merge',
  'end',
  'delete',
  'commit',
] as const;

export interface SessionRequest {
  action: (typeof SESSION_ACTIONS)[number];
  name?: string;
  checkpoint?: number;
  discard?: boolean;
  message?: string;
  limit?: number;
  cursor?: string;
}

export interface SessionSummary {
  name: string;
  /** The edits of an `open` session are in the files; those of a `parked` one are not. */
  state: 'active' | 'open' | 'parked' | 'kept' | 'discarded' | 'merged';
  checkpoints: number;
  toReview: number;
}

export interface CheckpointSummary {
  id: number;
  kind: string;
  purpose: string;
  time: string;
  paths: string[];
  score?: number;
  review: boolean;
  undoneBy?: number;
}

export interface SessionResult {
  /** What was done or found, in a line. */
  summary: string;
  /** The one that this call made. */
  checkpoint?: number;
  commit?: string;
  files?: (ChangedFile & { changedSince?: true })[];
  diff?: string;
  sessions?: SessionSummary[];
  checkpoints?: CheckpointSummary[];
  /** Of sessions or checkpoints, before `limit`. */
  total?: number;
  gaps: Gap[];
}
