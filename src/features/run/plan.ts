// Turns a command's words into a plan: it checks the allow-list and finds the program. No project code runs here.
import { statSync } from 'node:fs';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { commandLine, splitAssignments } from '../../ecosystems/command-line.ts';
import { refuse } from '../../ecosystems/program-rule.ts';
import { plainName } from '../../ecosystems/toolchains.ts';
import { checkReadable } from '../../platform/workspace/access.ts';
import { relativeInside } from '../../platform/workspace/paths.ts';
import type { Project } from '../../project/project.ts';
import { allow, allowVariables, type Place } from './allow.ts';
import { checkGit } from './git.ts';
import { locate } from './locate.ts';

export interface Planned extends Place {
  /** The command as it was requested. */
  words: readonly string[];
  /** The program's file. Absent for git, which is started as everywhere else in codelore. */
  file?: string;
  args: readonly string[];
  /** The variables that the command sets. */
  env: Readonly<Record<string, string>>;
  line: string;
  /** What else the user should see before approving. */
  notes: string[];
}

export interface Plan {
  commands: Planned[];
  gaps: Gap[];
  /** Tests were asked for that no command runs, so the result cannot be a pass. */
  isIncomplete?: boolean;
}

/** Agents often give a whole line as the command. Without quotes or shell characters, it can be split safely. */
export function wordsOf(command: string): string[] {
  if (/[;&|<>`$'"*?()\n\r]/.test(command))
    refuse(
      'There is no shell, so quotes, pipes, && and the like do not work. Give one program as command, and each argument in args.',
    );
  return command.trim().split(/\s+/);
}

export async function planCommand(project: Project, words: readonly string[], folder = '.'): Promise<Planned> {
  const { absolute: cwd, realPath } = checkFolder(project, folder);
  const place = { project, cwd };
  const { env, command } = splitAssignments(words);
  allowVariables(project, env);
  const { program, args, isLocal, scripts } = await allow(place, command[0] ?? '', command.slice(1));
  const line = commandLine([...words.slice(0, words.length - command.length), program, ...args], realPath || '.');
  if (plainName(program) === 'git') {
    if (words.length > command.length) refuse('Git runs in an environment of its own. Leave the variables out.');
    return { ...place, words, env, args: await checkGit(place, args), line, notes: [] };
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
  return { ...place, words, env, file, args, line, notes: [...(own ? [`program: ${own}`] : []), ...scripts] };
}

/** Returns the folder's real path, both absolute and relative to the root. */
export function checkFolder(project: Project, folder: string): { absolute: string; realPath: string } {
  const { absolute, realPath, exists } = checkReadable(project, folder);
  if (exists && statSync(absolute).isDirectory()) return { absolute, realPath };
  throw new LoreError('not-found', `${folder} is not a folder. Give cwd as a path from the project's root.`);
}

/** Returns the error if the command needs a shell, or a program that is not allowed or not installed. */
export async function attempt(plan: () => Promise<Planned>): Promise<Planned | LoreError> {
  try {
    return await plan();
  } catch (error) {
    if (error instanceof LoreError && /^(?:refused|not-found)$/.test(error.code)) return error;
    throw error;
  }
}
