// The commands that run the tests which a change affects.
import { isType } from '../../core/definitions.ts';
import type { Gap } from '../../core/gaps.ts';
import { someOf } from '../../core/phrases.ts';
import { commandLine, splitAssignments } from '../../ecosystems/command-line.ts';
import { ProjectFiles } from '../../ecosystems/project-files.ts';
import { type Selection, selectTests } from '../../ecosystems/test-commands.ts';
import type { TestToRun } from '../../ecosystems/test-suite.ts';
import type { Graph } from '../../engine/graph/graph.ts';
import { subtypesOf } from '../../engine/graph/hierarchy.ts';
import { parentOf, type Sym } from '../../engine/graph/symbol.ts';
import { holdersOf } from '../../engine/graph/test-cases.ts';
import type { Project } from '../../project/project.ts';
import type { TestCommand } from './result.ts';

/**
 * A test in a base class or a mixin runs under each class that inherits it. Whether the runner also runs the base
 * itself is not known, so the base is selected by its file.
 */
function runsOf(graph: Graph, test: Sym): TestToRun[] {
  const { name, line } = test.definition;
  const namesOf = (holders: readonly Sym[]): string[] => holders.map(({ definition }) => definition.name).reverse();
  const owner = parentOf(test);
  const heirs = owner && isType(owner.definition.kind) ? subtypesOf(graph, owner) : [];
  if (heirs.length === 0) return [{ path: test.file.path, name, line, suites: namesOf(holdersOf(test)) }];
  const inherited = heirs.map((heir) =>
    subtypesOf(graph, heir).length > 0
      ? { path: heir.file.path }
      : { path: heir.file.path, name, suites: namesOf([heir, ...holdersOf(heir)]) },
  );
  return [{ path: test.file.path }, ...inherited];
}

/** `wholeFiles` run besides the tests. */
export function selectionsFor(
  project: Project,
  graph: Graph,
  tests: readonly Sym[],
  wholeFiles: readonly string[] = [],
): ReturnType<typeof selectTests> {
  return selectTests(project, new ProjectFiles(graph.snapshot.tree), [
    ...tests.flatMap((test) => runsOf(graph, test)),
    ...wholeFiles.map((path) => ({ path })),
  ]);
}

function testCommandOf({ runner, cwd, commands: [words = []] }: Selection): TestCommand {
  const {
    env,
    command: [command = '', ...args],
  } = splitAssignments(words);
  return { runner, command, args, cwd, ...(Object.keys(env).length > 0 && { env }), line: commandLine(words, cwd) };
}

export async function testCommands(
  project: Project,
  graph: Graph,
  tests: readonly Sym[],
): Promise<{ commands: TestCommand[]; gaps: Gap[] }> {
  if (tests.length === 0) return { commands: [], gaps: [] };
  const { selections, unknown } = await selectionsFor(project, graph, tests);
  const message = `No known test runner was found for ${someOf(unknown)}. \`brief\` names the test command.`;
  return { commands: selections.map(testCommandOf), gaps: unknown.length > 0 ? [{ code: 'no-runner', message }] : [] };
}
