// Test commands: the right runner in the right folder, and names that stay text.
import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { commandLine } from '../../src/ecosystems/command-line.ts';
import { ProjectFiles } from '../../src/ecosystems/project-files.ts';
import { selectAllTests, selectTests } from '../../src/ecosystems/test-commands.ts';
import { treeAt } from '../../src/platform/workspace/commit-tree.ts';
import { openProject } from '../../src/project/project.ts';
import { createRepo } from '../support/repo.ts';

async function linesFor(contents, tests) {
  const project = await openProject(createRepo(contents, { git: false }).root);
  onTestFinished(() => project.close());
  const files = new ProjectFiles(await treeAt(project));
  const selections =
    tests === 'all' ? await selectAllTests(project, files) : (await selectTests(project, files, tests)).selections;
  return selections.map(({ commands, cwd }) => commandLine(commands[0], cwd));
}

const scripts = (all, more) => ({ 'package.json': JSON.stringify({ scripts: all, ...more }) });
const method = { name: 'adds', suites: ['TaxTest'] };
const script = { path: 'test/a.test.js' };
const python = { path: 'shop/tests/test_a.py', name: 'test_a', suites: ['TaxTests'] };
const testCase = { [python.path]: 'import unittest\nclass TaxTests(unittest.TestCase): pass' };

test.each([
  [
    `npx --no-install jest --runTestsByPath ui/a.test.js '--testNamePattern=(it'\\''s \\(ok\\))$'`,
    { ...scripts({ test: 'jest' }), 'ui/package.json': '{}' },
    { path: 'ui/a.test.js', name: "it's (ok)" },
  ],
  [
    "cd api && npx --no-install mocha ./-x.test.js '--grep=(--bail)$'",
    { 'api/package.json': '{"devDependencies":{"mocha":"1","eslint-plugin-jest":"1"}}' },
    { path: 'api/-x.test.js', name: '--bail' },
  ],
  ['node --import tsx --test test/a.test.js', scripts({ test: 'node --import tsx --test "test/**/*.js"' }), script],
  [
    'node --experimental-vm-modules node_modules/jest/bin/jest.js --runTestsByPath test/a.test.js',
    scripts({ test: 'node --experimental-vm-modules node_modules/jest/bin/jest.js --watch' }),
    script,
  ],
  [
    'NODE_OPTIONS=--experimental-vm-modules npx --no-install jest --coverage=false --runTestsByPath test/a.test.js',
    scripts({ test: 'cross-env NODE_OPTIONS=--experimental-vm-modules jest' }, { jest: { coverageThreshold: {} } }),
    script,
  ],
  [
    'npx --no-install jest --config e2e.json --runTestsByPath test/a.e2e-spec.js',
    scripts({ test: 'jest', 'test:e2e': 'jest --config e2e.json' }),
    { path: 'test/a.e2e-spec.js' },
  ],
  ['npx --no-install mocha -r ./env.js test/a.test.js', scripts({ test: 'nyc mocha -r ./env.js test/' }), script],
  [
    'pnpm run test test/a.test.js',
    { ...scripts({ pretest: 'tsc', test: 'vitest run' }), 'pnpm-lock.yaml': '' },
    script,
  ],
  ['npm run test -- test/a.test.js', scripts({ test: 'STRIPE_MODE=x mocha' }), script],
  ['npm run test', scripts({ test: 'tsc && node --test dist/' }), script],
  [
    'npx --no-install vitest run --sequence.hooks stack test/a.test.js',
    scripts({ lint: 'eslint --plugin jest', coverage: 'vitest --coverage', test: 'vitest run --sequence.hooks stack' }),
    script,
  ],
  ['npm run test', scripts({ test: 'ng test' }, { devDependencies: { jest: '1' } }), script],
  [
    'npx --no-install cypress run --spec=cypress/e2e/a.cy.ts',
    scripts({ test: 'vitest' }),
    { path: 'cypress/e2e/a.cy.ts', name: 'a' },
  ],
  ['python -m pytest shop/tests/test_a.py', { [python.path]: 'class TaxTests: pass' }, python],
  [
    'poetry run pytest shop/tests/test_a.py::TaxTests::test_a',
    { ...testCase, 'poetry.lock': '', 'pytest.ini': '' },
    python,
  ],
  [
    'uv run pytest -n auto shop/tests/test_a.py',
    { 'pytest.ini': '', Makefile: 'test:\n\t@uv run pytest -n auto --cov shop shop/\n' },
    { path: python.path },
  ],
  ['python manage.py test shop.tests.test_a.TaxTests.test_a', { ...testCase, 'manage.py': 'import django' }, python],
  ['python -m unittest shop.tests.test_a.TaxTests.test_a', testCase, python],
  ["go test '-run=^(TestA)$' ./tax", { 'go.mod': '' }, { path: 'tax/a_test.go', name: 'TestA' }],
  ['go test -tags db .', { 'go.mod': '', Makefile: 'test:\n\tgo test -tags db ./...' }, { path: 'a_test.go' }],
  ['cd tax && cargo test --no-fail-fast -- adds', { 'tax/Cargo.toml': '' }, { path: 'tax/src/lib.rs', name: 'adds' }],
  ["mvn test '-Dtest=TaxTest,TaxTest$*'", { 'pom.xml': '' }, { path: 'src/test/java/TaxTest.java', ...method }],
  [
    "./gradlew --project-dir=./tax test '--tests=*TaxTest*'",
    { 'pom.xml': '', 'settings.gradle': '', gradlew: '', 'tax/build.gradle.kts': '' },
    { path: 'tax/src/test/TaxTest.kt', ...method },
  ],
  ['bundle exec rspec spec/tax_spec.rb:4', { Gemfile: '' }, { path: 'spec/tax_spec.rb', name: 'adds', line: 4 }],
  ['bin/rails test test/a_test.rb:4', { Gemfile: '', 'bin/rails': '' }, { path: 'test/a_test.rb', name: 'a', line: 4 }],
  [
    "vendor/bin/phpunit -c ci.xml '--filter=/::(adds)\\b/' tests/TaxTest.php",
    { 'composer.json': '{"scripts":{"test":"phpunit -c ci.xml tests"}}' },
    { path: 'tests/TaxTest.php', ...method },
  ],
])('%s', async (line, files, one) => {
  expect(await linesFor({ [one.path]: '', ...files }, [one])).toEqual([line]);
});

