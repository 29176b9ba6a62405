// The output of Surefire, which runs Maven's tests.
import { before, failure, framesIn, type ReportReader, reportOf, sections, sumOf } from '../test-report.ts';

const FRAME = /^\s+at (?:\S+\/)?[\w.$<>]+\((\S+\.\w+):(\d+)\)$/;

export const surefire: ReportReader = (all, find) => {
  const lines = all.map((line) => line.replace(/^\[(?:INFO|WARNING|ERROR)\] /, ''));
  const summaries = lines.filter((line) => /^Tests run: \d+, .*Skipped: \d+(?:, Flakes: \d+)?$/.test(line));
  const ranNone = lines.includes('BUILD SUCCESS') && lines.some((line) => /^--- (?:maven-)?surefire/.test(line));
  if (summaries.length === 0 && !ranNone) return undefined;
  const failures = sections(
    lines,
    /^(?!Tests run)(\S.*?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$/,
    /^$|^Running |^Tests run/,
  ).map(({ match: [, name = ''], body }) => {
    const frames = body.flatMap((line) => {
      // A stack frame names only its file, so the folder is derived from the class's package.
      const folder = /at (?:\S+\/)?((?:[a-z_]\w*\.)*)/.exec(line)?.[1]?.replaceAll('.', '/') ?? '';
      return framesIn([line], FRAME, (file) => find(folder + file) ?? find(file));
    });
    return failure(name, undefined, frames, before(body, /^\s+at /));
  });
  const failed = sumOf(summaries, /Failures: (\d+)/) + sumOf(summaries, /Errors: (\d+)/);
  return reportOf(sumOf(summaries, /^Tests run: (\d+)/), failed, sumOf(summaries, /Skipped: (\d+)/), failures);
};
