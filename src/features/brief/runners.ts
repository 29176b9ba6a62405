// The commands that each build system offers, and how a project's documents may spell them.
import type { Manifest } from '../../ecosystems/manifest.ts';

export const PURPOSES = ['build', 'test', 'lint', 'typecheck', 'format', 'dev'] as const;

export type Purpose = (typeof PURPOSES)[number];

export interface Offer {
  command: string;
  /** Matches the whole of a documented command that does the same job. */
  spelling?: RegExp;
}

export type Offers = Partial<Record<Purpose, Offer | false>>;

/** One folder of the project. */
export interface Folder {
  has(name: string): boolean;
  /** Whether it or a folder above has that file, as a workspace's lock file. */
  inherits(name: string): boolean;
  manifest: Manifest | undefined;
  text: string;
}

const SCRIPT_NAMES: Record<Purpose, string[]> = {
  build: ['build', 'compile'],
  test: ['test', 'tests', 'test:unit', 'test-unit'],
  lint: ['lint', 'vet'],
  typecheck: ['typecheck', 'type-check', 'check:types', 'types'],
  format: ['format', 'fmt'],
  dev: ['dev', 'start', 'serve'],
};

const FLAGS = String.raw`(?: --?[a-zA-Z][\w=.-]*)*`;
const offer = (command: string, spelling?: string): Offer => ({
  command,
  spelling: spelling ? new RegExp(`^${spelling}$`) : undefined,
});

function named(names: readonly string[], run: string, spelled = run): Offers {
  return Object.fromEntries(
    PURPOSES.flatMap((purpose) => {
      const name = SCRIPT_NAMES[purpose].find((known) => names.includes(known));
      return name ? [[purpose, offer(`${run} ${name}`, `${spelled} ${name}`)]] : [];
    }),
  );
}

const scriptsOf = ({ manifest }: Folder): string[] =>
  Object.entries(manifest?.scripts ?? {}).flatMap(([name, body]) => (body.includes('no test specified') ? [] : name));
const targetsOf = ({ text }: Folder): string[] =>
  [...text.matchAll(/^([\w-]+) ?:(?![:=]?=)/gm)].map((match) => match[1] ?? '');
const uses = ({ manifest }: Folder, tool: string): boolean =>
  !!manifest?.tools?.includes(tool) || !!manifest?.dependencies.some(({ name }) => name.startsWith(tool));

function node(folder: Folder): Offers {
  const locks = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
  const declared = folder.manifest?.tools?.find((tool) => /^(?:npm|pnpm|yarn|bun)$/.test(tool));
  const manager = declared ?? Object.entries(locks).find(([lock]) => folder.inherits(lock))?.[1];
  // `bun test` is Bun's own runner, not the script.
  const spelled = manager === 'bun' ? 'bun run' : `(?:${manager ?? 'npm|pnpm|yarn'})(?: run)?`;
  return named(scriptsOf(folder), `${manager ?? 'npm'} run`, spelled);
}

function python(folder: Folder): Offers {
  const locks = { 'uv.lock': 'uv', 'poetry.lock': 'poetry', 'pdm.lock': 'pdm', Pipfile: 'pipenv' };
  const manager = Object.entries(locks).find(([lock]) => folder.inherits(lock))?.[1];
  const run = manager ? `${manager} run ` : '';
  const spelled = '(?:(?:uv|poetry|pdm|pipenv|hatch) run )?(?:python3? -m )?';
  const hasPytest = uses(folder, 'pytest') || folder.has('pytest.ini') || folder.has('conftest.py');
  const tox = (uses(folder, 'tox') || folder.has('tox.ini')) && offer(`${run}tox`);
  const django = (command: string): Offer | false =>
    folder.has('manage.py') && offer(`${run}python manage.py ${command}`);
  return {
    build:
      folder.text.includes('[build-system]') &&
      offer(manager && manager !== 'pipenv' ? `${manager} build` : 'python -m build'),
    test: hasPytest ? offer(`${run}pytest`, `${spelled}pytest${FLAGS}(?: tests/?)?`) : django('test') || tox,
    lint: uses(folder, 'ruff') ? offer(`${run}ruff check`) : uses(folder, 'flake8') && offer(`${run}flake8`),
    typecheck: uses(folder, 'mypy')
      ? offer(`${run}mypy${/^files ?=/m.test(folder.text) ? '' : ' .'}`)
      : uses(folder, 'pyright') && offer(`${run}pyright`),
    dev: django('runserver'),
  };
}

