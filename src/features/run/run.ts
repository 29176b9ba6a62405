// Runs development commands once they are approved, and says how they ended and what they changed.
//
// plan.ts, plan-tests.ts and plan-checks.ts choose the commands, which allow.ts and git.ts must permit. execute.ts starts
// one, checks.ts compares a type checker's errors with those of the last commit, and background.ts lets a long run outlast
// its call.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { count, someOf } from '../../core/phrases.ts';
import { clip } from '../../core/text.ts';
import { readTestReport } from '../../ecosystems/toolchains.ts';
import { audited } from '../../project/policy/audited.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import { policyOf } from '../../project/policy/policy.ts';
import type { Project } from '../../project/project.ts';
import { inBackground } from './background.ts';
import { changesBetween, markFiles } from './changed-files.ts';
import { runChecks } from './checks.ts';
import { execute } from './execute.ts';
import { type Plan, type Planned, planCommand, wordsOf } from './plan.ts';
import { type ChecksPlan, planChecks } from './plan-checks.ts';
import { planTests } from './plan-tests.ts';
import { pathFinder } from './printed-paths.ts';
import { endingOf, ranNoTest } from './render.ts';
import type { CommandRun, Outcome, RunRequest, RunResult } from './result.ts';

async function runCommands(
  plan: Plan,
  paths: string[],
  needsTests: boolean,
  deadline: number,
  call: Call,
): Promise<Outcome> {
  const runs: CommandRun[] = [];
  for (const command of plan.commands) {
    const { run, output } = await execute(command, deadline, call);
    const tests = command.file && readTestReport(output, pathFinder(command.project.root, command.cwd, paths));
    runs.push({ ...run, ...(tests && { tests }) });
    if (run.timedOut) break;
  }
  const ok = runs.every((one) => one.status === 0 && !one.timedOut && !(needsTests && ranNoTest(one)));
  return { ok, runs, gaps: [] };
}

async function carryOut(
  project: Project,
  plan: Plan | ChecksPlan,
  request: RunRequest,
  call: Call,
): Promise<RunResult> {
  const before = await markFiles(project);
  const deadline = Date.now() + Math.ceil(request.timeout * 1000);
  const { ok, runs, gaps } = await ('sources' in plan
    ? runChecks(project, plan, deadline, call)
    : runCommands(plan, [...before.keys()], !!request.tests, deadline, call));
  const left = plan.commands.slice(runs.length).map(({ line }) => clip(line, 100));
  return {
    ok: ok && !plan.isIncomplete,
    runs,
    changed: changesBetween(before, await markFiles(project, before)),
    gaps: [
      ...plan.gaps,
      ...gaps,
      ...(left.length > 0 ? [{ code: 'not-run', message: `No time was left for ${someOf(left)}.` }] : []),
    ],
  };
}

const summaryOf = ({ runs, changed }: RunResult): string =>
  [
    ...runs.map(endingOf),
    ...(changed.length > 0
      ? [
          `changed ${someOf(
            changed.map(({ path }) => path),
            10,
          )}`,
        ]
      : []),
  ].join('; ');

async function planRun(project: Project, request: RunRequest, call: Call): Promise<Plan | ChecksPlan> {
  const { command, args, cwd, tests, checks } = request;
  if ([command, tests, checks].filter(Boolean).length !== 1 || (!command && args?.length))
    throw new LoreError(
      'invalid-input',
      'Give either command, with args, or tests: all or affected, or checks: changed.',
    );
  if (checks) return planChecks(project, cwd ?? '.', call);
  if (tests) return planTests(project, tests, cwd ?? '.', call);
  return { commands: [await planCommand(project, [...wordsOf(command ?? ''), ...(args ?? [])], cwd)], gaps: [] };
}

async function runOnceApproved(
  project: Project,
  request: RunRequest,
  call: Call,
  onStart: () => void,
): Promise<RunResult> {
  const { notice } = policyOf(project, call.caller);
  const plan = await planRun(project, request, call).catch((error: unknown) => {
    if (notice && error instanceof Error) error.message += `\nnote: ${notice}`;
    throw error;
  });
  if (notice) plan.gaps.push({ code: 'ignored-setting', message: notice });
  const { commands, gaps } = plan;
  if (commands.length === 0) return { ok: !plan.isIncomplete, runs: [], changed: [], gaps };

  const describe = (planned: readonly Planned[]): string =>
    planned.flatMap(({ line, notes }) => [`$ ${line}`, ...notes.map((note) => `  ${note}`)]).join('\n');
  const what = request.checks
    ? 'the type checks'
    : request.tests
      ? `${request.tests} tests`
      : clip(commands[0]?.line ?? '', 100);
  const again = request.checks ? '\nOne that finds errors runs again, in a temporary copy of the last commit.' : '';
  const detail = `${describe(commands)}${again}\nIt may run for ${count(request.timeout, 'second')}. What it changes cannot be undone.`;
  const work = async (): Promise<RunResult> => {
    // The scripts that the user saw may have been edited while the approval was pending.
    const now = await Promise.all(commands.map(({ words, cwd }) => planCommand(project, words, cwd)));
    if (describe(now) !== describe(commands))
      throw new LoreError(
        'conflict',
        'What this command runs changed while it waited for approval, so it did not run. Try again.',
      );
    onStart();
    return carryOut(project, plan, request, call);
  };
  return audited(project, call, { title: `Run ${what}`, detail, destructive: true }, work, summaryOf, ({ ok }) => !ok);
}

export async function run(project: Project, request: RunRequest, call: Call): Promise<RunResult> {
  refuseIfReadOnly(project, call, 'Running a command');
  return inBackground(project, request, call, (own, onStart) => runOnceApproved(project, request, own, onStart));
}