test('a test in a mixin runs under the classes that inherit it', async () => {
  const repo = createRepo({
    'pytest.ini': '',
    'tax.py': 'def levy(n):\n    return n\n',
    'tests/mixins.py': 'from tax import levy\nclass LevyTests:\n    def test_levy(self):\n        levy(1)\n',
    'tests/test_a.py': 'from tests.mixins import LevyTests\nclass TestOne(LevyTests):\n    pass\n',
  });
  const { commands } = await (await repo.open()).impact({ targets: ['levy'] });
  expect(commands).toMatchObject([{ line: 'python -m pytest tests/mixins.py tests/test_a.py::TestOne::test_levy' }]);
});

test('everything is run once for each runner, and a long list falls back to its files', async () => {
  const files = {
    'package.json': '{"devDependencies":{"vitest":"4"}}',
    'a.test.ts': '',
    'ui/package.json': '{"devDependencies":{"vitest":"4"}}',
    'ui/b.test.ts': '',
    'api/pyproject.toml': '',
    'api/tests/test_a.py': '',
    'test/fixtures/go.mod': '',
    'test/fixtures/a_test.go': '',
  };
  expect(await linesFor(files, 'all')).toEqual(['npx --no-install vitest run', 'cd api && python -m pytest']);
  const spaced = { ...files, 'a.test.ts': "it('two  spaces', () => {});" };
  expect(await linesFor(spaced, [{ path: 'a.test.ts', name: 'two spaces' }])).toEqual([
    'npx --no-install vitest run a.test.ts',
  ]);
  const many = Array.from({ length: 900 }, (_, index) => ({ path: 'a.test.ts', name: `case ${index}` }));
  expect(await linesFor(files, many)).toEqual(['npx --no-install vitest run a.test.ts']);
});

test.each(['node:test', 'vitest'])('%s runs just the named tests, whatever their titles hold', async (runner) => {
  const titles = ["'--help'", "'a.b (c) [d] | e*'", "'it\\'s $(true) %'", `\`of \${1 + 1} items\``];
  const repo = createRepo({
    'tax.mjs': 'export function levy(name) { console.log("ran", name); }\n',
    'checks.test.mjs': [
      `import { describe, it } from '${runner}';`,
      "import { levy } from './tax.mjs';",
      "describe('tax', () => {",
      ...titles.map((title, index) => `it(${title}, () => levy(${index}));`),
      "it('aXb c d', () => console.log('ran 9'));",
      '});',
    ].join('\n'),
    '.gitignore': 'node_modules\n',
  });
  symlinkSync(resolve('node_modules'), join(repo.root, 'node_modules'), 'junction');
  const [{ command, args }] = (await (await repo.open()).impact({ targets: ['levy'] })).commands;
  // Windows starts npx only through a shell.
  const own = command === 'npx' ? ['node_modules/vitest/vitest.mjs', ...args.slice(2)] : args;
  const env = { ...process.env, NO_COLOR: '1' };
  const { status, stdout } = spawnSync(process.execPath, own, { cwd: repo.root, encoding: 'utf8', env });
  expect([status, stdout.match(/(?<=ran )\d/g)]).toEqual([0, ['0', '1', '2', '3']]);
});
