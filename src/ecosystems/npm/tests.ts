// Finds the script that runs a test file, and narrows it to the selected tests.
import { folderOf } from '../../platform/workspace/paths.ts';
import { commandsIn, isAssignment, needsShell, splitAssignments, type Words } from '../command-line.ts';
import { type ManifestContent, uses } from '../manifest.ts';
import { pathFrom } from '../project-files.ts';
import { splitRunnerCommand, type TestFile, type TestRules, type TestSuite, type TestToRun } from '../test-suite.ts';
import { managerOf, scriptsOf } from './commands.ts';
import { packageJson } from './manifest.ts';
import { CYPRESS, NPX, PLAYWRIGHT, RUNNERS, type Runner } from './test-runners.ts';

interface Script {
  name: string;
  runner: Runner;
  /** The words up to the runner's name, its options, and the words that select tests. */
  start: Words;
  options: Words;
  selectors: Words;
  /** The script does more than start the runner, so only the package manager can run it. */
  hasOtherSteps: boolean;
  /** Arguments that are added to the script reach the runner. */
  endsInRunner: boolean;
}

const TEST_SCRIPT = /test|spec|unit|e2e|integration|jest|mocha|\bcy|playwright|cov/;
const INTERACTIVE = /watch|debug|inspect|update|snap|open|\b(?:ui|dev|prod|staging)\b/;
/** These launchers add nothing that a subset of the tests needs. */
const PLAIN_LAUNCHER = /^(?:cross-env|env|npx|c8|nyc)$/;

function scriptsRunning(manifest: ManifestContent, runners: readonly Runner[]): Script[] {
  const scripts = scriptsOf(manifest);
  return Object.entries(scripts).flatMap(([name, body]) => {
    const commands = commandsIn(body);
    return commands.flatMap((words, index) =>
      runners.flatMap((runner): Script[] => {
        const parts = splitRunnerCommand(words, runner);
        const hasOtherSteps = commands.length > 1 || `pre${name}` in scripts || words.some(needsShell);
        if (!parts) return [];
        // `run` is a subcommand of vitest.
        const selectors = parts.selectors.filter((word) => word !== 'run');
        return [{ name, runner, ...parts, selectors, hasOtherSteps, endsInRunner: index === commands.length - 1 }];
      }),
    );
  });
}

