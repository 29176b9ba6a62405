// Builds the commands that run given tests, by narrowing the project's own test commands.
import { foldersAbove } from '../languages/paths.ts';
import { classifierOf } from '../project/classifier.ts';
import { splitAssignments, type Words } from './command-line.ts';
import type { Ecosystem } from './ecosystem.ts';
import { ProjectCommands } from './project-commands.ts';
import { type ProjectFiles, pathFrom } from './project-files.ts';
import { ECOSYSTEMS } from './registry.ts';
import type { TestSuite, TestToRun } from './test-suite.ts';
import { isSettable, ruleOf } from './toolchains.ts';

export interface Selection {
  runner: string;
  ecosystem: Ecosystem;
  /** Relative to the root, which is `.`. */
  cwd: string;
  /**
   * Alternative commands for the same tests, the project's own first. Later ones are fallbacks for a missing program.
   */
  commands: Words[];
  /**
   * The same alternatives for the tests' whole files. They are used if a test's title cannot be passed as an argument.
   */
  wholeFiles: Words[];
}

interface Group {
  ecosystem: Ecosystem;
  suite: TestSuite;
  tests: TestToRun[];
}

/**
 * Windows limits a command line to 8,191 characters. Past this length whole files are run, and failing that all tests.
 */
const MAX_CHARACTERS = 6000;

function suiteFinder(project: { root: string }, files: ProjectFiles): (path: string) => Promise<Group | undefined> {
  const commands = new ProjectCommands(project, files);
  const stated = new Map<string, Promise<string[]>>();
  const statedIn = (folder: string): Promise<string[]> => {
    const lines = stated.get(folder) ?? commands.testLines(folder);
    stated.set(folder, lines);
    return lines;
  };
  return async (path) => {
    const able = ECOSYSTEMS.filter(({ tests }) => tests?.files.test(path));
    const file = { path, files, statedIn, text: able.length > 0 ? await files.text(path) : '' };
    const found: Group[] = [];
    for (const ecosystem of able) {
      const suite = await ecosystem.tests?.suiteOf(file);
      if (suite) found.push({ ecosystem, suite, tests: [] });
    }
    // If two build tools claim a file, the one whose package is nearer wins.
    const depth = ({ suite }: Group): number => (suite.part ?? suite.cwd).length;
    return found.sort((a, b) => depth(b) - depth(a))[0];
  };
}

/** A project's own line may start with a program or a variable that `run` does not allow. */
function canRun(words: Words): boolean {
  const { env, command } = splitAssignments(words);
  return !!ruleOf(command[0] ?? '') && Object.entries(env).every(([name, value]) => isSettable(name, value));
}

function selectionOf({ ecosystem, suite, tests }: Group): Selection {
  const named = tests.map((test) => ({ ...test, path: pathFrom(suite.cwd, test.path) }));
  const forms = [named, named.map(({ path }) => ({ path }))].map((form) => suite.commands(form).filter(canRun));
  const fitting = forms.filter((commands) => commands.every((words) => words.join(' ').length <= MAX_CHARACTERS));
  const commands = fitting[0] ?? suite.commands([]).filter(canRun);
  return { runner: suite.runner, ecosystem, cwd: suite.cwd || '.', commands, wholeFiles: fitting[1] ?? [] };
}

/** One selection for each runner and package, in the order of the tests. `unknown` are the files of no known runner. */
export async function selectTests(
  project: { root: string },
  files: ProjectFiles,
  tests: readonly TestToRun[],
): Promise<{ selections: Selection[]; unknown: string[] }> {
  const suiteOf = suiteFinder(project, files);
  const byPath = new Map<string, Group | undefined>();
  const groups = new Map<string, Group>();
  for (const test of tests) {
    if (!byPath.has(test.path)) byPath.set(test.path, await suiteOf(test.path));
    const found = byPath.get(test.path);
    if (!found) continue;
    const { cwd, part, commands, canSelect } = found.suite;
    const key = JSON.stringify([cwd, part, commands([])]);
    if (!groups.has(key)) groups.set(key, found);
    groups.get(key)?.tests.push(canSelect?.(test) === false ? { path: test.path } : test);
  }
  const unknown = [...byPath].flatMap(([path, found]) => (found ? [] : path));
  return { selections: [...groups.values()].map(selectionOf), unknown };
}

/** The files among `paths` whose documentation has examples that the project runs as tests. */
export async function filesWithExamples(
  project: { root: string },
  files: ProjectFiles,
  paths: readonly string[],
): Promise<string[]> {
  const suiteOf = suiteFinder(project, files);
  const found: string[] = [];
  for (const path of paths) {
    const examples = ECOSYSTEMS.find(({ tests }) => tests?.examples && tests.files.test(path))?.tests?.examples;
    if (examples?.test(await files.text(path)) && (await suiteOf(path))?.suite.runsExamples) found.push(path);
  }
  return found;
}

/**
 * Returns a command for each runner that has tests below a folder. It is the fallback if the project declares no usable
 * command.
 */
export async function selectAllTests(project: { root: string }, files: ProjectFiles, top = ''): Promise<Selection[]> {
  const { isSample, purposeOf } = classifierOf(project);
  const mayHoldTests = (path: string): boolean =>
    ECOSYSTEMS.some(
      ({ tests }) => tests?.files.test(path) && (tests.inSource || purposeOf(path, { role: 'code' }) === 'test'),
    ) && !isSample(path);
  const paths = files.paths.filter((path) => path.startsWith(top && `${top}/`) && mayHoldTests(path));
  if (top)
    return (
      await selectTests(
        project,
        files,
        paths.map((path) => ({ path })),
      )
    ).selections;

  const suiteOf = suiteFinder(project, files);
  const groups = new Map<string, Group>();
  for (const path of paths) {
    const found = await suiteOf(path);
    const key = `${found?.suite.runner} ${found?.suite.cwd}`;
    if (found && !groups.has(key)) groups.set(key, found);
  }
  const isCovered = ({ ecosystem, suite: { runner, cwd } }: Group): boolean =>
    !ecosystem.tests?.packagesStandAlone && foldersAbove(cwd).some((folder) => groups.has(`${runner} ${folder}`));
  return [...groups.values()]
    .filter((group) => !isCovered(group))
    .map(selectionOf)
    .filter(({ commands }) => commands.length > 0);
}
