// Runs development commands once they are approved, and says how they ended and what they changed.
import { stripVTControlCharacters } from 'node:util';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { HeadAndTail } from '../../core/head-and-tail.ts';
import { count, someOf } from '../../core/phrases.ts';
import { clip } from '../../core/text.ts';
import { pathEntries, readTestReport, toolchainEnvironment } from '../../ecosystems/toolchains.ts';
import { type Ending, supervise } from '../../platform/process/supervised.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { audited } from '../../project/policy/audited.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import { policyOf } from '../../project/policy/policy.ts';
import type { Project } from '../../project/project.ts';
import { changesBetween, markFiles } from './changed-files.ts';
import { runGit } from './git.ts';
import { foldersUp } from './locate.ts';
import { type Plan, type Planned, planCommand, wordsOf } from './plan.ts';
import { planTests } from './plan-tests.ts';
import { pathFinder } from './printed-paths.ts';
import { endingOf, ranNoTest } from './render.ts';
import type { CommandRun, RunRequest, RunResult } from './result.ts';

const RESULT_BYTES = 50_000;

async function start(command: Planned, milliseconds: number, call: Call): Promise<Ending> {
  const { project, cwd, file, args, line } = command;
  const began = Date.now();
  const label = `Running ${clip(maskSecrets(line), 60)}`;
  const report = (): void =>
    call.progress({ label: `${label} (${Math.round((Date.now() - began) / 1000)} s)`, done: 0, total: 0 });
  const ticking = setInterval(report, 500);
  try {
    if (!file) return await runGit(command, args, milliseconds, call.signal);
    const inherited = toolchainEnvironment(project.settings.commands.env, pathEntries(foldersUp(project, cwd)));
    const env = { ...inherited, ...command.env };
    return await supervise(file, args, { cwd, env, milliseconds, signal: call.signal });
  } finally {
    clearInterval(ticking);
  }
}

/** As a terminal would leave it: no colour, and of a line that was redrawn, the last state. */
function readable(project: Project, output: string): string {
  const lines = output.split('\n').map((line) => stripVTControlCharacters(line.trimEnd().split('\r').at(-1) ?? ''));
  // The variables that the user lets through are often keys of no known shape.
  const passed = project.settings.commands.env.filter((name) => /KEY|TOKEN|SECRET|PASS|AUTH|CRED/i.test(name));
  const values = passed.flatMap((name) => process.env[name] || []);
  return values.reduce((text, value) => text.replaceAll(value, '[masked]'), lines.join('\n'));
}

async function execute(project: Project, plan: Plan, request: RunRequest, call: Call): Promise<RunResult> {
  const { commands, gaps, isIncomplete } = plan;
  const before = await markFiles(project);
  const deadline = Date.now() + Math.ceil(request.timeout * 1000);
  const runs: CommandRun[] = [];
  for (const command of commands) {
    const began = Date.now();
    const ending = await start(command, Math.max(1, deadline - began), call);
    const took = (Date.now() - began) / 1000;
    const printed = readable(project, ending.output);
    // Git's output is masked already, by the files that it comes from.
    const output = command.file ? maskSecrets(printed) : printed;
    const tests = command.file
      ? readTestReport(output, pathFinder(project.root, command.cwd, before.keys()))
      : undefined;
    const kept = new HeadAndTail(RESULT_BYTES);
    kept.add(Buffer.from(output));
    runs.push({
      line: maskSecrets(command.line),
      ...ending,
      seconds: took,
      output: kept.text(ending.bytes),
      ...(tests && { tests }),
    });
    if (ending.timedOut) break;
  }
  const left = commands.slice(runs.length).map(({ line }) => clip(line, 100));
  return {
    ok: !isIncomplete && runs.every((one) => one.status === 0 && !one.timedOut && !(request.tests && ranNoTest(one))),
    runs,
    changed: changesBetween(before, await markFiles(project, before)),
    gaps: [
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

async function planRun(project: Project, { command, args, cwd, tests }: RunRequest, call: Call): Promise<Plan> {
  if (tests ? command || args?.length : !command)
    throw new LoreError('invalid-input', 'Give either command, with args, or tests: all or affected.');
  if (tests) return planTests(project, tests, cwd ?? '.', call);
  return { commands: [await planCommand(project, [...wordsOf(command ?? ''), ...(args ?? [])], cwd)], gaps: [] };
}

export async function run(project: Project, request: RunRequest, call: Call): Promise<RunResult> {
  refuseIfReadOnly(project, call, 'Running a command');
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
  const title = request.tests ? `Run ${request.tests} tests` : `Run ${clip(commands[0]?.line ?? '', 100)}`;
  const detail = `${describe(commands)}\nEnded after ${count(request.timeout, 'second')}. What it changes cannot be undone.`;
  const work = async (): Promise<RunResult> => {
    // The scripts that the user saw may have been edited while they thought about it.
    const now = await Promise.all(commands.map(({ words, cwd }) => planCommand(project, words, cwd)));
    if (describe(now) !== describe(commands))
      throw new LoreError(
        'conflict',
        'What this command runs changed while it waited for approval, so it did not run. Try again.',
      );
    return execute(project, plan, request, call);
  };
  return audited(project, call, { title, detail, destructive: true }, work, summaryOf);
}
