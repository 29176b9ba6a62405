// The default output of JavaScript's test runners.
import { before, failure, framesIn, type ReportReader, sections, sumOf, totals } from '../test-report.ts';

export const vitest: ReportReader = (lines, find) => {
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

export const jest: ReportReader = (lines, find) => {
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

const STACK_FRAME = /^\s*(?:at )?(?:[^(]*\()?(\S.*?):(\d+):\d+\)?(?: \{)?$/;

export const mocha: ReportReader = (lines, find) => {
  const end = lines.findIndex((line) => /^ {2}\d+ passing \(/.test(line));
  if (end < 0) return undefined;
  const failures = sections(lines.slice(end), /^ {2}\d+\) (.*)/, /^\S/).map(({ match: [, first = ''], body }) => {
    // The title takes a line for each suite, and ends in a colon.
    const all = [first, ...body];
    const title = all.slice(0, all.findIndex((line) => line.endsWith(':')) + 1);
    const name = title.map((line) => line.trim()).join(' > ');
    const said = before(all.slice(title.length), /^ +at /);
    return failure(name.slice(0, -1), undefined, framesIn(body, STACK_FRAME, find), said);
  });
  return {
    passed: sumOf(lines, /^ {2}(\d+) passing \(/),
    failed: sumOf(lines, /^ {2}(\d+) failing$/),
    unit: 'test',
    failures,
  };
};

/** Without a terminal, Node prints TAP up to version 22, and its own format since. */
export const nodeTest: ReportReader = (lines, find) => {
  if (!lines.some((line) => /^[#ℹ] duration_ms /.test(line))) return undefined;
  const inTap = sections(lines, /^ *not ok \d+ - (.*)/, /^ *\.\.\.$/)
    .filter(({ match, body }) => !/# TODO/.test(match[0]) && !body.some((line) => line.includes("'subtestsFailed'")))
    .map(({ match: [, name = ''], body }) => {
      const from = (key: RegExp): string[] =>
        body.some((line) => key.test(line)) ? body.slice(body.findIndex((line) => key.test(line))) : [];
      const said = before(from(/^ *error: /), /^ *code: /).map((line) => line.replace(/^ *error: (?:\|-)?/, ''));
      const [file] = framesIn(body, /^ *location: '(.+):(\d+):\d+'/, find);
      return failure(name, file?.[0], framesIn(from(/^ *stack: /), STACK_FRAME, find), said);
    });
  const listed = sections(lines, /^test at (.+):\d+:\d+$/, /^[^\s✖]/).map(
    ({ match: [, file = ''], body: [title = '', ...body] }) =>
      failure(
        title.replace(/^✖ | \([\d.]+ms\)$/g, ''),
        find(file),
        framesIn(body, STACK_FRAME, find),
        before(body, /^ +at /),
      ),
  );
  const failed = sumOf(lines, /^[#ℹ] (?:fail|cancelled) (\d+)$/);
  return { passed: sumOf(lines, /^[#ℹ] pass (\d+)$/), failed, unit: 'test', failures: [...inTap, ...listed] };
};