/** A script such as `test:e2e` is chosen for tests with `e2e` in their path, and `test` for all others. */
function bestScript(scripts: readonly Script[], path: string): Script | undefined {
  const words = new Set(path.toLowerCase().split(/[^a-z\d]+/));
  const selects = (selector: string): boolean =>
    path.startsWith(
      selector
        .replace(/^\.\//, '')
        .replace(/[*{?].*/, '')
        .replace(/^\.$/, ''),
    );
  const score = ({ name, selectors }: Script): number =>
    8 * Number(selectors.length === 0 || selectors.some(selects)) +
    4 * Number(name.split(/[:_-]/).some((word) => !/^(?:tests?|spec|src)$/.test(word) && words.has(word))) +
    2 * Number(/^tests?$/.test(name)) +
    Number(name.includes('unit'));
  const usable = scripts.filter(
    ({ name }) => TEST_SCRIPT.test(name) && !INTERACTIVE.test(name) && !/^(?:pre|post)/.test(name),
  );
  return usable.toSorted((a, b) => score(b) - score(a))[0];
}

/**
 * Returns the runner and its options, to be started without the package manager, or undefined if a wrapper sets up the
 * run.
 */
function directCommand({ runner, start, options, selectors }: Script): Words | undefined {
  const words = start.filter((word) => !PLAIN_LAUNCHER.test(word));
  const { command } = splitAssignments(words);
  const [program = ''] = command;
  // On mocha's command line a setup file is listed like a test file, so it must be kept.
  const kept = [
    ...options,
    ...selectors.filter((word) => /(?:setup|helper|bootstrap|init)\w*\.[cm]?[jt]s$/.test(word)),
  ];
  if (/^(?:node|tsx)$/.test(program)) return [...words, ...(runner.name === 'vitest' ? ['run'] : []), ...kept];
  const own = runner.command.filter((word) => !NPX.includes(word));
  const isRunnerItself = program.replace(/^.*\/_?/, '') === own[0];
  return isRunnerItself ? [...words.filter(isAssignment), ...runner.command, ...kept] : undefined;
}

/** The runner that the file itself indicates. Browser tests may be next to unit tests and import nothing. */
function runnerIndicatedBy({ path, text, files }: TestFile): Runner | undefined {
  const imported = RUNNERS.find((runner) => runner.imported.test(text));
  if (imported) return imported;
  if (/\.cy\.\w+$|(?:^|\/)cypress\//.test(path)) return CYPRESS;
  const hasPlaywright = files.above(path, PLAYWRIGHT.config ?? /^$/).length > 0;
  return hasPlaywright && /\(\{[^}]*\bpage\b[^}]*\}\) ?=>/.test(text) ? PLAYWRIGHT : undefined;
}

/** The index shortens long titles, joins white space and masks secrets. A runner would not match such a title. */
function isAsWritten({ name = '' }: TestToRun, text: string): boolean {
  // A subtest of node:test runs only if its parent is selected too.
  if (/\bt\.test\(/.test(text)) return false;
  return !text || !name.includes(' ') || [`'`, '"', '`'].some((quote) => text.includes(name + quote));
}

async function suiteFor(
  file: TestFile,
  cwd: string,
  runner: Runner,
  manager: string,
  script?: Script,
): Promise<TestSuite> {
  const { files, text } = file;
  const configs = [
    ...(runner.config ? files.inFolder(cwd, runner.config) : []),
    ...files.inFolder(cwd, packageJson.file),
  ];
  const settings = await Promise.all(configs.map((path) => files.text(path)));
  const demandsCoverage = settings.some((source) => /\b(?:coverageThreshold|thresholds)\b/.test(source));
  const isComponentTest = runner === CYPRESS && /\bcy\.mount\(/.test(text);
  const added = [
    ...(demandsCoverage && runner.noCoverage ? [runner.noCoverage] : []),
    ...(isComponentTest ? ['--component'] : []),
  ];
  const direct = script && !script.hasOtherSteps ? directCommand(script) : undefined;
  return {
    runner: runner.name,
    cwd,
    canSelect: (test) => isAsWritten(test, text),
    commands(tests) {
      const selected = tests.length > 0 ? [...added, ...runner.files(tests)] : added;
      const narrowed = (start: Words): Words => {
        const names = runner.names?.(tests) ?? [];
        // Node takes no options after the files.
        return runner.name === 'node:test' ? [...start, ...names, ...selected] : [...start, ...selected, ...names];
      };
      if (!script) return [narrowed(runner.command)];
      // Files can be appended to a script only if it selects none itself. Titles cannot, since a shell would interpret
      // them.
      const canAdd = script.endsInRunner && script.selectors.length === 0 && tests.length > 0;
      const through = (program: string): Words => [
        ...[program, 'run', script.name],
        ...(canAdd ? [...(program === 'npm' ? ['--'] : []), ...selected] : []),
      ];
      return [
        ...(direct && tests.length > 0 ? [narrowed(direct)] : []),
        ...[...new Set([manager, 'npm'])].map(through),
      ];
    },
  };
}

async function suiteOf(file: TestFile): Promise<TestSuite | undefined> {
  const { path, text, files } = file;
  if (/\bDeno\.test\b/.test(text)) return undefined;
  const shown = runnerIndicatedBy(file);
  const candidates = shown ? [shown] : RUNNERS.filter((runner) => runner !== CYPRESS && runner !== PLAYWRIGHT);
  const packages = await files.parseAll(files.above(path, packageJson.file), packageJson.read);
  const inherits = (name: string): boolean => files.above(path, /lock/).some((lock) => lock.endsWith(name));
  const manager =
    [...packages.values()].flatMap((one) => managerOf(one, () => false) ?? [])[0] ??
    managerOf(undefined, inherits) ??
    'npm';
  for (const [manifestPath, manifest] of packages) {
    const cwd = folderOf(manifestPath);
    const script = bestScript(scriptsRunning(manifest, candidates), pathFrom(cwd, path));
    if (script) return suiteFor(file, cwd, script.runner, manager, script);
    const isConfigured = !!shown?.config && files.inFolder(cwd, shown.config).length > 0;
    const installed = candidates.find(({ dependency }) => isConfigured || (dependency && uses(manifest, dependency)));
    // The package's test script may start a runner in an unknown way, so the whole script runs.
    if (!shown && scriptsOf(manifest).test) {
      const commands = [...new Set([manager, 'npm'])].map((program) => [program, 'run', 'test']);
      return { runner: manager, cwd, commands: () => commands };
    }
    if (installed) return suiteFor(file, cwd, installed, manager);
  }
  return shown && suiteFor(file, folderOf([...packages.keys()][0] ?? ''), shown, manager);
}

export const tests: TestRules = { files: /\.[cm]?[jt]sx?$/, suiteOf };
