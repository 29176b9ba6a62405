// JavaScript's test runners: how to recognise each one, and how to make it run selected tests.
import type { Words } from '../command-line.ts';
import { areNamed, distinct, escapeRegex, namesOf, pathsOf, type RunnerSyntax, type TestToRun } from '../test-suite.ts';

export interface Runner extends RunnerSyntax {
  name: string;
  /** Matches the text of a test file that certainly uses this runner. */
  imported: RegExp;
  /** The package that installs it. */
  dependency?: string;
  /** Matches the names of its configuration files. */
  config?: RegExp;
  /** The command that starts it directly, without a script. */
  command: Words;
  /** The option that turns off coverage, since a subset of the tests cannot meet its thresholds. */
  noCoverage?: string;
  files(tests: readonly TestToRun[]): Words;
  names?(tests: readonly TestToRun[]): Words;
}

/** The parts of a title that are filled in at run time: `${size}`, `%s`, `$size`, and an escape. */
const PLACEHOLDER = /\$\{[^$}]*\}?|%[sdifjoOp#$%]|\$[\w.]+|\\(?:u\{\w+\}|u\w{4}|x\w\w|.)|\n/s;

/** Runners match the joined titles of a test and its suites. Any text may come between two placeholders. */
const byTitle =
  (flag: string, end = '$') =>
  (tests: readonly TestToRun[]): Words => {
    const patterns = namesOf(tests).map((name) => {
      const parts = name.trim().split(PLACEHOLDER).map(escapeRegex);
      // A template string may contain nested braces.
      return parts.length > 1 ? `${parts[0]}[^]*${parts.at(-1)?.replace(/^.*\}/s, '')}` : (parts[0] ?? '');
    });
    const space = namesOf(tests).some((name) => name !== name.trimEnd()) ? '\\s*' : '';
    return areNamed(tests) ? [`${flag}=(${patterns.join('|')})${space}${end}`] : [];
  };

const options = (names: string): RegExp => new RegExp(`^--?(?:${names.replaceAll(' ', '|')})$`);
const withValues = (names: string): RegExp => new RegExp(`^--?(?:${names.replaceAll(' ', '|')})(?:=|$)`);
/** Never downloads a runner that is not installed. */
export const NPX = ['npx', '--no-install'];

export const CYPRESS: Runner = {
  name: 'cypress',
  imported: /\bcy\.(?:visit|get|mount|contains|request)\(/,
  config: /^cypress\.(?:config\.\w+|json)$/,
  command: [...NPX, 'cypress', 'run'],
  start: /\bcypress run$/,
  valueOptions: options('b browser c config C config-file e env P project r reporter o reporter-options s spec'),
  unwanted: withValues('s spec record parallel'),
  files: (tests) => [`--spec=${pathsOf(tests).join(',')}`],
};

export const PLAYWRIGHT: Runner = {
  name: 'playwright',
  imported: /['"]@playwright\/test['"]/,
  config: /^playwright\.config\.\w+$/,
  command: [...NPX, 'playwright', 'test'],
  start: /\bplaywright test$/,
  valueOptions: options('c config project reporter j workers retries timeout g grep grep-invert browser output trace'),
  unwanted: withValues('ui debug headed u update-snapshots g grep'),
  files: (tests) => pathsOf(tests).map(escapeRegex),
  names: byTitle('--grep', ''),
};

/** For a test that imports no runner, the first of these that the package has installed is used. */
export const RUNNERS: readonly Runner[] = [
  {
    name: 'vitest',
    imported: /['"]vitest['"]/,
    dependency: 'vitest',
    config: /^vite(?:st)?\.(?:config|workspace)\.\w+$/,
    command: [...NPX, 'vitest', 'run'],
    start: /(?:^|[ /])vitest(?:\.mjs)?$/,
    valueOptions: options(
      'c config r root dir environment mode pool project reporter outputFile exclude t testNamePattern workspace browser.name',
    ),
    unwanted: withValues('w watch ui run u update coverage[\\w.]* t testNamePattern passWithNoTests'),
    noCoverage: '--coverage.enabled=false',
    files: pathsOf,
    names: byTitle('--testNamePattern'),
  },
  {
    name: 'jest',
    imported: /['"]@jest\/globals['"]/,
    dependency: 'jest',
    config: /^jest\.config\.\w+$/,
    command: [...NPX, 'jest'],
    start: /(?:^|[ /])jest(?:\.js)?$|\b(?:react-scripts|craco|react-app-rewired) test$/,
    valueOptions: options(
      'c config env testEnvironment rootDir roots preset w maxWorkers reporters selectProjects projects testMatch testRegex testPathPatterns? testPathIgnorePatterns setupFiles setupFilesAfterEnv globalSetup globalTeardown coverage[A-Z]\\w+ collectCoverageFrom t testNamePattern',
    ),
    unwanted: withValues(
      'watch watchAll u updateSnapshot coverage\\w* collectCoverage\\w* t testNamePattern testPathPatterns? passWithNoTests o onlyChanged',
    ),
    noCoverage: '--coverage=false',
    files: (tests) => ['--runTestsByPath', ...pathsOf(tests)],
    names: byTitle('--testNamePattern'),
  },
  {
    name: 'mocha',
    imported: /['"]mocha['"]/,
    dependency: 'mocha',
    config: /^\.mocharc\./,
    command: [...NPX, 'mocha'],
    start: /(?:^|[ /])(?:_|ts-)?mocha(?:\.js)?$/,
    valueOptions: options(
      'r require import loader R reporter O reporter-options? u ui t timeout s slow config package file extension exclude ignore g grep f fgrep n node-option globals? j jobs spec p project compilers opts',
    ),
    unwanted: withValues('w watch spec'),
    files: pathsOf,
    names: byTitle('--grep'),
  },
  {
    name: 'node:test',
    imported: /['"]node:test['"]/,
    command: ['node', '--test'],
    start: /(?:^| )--test$/,
    valueOptions: options(
      'import r require loader experimental-loader C conditions env-file test-reporter test-reporter-destination test-name-pattern test-concurrency test-timeout tsconfig',
    ),
    unwanted: withValues('watch experimental-test-coverage test-coverage-\\w+ test-name-pattern test-update-snapshots'),
    files: pathsOf,
    names: byTitle('--test-name-pattern'),
  },
  {
    name: 'bun',
    imported: /['"]bun:test['"]/,
    command: ['bun', 'test'],
    start: /\bbun test$/,
    valueOptions: options('preload timeout t test-name-pattern env-file tsconfig-override jsx-import-source'),
    unwanted: withValues('watch coverage'),
    files: (tests) => distinct(tests.map(({ path }) => `./${path}`)),
  },
  {
    name: 'ava',
    imported: /['"]ava['"]/,
    dependency: 'ava',
    command: [...NPX, 'ava'],
    start: /(?:^| )ava$/,
    valueOptions: options('config T timeout m match c concurrency node-arguments'),
    unwanted: withValues('w watch u update-snapshots'),
    files: pathsOf,
  },
  PLAYWRIGHT,
  CYPRESS,
];
