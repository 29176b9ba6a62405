// How each test runner is recognised, and told to run some tests or all.

export interface TestToRun {
  path: string;
  /** Without it, the whole file runs. */
  name?: string;
  line?: number;
  suites?: readonly string[];
}

export interface Runner {
  name: string;
  /** Matches the path of a test that it can run. */
  files: RegExp;
  /** It runs in the nearest folder that has such a file. */
  manifest: RegExp;
  /** If set, the test's own text must match this, or a manifest above it must match `declared`. */
  imported?: RegExp;
  declared?: RegExp;
  /** A build's modules are run from its top, which is the furthest folder that has such a file. */
  top?: RegExp;
  /** Paths are from the folder in which it runs; no tests means all. `module` is the way from `top` to the manifest. */
  run(tests: readonly TestToRun[], where: { module: string; has(name: string): boolean }): string[];
}

/** What a title leaves to be filled in when it runs: `${size}`, `%s`, `$size`, and an escape. */
const PLACEHOLDER = /\$\{[^$}]*\}?|%[sdifjoOp#$%]|\$[\w.]+|\\(?:u\{\w+\}|u\w{4}|x\w\w|.)|\n/s;

const distinct = (items: readonly string[]): string[] => [...new Set(items)];
const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
/** So that no path is read as a flag, or as a file of arguments. */
const asPath = (path: string): string => (/^[-@+]/.test(path) ? `./${path}` : path);
const pathsOf = (tests: readonly TestToRun[]): string[] => distinct(tests.map(({ path }) => asPath(path)));
const areNamed = (tests: readonly TestToRun[]): boolean => tests.length > 0 && tests.every(({ name }) => name);
const namesOf = (tests: readonly TestToRun[]): string[] => distinct(tests.map(({ name = '' }) => name));

/** Runners match the titles of a test and its suites, joined. Between two placeholders, anything may stand. */
function titles(flag: string, tests: readonly TestToRun[], end = '$'): string[] {
  const patterns = namesOf(tests).map((name) => {
    const parts = name.trim().split(PLACEHOLDER).map(escaped);
    // A template may nest braces.
    return parts.length > 1 ? `${parts[0]}[^]*${parts.at(-1)?.replace(/^.*\}/s, '')}` : (parts[0] ?? '');
  });
  const space = namesOf(tests).some((name) => name !== name.trimEnd()) ? '\\s*' : '';
  return areNamed(tests) ? [`${flag}=(${patterns.join('|')})${space}${end}`] : [];
}

/** For runners that take `path:line`. */
const linesOf = (tests: readonly TestToRun[]): string[] =>
  distinct(tests.map(({ path, name, line }) => (name && line ? `${asPath(path)}:${line}` : asPath(path))));

/** The class, and the method if its name is plain enough for a filter. */
function methodOf({ path, name = '', suites = [] }: TestToRun): [type: string, method?: string] {
  const type = suites.length > 0 ? suites.join('$') : path.replace(/^.*\/|\.\w+$/g, '');
  return [type.replace(/[^\p{L}\p{N}_$]/gu, '*'), /^[\p{L}\p{N}_]+$/u.test(name) ? name : undefined];
}

const methodsOf = (tests: readonly TestToRun[], separator: string): string[] =>
  distinct(tests.map((test) => methodOf(test).filter(Boolean).join(separator)));

function pytestId({ path, name, suites = [] }: TestToRun): string {
  // An id that pytest does not collect, as in a mixin, would stop the whole run.
  const isCollected = suites.every((suite) => /^Test|Tests?(?:Case)?$/.test(suite));
  return name && isCollected ? [asPath(path), ...suites, name].join('::') : asPath(path);
}

const SCRIPT = { files: /\.[cm]?[jt]sx?$/, manifest: /^package\.json$/ };
const JVM = /\.(?:java|kt|groovy|scala)$/;
/** Never downloads a runner that is not installed. */
const NPX = ['npx', '--no-install'];

export const RUNNERS: readonly Runner[] = [
  {
    ...SCRIPT,
    name: 'vitest',
    imported: /['"]vitest['"]/,
    declared: /\bvitest\b/,
    run: (tests) => [...NPX, 'vitest', 'run', ...pathsOf(tests), ...titles('--testNamePattern', tests)],
  },
  {
    ...SCRIPT,
    name: 'jest',
    imported: /['"]@jest\/globals['"]/,
    declared: /(?<![\w/-])jest(?![\w-])/,
    run: (tests) => [
      ...NPX,
      'jest',
      ...(tests.length > 0 ? ['--runTestsByPath', ...pathsOf(tests)] : []),
      ...titles('--testNamePattern', tests),
    ],
  },
  {
    ...SCRIPT,
    name: 'mocha',
    imported: /['"]mocha['"]/,
    declared: /(?<![\w/-])mocha(?![\w-])/,
    run: (tests) => [...NPX, 'mocha', ...pathsOf(tests), ...titles('--grep', tests)],
  },
  {
    ...SCRIPT,
    name: 'node:test',
    imported: /['"]node:test['"]/,
    declared: /\bnode [^"]{0,200}--test\b/,
    run: (tests) => ['node', '--test', ...titles('--test-name-pattern', tests), ...pathsOf(tests)],
  },
  {
    ...SCRIPT,
    name: 'bun',
    imported: /['"]bun:test['"]/,
    declared: /"test": *"bun test\b/,
    run: (tests) => ['bun', 'test', ...distinct(tests.map(({ path }) => `./${path}`))],
  },
  {
    ...SCRIPT,
    name: 'playwright',
    imported: /['"]@playwright\/test['"]/,
    declared: /\bplaywright test\b/,
    run: (tests) => [...NPX, 'playwright', 'test', ...pathsOf(tests).map(escaped), ...titles('--grep', tests, '')],
  },
  {
    name: 'deno',
    files: SCRIPT.files,
    manifest: /^deno\.jsonc?$/,
    imported: /\bDeno\.test\b/,
    run: (tests) => ['deno', 'test', ...pathsOf(tests)],
  },
  {
    name: 'pytest',
    files: /\.py$/,
    manifest: /^(?:pyproject\.toml|pytest\.ini|setup\.(?:py|cfg)|tox\.ini)$/,
    run: (tests) => ['python', '-m', 'pytest', ...distinct(tests.map(pytestId))],
  },
  {
    name: 'go',
    files: /\.go$/,
    manifest: /^go\.mod$/,
    run: (tests) => [
      'go',
      'test',
      ...(areNamed(tests) ? [`-run=^(${namesOf(tests).map(escaped).join('|')})$`] : []),
      ...(tests.length > 0 ? distinct(tests.map(({ path }) => `./${path}`.replace(/\/[^/]*$/, ''))) : ['./...']),
    ],
  },
  {
    name: 'cargo',
    files: /\.rs$/,
    manifest: /^Cargo\.toml$/,
    run: (tests) => [
      ...['cargo', 'test', '--no-fail-fast'],
      ...(tests.length === 0 ? ['--workspace'] : []),
      ...(areNamed(tests) && namesOf(tests).every((name) => /^\w+$/.test(name)) ? ['--', ...namesOf(tests)] : []),
    ],
  },
  {
    name: 'maven',
    files: JVM,
    manifest: /^pom\.xml$/,
    top: /^pom\.xml$/,
    run: (tests, { module, has }) => [
      has('mvnw') ? './mvnw' : 'mvn',
      'test',
      ...(module ? [`--projects=./${module}`, '--also-make', '-Dsurefire.failIfNoSpecifiedTests=false'] : []),
      ...(tests.length > 0 ? [`-Dtest=${methodsOf(tests, '#').join(',')}`] : []),
    ],
  },
  {
    name: 'gradle',
    files: JVM,
    manifest: /^(?:build|settings)\.gradle(?:\.kts)?$/,
    top: /^settings\.gradle(?:\.kts)?$/,
    run: (tests, { module, has }) => [
      has('gradlew') ? './gradlew' : 'gradle',
      ...(module ? [`--project-dir=./${module}`] : []),
      'test',
      ...methodsOf(tests, '.').map((method) => `--tests=*${method}`),
    ],
  },
  {
    name: 'rspec',
    files: /_spec\.rb$/,
    manifest: /^Gemfile$/,
    run: (tests) => ['bundle', 'exec', 'rspec', ...linesOf(tests)],
  },
  {
    name: 'phpunit',
    files: /\.php$/,
    manifest: /^composer\.json$/,
    run: (tests) => [
      'vendor/bin/phpunit',
      ...(areNamed(tests) ? [`--filter=/::(${namesOf(tests).map(escaped).join('|')})\\b/`] : pathsOf(tests)),
    ],
  },
  {
    name: 'dotnet',
    files: /\.cs$/,
    manifest: /\.(?:csproj|slnx?)$/,
    run: (tests) => [
      'dotnet',
      'test',
      ...(tests.length > 0
        ? [
            '--filter',
            methodsOf(tests, '.')
              .map((method) => `FullyQualifiedName~${method.replace(/^.*\$/, '')}`)
              .join('|'),
          ]
        : []),
    ],
  },
  {
    name: 'swift',
    files: /\.swift$/,
    manifest: /^Package\.swift$/,
    run: (tests) => [
      'swift',
      'test',
      ...(areNamed(tests) ? [`--filter=${namesOf(tests).map(escaped).join('|')}`] : []),
    ],
  },
];
