// The request and result types that all reports of `analyze` share.
import type { Gap } from '../../core/gaps.ts';

export interface ReportRequest {
  path?: string;
  query?: string;
  /** In seconds. */
  timeout?: number;
}

export interface Finding {
  /** What `read` opens; empty for a row of a query. */
  ref: string;
  text: string;
}

export interface Report<Found extends Finding = Finding> {
  summary: string;
  /** Ordered by importance. */
  findings: Found[];
  /** What the report leaves out by design. Anything else that is missing is a gap. */
  remarks?: string[];
  gaps: Gap[];
}
