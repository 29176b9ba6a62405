// The request and result types of `run`.
import type { Gap } from '../../core/gaps.ts';
import type { TestReport } from '../../ecosystems/test-report.ts';
import type { Diagnostic } from '../../ecosystems/type-checker.ts';

export interface RunRequest {
  command?: string;
  args?: readonly string[];
  cwd?: string;
  tests?: 'all' | 'affected';
  checks?: 'changed';
  /** Seconds, for all commands together. */
  timeout: number;
}

export interface CommandRun {
  /** For showing, quoted for a POSIX shell. */
  line: string;
  /** Null if it was ended from outside. */
  status: number | null;
  killedBy?: string;
  timedOut: boolean;
  seconds: number;
  /** Both streams, with secrets masked. Of a long output, only the start and the end are kept. */
  output: string;
  /** How much it printed. */
  bytes: number;
  /** Set if the output is from a known test runner. */
  tests?: TestReport;
  /**
   * Set for a type checker that ran to its end: the errors that the uncommitted changes introduced, and the number of
   * older ones.
   */
  checks?: { errors: Omit<Diagnostic, 'hides'>[]; older: number };
}

export interface ChangedFile {
  path: string;
  change: 'added' | 'modified' | 'deleted';
}

export interface RunResult {
  /** Whether every command exited with 0 in time. With `tests`, also whether the tests that were asked for ran. With `checks`, whether they ran and found no new error. */
  ok: boolean;
  /** Set if the run is still going: its seconds so far. Repeating the call waits for its result. */
  runningFor?: number;
  /** Empty if no test is affected, or there is nothing to check. */
  runs: CommandRun[];
  changed: ChangedFile[];
  gaps: Gap[];
}

export type Outcome = Pick<RunResult, 'ok' | 'runs' | 'gaps'>;
