// Decides whether a command is on the allow-list. This catches mistakes and simple workarounds; an allowed program
// still runs whatever the project's files say.
import { existsSync, realpathSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { afterOptions, type Interpreter, isListed, type ProgramRule, refuse } from '../../ecosystems/program-rule.ts';
import { isLaunchedFile, isSettable, plainName, ruleNamed, ruleOf, TOOL_FOLDERS } from '../../ecosystems/toolchains.ts';
import { userSettingsFile } from '../../platform/config/settings.ts';
import { checkReadable, readProjectSettings } from '../../platform/workspace/access.ts';
import { confine, folderOf, relativeInside } from '../../platform/workspace/paths.ts';
import type { Project } from '../../project/project.ts';
import { foldersUp } from './locate.ts';

export interface Place {
  project: Project;
  /** Absolute. */
  cwd: string;
}

export interface Allowed {
  program: string;
  args: readonly string[];
  isLocal: boolean;
  /** The project's scripts that it runs, one to a line. */
  scripts: string[];
}

const SHELL_SIGNS = /[;&|<>`\n\r]|\$[({]/;
const ASKS_ABOUT_ITSELF = /^(?:--version|--help|-[vVh])$/;
const CODELORE = /(?:^|[\\/:])codelore(?:@[^\\/]*|\.(?:[cm]?[jt]s|cmd|exe|ps1))?$|node_modules[\\/]codelore[\\/]/i;

function refuseCodelore(name: string): void {
  if (CODELORE.test(name))
    refuse('codelore does not run itself: its command line acts as the user. Use its tools, or ask the user.');
}

/** Returns undefined for a program that is not on the list. */
function ruleFor({ project }: Place, program: string): ProgramRule | undefined {
  refuseCodelore(program);
  const name = plainName(program);
  const { allow, deny } = project.settings.commands;
  if ([...deny, ...readProjectSettings(project.root).commands.deny].map(plainName).includes(basename(name)))
    refuse(`${name} is turned off by commands.deny in the settings. Ask the user to run it.`);
  const known = ruleNamed(name);
  if (allow.map(plainName).includes(name) && !known?.startsTool) return { local: known ? known.local : true };
  return name === 'git' && !program.includes('/') ? {} : ruleOf(program);
}

function checkFile({ project, cwd }: Place, file: string): void {
  const absolute = resolve(cwd, file);
  refuseCodelore(existsSync(absolute) ? realpathSync(absolute).replace(/[\\/]codelore$/, '') : file);
  // Package managers link installed packages from a store outside the project.
  const path = `/${relativeInside(project.root, absolute) ?? ''}`;
  if (!TOOL_FOLDERS.some((tools) => path.includes(`/${folderOf(tools)}/`))) confine(project.root, absolute);
}

/** Arguments after the file belong to the script, like the port in `server.js -p 3000`. */
async function checkInterpreter(
  place: Place,
  program: string,
  interpreter: Interpreter,
  args: readonly string[],
): Promise<void> {
  const { inlineCode, comesBeforeValue = /^-[^=]*$/, subcommand, modules } = interpreter;
  for (const [index, word] of args.entries()) {
    if (inlineCode.test(word))
      refuse(`${program} ${word.slice(0, 20)} runs code from its arguments. Write the code to a file and run that.`);
    const attached = modules?.option.exec(word)?.[1];
    if (modules && attached !== undefined) {
      const [module = '', ...rest] = [...(attached ? [attached] : []), ...args.slice(index + 1)];
      const isOwn = modules.ownPaths(module).some((path) => existsSync(join(place.cwd, path)));
      if (!isOwn && !isListed(modules.allowed, module)) await allow(place, module, rest);
      return;
    }
    if (word.startsWith('-')) continue;
    checkFile(place, word);
    // After an option, this word may be its value and not yet the file.
    if (!comesBeforeValue.test(args[index - 1] ?? '') && word !== subcommand) return;
  }
}

/** Returns the scripts that the launched program runs. */
async function checkLaunched(place: Place, [program = '', ...args]: readonly string[]): Promise<string[]> {
  if (program === 'git') refuse('Run git directly, not through another program.');
  if (!isLaunchedFile(program)) return (await allow(place, program, args)).scripts;
  checkFile(place, program);
  return [];
}

/** Returns the scripts that the subcommand runs. */
async function checkSubcommand(
  place: Place,
  program: string,
  rule: ProgramRule,
  given: readonly string[],
): Promise<string[]> {
  if (given.length === 1 && ASKS_ABOUT_ITSELF.test(given[0] ?? '')) return [];
  const { project, cwd } = place;
  const call = await rule.scripts?.(given, {
    root: project.root,
    cwd,
    foldersUp: (folder) => foldersUp(project, folder),
    admit: (folder) => checkReadable(project, folder),
  });
  const { scripts = [], args = given, isScript, launched } = call ?? {};
  if (args.length === 0 || isScript) return scripts;
  // A first word such as `+nightly` chooses a toolchain.
  const [word = '', ...rest] = afterOptions(
    program,
    rule.options,
    args.slice(/^\+[\w.-]+$/.test(args[0] ?? '') ? 1 : 0),
  );
  if (isListed(rule.launches, word))
    return checkLaunched(
      place,
      rule.launchesWith ? [rule.launchesWith, ...rest] : afterOptions(program, rule.options, rest),
    );
  const isKnown = isListed(rule.subcommands, word);
  // A known subcommand that is itself the missing script's name starts no program.
  if (launched && (launched[0] !== word || (!isKnown && ruleFor(place, word)))) return checkLaunched(place, launched);
  if (!isKnown)
    refuse(
      `${program} ${word} is not allowed. Allowed: ${rule.subcommands?.replaceAll(' ', ', ')}. Ask the user for the rest.`,
    );
  const refused = rest.find((argument) => rule.refusedAfter?.[word]?.test(argument));
  if (refused) refuse(`${program} ${word} ${refused.slice(0, 40)} reaches beyond the project. Ask the user.`);
  return scripts;
}

/** Throws unless a command may set these variables. The user's own `commands.env` lists further ones. */
export function allowVariables({ settings }: Project, env: Readonly<Record<string, string>>): void {
  for (const [name, value] of Object.entries(env)) {
    if (isSettable(name, value) || settings.commands.env.includes(name)) continue;
    refuse(
      `A command may not set ${name.slice(0, 60)} to that, since a variable can load code or choose a program. The user can list it under commands.env in ${userSettingsFile()}.`,
    );
  }
}

/** Throws unless the command is allowed. Git's arguments have a check of their own. */
export async function allow(place: Place, program: string, args: readonly string[]): Promise<Allowed> {
  const rule =
    ruleFor(place, program) ??
    refuse(
      `${program || 'That'} is not on the list of development programs, and there is no shell. Name a package manager, interpreter, compiler or test runner, without a folder. The user can add one under commands.allow in ${userSettingsFile()}.`,
    );
  if (rule.startsTool) {
    const [tool = '', ...rest] = afterOptions(program, rule.options, args);
    if (tool === 'git') refuse('Name the tool itself as the command.');
    return allow(place, tool, rest);
  }
  const end = rule.forwardsArguments ? args.indexOf('--') : -1;
  const refused = args.slice(0, end < 0 ? undefined : end).find((word) => rule.refused?.test(word));
  if (refused)
    refuse(
      `${program} ${refused.slice(0, 40)} is not allowed, since it can run any command or reach beyond the project. Ask the user.`,
    );
  if (rule.shell && args.some((word) => SHELL_SIGNS.test(word)) && !isListed(rule.withoutShell, args[0] ?? ''))
    refuse(
      `${program} hands its arguments to a shell, so they may hold none of ; & | < > \` $( or a line break. Run the tool itself.`,
    );
  if (rule.interpreter) await checkInterpreter(place, program, rule.interpreter, args);
  const scripts = rule.subcommands ? await checkSubcommand(place, program, rule, args) : [];
  return { program, args, isLocal: rule.local ?? false, scripts };
}
