// Runs selected tests with pytest, Django's runner or unittest, whichever the project uses.
import { foldersAbove } from '../../languages/paths.ts';
import type { Words } from '../command-line.ts';
import type { ManifestContent } from '../manifest.ts';
import { pathFrom } from '../project-files.ts';
import {
  asPath,
  declaredCommand,
  distinct,
  type RunnerSyntax,
  type TestFile,
  type TestRules,
  type TestSuite,
  type TestToRun,
} from '../test-suite.ts';
import { managerOf, pytestCommand, usesPytest } from './commands.ts';
import { INI_FILE, MANIFESTS } from './manifest.ts';

const PROJECT_FILE = /^(?:pyproject\.toml|pytest\.ini|setup\.(?:py|cfg)|tox\.ini|Pipfile|manage\.py)$/;

const PYTEST: RunnerSyntax = {
  start: /(?:^|[ /])pytest$/,
  valueOptions:
    /^-[kmpcnoWr]$|^--(?:ds|tb|dist|rootdir|ignore(?:-glob)?|deselect|maxfail|cov(?:-[\w-]+)?(?<!branch|append)|junit-?xml|import-mode|color|durations|timeout|browser|log-level)$/,
  unwanted: /^--cov|^-k|^-f$|^--(?:looponfail|lf|last-failed)/,
};
const DJANGO: RunnerSyntax = {
  start: /(?:^|[ /])manage\.py test$/,
  valueOptions:
    /^-[vpkt]$|^--(?:settings|pythonpath|verbosity|pattern|tag|exclude-tag|testrunner|top-level-directory)$/,
  unwanted: /^-k/,
};

/** A test of a class can be named only if pytest collects that class: by its name, or as a subclass of a TestCase. */
function isCollected({ suites = [] }: TestToRun, text: string): boolean {
  const bases = (name: string): string => text.split(`class ${name}(`)[1]?.split(')', 1)[0] ?? '';
  return (
    !text.includes('__test__') && suites.every((name) => name.startsWith('Test') || /TestCase\b/.test(bases(name)))
  );
}

const pytestId = ({ path, name, suites = [] }: TestToRun): string =>
  name ? [asPath(path), ...suites, name].join('::') : asPath(path);

/** The dotted name by which unittest and Django select a module, or a test in it. */
function dottedName({ path, name, suites = [] }: TestToRun): string {
  const module = path
    .replace(/(?:\/__init__)?\.py$/, '')
    .replace(/^-+/, '')
    .split('/');
  return [...module, ...(name && suites.length > 0 ? [...suites, name] : [])].join('.');
}

/** If a whole file is selected, its individual tests are left out. */
function selectors(tests: readonly TestToRun[], nameOf: (test: TestToRun) => string): string[] {
  const whole = new Set(tests.flatMap(({ path, name }) => (name ? [] : path)));
  return distinct(tests.map((test) => nameOf(whole.has(test.path) ? { path: test.path } : test)));
}

/** The words of one of pytest's settings, in INI or TOML. */
function settingOf(settings: string, name: string): string[] {
  const value = new RegExp(`^${name}[ \\t]*=(.*(?:\\r?\\n[ \\t]+.*)*)`, 'm').exec(settings)?.[1] ?? '';
  return value.replace(/#.*/g, '').match(/[^\s"',=[\]]+/g) ?? [];
}

/** Whether a run of all tests collects this module's doctests. */
function collectsDoctests(path: string, settings: string, stated: Words = []): boolean {
  const options = [...settingOf(settings, 'addopts'), ...stated.flatMap((word) => word.split('='))];
  const holds = (place: string): boolean =>
    `./${path}/`.startsWith(`./${place}/`.replace(/^(?:\.\/)+/, './').replace(/\/+$/, '/'));
  const roots = settingOf(settings, 'testpaths');
  return (
    options.includes('--doctest-modules') &&
    (roots.length === 0 || roots.some(holds)) &&
    !options.some((word, index) => options[index - 1] === '--ignore' && holds(word))
  );
}

async function suiteOf({ path, text, files, statedIn }: TestFile): Promise<TestSuite> {
  const folders = foldersAbove(path);
  const manifests: ManifestContent[] = [];
  for (const { file, read } of MANIFESTS)
    manifests.push(...(await files.parseAll(files.above(path, file), read)).values());
  const inherits = (name: string): boolean => folders.some((folder) => files.has(folder, name));
  const manager = managerOf({ inherits, manifests });
  const inEnvironment = (...words: string[]): Words[] => [...(manager ? [[manager, 'run', ...words]] : []), words];
  const settingsFiles = [...files.above(path, INI_FILE), ...files.above(path, /^pyproject\.toml$/)];
  const settings = (await Promise.all(settingsFiles.map((one) => files.text(one)))).join('\n');
  const suite = (
    runner: string,
    cwd: string,
    starts: readonly Words[],
    nameOf: (test: TestToRun) => string,
  ): TestSuite => ({
    runner,
    cwd,
    commands: (tests) => starts.map((start) => [...start, ...selectors(tests, nameOf)]),
  });

  const djangoFolder = files.folderWith(path, /^manage\.py$/);
  const isDjango =
    djangoFolder !== undefined && /\bdjango\b/i.test(await files.text(files.above(path, /^manage\.py$/)[0] ?? ''));
  const hasPytest =
    usesPytest({ has: inherits, manifests }) ||
    /^\[(?:tool:)?pytest\]/m.test(settings) ||
    /^(?:import|from) pytest\b/m.test(text);
  if (isDjango) {
    const stated = declaredCommand(await statedIn(djangoFolder), DJANGO);
    if (stated.length > 0 || !hasPytest)
      return suite('django', djangoFolder, [...stated, ...inEnvironment('python', 'manage.py', 'test')], dottedName);
  }
  const cwd = files.folderWith(path, PROJECT_FILE) ?? files.folderWith(path, /^requirements.*\.txt$/) ?? '';
  const stated = declaredCommand(await statedIn(cwd), PYTEST);
  if (!hasPytest && stated.length === 0 && /\bunittest\b/.test(text) && !/^(?:async )?def test/m.test(text))
    return suite('unittest', cwd, inEnvironment('python', '-m', 'unittest'), dottedName);
  // A subset of the tests cannot meet a coverage threshold.
  const added = /^[^#\n]*--cov\b/m.test(settings) ? ['--no-cov'] : [];
  const starts = [...stated, ...[manager, undefined].map((one) => pytestCommand(one).split(' '))];
  return {
    ...suite(
      'pytest',
      cwd,
      starts.map((start) => [...start, ...added]),
      pytestId,
    ),
    canSelect: (test) => isCollected(test, text),
    runsExamples: collectsDoctests(pathFrom(cwd, path), settings, stated[0]),
  };
}

export const tests: TestRules = { files: /\.py$/, examples: /^[ \t]*>>> /m, suiteOf };
