// Describes which uses of a program `run` allows. A list is a string of words separated by spaces.
import { LoreError } from '../core/errors.ts';

/** A program that runs a file, which must lie in the project. */
export interface Interpreter {
  /** Matches an option that passes code in place of a file. */
  inlineCode: RegExp;
  /** Matches its scripts, which a launcher such as `uv run` may name in place of a program. */
  launchedFiles?: RegExp;
  /** Matches a word that may take the next word as its value. By default, any option without `=`. */
  comesBeforeValue?: RegExp;
  /** A word that may stand before the file. */
  subcommand?: string;
  modules?: {
    /** Matches the option that runs a module, and captures the module's name if it is attached. */
    option: RegExp;
    /** The modules that may be run, besides the listed programs and the project's own modules. */
    allowed: string;
    /** The paths that a module of the project would have, relative to the working folder. */
    ownPaths(module: string): string[];
  };
}

/** The folders that a package manager's call may concern. All are absolute. */
export interface CallPlace {
  root: string;
  cwd: string;
  /** The folder and those above it, up to the top of the repository. */
  foldersUp(folder: string): string[];
  /** Throws if the folder is outside the root or hidden. */
  admit(folder: string): void;
}

export interface ScriptCall {
  /**
   * The project's scripts that the call runs, one per line. They are shown for approval, and may not change after it.
   */
  scripts: string[];
  /** The subcommand is the name of one of those scripts. */
  isScript?: boolean;
  /** The call starts this program instead, since there is no script of that name. */
  launched?: readonly string[];
  /** The arguments without the words that only choose a package. */
  args?: readonly string[];
}

export interface ProgramRule {
  /** Matches other names of the same program, such as those with a version. */
  alsoNamed?: RegExp;
  /** The name to look for where the program is not installed under its own. */
  fallbackName?: string;
  /** If set, the first word that is not an option must be one of these, or of `launches`. A final `*` is a wildcard. */
  subcommands?: string;
  /** Subcommands that start the program named next, which must be allowed too. */
  launches?: string;
  /** The program that the `launches` subcommands start, if the next word is its argument and not a program's name. */
  launchesWith?: string;
  /** The program only starts the installed tool named next. That tool is started directly, so nothing is downloaded. */
  startsTool?: true;
  /** Options that may come before the subcommand or the launched program. One that ends in `=` takes a value. */
  options?: string;
  /** Matches an argument that would run text as a command or as code. */
  refused?: RegExp;
  /** Like `refused`, for the arguments of individual subcommands. */
  refusedAfter?: Readonly<Record<string, RegExp>>;
  /** What follows `--` is for a script, so `refused` does not apply to it. */
  forwardsArguments?: true;
  interpreter?: Interpreter;
  /** The program passes its arguments to a shell. */
  shell?: true;
  /** The subcommands that use no shell. They take version ranges, which contain `<` and `>`. */
  withoutShell?: string;
  /** The project's own copy is preferred to the one on PATH. */
  local?: true;
  scripts?(args: readonly string[], place: CallPlace): ScriptCall | Promise<ScriptCall>;
}

export function refuse(message: string): never {
  throw new LoreError('refused', message);
}

export function isListed(list: string | undefined, word: string): boolean {
  const matches = (known: string): boolean =>
    known.endsWith('*') ? word.startsWith(known.slice(0, -1)) : known === word;
  return !!word && !!list?.split(' ').some(matches);
}

/** One rule for several programs. */
export const each = (names: string, rule: ProgramRule = {}): Record<string, ProgramRule> =>
  Object.fromEntries(names.split(' ').map((name) => [name, rule]));

/**
 * Returns the arguments after the leading options. An unknown option is refused, since it might take the next word as
 * its value.
 */
export function afterOptions(program: string, options: string | undefined, args: readonly string[]): readonly string[] {
  const [first = '', ...rest] = args;
  if (!first.startsWith('-')) return args;
  if (first === '--') return rest;
  if (isListed(options, first.replace(/=.*/s, '='))) return afterOptions(program, options, rest);
  if (isListed(options, `${first}=`)) return afterOptions(program, options, rest.slice(1));
  return refuse(
    `${program} does not take ${first} in that place here. Put options after the subcommand, and name a folder with cwd.`,
  );
}
