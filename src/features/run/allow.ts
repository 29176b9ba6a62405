// Decides whether a command is on the list. This catches mistakes and plain detours; an allowed program still runs
// whatever the project's files say.
import { existsSync, realpathSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { LoreError } from '../../core/errors.ts';
import { readJsonFile } from '../../platform/config/json-file.ts';
import { userSettingsFile } from '../../platform/config/settings.ts';
import { readProjectSettings } from '../../platform/workspace/access.ts';
import { confine } from '../../platform/workspace/paths.ts';
import type { Project } from '../../project/project.ts';
import { foldersUp } from './locate.ts';
import { PYTHON_MODULES, plainName, RULES, type Rule } from './programs.ts';

export interface Place {
  project: Project;
  /** Absolute. */
  cwd: string;
}

export interface Allowed {
  program: string;
  args: readonly string[];
  isLocal: boolean;
  /** The lines of package.json that it runs. */
  scripts: string[];
}

const SHELL_SIGNS = /[;&|<>`\n\r]|\$[({]/;
const ASKS_ABOUT_ITSELF = /^(?:--version|--help|-[vVh])$/;
const CODELORE = /(?:^|[\\/:])codelore(?:@[^\\/]*|\.(?:[cm]?[jt]s|cmd|exe|ps1))?$|node_modules[\\/]codelore[\\/]/i;
const manifest = z.object({ scripts: z.record(z.string(), z.string()).catch({}) });

const has = (list: string | undefined, word: string): boolean => !!word && !!list?.split(' ').includes(word);

export function refuse(message: string): never {
  throw new LoreError('refused', message);
}

function refuseCodelore(name: string): void {
  if (CODELORE.test(name))
    refuse('codelore does not run itself: its command line speaks for the user. Use its tools, or ask the user.');
}

/** Nothing for a program that is not on the list. */
function ruleFor({ project }: Place, program: string): Rule | undefined {
  refuseCodelore(program);
  const name = plainName(program);
  const { allow, deny } = project.settings.commands;
  if ([...deny, ...readProjectSettings(project.root).commands.deny].map(plainName).includes(basename(name)))
    refuse(`${name} is turned off by commands.deny in the settings. Ask the user to run it.`);
  if (allow.map(plainName).includes(name)) return RULES.has(name) ? { local: RULES.get(name)?.local } : { local: true };
  const rule: Rule | undefined = name === 'git' ? {} : RULES.get(name);
  // `.venv/bin/pytest` is the project's to supply, and `node_modules/.bin/npm` is not.
  return program.includes('/') && !RULES.has(program) && !rule?.local ? undefined : rule;
}

/** The arguments from the first that is no option. An unknown option might take that word as its value. */
function afterOptions(program: string, options: string | undefined, args: readonly string[]): readonly string[] {
  const [first = '', ...rest] = args;
  if (!first.startsWith('-')) return args;
  if (first === '--') return rest;
  if (has(options, first.replace(/=.*/s, '='))) return afterOptions(program, options, rest);
  if (has(options, `${first}=`)) return afterOptions(program, options, rest.slice(1));
  return refuse(
    `${program} does not take ${first} in that place here. Put options after the subcommand, and name a folder with cwd.`,
  );
}

function scriptsNamed({ project, cwd }: Place, name: string): string[] {
  const folder = foldersUp(project, cwd).find((at) => existsSync(join(at, 'package.json')));
  const { scripts } = folder ? readJsonFile(join(folder, 'package.json'), manifest) : manifest.parse({});
  if (!Object.hasOwn(scripts, name)) return [];
  return [`pre${name}`, name, `post${name}`].flatMap((key) => (scripts[key] ? `script ${key}: ${scripts[key]}` : []));
}

function checkFile({ project, cwd }: Place, file: string): void {
  const absolute = resolve(cwd, file);
  refuseCodelore(existsSync(absolute) ? realpathSync(absolute).replace(/[\\/]codelore$/, '') : file);
  confine(project.root, absolute);
}

function checkModule(place: Place, [module = '', ...args]: readonly string[]): void {
  const [top = ''] = module.split('.');
  const isOwn = /^\w+$/.test(top) && [top, `${top}.py`, `src/${top}`].some((path) => existsSync(join(place.cwd, path)));
  if (!isOwn && !has(PYTHON_MODULES, module)) allow(place, module, args);
}

/** What follows the file is the file's own business, as in `node server.js -p 3000`. */
function checkInterpreter(place: Place, program: string, inline: RegExp, args: readonly string[]): void {
  const isPython = plainName(program) === 'python';
  const takesValue = isPython ? /^-\w*[WX]$|^--[^=]*$/ : /^-[^=]*$/;
  for (const [index, word] of args.entries()) {
    if (inline.test(word))
      refuse(`${program} ${word.slice(0, 20)} runs code from its arguments. Write the code to a file and run that.`);
    const module = isPython ? /^-[BEIOPSbdqsuv]*m(.*)$/s.exec(word)?.[1] : undefined;
    if (module !== undefined) {
      checkModule(place, [...(module ? [module] : []), ...args.slice(index + 1)]);
      return;
    }
    if (word.startsWith('-')) continue;
    checkFile(place, word);
    // After an option, this word may be its value and not yet the file. `inspect` is a subcommand of node.
    if (!takesValue.test(args[index - 1] ?? '') && word !== 'inspect') return;
  }
}

function checkLaunched(place: Place, [program = '', ...args]: readonly string[]): void {
  if (program === 'git') refuse('Run git directly, not through another program.');
  if (/\.(?:py|[cm]?[jt]sx?)$/.test(program)) checkFile(place, program);
  else allow(place, program, args);
}

/** Gives the scripts that the subcommand runs. */
function checkSubcommand(place: Place, program: string, rule: Rule, args: readonly string[]): string[] {
  if (args.length === 0 || (args.length === 1 && ASKS_ABOUT_ITSELF.test(args[0] ?? ''))) return [];
  const [word = '', ...rest] = afterOptions(
    program,
    rule.options,
    args.slice(/^\+[\w.-]+$/.test(args[0] ?? '') ? 1 : 0),
  );
  if (has(rule.launches, word)) {
    checkLaunched(place, afterOptions(program, rule.options, rest));
    return [];
  }
  const isPackageManager = /^(?:npm|pnpm|yarn|bun)$/.test(plainName(program));
  const isRun = isPackageManager && /^run(?:-script)?$/.test(word);
  const named = isRun ? afterOptions(program, rule.options, rest) : [word === 't' ? 'test' : word, ...rest];
  const scripts = isPackageManager ? scriptsNamed(place, named[0] ?? '') : [];
  const isListed = has(rule.subcommands, word);
  // Where there is no such script, yarn and bun start a program of that name, and so does pnpm without `run`.
  const fallsBack = rule.scripts && named.length > 0 && (isRun ? plainName(program) !== 'pnpm' : !isListed);
  if (fallsBack && scripts.length === 0 && (isRun || ruleFor(place, word))) checkLaunched(place, named);
  else if (!isListed && !(fallsBack && scripts.length > 0 && !/^(?:publish|dlx|node|config|login)$/.test(word)))
    refuse(
      `${program} ${word} is not allowed. Allowed: ${rule.subcommands?.replaceAll(' ', ', ')}. Ask the user for the rest.`,
    );
  return scripts;
}

/** Throws unless the command is allowed. Git's arguments have a check of their own. */
export function allow(place: Place, program: string, args: readonly string[]): Allowed {
  const name = plainName(program);
  if (name === 'npx' || name === 'bunx') {
    // The installed tool is started directly, so that nothing is downloaded and no shell comes between.
    const [tool = '', ...rest] = afterOptions(name, '--no-install --no --yes -y --offline', args);
    if (program !== name || tool === 'git') refuse('Name the tool itself as the command.');
    return allow(place, tool, rest);
  }
  const rule =
    ruleFor(place, program) ??
    refuse(
      `${program || 'That'} is not on the list of development programs, and there is no shell. Name a program such as npm, node, python, pytest, go or cargo, without a folder. The user can add one under commands.allow in ${userSettingsFile()}.`,
    );
  const end = rule.scripts || name === 'npm' ? args.indexOf('--') : -1;
  const refused = args.slice(0, end < 0 ? undefined : end).find((word) => rule.refused?.test(word));
  if (refused)
    refuse(
      `${program} ${refused.slice(0, 40)} is not allowed, since it can run any command or reach beyond the project. Ask the user.`,
    );
  if (
    rule.shell &&
    args.some((word) => SHELL_SIGNS.test(word)) &&
    !args.some((word) => has('install i add', word) && word === args[0])
  )
    refuse(
      `${program} hands its arguments to a shell, so they may hold none of ; & | < > \` $( or a line break. Run the tool itself, such as vitest.`,
    );
  if (rule.inline) checkInterpreter(place, program, rule.inline, args);
  const scripts = rule.subcommands ? checkSubcommand(place, program, rule, args) : [];
  return { program, args, isLocal: rule.local ?? false, scripts };
}
