// The default output of RSpec and Minitest.
import { before, failure, framesIn, type ReportReader, reportOf, sections, sumOf } from '../test-report.ts';

export const rspec: ReportReader = (lines, find) => {
  const summaries = lines.filter((line) => /^\d+ examples?, \d+ failures?/.test(line));
  if (summaries.length === 0) return undefined;
  // Pending examples are numbered too, before the failures.
  const listed = lines.includes('Failures:') ? lines.slice(lines.indexOf('Failures:')) : [];
  const failures = sections(listed, /^ {2}\d+\) (.+)/, /^Finished in /).map(({ match: [, name = ''], body }) => {
    const frames = framesIn(body, /^ +# (.+?):(\d+):in /, find);
    const own = frames.findLastIndex(([path]) => path.endsWith('_spec.rb'));
    return failure(name, frames[own]?.[0], frames, before(body, /^ +# .+:\d+:in /));
  });
  const failed = sumOf(summaries, /(\d+) failure/) + sumOf(summaries, /(\d+) errors? occurred/);
  return reportOf(sumOf(summaries, /^(\d+)/), failed, sumOf(summaries, /(\d+) pending/), failures);
};

export const minitest: ReportReader = (lines, find) => {
  const summaries = lines.filter((line) => /^\d+ (?:runs|tests), \d+ assertions, \d+ failures/.test(line));
  if (summaries.length === 0) return undefined;
  const failures = sections(
    lines,
    /^(?: +\d+\) )?(?:Failure|Error):$/,
    /^\d+ (?:runs|tests), |^(?:bin\/)?rails test /,
  ).map(({ body: [title = '', ...body] }) => {
    const frames = [...framesIn(body, /^ +(\S.*?):(\d+):in /, find), ...framesIn([title], / \[(.+):(\d+)\]:$/, find)];
    return failure(title.replace(/(?: \[[^[]+\])?:$/, ''), undefined, frames, before(body, /^ +\S.*:\d+:in /));
  });
  const failed = sumOf(summaries, /(\d+) failures/) + sumOf(summaries, /(\d+) errors/);
  return reportOf(sumOf(summaries, /^(\d+)/), failed, sumOf(summaries, /(\d+) (?:skips|omissions)/), failures);
};
