// The default output of PHPUnit.
import { before, failure, framesIn, type ReportReader, reportOf, sections, sumOf } from '../test-report.ts';

const FRAME = /^(\S.*\.php):(\d+)$/;

export const phpunit: ReportReader = (lines, find) => {
  const summaries = lines.filter((line) =>
    /^OK \(\d+ tests?, |^Tests: \d+, Assertions: |^No tests executed!/.test(line),
  );
  if (summaries.length === 0) return undefined;
  // Skipped and risky tests are listed in the same way, under headings of their own.
  const listed = sections(lines, /^There w\w+ \d+ (?:failure|error)s?:$/, /^There w\w+ \d|^[A-Z]+!$|^--$/);
  const failures = listed
    .flatMap(({ body }) => sections(body, /^\d+\) (.+)/, /^\d+\) /))
    .map(({ match: [, name = ''], body }) =>
      failure(name, undefined, framesIn(body, FRAME, find), before(body, FRAME)),
    );
  const failed = sumOf(summaries, /Failures: (\d+)/) + sumOf(summaries, /Errors: (\d+)/);
  const skipped = sumOf(summaries, /Skipped: (\d+)/) + sumOf(summaries, /Incomplete: (\d+)/);
  return reportOf(sumOf(summaries, /^(?:OK \(|Tests: )(\d+)/), failed, skipped, failures);
};
