// The commands for `checks: changed`: the type checks of each ecosystem in which a file has changed.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { someOf } from '../../core/phrases.ts';
import type { Ecosystem } from '../../ecosystems/ecosystem.ts';
import { ProjectFiles } from '../../ecosystems/project-files.ts';
import { ECOSYSTEMS } from '../../ecosystems/registry.ts';
import { type Check, type CheckerCommand, isWithin, type TypeChecker } from '../../ecosystems/type-checker.ts';
import { languageOf } from '../../languages/registry.ts';
import type { FileDiff } from '../../platform/git/diff.ts';
import { hiddenPaths } from '../../platform/workspace/access.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import { diffWorkTree } from '../../platform/workspace/diff.ts';
import { fileName } from '../../platform/workspace/paths.ts';
import { classifierOf } from '../../project/classifier.ts';
import type { Project } from '../../project/project.ts';
import { attempt, checkFolder, type Plan, type Planned, planCommand } from './plan.ts';

export interface PlannedCheck extends Planned, Omit<CheckerCommand, 'words'> {
  checker: TypeChecker;
  /** Relative to the root. */
  folder: string;
}

export interface ChecksPlan extends Plan {
  commands: PlannedCheck[];
  /** The diff, without context lines. */
  diff: FileDiff[];
  /** The changed files of code that a check should cover. */
  sources: string[];
}

/** A change can break any package that uses it, so up to this many unchanged packages are checked too. */
const MAX_UNCHANGED = 6;

function concerns({ typeChecker, buildSettings, manifests = [] }: Ecosystem, path: string): boolean {
  const settings = [buildSettings, ...manifests.map(({ file }) => file)];
  return !!typeChecker?.files.test(path) || settings.some((pattern) => pattern?.test(fileName(path)));
}

/** The first command that can start here, or else the reason why the project's own cannot. */
async function planCheck(project: Project, checker: TypeChecker, check: Check): Promise<PlannedCheck | LoreError> {
  const errors: LoreError[] = [];
  for (const { words, ...command } of check.commands) {
    const planned = await attempt(() => planCommand(project, words, check.cwd || '.'));
    if (!(planned instanceof LoreError)) return { ...planned, ...command, checker, folder: check.cwd };
    errors.push(planned);
  }
  return errors[0] as LoreError;
}

/** Only the checks that cover `folder`, or lie below it, run. */
export async function planChecks(project: Project, folder: string, { signal }: Call): Promise<ChecksPlan> {
  if (!project.repository)
    throw new LoreError(
      'invalid-input',
      'This folder is not in git, so new errors cannot be told from old ones. Run the checker with command.',
    );
  const { realPath: top } = checkFolder(project, folder);
  const [tree, diff] = await Promise.all([treeAt(project), diffWorkTree(project.root, 'HEAD', { context: 0, signal })]);
  const [files, hidden, { isSample }] = [new ProjectFiles(tree), hiddenPaths(project), classifierOf(project)];
  const changed = diff.files
    .flatMap(({ path, oldPath }) => [path, ...(oldPath ? [oldPath] : [])])
    .filter((path) => !hidden(path));
  const results: (PlannedCheck | LoreError)[] = [];
  const leftOut: string[] = [];
  for (const ecosystem of ECOSYSTEMS) {
    const { typeChecker: checker } = ecosystem;
    const paths = changed.filter((path) => concerns(ecosystem, path));
    if (!checker || paths.length === 0) continue;
    const all = await checker.checks(files);
    const inScope = all.filter(({ cwd }) => isWithin(top, cwd) || isWithin(cwd, top));
    const hasChange = ({ cwd }: Check): boolean => paths.some((path) => isWithin(cwd, path));
    const unchanged = inScope.filter((check) => !hasChange(check) && !isSample(`${check.cwd}/`));
    for (const check of [...inScope.filter(hasChange), ...unchanged.slice(0, MAX_UNCHANGED)])
      results.push(await planCheck(project, checker, check));
    leftOut.push(...unchanged.slice(MAX_UNCHANGED).map(({ cwd }) => cwd));
  }
  const errors = results.filter((result) => result instanceof LoreError);
  const commands = results.filter((result): result is PlannedCheck => !(result instanceof LoreError));
  if (errors[0] && commands.length === 0) throw errors[0];
  const sources = changed.filter((path) => isWithin(top, path) && files.has(path) && languageOf(path).role === 'code');
  const gaps: Gap[] = [...new Set(errors.map(({ message }) => `A check did not run: ${message}`))].map((message) => ({
    code: 'not-run',
    message,
  }));
  if (leftOut.length > 0) {
    const message = `These have no change and were not checked, though they may use the changed code: ${someOf([...new Set(leftOut)], 10)}. Name one as cwd.`;
    gaps.push({ code: 'not-run', message });
  }
  if (commands.length === 0 && sources.length > 0) gaps.push(uncheckedGap(sources));
  return { commands, gaps, diff: diff.files, sources, isIncomplete: commands.length === 0 && sources.length > 0 };
}

export const uncheckedGap = (paths: readonly string[]): Gap => ({
  code: 'not-checked',
  message: `No type checker covered ${someOf(paths, 6)}.`,
});
