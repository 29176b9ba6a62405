// Running tests, and reading failures. The fixtures are what the runners really printed, less links and some of their own stack frames.
import { readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { readTestReport } from '../../../src/ecosystems/toolchains.ts';
import { pathFinder } from '../../../src/features/run/printed-paths.ts';
import { createRepo } from '../../support/repo.ts';

const PATHS = `src/cart.js src/cart.test.js src/broken.test.js cart.py tests/test_cart.py cart/cart.go cart/main_test.go
  tax/main_test.go src/lib.rs tests/cart.rs test/tax.test.js shop/test_tax.py src/test/java/shop/TaxTest.java
  spec/tax_spec.rb test/tax_test.rb tests/TaxTest.php`.split(/\s+/);
const JAVA = 'src/test/java/shop/TaxTest.java:11';
const junit = (nameOf) => [
  '2 failed, 0 passed',
  `${JAVA} ${nameOf(0)}: java.lang.AssertionError: expected:<6> but was:<9>`,
  `${JAVA} ${nameOf(1)}: java.lang.AssertionError: expected:<8> but was:<12>`,
];
const GO = [
  'cart/main_test.go:7 TestFirst/two_prices: got 2, want 3',
  'cart/main_test.go:12 TestEmpty from cart/cart.go:4: panic: runtime error: index out of range [0] with length 0 [recovered, repanicked]',
  'tax/main_test.go:6 TestRate: no rate',
];
const EXPECTED = {
  mocha: ['1 failed, 0 passed', 'test/tax.test.js:5 tax > doubles: AssertionError [ERR_ASSERTION]: 9 == 6'],
  node: ['1 failed, 0 passed', "test/tax.test.js:6 doubles: '9 == 6'"],
  django: [
    '1 failed, 0 passed',
    'shop/test_tax.py:6 test_doubles (shop.test_tax.TaxTests.test_doubles): AssertionError: 9 != 6',
  ],
  'maven-2': junit((n) => `doubles[${n}](shop.TaxTest)`),
  'maven-3': junit((n) => `shop.TaxTest.doubles[${n}]`),
  gradle: [
    '2 failed, 0 passed',
    ...[0, 1].map((n) => `${JAVA} TaxTest > [${n}] > doubles[${n}]: java.lang.AssertionError at TaxTest.java:11`),
  ],
  rspec: ['1 failed, 0 passed', 'spec/tax_spec.rb:4 Tax doubles: Failure/Error: expect(Tax.tax(3)).to eq 6'],
  minitest: ['1 failed, 0 passed', 'test/tax_test.rb:5 TaxTest#test_doubles: Expected: 6'],
  phpunit: [
    '1 failed, 0 passed',
    'tests/TaxTest.php:4 TaxTest::testDoubles: Failed asserting that 9 is identical to 6.',
  ],
  vitest: [
    '3 failed, 1 passed',
    "src/broken.test.js:1 src/broken.test.js: Error: Cannot find module './missing.js'",
    'src/cart.test.js:5 total > adds prices: AssertionError: expected 2 to be 5 // Object.is equality',
    'src/cart.test.js:8 total > takes null from src/cart.js:2: Error: no prices',
    'src/cart.test.js:8 total > takes undefined from src/cart.js:2: Error: no prices',
  ],
  jest: [
    '3 failed, 1 passed',
    'src/cart.test.js:5 total › adds prices: expect(received).toBe(expected) // Object.is equality',
    'src/cart.test.js:8 total › takes null from src/cart.js:2: no prices',
    'src/cart.test.js:8 total › takes undefined from src/cart.js:2: no prices',
    "src/broken.test.js:1 Test suite failed to run: Cannot find module './missing.js' from 'src/broken.test.js'",
  ],
  pytest: [
    '4 failed, 1 passed',
    'tests/test_cart.py:11 TestTotal::test_adds: assert 2 == 5',
    "tests/test_cart.py:15 test_takes[no - list] from cart.py:2: TypeError: object of type 'NoneType' has no len()",
    "tests/test_cart.py:15 test_takes[a::b] from cart.py:2: TypeError: object of type 'float' has no len()",
    'tests/test_cart.py:6 test_stored: RuntimeError: no store',
  ],
  go: ['2 failed, 0 passed', ...GO],
  'go-verbose': ['2 failed, 0 passed', ...GO],
  cargo: [
    '2 failed, 1 passed',
    'src/lib.rs:9 tests::adds: assertion `left == right` failed',
    'tests/cart.rs:4 empty: is empty',
  ],
};

it.each(Object.entries(EXPECTED))('names the failures of %s with their lines', (runner, expected) => {
  const output = readFileSync(`test/features/run/fixtures/${runner}.txt`, 'utf8').replaceAll('\r', '');
  const { failed, passed, failures } = readTestReport(output, pathFinder(resolve('/shop'), resolve('/shop'), PATHS));
  const lines = failures.map(
    ({ path, line, name, origin, message }) =>
      `${path}:${line} ${name}${origin ? ` from ${origin}` : ''}: ${message.split('\n')[0]}`,
  );
  expect([`${failed} failed, ${passed} passed`, ...lines]).toEqual(expected);
});

it.each([
  'ok  \tshop\t0.002s [no tests to run]',
  '?   \tshop\t[no test files]',
  'test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 2 filtered out; finished in 0.00s',
  '[INFO] --- maven-surefire-plugin:3.2.5:test (default-test) @ tax ---\n[INFO] BUILD SUCCESS',
  '> Task :test NO-SOURCE',
  '  0 passing (1ms)',
  'Ran 0 tests in 0.000s',
  '0 examples, 0 failures',
  'No tests executed!',
])('sees that no test ran in %j', (output) => {
  expect(readTestReport(output, () => undefined)).toMatchObject({ passed: 0, failed: 0 });
});

it("finds a workspace package's file from the path that its runner prints", () => {
  const find = pathFinder(resolve('/shop'), resolve('/shop'), ['web/src/a.test.js', 'web/b.js', 'api/b.js']);
  expect([find('src/a.test.js'), find('b.js'), find('node_modules/x/b.js')]).toEqual([
    'web/src/a.test.js',
    undefined,
    undefined,
  ]);
  expect(readTestReport('Compiled in 2s\n', find)).toBeUndefined();
});

it('runs only the tests that a change affects, with the real vitest', async () => {
  const test = (name) =>
    `import { expect, it } from 'vitest';\nimport { ${name} } from './${name}.js';\nit('${name} doubles', () => {\n  expect(${name}(3)).toBe(6);\n});\n`;
  const source = (name, body) => `export function ${name}(n) {\n  return ${body};\n}\n`;
  const repo = createRepo({
    'package.json': JSON.stringify({ type: 'module', devDependencies: { vitest: '*' } }),
    'vitest.config.js': "export default { cacheDir: '.cache', test: { pool: 'threads' } };",
    '.gitignore': 'node_modules\n.cache\n',
    'tax.js': source('tax', 'n * 2'),
    'tax.test.js': test('tax'),
    'fee.js': source('fee', '0'),
    'fee.test.js': test('fee'),
  });
  symlinkSync(resolve('node_modules'), join(repo.root, 'node_modules'), 'junction');
  const { call } = await repo.mcp(['--approval', 'never']);
  expect(await call('run', { tests: 'affected' })).toMatch(/^No test is known to reach/);
  repo.write({ 'tax.js': source('tax', 'n + 2') });
  expect(await call('run', { tests: 'affected' })).toMatch(
    /^\$ vitest run tax.test.js .*\nexit 1 in .*: 1 test failed, 0 passed\ntax.test.js:4 {2}tax doubles\n> AssertionError: expected 5 to be 6/,
  );
  repo.write({ 'tax.js': source('tax', 'n + n') });
  expect(await call('run', { tests: 'affected' })).toMatch(/\nexit 0 in .*: 1 test passed(?:\nnote.*)*$/);
});

it("runs the project's own command for all tests", async () => {
  const repo = createRepo({
    'package.json': JSON.stringify({ scripts: { test: 'node check.js' } }),
    'check.js': "console.log('checked')",
  });
  const { runs } = await (await repo.open()).run({ tests: 'all' });
  expect(runs).toMatchObject([{ line: 'npm run test', status: 0, output: expect.stringContaining('checked') }]);
  await expect((await createRepo({ 'a.txt': '' }).open()).run({ tests: 'all' })).rejects.toThrow('No test command');
});

it('never takes running no test for a pass', async () => {
  const repo = createRepo({
    'README.md': 'Shop\n',
    'tax.mjs': 'export const tax = (n) => n * 2;\n',
    'fee.mjs': 'export const fee = (n) => n;\n',
    'tax.test.mjs':
      "import { it } from 'node:test';\nimport { tax } from './tax.mjs';\nit('taxes', { skip: true }, () => tax(1));\n",
  });
  const lore = await repo.open();
  repo.write({ 'README.md': 'A shop\n' });
  expect(await lore.run({ tests: 'affected' })).toMatchObject({ ok: true, runs: [] });
  repo.write({ 'fee.mjs': 'export const fee = (n) => -n;\n' });
  expect(await lore.run({ tests: 'affected' })).toMatchObject({ ok: false, runs: [] });
  repo.write({ 'tax.mjs': 'export const tax = (n) => n * 3;\n' });
  const { status, stdout } = await repo.cli(['run', '--tests', 'affected']);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/exit 0 .*: no test ran, so this is not a pass/)]);
});

