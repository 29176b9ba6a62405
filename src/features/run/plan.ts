// From a request to the commands that would run, each allowed and found. No program of the project runs here.
import { statSync } from 'node:fs';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { admit } from '../../platform/workspace/access.ts';
import { relativeInside } from '../../platform/workspace/paths.ts';
import { byPath } from '../../platform/workspace/tree.ts';
import type { Project } from '../../project/project.ts';
import { commands as briefCommands } from '../brief/sections/commands.ts';
import { surveyOf } from '../brief/survey.ts';
import { commandLine, testCommands } from '../impact/runners.ts';
import { allow, type Place, refuse } from './allow.ts';
import { checkGit } from './git.ts';
import { locate } from './locate.ts';
import { plainName } from './programs.ts';
import type { RunRequest } from './result.ts';

export interface Planned extends Place {
  /** As it was asked for. */
  words: readonly string[];
  /** The program's file. Absent for git, which is started as everywhere else in codelore. */
  file?: string;
  args: readonly string[];
  line: string;
  /** What else the user should see before approving. */
  notes: string[];
}

export interface Plan {
  commands: Planned[];
  gaps: Gap[];
}

/** Agents often give a whole line as the command. Without quotes or shell signs, its words are beyond doubt. */
function wordsOf(command: string): string[] {
  if (/[;&|<>`$'"*?()\n\r]/.test(command))
    refuse(
      'There is no shell, so quotes, pipes, && and the like do not work. Give one program as command, and each argument in args.',
    );
  return command.trim().split(/\s+/);
}

export async function planCommand(project: Project, words: readonly string[], folder = '.'): Promise<Planned> {
  const { absolute: cwd, realPath, exists } = admit(project, folder);
  if (!exists || !statSync(cwd).isDirectory())
    throw new LoreError('not-found', `${folder} is not a folder. Give cwd as a path from the project's root.`);
  const place = { project, cwd };
  const { program, args, isLocal, scripts } = allow(place, words[0] ?? '', words.slice(1));
  const line = commandLine({ runner: '', command: program, args: [...args], cwd: realPath || '.' });
  if (plainName(program) === 'git') {
    await checkGit(place, args);
    return { ...place, words, args, line, notes: [] };
  }
  const file = locate(project, cwd, program, isLocal);
  if (!file) {
    const where = isLocal
      ? "in the project or on PATH. Install the project's dependencies"
      : 'on PATH. Ask the user to install it';
    throw new LoreError('not-found', `${program} is not installed ${where}; run never downloads a program.`);
  }
  // Windows starts a batch file through cmd.exe, which reads these even inside quotes.
  if (/\.(?:cmd|bat)$/i.test(file) && args.some((word) => /["%!\r\n]/.test(word)))
    refuse(`${program} is a batch file, so its arguments may hold none of " % ! or a line break.`);
  const own = relativeInside(project.root, file);
  return { ...place, words, file, args, line, notes: [...(own ? [`program: ${own}`] : []), ...scripts] };
}

/** The command that the project names, unless it needs a shell or a program that is not allowed or not there. */
async function ownTestCommand(project: Project, call: Call): Promise<Planned[]> {
  const { test } = await briefCommands.gather(surveyOf(project, call), false);
  try {
    return test ? [await planCommand(project, wordsOf(test.command))] : [];
  } catch (error) {
    if (error instanceof LoreError && /^(?:refused|not-found)$/.test(error.code)) return [];
    throw error;
  }
}

async function planTests(project: Project, which: 'all' | 'affected', call: Call): Promise<Plan> {
  const planFor = async (tests: Parameters<typeof testCommands>[1]): Promise<Planned[]> =>
    Promise.all(
      (await testCommands(project, tests)).map(({ command, args, cwd }) =>
        planCommand(project, [command, ...args], cwd),
      ),
    );
  const gaps: Gap[] = [];
  if (which === 'affected') {
    const affected = await (await import('../impact/tests.ts')).affectedTests(project, {}, call);
    // In the files' order, so that a retry asks for the same command even if the ranking has moved.
    const commands = await planFor(affected.tests.toSorted((a, b) => byPath(a, b) || a.line - b.line));
    gaps.push(...affected.gaps);
    if (commands.length > 0 || affected.total === 0) return { commands, gaps };
    gaps.push({ code: 'unknown-runner', message: 'The runner of the affected tests is not known, so all tests ran.' });
  }
  const own = await ownTestCommand(project, call);
  const commands = own.length > 0 ? own : await planFor('all');
  if (commands.length > 0) return { commands, gaps };
  throw new LoreError('not-found', 'No test command that may run here was found. Name one with command and args.');
}

export async function planRun(project: Project, { command, args, cwd, tests }: RunRequest, call: Call): Promise<Plan> {
  if (tests ? command || cwd || args?.length : !command)
    throw new LoreError('invalid-input', 'Give either command, with args and cwd, or tests: all or affected.');
  if (tests) return planTests(project, tests, call);
  return { commands: [await planCommand(project, [...wordsOf(command ?? ''), ...(args ?? [])], cwd)], gaps: [] };
}
