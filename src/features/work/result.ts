// The request and result types of `tasks` and `update_task`.
import type { Gap } from '../../core/gaps.ts';
import type { RecordHit } from '../../core/records.ts';
import type { Milestone, Note, Pull, Ticket } from '../../platform/forge/tracker.ts';
import type { Task } from './queue.ts';

export const VIEWS = ['next', 'board', 'blockers', 'issue', 'pr', 'prompts'] as const;
export const ACTIONS = ['create', 'comment', 'update', 'close', 'link-commits', 'milestone', 'score'] as const;
export const COMMENT_TYPES = ['status', 'evidence', 'decision', 'close-reason', 'note'] as const;
export const REASONS = ['fixed', 'wont-fix', 'duplicate', 'not-reproducible', 'obsolete'] as const;

export interface Comment extends Note {
  /** Whether its author is known to have write access. */
  writer: boolean;
  /** What its trace footer says, if its author has write access. */
  type?: string;
  trace?: string;
  key?: string;
}

export interface TasksResult {
  project: string;
  /** The next task, or the one asked for. */
  task?: Ticket | Pull;
  comments?: Comment[];
  /** `notes` are the memories linked to those files, and `memories` are others that match the title. */
  related?: { files: string[]; notes: string[]; memories: RecordHit[]; history: RecordHit[] };
  /** For `next`, those that follow it and those that are claimed. */
  tasks: Task[];
  total: number;
  skipped?: { blocked: number; claimed: number; unvouched: number };
  milestones?: (Milestone & { issues: number })[];
  prompts?: { time: string; source: string; text: string }[];
  /** When the oldest part was fetched, if the cache answered. */
  cachedAt?: string;
  gaps: Gap[];
}

export interface UpdateRequest {
  action: (typeof ACTIONS)[number];
  number?: number;
  title?: string;
  text?: string;
  type?: (typeof COMMENT_TYPES)[number];
  reason?: (typeof REASONS)[number];
  labels?: string[];
  removeLabels?: string[];
  assign?: string[];
  unassign?: string[];
  milestone?: string;
  due?: string;
  commits?: string[];
  score?: number;
}

export interface UpdateResult {
  summary: string;
  url: string;
  number?: number;
  /** The comment's id. */
  comment?: number;
  /** Whether an earlier call had posted it already. */
  repeated: boolean;
  gaps: Gap[];
}
