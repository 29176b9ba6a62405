// `impact`: from a change to its symbols, their dependents, the risk and the tests.
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { startGitHub } from '../../platform/forge/github.ts';
import { repoOn } from '../../platform/forge/server.ts';
import { createRepo } from '../../support/repo.ts';

const TAX = `// Rates.
export function levy(amount: number) {
  return amount * 0.2;
}

export function round(amount: number) {
  return Math.round(amount);
}
`;
const SHOP = {
  'package.json': '{ "devDependencies": { "vitest": "4" } }',
  'src/tax.ts': TAX,
  'src/till.ts': `import { levy, round } from './tax';
export function total(amount: number) {
  return round(amount + levy(amount));
}
export function receipt() {
  return total(1);
}
export function idle() {}
`,
  'test/tax.test.ts': `import { levy } from '../src/tax';
it('adds tax', () => levy(1));
`,
  'test/till.test.ts': `import { receipt } from '../src/till';
describe('receipts', () => {
  beforeEach(() => receipt());
  it('prints one', () => {});
});
`,
  'test/other.test.ts': "it('stands apart', () => {});\n",
};
const RAISED = { 'src/tax.ts': TAX.replace('0.2', '0.3') };

const names = ({ tests }) => tests.map(({ name }) => name);
const changes = ({ changed }) => changed.map(({ ref, change }) => `${ref} ${change}`);

test('the uncommitted changes, a symbol, a file and a base lead to dependents and tests', async () => {
  const repo = createRepo(SHOP);
  const lore = await repo.open();
  expect(await lore.impact()).toMatchObject({ changed: [], tests: [], risk: { level: 'none' } });
  repo.git('switch', '--quiet', '--create', 'work');
  repo.write(RAISED);
  const result = await lore.impact();
  expect(result).toMatchObject({
    changed: [{ ref: 'src/tax.ts#levy', change: 'modified' }],
    dependents: [
      { ref: 'src/till.ts#total', depth: 1, site: { line: 3, text: 'return round(amount + levy(amount));' } },
      { ref: 'src/till.ts#receipt', depth: 2 },
    ],
    risk: { level: 'low' },
    tests: [
      { path: 'test/tax.test.ts', name: 'adds tax', line: 2, certainty: 'exact' },
      { path: 'test/till.test.ts', name: 'prints one', suites: ['receipts'], via: 'src/till.ts#receipt' },
    ],
    commands: [{ runner: 'vitest', cwd: '.' }],
    gaps: [],
  });
  expect((await lore.impact({ targets: ['levy'] })).tests).toEqual(result.tests);
  expect(names(await lore.impact({ targets: ['src/tax.ts'] }))).toEqual(names(result));
  expect(await lore.impact({ limit: 1 })).toMatchObject({ tests: [{ name: 'adds tax' }], totals: { tests: 2 } });

  repo.commit('Raise the rate');
  repo.git('switch', '--quiet', 'main');
  repo.commit('Move on', { 'src/later.ts': 'export function later() {}\n' });
  repo.git('switch', '--quiet', 'work');
  repo.write({ 'src/new.ts': 'export function fresh() {}\n' });
  expect(changes(await lore.impact({ base: 'main' }))).toEqual(['src/tax.ts#levy modified', 'src/new.ts#fresh added']);

  await expect(lore.impact({ base: '--output=x' })).rejects.toMatchObject({ code: 'bad-revision' });
  await expect(lore.impact({ base: 'main', targets: ['levy'] })).rejects.toMatchObject({ code: 'invalid-input' });
  await expect(lore.impact({ targets: ['../outside/s.txt'] })).rejects.toMatchObject({ code: 'outside-root' });
  await expect(lore.impact({ targets: ['levvy'] })).rejects.toThrow('src/tax.ts#levy');
});

