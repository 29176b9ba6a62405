// The commands for `tests: all` and `tests: affected`.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { someOf } from '../../core/phrases.ts';
import type { Words } from '../../ecosystems/command-line.ts';
import { ProjectCommands } from '../../ecosystems/project-commands.ts';
import { ProjectFiles } from '../../ecosystems/project-files.ts';
import { filesWithExamples, type Selection, selectAllTests } from '../../ecosystems/test-commands.ts';
import { fileOf } from '../../engine/graph/symbol.ts';
import { languageOf } from '../../languages/registry.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import { byPath } from '../../platform/workspace/tree.ts';
import type { Project } from '../../project/project.ts';
import { attempt, checkFolder, type Plan, type Planned, planCommand, wordsOf } from './plan.ts';

/** The first way to run the selection that can start here, or else the reason why the project's own cannot. */
export async function planSelection(
  project: Project,
  { commands, wholeFiles, cwd }: Selection,
): Promise<Planned | LoreError> {
  const plan = (words: Words): Promise<Planned | LoreError> => attempt(() => planCommand(project, words, cwd));
  const [own = [], ...others] = [...commands, ...wholeFiles];
  const first = await plan(own);
  for (const words of first instanceof LoreError ? others : []) {
    const planned = await plan(words);
    if (!(planned instanceof LoreError)) return planned;
  }
  return first;
}

/** What can start runs, and the rest is reported. If nothing can, that is an error. */
function planOf(results: readonly (Planned | LoreError)[]): Plan {
  const errors = results.filter((result) => result instanceof LoreError);
  const commands = results.filter((result): result is Planned => !(result instanceof LoreError));
  if (errors[0] && commands.length === 0) throw errors[0];
  return {
    commands: [...new Map(commands.map((command) => [command.line, command])).values()],
    gaps: errors.map(({ message }) => ({ code: 'not-run', message: `Some tests did not run: ${message}` })),
    isIncomplete: errors.length > 0,
  };
}

async function planAll(project: Project, top: string): Promise<Plan> {
  const files = new ProjectFiles(await treeAt(project));
  const stated = await new ProjectCommands(project, files).allTests(top);
  const own = await Promise.all(
    stated.map(({ command, folder }) => attempt(() => planCommand(project, wordsOf(command), folder || '.'))),
  );
  const failed = stated.filter((_, index) => own[index] instanceof LoreError);
  if (stated.length > 0 && failed.length === 0) return planOf(own);

  // In place of a command that cannot start, the runners of the same tests are started directly.
  const isWanted = ({ ecosystem }: Selection): boolean =>
    failed.some((one) => one.ecosystem === ecosystem) ||
    (!stated.some((one) => one.ecosystem === ecosystem) &&
      (stated.length === 0 || failed.some((one) => !one.ecosystem)));
  const selections = (await selectAllTests(project, files, top)).filter(isWanted);
  const isReplaced = (index: number): boolean =>
    own[index] instanceof LoreError &&
    selections.some(({ ecosystem }) => ecosystem === (stated[index]?.ecosystem ?? ecosystem));
  const direct = await Promise.all(selections.map((selection) => planSelection(project, selection)));
  if (direct.length > 0 || failed.length < stated.length)
    return planOf([...own.filter((_, index) => !isReplaced(index)), ...direct]);
  throw new LoreError('not-found', 'No test command that may run here was found. Name one with command and args.');
}

async function planAffected(project: Project, top: string, call: Call): Promise<Plan> {
  const [{ changeOf }, { follow }, { selectionsFor }] = await Promise.all([
    import('../impact/change.ts'),
    import('../impact/tests.ts'),
    import('../impact/runners.ts'),
  ]);
  const isInside = (path: string): boolean => path.startsWith(top && `${top}/`);
  const change = await changeOf(project, {}, call);
  const { reach, ranked, gaps } = await follow(change);
  // In the files' order, so that a retry asks for the same command even if the ranking has moved.
  const tests = ranked
    .map(({ test }) => test)
    .filter(({ file }) => isInside(file.path))
    .sort((a, b) => byPath(a.file, b.file) || a.definition.line - b.definition.line);
  const { snapshot } = change.graph;
  const reached = new Set([...change.paths, ...reach.reached.map(({ place }) => fileOf(place).path)]);
  const paths = [...reached].filter((path) => isInside(path) && snapshot.file(path)).sort();
  const examples = await filesWithExamples(project, new ProjectFiles(snapshot.tree), paths);
  if (tests.length === 0 && examples.length === 0) {
    const isUntested = change.paths.some((path) => isInside(path) && languageOf(path).role !== 'prose');
    return { commands: [], gaps, isIncomplete: isUntested };
  }
  const { selections, unknown } = await selectionsFor(project, change.graph, tests, examples);
  if (selections.length === 0) {
    const all = await planAll(project, top);
    const message = 'The runner of the affected tests is not known, so all tests ran.';
    return { ...all, gaps: [...gaps, { code: 'unknown-runner', message }, ...all.gaps] };
  }
  const results = await Promise.all(selections.map((selection) => planSelection(project, selection)));
  if (unknown.length > 0)
    results.push(
      new LoreError('not-found', `the runner of ${someOf(unknown)} is not known. tests: all runs every test.`),
    );
  const plan = planOf(results);
  return { ...plan, gaps: [...gaps, ...plan.gaps] };
}

/** Only the tests below `folder` run. */
export function planTests(project: Project, which: 'all' | 'affected', folder: string, call: Call): Promise<Plan> {
  const { realPath } = checkFolder(project, folder);
  return which === 'all' ? planAll(project, realPath) : planAffected(project, realPath, call);
}
