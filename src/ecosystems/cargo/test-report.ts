// The output of `cargo test`.
import { before, failure, framesIn, type ReportReader, sections, totals } from '../test-report.ts';

export const cargoTest: ReportReader = (lines, find) => {
  const counts = totals(lines, /^test result: /);
  const failures = sections(lines, /^---- (.+) stdout ----$/, /^failures:$/).map(({ match: [, name = ''], body }) => {
    const panic = body.findIndex((line) => line.includes(' panicked at '));
    const documented = framesIn([name], /^(.+\.rs) - .*\(line (\d+)\)$/, find);
    const frames = documented.length > 0 ? documented : framesIn(body, / panicked at (.+):(\d+):\d+/, find).slice(0, 1);
    return failure(name, undefined, frames, before(body.slice(panic + 1), /^note: run with|^stack backtrace/));
  });
  return counts && { ...counts, failures };
};
