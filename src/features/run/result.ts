// What `run` takes and gives.
import type { Gap } from '../../core/gaps.ts';

export interface RunRequest {
  command?: string;
  args?: readonly string[];
  cwd?: string;
  tests?: 'all' | 'affected';
  /** Seconds, for all commands together. */
  timeout: number;
}

export interface TestFailure {
  /** With its suites, as the runner prints it. A file that does not load stands under its own name. */
  name: string;
  /** The test's file, and the line in it at which the test failed. Absent if the runner did not say. */
  path?: string;
  line?: number;
  /** Where the error arose, as `path:line`, if that is in another of the project's files. */
  origin?: string;
  message: string;
}

export interface TestReport {
  passed: number;
  failed: number;
  /** What is counted: without -v, go names only the packages that passed. */
  unit: 'test' | 'package';
  failures: TestFailure[];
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
  /** Whether every command exited with 0 in time. */
  ok: boolean;
  /** Empty if no test is affected. */
  runs: CommandRun[];
  changed: ChangedFile[];
  gaps: Gap[];
}
