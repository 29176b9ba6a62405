// What every report of `analyze` takes and gives.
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
  /** The most telling first. */
  findings: Found[];
  /** What the report leaves out by design. What it lacks by accident is a gap. */
  remarks?: string[];
  gaps: Gap[];
}