test('each kind of change has its risk', async () => {
  const repo = createRepo(SHOP);
  const lore = await repo.open();
  const after = (files) => {
    repo.write({ ...SHOP, ...files });
    return lore.impact();
  };
  const resaved = await after({ 'src/tax.ts': `\ufeff${TAX.replace('Rates', 'Duties').replaceAll('\n', '\r\n')}` });
  expect(resaved).toMatchObject({ changed: [], tests: [], risk: { level: 'low' } });

  const widened = await after({
    'src/tax.ts': TAX.replace('levy(amount: number', 'levy(amount: number, rate: number'),
  });
  expect(changes(widened)).toEqual(['src/tax.ts#levy signature']);
  expect(widened.risk).toMatchObject({
    level: 'medium',
    reasons: [expect.stringContaining('src/till.ts:3'), expect.anything()],
  });

  const running = await after({ 'src/tax.ts': `import './setup';\n${RAISED['src/tax.ts']}register(round);\n` });
  expect(changes(running)).toEqual(['src/tax.ts modified', 'src/tax.ts#levy modified']);
  const importing = await after({ 'src/tax.ts': `import './setup';\n${RAISED['src/tax.ts']}` });
  expect(changes(importing)).toEqual(['src/tax.ts#levy modified']);

  const bare = await after({ 'src/lone.ts': 'export function lone() {}\n' });
  expect(bare.risk).toEqual({ level: 'medium', reasons: ['no test was found to reach lone'] });
  repo.remove('src/lone.ts');

  const withoutRound = TAX.slice(0, TAX.indexOf('\nexport function round'));
  const deleted = await after({ 'src/tax.ts': withoutRound, 'src/till.ts': `// Moved down.\n${SHOP['src/till.ts']}` });
  expect(changes(deleted)).toEqual(['src/tax.ts#round deleted']);
  expect(deleted.broken.map(({ site }) => site.line)).toEqual([2, 4]);
  expect([deleted.risk.level, names(deleted)[0]]).toEqual(['high', 'prints one']);

  for (const source of ['./round', 'lodash']) {
    const till = SHOP['src/till.ts'].replace(
      ", round } from './tax';",
      ` } from './tax';\nimport { round } from '${source}';`,
    );
    const moved = await after({
      'src/tax.ts': withoutRound,
      'src/round.ts': 'export function round() {}\n',
      'src/till.ts': till,
    });
    expect(moved.broken).toEqual([]);
  }
  repo.remove('src/round.ts');

  repo.write(SHOP);
  repo.git('mv', 'src/tax.ts', 'src/duty.ts');
  const renamed = await lore.impact();
  expect(renamed.broken.map(({ site }) => `${site.path}:${site.line}`)).toEqual([
    'src/till.ts:1',
    'test/tax.test.ts:1',
  ]);
  expect(names(renamed).sort()).toEqual(['adds tax', 'prints one']);
});

test('tests are reached through dispatch, fixtures, hooks and set-up methods', async () => {
  const lore = await createRepo({
    'shop/__init__.py': '',
    'shop/core.py': `class Store:
    def flush(self): ...
class Disk(Store):
    def flush(self): ...
    def __len__(self): ...
def close(store: Store):
    store.flush()
def connect(): ...
def reset(): ...
def prepare(): ...
def test_client():
    connect()
`,
    'tests/conftest.py': `import pytest
from shop.core import connect, reset
@pytest.fixture
def test_database():
    return connect()
@pytest.fixture(autouse=True)
def clean():
    reset()
`,
    'tests/test_shop.py': `import unittest
from shop.core import Disk, close, prepare
def test_closes(store):
    close(store)
def test_saves(test_database): ...
def test_counts():
    assert len(Disk()) == 0
class TestOrders(unittest.TestCase):
    def setUp(self):
        prepare()
    def test_orders(self): ...
`,
  }).open();
  const testsOf = async (target) => names(await lore.impact({ targets: [target] }));
  expect((await testsOf('Disk.flush'))[0]).toBe('test_closes');
  expect(await testsOf('Disk.__len__')).toEqual(['test_counts']);
  expect(await testsOf('connect')).toEqual(['test_saves']);
  expect(await testsOf('reset')).toHaveLength(4);
  expect((await lore.impact({ targets: ['prepare'] })).commands[0].line).toBe(
    'python -m pytest tests/test_shop.py::TestOrders::test_orders',
  );
});

test('a test that shares words with the changed lines comes first', async () => {
  const titles = ['reads a header', 'keeps the order', 'rejects an expired coupon', 'handles nothing'];
  const source = 'export function check(cart) {\n  return cart.size;\n}\n';
  const repo = createRepo({
    'cart.js': source,
    'cart.test.js': `import { check } from './cart';\n${titles.map((title) => `it('${title}', () => check());\n`).join('')}`,
  });
  repo.write({ 'cart.js': source.replace('  return', '  if (cart.coupon.expired) return 0;\n  return') });
  const result = await (await repo.open()).impact();
  expect([names(result)[0], result.totals.tests]).toEqual(['rejects an expired coupon', 4]);
  expect(result.gaps).toMatchObject([{ code: 'no-runner' }]);
});

test('a walk that runs out of work says so', async () => {
  const callers = Array.from({ length: 700 }, (_, index) => `export function f${index}() { core(); }\n`).join('');
  const lore = await createRepo({ 'a.ts': `export function core() {}\n${callers}` }).open();
  expect(await lore.impact({ targets: ['core'] })).toMatchObject({
    totals: { dependents: 700 },
    gaps: [{ code: 'too-many' }],
  });
});

test('history gives the files that change along, and who knows them', async () => {
  const repo = createRepo(SHOP);
  for (const rate of ['0.3', '0.4'])
    repo.commit('Change the rate', { 'src/tax.ts': TAX.replace('0.2', rate), 'docs/rates.md': rate });
  expect(await (await repo.open()).impact({ targets: ['levy'] })).toMatchObject({
    companions: [{ path: 'docs/rates.md', together: 2, of: 3 }],
    people: [{ name: 'Test', commits: 3 }],
  });
});

