// Test commands: the right runner in the right folder, and names that stay text.
import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { commandLine, testCommands } from '../../../src/features/impact/runners.ts';
import { openProject } from '../../../src/project/project.ts';
import { createRepo } from '../../support/repo.ts';

async function linesFor(files, tests) {
  const project = await openProject(createRepo(files, { git: false }).root);
  onTestFinished(() => project.close());
  return (await testCommands(project, tests)).map(commandLine);
}

const method = { name: 'adds', suites: ['TaxTest'] };

test.each([
  [
    { 'package.json': '{"scripts":{"test":"jest"}}', 'ui/package.json': '{}' },
    { path: 'ui/a.test.js', name: "it's (ok)" },
    `npx --no-install jest --runTestsByPath ui/a.test.js '--testNamePattern=(it'\\''s \\(ok\\))$'`,
  ],
  [
    { 'api/package.json': '{"devDependencies":{"mocha":"1","eslint-plugin-jest":"1"}}' },
    { path: 'api/-x.test.js', name: '--bail' },
    "cd api && npx --no-install mocha ./-x.test.js '--grep=(--bail)$'",
  ],
  [{}, { path: 'tests/test_a.py', name: 'test_a', suites: ['Mixin'] }, 'python -m pytest tests/test_a.py'],
  [{ 'go.mod': '' }, { path: 'tax/a_test.go', name: 'TestA' }, "go test '-run=^(TestA)$' ./tax"],
  [{ 'go.mod': '' }, { path: 'a_test.go' }, 'go test .'],
  [{ 'tax/Cargo.toml': '' }, { path: 'tax/src/lib.rs', name: 'adds' }, 'cd tax && cargo test --no-fail-fast -- adds'],
  [
    { 'pom.xml': '', 'tax/pom.xml': '' },
    { path: 'tax/src/test/java/TaxTest.java', ...method },
    "mvn test --projects=./tax --also-make -Dsurefire.failIfNoSpecifiedTests=false '-Dtest=TaxTest#adds'",
  ],
  [
    { 'settings.gradle': '', gradlew: '', 'tax/build.gradle.kts': '' },
    { path: 'tax/src/test/TaxTest.kt', ...method },
    "./gradlew --project-dir=./tax test '--tests=*TaxTest.adds'",
  ],
  [{ Gemfile: '' }, { path: 'spec/tax_spec.rb', name: 'adds', line: 4 }, 'bundle exec rspec spec/tax_spec.rb:4'],
])('%j', async (files, one, line) => {
  expect(await linesFor({ ...files, [one.path]: '' }, [one])).toEqual([line]);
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
