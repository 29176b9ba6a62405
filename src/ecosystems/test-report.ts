// What a test runner's output says, and helpers for reading it.
import { clip } from '../core/text.ts';

export interface TestFailure {
  /** The name with its suites, as the runner prints it. A file that fails to load is listed under its own name. */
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
  /** What is counted: some runners name only the packages that passed. */
  unit: 'test' | 'package';
  failures: TestFailure[];
}

/**
 * Resolves a path that a runner printed to a project file. Some runners print bare names, so `folder` helps to choose.
 */
export type FindPath = (printed: string, folder?: string) => string | undefined;

/** Returns undefined if the output is not from its runner. */
export type ReportReader = (lines: readonly string[], find: FindPath) => TestReport | undefined;

interface Section {
  match: RegExpExecArray;
  at: number;
  body: string[];
}

/** Each line that matches `start`, with the lines up to the next, or up to one that matches `end`. */
export function sections(lines: readonly string[], start: RegExp, end: RegExp): Section[] {
  const found: Section[] = [];
  let open: Section | undefined;
  lines.forEach((line, at) => {
    const match = start.exec(line);
    if (match) {
      open = { match, at, body: [] };
      found.push(open);
    } else if (end.test(line)) open = undefined;
    else open?.body.push(line);
  });
  return found;
}

/** Adds up counts such as "2 failed" over the lines that match. Returns undefined if none does. */
export function totals(lines: readonly string[], summary: RegExp): Omit<TestReport, 'failures'> | undefined {
  const text = lines.filter((line) => summary.test(line)).join('\n');
  const sum = (words: string): number =>
    [...text.matchAll(new RegExp(`\\b(\\d+) (?:${words})\\b`, 'g'))].reduce((all, [, n]) => all + Number(n), 0);
  return text ? { passed: sum('passed'), failed: sum('failed|errors?'), unit: 'test' } : undefined;
}

/** The lines of a stack that lie in the project. `frame` captures a path and a line. */
export function framesIn(
  body: readonly string[],
  frame: RegExp,
  find: (printed: string) => string | undefined,
): [string, number][] {
  return body.flatMap((text): [string, number][] => {
    const [, printed, line] = frame.exec(text) ?? [];
    const path = printed && find(printed);
    return path ? [[path, Number(line)]] : [];
  });
}

/** `frames` is ordered innermost first. */
export function failure(
  name: string,
  file: string | undefined,
  frames: readonly [string, number][],
  said: readonly string[],
): TestFailure {
  const path = file ?? frames.at(-1)?.[0];
  const [line, innermost] = [frames.findLast(([own]) => own === path)?.[1], frames[0]];
  const words = said.map((text) => text.trim()).filter(Boolean);
  return {
    name,
    ...(path && { path }),
    ...(line && { line }),
    ...(innermost && innermost[0] !== path && { origin: innermost.join(':') }),
    message: clip(
      words
        .slice(0, 12)
        .map((text) => clip(text, 240))
        .join('\n'),
      800,
    ),
  };
}

export function before(body: readonly string[], end: RegExp): readonly string[] {
  const index = body.findIndex((line) => end.test(line));
  return index < 0 ? body : body.slice(0, index);
}

/** Adds up the number that `pattern` captures over all lines. */
export function sumOf(lines: readonly string[], pattern: RegExp): number {
  return lines.reduce((sum, line) => sum + Number(pattern.exec(line)?.[1] ?? 0), 0);
}

/** Builds the report for a runner whose total includes the skipped tests. */
export function reportOf(total: number, failed: number, skipped: number, failures: TestFailure[]): TestReport {
  return { passed: Math.max(0, total - failed - skipped), failed, unit: 'test', failures };
}
