// Reads Gradle's output. Gradle prints counts only when tests fail, and fails by itself if a filter matches no test.
import { before, failure, framesIn, type ReportReader, reportOf, sections, sumOf } from '../test-report.ts';

export const gradleTest: ReportReader = (lines, find) => {
  const summaries = lines.filter((line) => /^\d+ tests? completed, /.test(line));
  const tasks = lines.filter((line) => /^(?:> Task )?\S*:test(?: [A-Z-]+)?$/.test(line));
  const ranNone = tasks.length > 0 && tasks.every((line) => /NO-SOURCE|SKIPPED/.test(line));
  if (summaries.length === 0 && !ranNone) return undefined;
  const failures = sections(lines, /^(\S+ > .+) FAILED$/, /^\S/).map(({ match: [, name = ''], body }) =>
    failure(name, undefined, framesIn(body, /[ (](\w+\.\w+):(\d+)\)?$/, find), before(body, /^ +at /)),
  );
  const [failed, skipped] = [sumOf(summaries, /(\d+) failed/), sumOf(summaries, /(\d+) skipped/)];
  return reportOf(sumOf(summaries, /^(\d+)/), failed, skipped, failures);
};