test('a synced pull request is compared at its own commits, or else by its files', async () => {
  const forge = await startGitHub();
  const repo = repoOn(forge, { repo: createRepo(SHOP) });
  const base = repo.git('rev-parse', 'HEAD');
  repo.git('switch', '--quiet', '--create', 'work');
  const head = repo.commit('Raise the rate', RAISED);
  repo.git('switch', '--quiet', 'main');
  forge.world.pull({ base, head, paths: ['src/tax.ts'] });
  forge.world.pull({ base, paths: ['src/till.ts'] });
  const lore = await repo.open();
  await expect(lore.impact({ pr: 1 })).rejects.toThrow('codelore sync');
  await lore.sync();
  const exact = await lore.impact({ pr: 1 });
  expect([changes(exact), names(exact)[0]]).toEqual([['src/tax.ts#levy modified'], 'adds tax']);
  expect(exact.gaps).toMatchObject([{ code: 'other-revision' }]);
  const whole = await lore.impact({ targets: ['pr:2'] });
  expect([changes(whole), names(whole)]).toEqual([['src/till.ts target'], ['prints one']]);
  expect(whole.gaps).toMatchObject([{ code: 'missing-objects' }]);
});

test('a review shows the diff and what it newly calls, keeps to its budget, and shows no secret', async () => {
  const key = `ghp_${'a1B2c3'.repeat(6)}`;
  const repo = createRepo({ ...SHOP, '.env': 'A=1\n', '.mcpignore': 'private/\n' });
  repo.write({
    'src/till.ts': SHOP['src/till.ts'].replace('idle() {}', `idle() {\n  return levy('${key}');\n}`),
    '.env': 'A=hunter2\n',
    'private/plan.ts': 'export function takeover() {}\n',
    'src/long.ts': Array.from({ length: 900 }, (_, index) => `export const value${index} = ${index};\n`).join(''),
  });
  const { call } = await repo.mcp();
  const text = await call('impact', { review: true });
  expect(text).toContain('@@ 5 idle');
  expect(text).toContain('src/tax.ts#levy\n2  export function levy(amount: number) {');
  expect(text).toMatch(/\.\.\. \d+ more lines/);
  expect(text).not.toMatch(new RegExp(`${key}|hunter2|takeover|private/|\\.\\.\\. cut`));
  for (const budget of [200, 600, 2000])
    expect(encode(await call('impact', { review: true, budget })).length).toBeLessThanOrEqual(budget);
});

test('a docstring changes no definition, but any other string does', async () => {
  const code = (word) => `def told():
    r"""Says ${word} ("twice").

    More ${word}.
    """
    return '#('

def kept():
    text = """
${word}
"""

def passed():
    print(
        """${word}"""
    )

def last():
    '${word}'
`;
  const repo = createRepo({ 'a.py': code('one') });
  repo.write({ 'a.py': code('two') });
  const { changed } = await (await repo.open()).impact({});
  expect(changed.map(({ ref }) => ref)).toEqual(['a.py#kept', 'a.py#passed']);
});

test('a name that differs only in case is one person', async () => {
  const repo = createRepo({ 'a.ts': 'export const a = 0;\n' });
  for (const name of ['TEST', 'TeST'])
    repo.commit('Change', { 'a.ts': `export const a = '${name}';\n` }, `--author=${name} <test@example.com>`);
  const { people } = await (await repo.open()).impact({ targets: ['a.ts'] });
  expect(people).toMatchObject([{ name: 'TeST', commits: 3 }]);
});

test('a commit and a range are reviewed without a checkout', async () => {
  const repo = createRepo(SHOP);
  const first = repo.git('rev-parse', 'HEAD');
  repo.git('switch', '--quiet', '--create', 'work');
  const raised = repo.commit('Raise the levy', RAISED);
  repo.commit('Drop round', { 'src/tax.ts': RAISED['src/tax.ts'].replace(/\nexport function round.*/s, '') });
  repo.git('switch', '--quiet', 'main');
  repo.commit('Go on', { 'src/other.ts': 'export const other = 1;\n' });
  repo.write({ 'src/till.ts': '' });
  const lore = await repo.open();

  const one = await lore.impact({ targets: [`commit:${raised.slice(0, 7)}`], review: true });
  expect(changes(one)).toEqual(['src/tax.ts#levy modified']);
  expect(names(one)).toEqual(['adds tax', 'prints one']);
  expect(one.review.files[0].hunks[0].lines).toContain('+  return amount * 0.3;');
  expect(one.gaps.map(({ code }) => code)).toContain('other-revision');
  const range = await lore.impact({ base: 'main..work' });
  expect(changes(range)).toEqual(['src/tax.ts#round deleted', 'src/tax.ts#levy modified']);
  expect(range.broken.map(({ site }) => site.path)).toContain('src/till.ts');
  expect(changes(await lore.impact({ base: 'work...' }))).toEqual(['src/other.ts#other added']);
  expect(changes(await lore.impact({ targets: [`commit:${first}`] }))).toContain('src/tax.ts#levy added');
  await expect(lore.impact({ base: 'main..--output=x' })).rejects.toMatchObject({ code: 'bad-revision' });
  await expect(lore.impact({ targets: [`commit:${first}`, 'levy'] })).rejects.toThrow('one commit alone');
  expect(repo.git('status', '--porcelain', '--branch')).toBe('## main\n M src/till.ts');
});
