// The request and result types of `impact`.

import type { Span } from '../../core/definitions.ts';
import type { Gap } from '../../core/gaps.ts';
import type { Certainty } from '../../engine/graph/sites.ts';
import type { Mention } from '../../engine/graph/trace-result.ts';
import type { Companions } from '../history/companions.ts';
import type { ShownFile } from '../history/shown-diff.ts';

/** With none of these, the uncommitted changes are meant. */
export interface Scope {
  targets?: readonly string[];
  base?: string;
  pr?: number;
}

export interface ImpactRequest extends Scope {
  review?: boolean;
  limit?: number;
}

export interface ChangedSymbol {
  /** A file stands for its top level. */
  ref: string;
  /** `target`: it was asked about, and need not have changed. */
  change: 'target' | 'added' | 'modified' | 'signature' | 'deleted';
}

export interface Use {
  /** The definition that holds the line. */
  ref: string;
  uses: string;
  site: { path: string; line: number; text: string };
  certainty: Certainty;
  /** Steps from the change. */
  depth: number;
}

export interface NamedTest extends Span {
  path: string;
  /** As it is written: a function's name, or a title. */
  name: string;
  line: number;
  /** The suites or classes around it, outermost first. */
  suites: string[];
  /** The changed symbol or file for which the test was chosen. */
  reaches: string;
  /** The definition through which the test reaches the change, if it does not use it directly. */
  via?: string;
  certainty: Certainty;
  /** 0 for a test that is itself changed, or whose set-up is. */
  depth: number;
}

export interface TestCommand {
  runner: string;
  /** A program and its arguments, to be run without a shell. */
  command: string;
  args: string[];
  /** Relative to the root, which is `.`. */
  cwd: string;
  /** The environment variables that the project's own command sets. */
  env?: Record<string, string>;
  /** For showing, quoted for a POSIX shell. */
  line: string;
}

export interface Risk {
  level: 'none' | 'low' | 'medium' | 'high';
  reasons: string[];
}

export interface ReviewedFile extends ShownFile {
  /** For each hunk, the definition in which its first change lies. */
  within: (string | undefined)[];
  /** Its share of the budget in a text answer: most for source, none for deleted, generated or data files. */
  weight: number;
}

export interface ImpactResult {
  /** What was looked at, in words. */
  subject: string;
  changed: ChangedSymbol[];
  /** Lines that still use a deleted symbol. */
  broken: Use[];
  /** Lines that hold the name of a deleted or changed definition, and that no edge explains. The likeliest first. */
  mentions: Mention[];
  /** Code outside tests, most exposed first. */
  dependents: Use[];
  risk: Risk;
  /** Most likely to fail first. */
  tests: NamedTest[];
  /** The commands that run `tests`. */
  commands: TestCommand[];
  /** How many there are before `limit`. */
  totals: { changed: number; broken: number; mentions: number; dependents: number; tests: number };
  /** Unchanged files that usually change with the changed ones. */
  companions: Companions['files'];
  people: Companions['people'];
  /** Only with `review`. `code` is what the changed lines newly call, or else the targets themselves. */
  review?: { files: ReviewedFile[]; code: (Span & { ref: string; lines: string[] })[] };
  gaps: Gap[];
}