it('runs the tests of every part of a project, or of the part that cwd names', async () => {
  const part = (name) => ({
    [`${name}/package.json`]: JSON.stringify({ scripts: { test: 'node a.test.js' } }),
    [`${name}/a.test.js`]: '',
  });
  const lore = await createRepo({ ...part('api'), ...part('web') }).open();
  const linesIn = async (cwd) => (await lore.run({ tests: 'all', cwd })).runs.map(({ line }) => line);
  expect(await linesIn('.')).toEqual(['cd api && npm run test', 'cd web && npm run test']);
  expect(await linesIn('web')).toEqual(['cd web && npm run test']);
});

it.each([
  ['saved as UTF-16', {}, (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['marked -diff', { '.gitattributes': 'tax.mjs -diff\n' }, (text) => text],
])('runs the tests that an edit of a file %s affects', async (_, settings, saved) => {
  const source = (body) => saved(`export function tax(n) {\n  return ${body};\n}\n`);
  const test = (name) =>
    `import { it } from 'node:test';\nimport { ${name} } from './${name}.mjs';\nit('works', () => ${name}(1));\n`;
  const repo = createRepo({
    ...settings,
    'tax.mjs': source('n * 2'),
    'tax.test.mjs': test('tax'),
    'fee.mjs': 'export const fee = (n) => n;\n',
    'fee.test.mjs': test('fee'),
  });
  repo.write({ 'tax.mjs': source('n.no.such') });
  const { ok, runs } = await (await repo.open()).run({ tests: 'affected' });
  expect([ok, runs.map(({ line }) => line.match(/\w+\.test\.mjs/g))]).toEqual([false, [['tax.test.mjs']]]);
});
