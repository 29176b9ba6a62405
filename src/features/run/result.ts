// What `run` takes and gives.
import type { Gap } from '../../core/gaps.ts';
import type { TestReport } from '../../ecosystems/test-report.ts';

export interface RunRequest {
  command?: string;
  args?: readonly string[];
  cwd?: string;
  tests?: 'all' | 'affected';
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
  /** Both streams, with secrets masked; of a long output, the start and the end. */
  output: string;
  /** How much it printed. */
  bytes: number;
  /** If the output is a known test runner's. */
  tests?: TestReport;
}

export interface ChangedFile {
  path: string;
  change: 'added' | 'modified' | 'deleted';
}

export interface RunResult {
  /** Whether every command exited with 0 in time. With `tests`, also whether the tests that were asked for ran. */
  ok: boolean;
  /** Empty if no test is affected. */
  runs: CommandRun[];
  changed: ChangedFile[];
  gaps: Gap[];
}