function cargo({ manifest }: Folder): Offers {
  const all = manifest?.members?.length ? ' --workspace' : '';
  return {
    build: offer(`cargo build${all}`),
    test: offer(`cargo test${all}`, `cargo (?:test|nextest run)${FLAGS}`),
    lint: offer(`cargo clippy${all}`, `cargo clippy${FLAGS}(?: -- -D warnings)?`),
    format: offer('cargo fmt --all'),
  };
}

function go({ has }: Folder): Offers {
  return {
    build: offer('go build ./...'),
    test: offer('go test ./...', String.raw`go test${FLAGS} \./\.\.\.`),
    lint: offer(has('.golangci.yml') || has('.golangci.yaml') ? 'golangci-lint run' : 'go vet ./...'),
  };
}

function maven({ has, text }: Folder): Offers {
  const mvn = has('mvnw') ? './mvnw' : 'mvn';
  const spelled = (goals: string): string => String.raw`(?:mvn|\./mvnw)(?: -[BqU])*(?: clean)? (?:${goals})`;
  const linter = ['spotless', 'checkstyle'].find((plugin) => text.includes(`${plugin}-`));
  return {
    build: offer(`${mvn} package`, spelled('package|install')),
    test: offer(`${mvn} test`, spelled('test|verify')),
    lint: !!linter && offer(`${mvn} ${linter}:check`),
  };
}

function gradle({ inherits }: Folder): Offers {
  const run = inherits('gradlew') ? './gradlew' : 'gradle';
  return {
    build: offer(`${run} build`),
    test: offer(`${run} test`, String.raw`(?:gradle|\./gradlew)(?: clean)? (?:test|check)`),
  };
}

function ruby(folder: Folder): Offers {
  const test = folder.has('bin/rails') ? 'bin/rails test' : folder.has('Rakefile') && 'bundle exec rake test';
  const command = uses(folder, 'rspec') ? 'bundle exec rspec' : test;
  return {
    test: !!command && offer(command, '(?:bundle exec |bin/)(?:rspec|rake(?: test| spec)?|rails test)'),
    lint: uses(folder, 'rubocop') && offer('bundle exec rubocop'),
  };
}

const plain = (build: string, test: string) => (): Offers => ({ build: offer(build), test: offer(test) });

/** By the name of the file that calls for it. Where several offer a command, the earlier one's is the project's. */
export const RUNNERS: readonly (readonly [file: RegExp, offers: (folder: Folder) => Offers])[] = [
  [/^(?:GNUm|[Mm])akefile$/, (folder) => named(targetsOf(folder), 'make')],
  [/^\.?[Jj]ustfile$/, (folder) => named(targetsOf(folder), 'just')],
  [/^Cargo\.toml$/, cargo],
  [/^go\.mod$/, go],
  [/^pom\.xml$/, maven],
  [/^build\.gradle(?:\.kts)?$/, gradle],
  [/^(?:pyproject\.toml|setup\.py|Pipfile|[\w-]*requirements[\w.-]*\.txt)$/, python],
  [/^Gemfile$/, ruby],
  [
    /^composer\.json$/,
    (folder) => ({
      test: uses(folder, 'phpunit/') && offer('vendor/bin/phpunit'),
      ...named(scriptsOf(folder), 'composer'),
    }),
  ],
  [/^mix\.exs$/, plain('mix compile', 'mix test')],
  [/^package\.json$/, node],
  [
    /^deno\.jsonc?$/,
    (folder) => ({ test: offer('deno test'), lint: offer('deno lint'), ...named(scriptsOf(folder), 'deno task') }),
  ],
  [
    /^pubspec\.yaml$/,
    (folder) => ({ test: offer(uses(folder, 'flutter') ? 'flutter test' : 'dart test'), lint: offer('dart analyze') }),
  ],
  [/\.(?:slnx?|csproj|fsproj)$/, plain('dotnet build', 'dotnet test')],
  [/^Package\.swift$/, plain('swift build', 'swift test')],
  [/^build\.sbt$/, plain('sbt compile', 'sbt test')],
  [/^build\.zig$/, plain('zig build', 'zig build test')],
  [/^stack\.yaml$/, plain('stack build', 'stack test')],
  [/\.cabal$/, plain('cabal build', 'cabal test')],
  [/^MODULE\.bazel$/, plain('bazel build //...', 'bazel test //...')],
  [/^CMakeLists\.txt$/, plain('cmake -B build && cmake --build build', 'ctest --test-dir build')],
];
