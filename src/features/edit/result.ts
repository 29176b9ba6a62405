// What `edit` and `session` take and return.
import type { Gap } from '../../core/gaps.ts';

/** The session of edits that are made outside any other. All connections share it, and a switch never parks it. */
export const DEFAULT_SESSION = 'main';

export const OPS = ['write', 'replace', 'symbol', 'patch', 'sketch', 'rename', 'move', 'delete'] as const;

export interface Change {
  op: (typeof OPS)[number];
  path?: string;
  text?: string;
  old?: string;
  all?: boolean;
  target?: string;
  instructions?: string;
  to?: string;
  /** For `rename`: change only these leftovers of an earlier one, each as `path:line` or `path:line:column`. */
  lines?: string[];
  /** For `rename`: go ahead although a library may depend on the name. */
  force?: boolean;
  /** For `move`: false leaves all imports as they are. */
  imports?: boolean;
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
export const CHECKS = {
  syntax: 0.5,
  imports: 0.3,
  names: 0.3,
  members: 0.3,
  fields: 0.3,
  callers: 0.3,
  duplicates: 0.25,
  packages: 0.15,
  signatures: 0.1,
};
export type Check = keyof typeof CHECKS;
export const REVIEW_BELOW = 0.8;

export interface Finding {
  check: Check;
  ref: string;
  text: string;
}

/** A place that a rename or a move may have broken, and did not change. */
export interface Leftover {
  path: string;
  line: number;
  /** From 1. Set where the line holds the name more than once. */
  column?: number;
  text: string;
  reason: string;
}

/** What a change that reaches many files did: a rename, a move with its imports, or a replace over a glob. */
export interface Refactoring {
  summary: string;
  renamed?: { from: string; to: string };
  leftovers: Leftover[];
}

export interface EditResult {
  /** False for a dry run, and if the files already had this content. */
  applied: boolean;
  checkpoint?: number;
  session?: string;
  /** Each with the checks that ran on it. `imports` includes `packages`, and `callers` includes `signatures`. */
  files: (ChangedFile & { checks: Check[] })[];
  diff: string;
  findings: Finding[];
  refactorings: Refactoring[];
  /** For the files that were checked. Absent if none was. */
  score?: number;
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
  'branch',
  'commit',
  'recover',
] as const;

export interface SessionRequest {
  action: (typeof SESSION_ACTIONS)[number];
  name?: string;
  id?: number;
  checkpoint?: number;
  discard?: boolean;
  message?: string;
  paths?: string[];
  limit?: number;
  cursor?: string;
}

/**
 * Where a change is now, as found by comparing it with the files and with git's HEAD.
 * - `applied`: in the files, and not all committed. It can be undone.
 * - `committed`: in the files and in HEAD.
 * - `undone`, `parked`: taken out by an undo or a discard, or by a switch.
 * - `absent`: taken out by other means, such as a stash or a change of branch.
 * - `changed`: only a part is in the files as it was written.
 * - `unknown`: its saved copies or git cannot be read, or all of its files are withheld.
 */
export type ChangeState = 'applied' | 'committed' | 'undone' | 'parked' | 'absent' | 'changed' | 'unknown';

export const STATE_WORDS: Record<ChangeState, string> = {
  applied: 'in the files',
  committed: 'committed',
  undone: 'undone',
  parked: 'parked',
  absent: 'not in the files',
  changed: 'changed since',
  unknown: 'not checked',
};

export interface SessionSummary {
  id: number;
  name: string;
  /** `active` is the caller's own. An `open` session may be another connection's; a `parked` one's edits were taken out. */
  state: 'active' | 'open' | 'parked' | 'kept' | 'discarded' | 'merged';
  /** Of all its edits together. Absent if they add up to no change. */
  edits?: ChangeState;
  /** Who started it or made its checkpoints. */
  agents: string[];
  /** The branches that its checkpoints were made on. */
  branches: string[];
  /** Of its last checkpoint. */
  time?: string;
  checkpoints: number;
  toReview: number;
}

export interface CheckpointSummary {
  id: number;
  kind: string;
  purpose: string;
  time: string;
  paths: string[];
  agent?: string;
  branch?: string;
  state: ChangeState;
  /** What undoing it would do: take an edit out, or bring one back. Absent if there is nothing that it could do. */
  action?: 'undo' | 'redo';
  score?: number;
  review: boolean;
  /** Only while its state is `undone`. */
  undoneBy?: number;
}

export interface SessionResult {
  /** What was done or found, in a line. */
  summary: string;
  /** The checkpoint that this call made. */
  checkpoint?: number;
  commit?: string;
  files?: (ChangedFile & { changedSince?: true })[];
  diff?: string;
  /** The one that was started, switched to or shown. */
  session?: { id: number; name: string };
  sessions?: SessionSummary[];
  checkpoints?: CheckpointSummary[];
  /** The number of sessions or checkpoints, before `limit`. */
  total?: number;
  gaps: Gap[];
}
