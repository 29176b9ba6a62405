// What `impact` and the checks of an edit say of lines that no edge links, and how they word their answers.

import { expect, test } from 'vitest';
import { Budget } from '../../../src/core/budget.ts';
import { renderEdit } from '../../../src/features/edit/render.ts';
import { renderImpact } from '../../../src/features/impact/render.ts';
import { createRepo } from '../../support/repo.ts';

const PRICES = 'def price_tag(cents):\n    return cents\n\ndef name():\n    pass\n';
const SHOP = {
  'prices.py': PRICES,
  'user.py': 'class User:\n    def name(self):\n        pass\n',
  'templates/item.liquid': '<h1>{{ user.name }}</h1>\n<p>{{ price_tag(item) }}</p>\n',
};
const places = (lines) => lines.map(({ path, line }) => `${path}:${line}`);

test('deleting or renaming what a template still names is a finding, and moving it is none', async () => {
  const lore = await createRepo(SHOP).open();
  const plan = (...changes) => lore.edit({ changes, dryRun: true, format: false });
  const rename = { op: 'replace', path: 'prices.py', old: 'price_tag', text: 'price_label' };
  expect((await plan(rename)).findings).toMatchObject([{ check: 'callers', ref: 'templates/item.liquid:2' }]);
  expect((await plan(rename, { ...rename, path: 'templates/item.liquid' })).findings).toEqual([]);
  expect((await plan({ op: 'move', path: 'prices.py', to: 'money.py' })).findings).toEqual([]);
  // The template may well mean the method that remains.
  const common = await plan({ op: 'replace', path: 'prices.py', old: 'def name', text: 'def title' });
  expect(common).toMatchObject({
    findings: [],
    gaps: [{ message: expect.stringContaining('templates/item.liquid:1') }],
  });
});

test('an edit words a finding once, however many places it has', async () => {
  const uses = 'from prices import price_tag\nprice_tag(1)\nprice_tag(2)\n';
  const lore = await createRepo({ 'prices.py': PRICES, 'a.py': uses, 'b.py': uses }).open();
  const changes = [{ op: 'replace', path: 'prices.py', old: 'price_tag', text: 'price_label' }];
  const text = renderEdit(await lore.edit({ changes, format: false }), {}, new Budget(1000));
  expect(text).toContain(
    'callers: each of these still uses price_tag, which is gone or no longer exported\n  a.py:1,2,3\n  b.py:1,2,3',
  );
});

test('impact lists the mentions of a target, and of what was deleted', async () => {
  const repo = createRepo(SHOP);
  const lore = await repo.open();
  expect(places((await lore.impact({ targets: ['price_tag'] })).mentions)).toEqual(['templates/item.liquid:2']);
  repo.write({ 'prices.py': 'def name():\n    pass\n' });
  const { mentions, risk } = await lore.impact();
  expect([places(mentions), risk.level]).toEqual([['templates/item.liquid:2'], 'high']);
});

test.each([
  ['a.rb', 'def go\n  if !(x = find(1))\n  end\nend\n', 'x =', 'y =', 'modified'],
  ['a.rb', 'def go a\n  find(1)\nend\n', 'go a', 'go a, b', 'signature'],
  ['a.rb', 'def go?(a)\n  find(1)\nend\n', '(a)', '(a, b)', 'signature'],
  ['a.js', 'export const go = a => find(1);\n', '(1)', '(2)', 'modified'],
  ['a.js', 'export const go = async (a) => find(1);\n', '(a)', '(a, b)', 'signature'],
  ['a.ts', 'export function go<T extends () => void>(a: T) {}\n', 'a: T', 'a: T, b: T', 'signature'],
  ['a.go', 'package a\n\nfunc (t T) Go(a int) {}\n', 'a int', 'a string', 'signature'],
  ['a.scala', 'object A {\n  def go = find(1)\n}\n', '(1)', '(2)', 'modified'],
])('in %s %j, changing %j to %j counts as %s', async (path, text, old, fresh, change) => {
  const repo = createRepo({ [path]: text });
  repo.write({ [path]: text.replace(old, fresh) });
  expect((await (await repo.open()).impact()).changed).toMatchObject([{ change }]);
});

test('the answer names each test once, and gives a risk and advice that can be acted on', async () => {
  const users = Array.from({ length: 20 }, (_, index) => [
    `use${index}.py`,
    'from items import Item\n\ndef use():\n    Item()\n',
  ]);
  const items = 'class Item:\n    name: str\n\n@app.get("/")\ndef read_item():\n    return 1\n';
  const repo = createRepo({
    ...Object.fromEntries(users),
    'pyproject.toml': '[project]\nname = "a"\ndependencies = ["pytest"]\n',
    'items.py': items,
    'tests/test_items.py': 'def test_read_item(client):\n    client.get("/" + "")\n',
  });
  const lore = await repo.open();
  const textOf = async (request) => renderImpact(await lore.impact(request), request, new Budget(1500));
  const text = await textOf({ targets: ['read_item'] });
  expect(text.match(/test_read_item/g)).toHaveLength(1);
  expect(text).not.toMatch(/no test was found|Known to/);
  expect(await textOf({ targets: ['Item'] })).toMatch(/For more, name fewer `targets`/);
  repo.write({ 'items.py': items.replace('name: str', 'name: str\n    size: int = 0') });
  expect((await lore.impact()).risk.level).toBe('low');
});

test.each([
  [
    'a member that moves to a subclass',
    'class Base:\n    def title(self): pass\n    def show(self):\n        self.title()\nclass Page(Base):\n    pass\n',
    'class Base:\n    def show(self):\n        self.title()\nclass Page(Base):\n    def title(self): pass\n',
  ],
  [
    "a stand-in that gives way to a library's class",
    'class Fake:\n    def send(self): pass\ndef signal():\n    return Fake()\ndone = signal()\ndone.send()\n',
    'from blinker import signal\ndone = signal()\ndone.send()\n',
  ],
  [
    'a fallback for an import that is no longer optional',
    'try:\n    import dotenv\nexcept ImportError:\n    dotenv = None\ndotenv.load()\n',
    'import dotenv\ndotenv.load()\n',
  ],
  [
    "a moved method on a line that also calls a library's method of its name",
    'import os\nclass A:\n    def read(self): pass\nos.read(A().read())\n',
    'import os\nclass B:\n    def read(self): pass\nclass A(B):\n    pass\nos.read(A().read())\n',
  ],
  ["a name that only a test's string holds", 'def list_orders(): pass\n', 'x = 1\n'],
])('no caller is left behind by %s', async (_, before, after) => {
  const lore = await createRepo({ 'a.py': before, 'tests/test_a.py': "NAMES = ['list_orders']\n" }).open();
  const changes = [{ op: 'replace', path: 'a.py', old: before, text: after }];
  const { findings } = await lore.edit({ changes, dryRun: true, format: false });
  expect(findings.filter(({ check }) => check === 'callers')).toEqual([]);
});

test('no caller is left behind by a function that the language itself supplies', async () => {
  const own = 'func min(a, b int) int { return a }\n';
  const lore = await createRepo({ 'a.go': `package a\n${own}func f() int { return min(1, 2) }\n` }).open();
  const changes = [{ op: 'replace', path: 'a.go', old: own, text: '' }];
  expect((await lore.edit({ changes, dryRun: true, format: false })).findings).toEqual([]);
});
