// The output of `go test`. Without -v it names only the packages that passed, so packages are counted.
import { before, failure, framesIn, type ReportReader, sections } from '../test-report.ts';

export const goTest: ReportReader = (lines, find) => {
  const packages = sections(lines, /^(ok {2}|FAIL)\t(\S+)/, /^/);
  if (packages.length === 0 && !lines.some((line) => line.endsWith('\t[no test files]'))) return undefined;
  // With -v, a test's messages come before its result line.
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
  const failed = packages.filter(({ match }) => match[1] === 'FAIL').length;
  const empty = packages.filter(({ match }) => match.input.endsWith('[no tests to run]')).length;
  return { passed: packages.length - failed - empty, failed, unit: 'package', failures };
};
