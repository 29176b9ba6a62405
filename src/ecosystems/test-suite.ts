// How an ecosystem decides which runner a test file belongs to, and helpers for narrowing that runner's command.
import { commandsIn, needsShell, type Words } from './command-line.ts';
import type { ProjectFiles } from './project-files.ts';

export interface TestToRun {
  path: string;
  /** Without it, the whole file runs. */
  name?: string;
  line?: number;
  /** The classes or groups that hold it, the outermost first. */
  suites?: readonly string[];
}

export interface TestFile {
  path: string;
  text: string;
  files: ProjectFiles;
  /** The shell lines that the project states for testing a folder: in its settings, documents or task runner. */
  statedIn(folder: string): Promise<string[]>;
}

/** Tests that one command can run. */
export interface TestSuite {
  runner: string;
  /** The folder that the command runs in. The root is the empty string. */
  cwd: string;
  /** The package or file that the command is for, if one command cannot run all tests in `cwd`. */
  part?: string;
  /** Whether a test of this file can be selected by its name. By default every test can. */
  canSelect?(test: TestToRun): boolean;
  /** Whether the runner also runs the examples in this file's documentation. */
  runsExamples?: boolean;
  /**
   * Alternative commands, the project's own first. Their paths are relative to `cwd`. An empty list of tests runs all.
   */
  commands(tests: readonly TestToRun[]): Words[];
}

export interface TestRules {
  /** Matches the path of a file that may hold its tests. */
  files: RegExp;
  /** Set if tests may be in any source file. */
  inSource?: true;
  /** Matches the text of a file whose documentation has examples that can be run. */
  examples?: RegExp;
  /** Testing a package does not test those in the folders below it. */
  packagesStandAlone?: true;
  suiteOf(file: TestFile): Promise<TestSuite | undefined> | TestSuite | undefined;
}

export const distinct = (items: readonly string[]): string[] => [...new Set(items)];
export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
/** Keeps a path from being read as a flag, or as a file of arguments. */
export const asPath = (path: string): string => (/^[-@+]/.test(path) ? `./${path}` : path);
export const pathsOf = (tests: readonly TestToRun[]): string[] => distinct(tests.map(({ path }) => asPath(path)));
export const namesOf = (tests: readonly TestToRun[]): string[] => distinct(tests.map(({ name = '' }) => name));
export const areNamed = (tests: readonly TestToRun[]): boolean => tests.length > 0 && tests.every(({ name }) => name);
/** A regular expression for any of the tests' names. */
export const anyName = (tests: readonly TestToRun[]): string => `(${namesOf(tests).map(escapeRegex).join('|')})`;

/** For runners that take `path:line`. */
export const locationsOf = (tests: readonly TestToRun[]): string[] =>
  distinct(tests.map(({ path, name, line }) => (name && line ? `${asPath(path)}:${line}` : asPath(path))));

/** The outermost class of each test, which is named after its file unless the index says otherwise. */
export const classesOf = (tests: readonly TestToRun[]): string[] =>
  distinct(
    tests.map(({ path, suites = [] }) =>
      (suites[0] ?? path.replace(/^.*\/|\.\w+$/g, '')).replace(/[^\p{L}\p{N}_]/gu, '*'),
    ),
  );

export interface RunnerSyntax {
  /** Matches the end of the words that start the runner, once they are joined by spaces. */
  start: RegExp;
  /** Options whose value is the next word. */
  valueOptions: RegExp;
  /** Matches a word that selects tests even after an unknown option. By default, one that looks like a path. */
  selector?: RegExp;
  /** Options to leave out of a narrowed run, such as those that watch files or demand coverage. */
  unwanted?: RegExp;
}

const PATH_LIKE = /[/*]|^(?:tests?|specs?|src|lib|run|\.)$|[._](?:test|spec)\b/;

/** Splits a command that starts the runner into its start, the options to keep, and the words that select tests. */
export function splitRunnerCommand(
  words: Words,
  { start, valueOptions, selector = PATH_LIKE, unwanted }: RunnerSyntax,
): { start: Words; options: Words; selectors: Words } | undefined {
  const last = words.findIndex((_, index) => start.test(words.slice(Math.max(0, index - 2), index + 1).join(' ')));
  if (last < 0) return undefined;
  const [options, selectors]: [string[], string[]] = [[], []];
  const rest = words.slice(last + 1);
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const option = [word, ...(valueOptions.test(word) ? rest.splice(0, 1) : [])];
    // An unknown option may take a value, so the next word is kept. Keeping it by mistake only selects more tests.
    if (option.length === 1 && /^--[^=]+$/.test(word) && rest[0] && !rest[0].startsWith('-') && !selector.test(rest[0]))
      option.push(...rest.splice(0, 1));
    if (!word.startsWith('-')) selectors.push(word);
    else if (!unwanted?.test(word)) options.push(...option);
  }
  return { start: words.slice(0, last + 1), options, selectors };
}

/** Returns the project's first own command that starts the runner, without its test selectors, or an empty list. */
export function declaredCommand(lines: readonly string[], syntax: RunnerSyntax): Words[] {
  const usable = lines.map(commandsIn).filter((commands) => !commands.some(([program]) => program === 'cd'));
  const found = usable.flat().flatMap((words) => (!words.some(needsShell) && splitRunnerCommand(words, syntax)) || []);
  return found.slice(0, 1).map(({ start, options }) => [...start, ...options]);
}
