// Renders the result of `run`: the verdict, failures by name and line, and as much of the output as helps.
import type { Budget } from '../../core/budget.ts';
import { quoted } from '../../core/listing.ts';
import { byteSize, count, someOf } from '../../core/phrases.ts';
import { clip, splitLines } from '../../core/text.ts';
import type { TestFailure } from '../../ecosystems/test-report.ts';
import type { ChangedFile, CommandRun, RunRequest, RunResult } from './result.ts';

/** Whether the runner says that it ran no test, or skipped them all. */
export const ranNoTest = ({ tests }: Pick<CommandRun, 'tests'>): boolean => tests?.passed === 0 && tests.failed === 0;

export function endingOf({ status, killedBy, timedOut, seconds, tests, checks }: CommandRun): string {
  const took = `${seconds.toFixed(1)} s`;
  if (timedOut)
    return `timed out after ${took} and was ended, with all that it started; raise timeout if it needs longer`;
  if (checks) {
    const found = checks.errors.length > 0 ? count(checks.errors.length, 'new error') : 'no new error';
    return `${found} in ${took}${checks.older > 0 ? `; ${count(checks.older, 'older error')} left out` : ''}`;
  }
  const end = status === null ? `ended by ${killedBy ?? 'a signal'} after ${took}` : `exit ${status} in ${took}`;
  if (!tests) return end;
  if (ranNoTest({ tests })) return `${end}: no test ran${status === 0 ? ', so this is not a pass' : ''}`;
  return `${end}: ${tests.failed > 0 ? `${count(tests.failed, tests.unit)} failed, ${tests.passed}` : count(tests.passed, tests.unit)} passed`;
}

function failureLines(failures: readonly TestFailure[], room: Budget): string[] {
  const heading = ({ name, path, line, origin }: TestFailure): string =>
    [path && `${path}${line ? `:${line}` : ''}`, clip(name, 200), origin && `(raised at ${origin})`]
      .filter(Boolean)
      .join('  ');
  const forMessages = room.share(0.5);
  const forNames = room.share(0.45);
  const told = new Set(['']);
  const lines: string[] = [];
  for (const [index, failure] of failures.entries()) {
    if (!forNames.spend(heading(failure)))
      return [...lines, `... ${count(failures.length - index, 'more failure')}; raise the budget`];
    lines.push(heading(failure));
    // One fault often fails many tests with the same words.
    if (!told.has(failure.message) && forMessages.spend(quoted(failure.message))) lines.push(quoted(failure.message));
    told.add(failure.message);
  }
  return lines;
}

/** Most programs say what went wrong at the end, and compilers at the start. */
function outputLines({ output, bytes }: CommandRun, room: Budget): string[] {
  const all = output.trim()
    ? splitLines(output.replace(/^\n+/, '').trimEnd()).map((line) => quoted(clip(line, 400)))
    : [];
  if (room.share(0.95).take(all).length === all.length) return all;
  const head = room.share(0.35).take(all);
  const tail = room.share(0.55).take(all.slice(head.length).reverse()).reverse();
  return [...head, `... the middle of ${byteSize(bytes)} is left out; raise the budget or narrow the command`, ...tail];
}

function errorLines({ errors }: NonNullable<CommandRun['checks']>, room: Budget): string[] {
  const lines = errors.map(
    ({ path, line, message, code }) => `${path}:${line}  ${clip(message, 300)}${code ? ` (${code})` : ''}`,
  );
  const shown = room.share(0.95).take(lines);
  return shown.length < lines.length ? [...shown, `... ${count(lines.length - shown.length, 'more error')}`] : shown;
}

function runLines(run: CommandRun, room: Budget): string[] {
  const heading = [`$ ${clip(run.line, 200)}`, endingOf(run)];
  room.charge(heading.join('\n'));
  const { tests, checks, status, timedOut } = run;
  if (checks) return [...heading, ...errorLines(checks, room)];
  if (tests && status === 0 && tests.passed > 0 && tests.failed === 0) return heading;
  if (tests?.failures.length && !timedOut && tests.failures.some(({ message }) => message))
    return [...heading, ...failureLines(tests.failures, room)];
  return [...heading, ...outputLines(run, room)];
}

function changedLines(changed: readonly ChangedFile[]): string[] {
  const kinds = (['modified', 'added', 'deleted'] as const).flatMap((kind) => {
    const paths = changed.filter(({ change }) => change === kind).map(({ path }) => clip(path, 120));
    return paths.length > 0 ? `${kind} ${someOf(paths, 12)}` : [];
  });
  return kinds.length > 0 ? [`Files changed, with no checkpoint: ${kinds.join('; ')}`] : [];
}

export function renderRun({ ok, runningFor, runs, changed }: RunResult, request: RunRequest, room: Budget): string {
  if (runningFor !== undefined)
    return `Still running after ${runningFor} s. Repeat this call with the same arguments to wait for the result; it does not start again.`;
  if (runs.length === 0 && request.checks)
    return ok
      ? 'No code has uncommitted changes, so nothing was checked.'
      : 'Nothing was checked, so this is not a pass.';
  if (runs.length === 0)
    return `No test is known to reach the uncommitted changes, so none ran${ok ? '' : ' and this is not a pass'}. tests: all runs every test.`;
  const files = changedLines(changed);
  room.charge(files.join('\n'));
  // A check without new errors needs no room.
  const isShort = ({ checks }: CommandRun): boolean => checks?.errors.length === 0;
  const share = 1 / Math.max(1, runs.filter((run) => !isShort(run)).length);
  const isUnproven = !ok && runs.every(isShort);
  const lines = runs.flatMap((run) => runLines(run, room.share(share)));
  return [...lines, ...(isUnproven ? ['This is not a pass; see the notes.'] : []), ...files].join('\n');
}
