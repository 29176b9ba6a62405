// What the `git` operation takes and returns.
import type { Gap } from '../../core/gaps.ts';
import type { Page } from '../../core/pages.ts';
import type { Branch } from '../../platform/git/branches.ts';
import type { WorkingStatus } from '../../platform/git/status.ts';
import type { Commit } from './commits.ts';
import type { ShownFile } from './shown-diff.ts';

export interface GitRequest {
  action: GitView['action'];
  path?: string;
  revision?: string;
  staged?: boolean;
  limit?: number;
  cursor?: string;
}

export interface BlamedLine {
  line: number;
  text: string;
  /** Absent for an uncommitted line. */
  ref?: string;
}

export type GitView =
  | ({ action: 'status' } & WorkingStatus & Page)
  | ({ action: 'log'; commits: Commit[] } & Page)
  | { action: 'diff'; files: ShownFile[] }
  | { action: 'show'; commit: Commit; files?: ShownFile[] }
  | ({ action: 'blame'; path: string; lines: BlamedLine[]; commits: Commit[] } & Page)
  | ({ action: 'branches'; branches: Branch[] } & Page);

export type GitResult = GitView & { gaps: Gap[] };
