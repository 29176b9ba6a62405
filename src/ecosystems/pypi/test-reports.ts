// The default output of pytest, and of unittest, which Django's runner shares.
import { failure, framesIn, type ReportReader, reportOf, sections, sumOf, totals } from '../test-report.ts';

export const pytest: ReportReader = (lines, find) => {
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

export const unittest: ReportReader = (lines, find) => {
  const ran = /^Ran (\d+) tests? in [\d.]+s$/;
  if (!lines.some((line) => ran.test(line))) return undefined;
  const verdicts = lines.filter((line) => /^(?:OK|FAILED) \(/.test(line));
  const failures = sections(lines, /^(?:FAIL|ERROR): (.+)/, /^={20}|^Ran \d/).map(({ match: [, name = ''], body }) => {
    const frames = framesIn(body, /^ {2}File "(.+)", line (\d+)/, find).reverse();
    const said = body.slice(body.findLastIndex((line) => /^ {2}File "/.test(line)) + 1);
    return failure(
      name,
      undefined,
      frames,
      said.filter((line) => !/^ {4}|^-{20}/.test(line)),
    );
  });
  const failed = sumOf(verdicts, /(?<!expected )failures=(\d+)/) + sumOf(verdicts, /errors=(\d+)/);
  return reportOf(sumOf(lines, ran), failed, sumOf(verdicts, /skipped=(\d+)/), failures);
};
