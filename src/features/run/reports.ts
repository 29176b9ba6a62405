// Reads failures from what test runners print by default, so it also works through `npm test` or `make test`.
import { clip } from '../../core/text.ts';
import type { TestFailure, TestReport } from './result.ts';

/** The project's path for one that a runner printed. Go prints bare names, so `folder` helps to choose. */
export type FindPath = (printed: string, folder?: string) => string | undefined;

type Reader = (lines: readonly string[], find: FindPath) => TestReport | undefined;

interface Section {
  match: RegExpExecArray;
  at: number;
  body: string[];
}

const WIDEST_LINE = 1000;

/** Each line that matches `start`, with the lines up to the next, or up to one that matches `end`. */
function sections(lines: readonly string[], start: RegExp, end: RegExp): Section[] {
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

/** Adds up counts such as "2 failed" over the lines that match. Nothing if none does. */
function totals(lines: readonly string[], summary: RegExp): Omit<TestReport, 'failures'> | undefined {
  const text = lines.filter((line) => summary.test(line)).join('\n');
  const sum = (words: string): number =>
    [...text.matchAll(new RegExp(`\\b(\\d+) (?:${words})\\b`, 'g'))].reduce((all, [, n]) => all + Number(n), 0);
  return text ? { passed: sum('passed'), failed: sum('failed|errors?'), unit: 'test' } : undefined;
}

/** The lines of a stack that lie in the project. `frame` captures a path and a line. */
function framesIn(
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

/** `frames` has the innermost first. */
function failure(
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

function before(body: readonly string[], end: RegExp): readonly string[] {
  const index = body.findIndex((line) => end.test(line));
  return index < 0 ? body : body.slice(0, index);
}

const vitest: Reader = (lines, find) => {
  const counts = totals(lines, /^ +Tests {2}(?:\d+ \w+|no tests)/);
  const all = sections(lines, /^ FAIL {2}(?:\|[^|]+\| | \S+ {2})?(.+?)(?: > (.+)| \[ .+ \])?$/, /^⎯{3}/);
  let body: string[] = [];
  // Tests that fail with the same error are listed together above it.
  const failures = all.toReversed().map(({ match: [, file = '', name], body: own }) => {
    if (own.length > 0) body = own;
    const frames = framesIn(
      body,
      /^ ❯ (?:\S+ )??(\S[^:]*):(\d+):\d+$/,
      (text) => find(text) ?? find(text.replace(/^\S+ /, '')),
    );
    return failure(name ?? file, find(file), frames, before(body, /^ ❯ /));
  });
  return counts && { ...counts, failures: failures.reverse() };
};

const jest: Reader = (lines, find) => {
  const counts = totals(lines, /^Tests: +\d.*total$/);
  const files = sections(
    before(lines, /^Summary of all failing tests/),
    /^ ?FAIL +(.+?)(?: \([\d.]+ m?s.*\))?$/,
    /^ ?PASS |^Test Suites:/,
  );
  const failures = files.flatMap(({ match: [, file = ''], body }) =>
    sections(body, /^ {2}● (?!Console$)(.+)/, /^ {2}● /).map(({ match: [, name = ''], body: said }) => {
      const frames = framesIn(said, /^ +at (?:[^(]*\()?(.+):(\d+):\d+\)?$/, find);
      // A project's display name may stand before the path.
      return failure(
        name,
        find(file) ?? find(file.replace(/^\S+ +/, '')),
        frames,
        before(said, /^ +(?:>? *\d+ \||at )/),
      );
    }),
  );
  return counts && { ...counts, failures };
};

const pytest: Reader = (lines, find) => {
  const counts = totals(lines, /^(?:=+ )?(?:\d+ \w+(?:, )?|no tests ran)+ in [\d.]+s/);
  const told = new Map<string, string[][]>();
  for (const { match, body } of sections(
    lines,
    /^_+ (?:ERROR (?:at \w+ of|collecting) )?(?!_ )(\S.*?) _+$/,
    /^={3}|^-+ Captured /,
  ))
    told.set(match[1] ?? '', [...(told.get(match[1] ?? '') ?? []), body]);
  const failures = lines.flatMap((line) => {
    const [, file, id, brief] = /^(?:FAILED|ERROR) (.+?\.py)(?:::([^[ ]+(?:\[.*?\])?))?(?: - (.*))?$/.exec(line) ?? [];
    if (!file) return [];
    const body = told.get(id?.replace(/^[^[]+/, (name) => name.replaceAll('::', '.')) ?? file)?.shift() ?? [];
    const frames = framesIn(body, /^(\S.*?\.py):(\d+):(?: |$)/, find).reverse();
    const errors = body.filter((text) => text.startsWith('E ')).map((text) => text.slice(1));
    return failure(id ?? file, find(file), frames, errors.length > 0 ? errors : [brief ?? '']);
  });
  return counts && { ...counts, failures };
};

const go: Reader = (lines, find) => {
  const packages = sections(lines, /^(ok {2}|FAIL)\t(\S+)/, /^/);
  if (packages.length === 0) return undefined;
  // With -v a test's messages come before its verdict.
  const streamed = new Map<string | undefined, string[]>();
  for (const { match, body } of sections(lines, /^=== (?:RUN|CONT|NAME) +(\S+)/, /^ *--- |^=== /))
    streamed.set(match[1], [...(streamed.get(match[1]) ?? []), ...body]);
  const all = sections(lines, /^ *--- FAIL: (\S+)/, /^ *--- |^=== |^FAIL|^ok /);
  const failures = all.flatMap(({ match: [, name = ''], at, body }, index) => {
    const said = [...(streamed.get(name) ?? []), ...body];
    if (said.length === 0 && all[index + 1]?.match[1]?.startsWith(`${name}/`)) return [];
    const folder = packages.find((one) => one.at > at)?.match[2];
    const frames = framesIn(said, /^\s+(\S.*?\.go):(\d+)/, (printed) => find(printed, folder));
    const own = frames.find(([path]) => path.endsWith('_test.go'));
    const words = before(said, /^goroutine /).map((text) => text.replace(/^\s+\S+\.go:\d+: ?/, ''));
    return failure(name, own?.[0], frames.slice(0, own ? frames.indexOf(own) + 1 : undefined), words);
  });
  const passed = packages.filter(({ match }) => match[1] !== 'FAIL').length;
  return { passed, failed: packages.length - passed, unit: 'package', failures };
};

const cargo: Reader = (lines, find) => {
  const counts = totals(lines, /^test result: /);
  const failures = sections(lines, /^---- (.+) stdout ----$/, /^failures:$/).map(({ match: [, name = ''], body }) => {
    const panic = body.findIndex((line) => line.includes(' panicked at '));
    const documented = framesIn([name], /^(.+\.rs) - .*\(line (\d+)\)$/, find);
    const frames = documented.length > 0 ? documented : framesIn(body, / panicked at (.+):(\d+):\d+/, find).slice(0, 1);
    return failure(name, undefined, frames, before(body.slice(panic + 1), /^note: run with|^stack backtrace/));
  });
  return counts && { ...counts, failures };
};

export function readTestReport(output: string, find: FindPath): TestReport | undefined {
  const lines = output.split('\n').map((line) => line.slice(0, WIDEST_LINE));
  const reports = [vitest, jest, pytest, go, cargo].flatMap((read) => read(lines, find) ?? []);
  if (reports.length === 0) return undefined;
  // One script may start several runners.
  return reports.reduce((all, one) => ({
    passed: all.passed + one.passed,
    failed: all.failed + one.failed,
    unit: all.unit,
    failures: [...all.failures, ...one.failures],
  }));
}
