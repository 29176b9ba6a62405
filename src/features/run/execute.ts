// Starts one planned command, and returns its outcome with output that is safe to show.
import { stripVTControlCharacters } from 'node:util';
import type { Call } from '../../core/call.ts';
import { HeadAndTail } from '../../core/head-and-tail.ts';
import { clip } from '../../core/text.ts';
import { pathEntries, toolchainEnvironment } from '../../ecosystems/toolchains.ts';
import { type Ending, supervise } from '../../platform/process/supervised.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import type { Project } from '../../project/project.ts';
import { runGit } from './git.ts';
import { foldersUp } from './locate.ts';
import type { Planned } from './plan.ts';
import type { CommandRun } from './result.ts';

const RESULT_BYTES = 50_000;

async function start(command: Planned, milliseconds: number, call: Call, folder: string): Promise<Ending> {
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
    return await supervise(file, args, { cwd: folder, env, milliseconds, signal: call.signal });
  } finally {
    clearInterval(ticking);
  }
}

/** Cleans output as a terminal would show it: without colour, and with only the last state of a redrawn line. */
function readable(project: Project, output: string): string {
  const lines = output.split('\n').map((line) => stripVTControlCharacters(line.trimEnd().split('\r').at(-1) ?? ''));
  // The variables that the user lets through are often keys of no known shape.
  const passed = project.settings.commands.env.filter((name) => /KEY|TOKEN|SECRET|PASS|AUTH|CRED/i.test(name));
  const values = passed.flatMap((name) => process.env[name] || []);
  return values.reduce((text, value) => text.replaceAll(value, '[masked]'), lines.join('\n'));
}

/**
 * The output in `run` is cut to the size of a result. With `folder`, the command runs there but uses the programs of
 * its own folder.
 */
export async function execute(
  command: Planned,
  deadline: number,
  call: Call,
  folder = command.cwd,
): Promise<{ run: CommandRun; output: string }> {
  const began = Date.now();
  const ending = await start(command, Math.max(1, deadline - began), call, folder);
  const seconds = (Date.now() - began) / 1000;
  const printed = readable(command.project, ending.output);
  // Git's output is masked already, by the files that it comes from.
  const output = command.file ? maskSecrets(printed) : printed;
  const kept = new HeadAndTail(RESULT_BYTES);
  kept.add(Buffer.from(output));
  return { run: { line: maskSecrets(command.line), ...ending, seconds, output: kept.text(ending.bytes) }, output };
}
