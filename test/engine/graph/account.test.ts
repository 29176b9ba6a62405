// A trace accounts for every line that holds the name.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { rgPath } from '@vscode/ripgrep';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Budget } from '../../../src/core/budget.ts';
import { renderTrace } from '../../../src/engine/graph/render.ts';
import { FIXTURES } from '../../languages/fixture.ts';
import { createRepo, repoAt } from '../../support/repo.ts';

const open = (files) => createRepo(files, { git: false }).open();
const places = (lines) => lines.map(({ path, line }) => `${path}:${line}`);

async function textOf(lore, request) {
  const input = { direction: 'callers', depth: 1, ...request };
  return renderTrace(await lore.trace(input), input, new Budget(2000));
}

test('the sums equal those of rg -w, for real symbols in every language', async () => {
  const own = ['src/core', 'src/engine/indexer'].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => name.endsWith('.ts'))
      .map((name) => [`${folder}/${name}`, readFileSync(`${folder}/${name}`, 'utf8')]),
  );
  // A notebook is counted as its cells, without the outputs and metadata that rg sees.
  const samples = FIXTURES.filter(({ name }) => !name.startsWith('notebook')).flatMap(({ name, files }) =>
    Object.entries(files).map(([path, text]) => [`${name.replace(/\W/g, '_')}/${path}`, text]),
  );
  // Every third file is saved as on Windows.
  const saved = [...own, ...samples].map(([path, text], index) => [
    path,
    index % 3 === 0 ? `\ufeff${text.replaceAll('\n', '\r\n')}` : text,
  ]);
  const notes = 'count, écount, count_, count-down, 数count and count’s; flush·run\n';
  const repo = createRepo({ ...Object.fromEntries(saved), 'notes.md': notes, 'notes.xyz': notes }, { git: false });
  const lore = await repo.open();
  const { findings } = await lore.analyze({ query: 'MATCH (s:Symbol) RETURN s.path, s.line', limit: 10_000 });
  const rows = findings.map(({ text }) => text.split(' | '));
  expect(rows.length).toBeGreaterThan(800);
  const linesByRipgrep = (name) =>
    execFileSync(rgPath, ['--no-config', '--hidden', '--no-ignore', '-wFc', '--no-filename', '--', name, '.'], {
      cwd: repo.root,
      encoding: 'utf8',
    })
      .split('\n')
      .reduce((sum, count) => sum + Number(count), 0);
  let compared = 0;
  const property = fc.asyncProperty(fc.constantFrom(...rows), async ([path, line]) => {
    const { sums, mentions } = await lore.trace({ target: `${path}:${line}`, direction: 'references', limit: 10_000 });
    for (const { name, total, counts } of sums.filter(({ total }) => total > 0)) {
      expect([name, total]).toEqual([name, linesByRipgrep(name)]);
      expect(Object.values(counts).reduce((sum, count) => sum + count)).toBe(total);
      compared++;
    }
    if (sums.length !== 1) return;
    const { mention = 0, text = 0, comment = 0 } = sums[0].counts;
    const withWholeName = mentions.filter(({ reason }) => !reason.startsWith('a part of its'));
    expect(withWholeName).toHaveLength(mention + text + comment);
  });
  await fc.assert(property, { seed: 15, numRuns: 150 });
  expect(compared).toBeGreaterThan(120);
}, 120_000);

const SHOP = {
  'cart.py': `import os

class Cart:
    def total(self):
        """The total, with tax."""

class Order:
    def total(self):
        pass

def pay(cart: Cart, order: Order, anything):
    cart.total()
    order.total()
    anything.total()
    later(cart.total)
    os.total()
    getattr(cart, "total")
    print("the total is due")
    send(total=1)

def show(total):
    return total
`,
  'web/basket.tmpl': '<b>{{ cart.total }}</b>\n<p>Your total is here</p>\n',
  'README.md': 'Call total.\n',
};

test('each line is explained, and only the doubts are shown', async () => {
  const lore = await open(SHOP);
  expect(await textOf(lore, { target: 'Cart.total' })).toBe(`Callers of cart.py#Cart.total:
cart.py
12  cart.total()  | in pay

Possible, by name alone:
cart.py
14  anything.total()  | in pay

2 places (1 only possible)

Used without a call:
cart.py
15  later(cart.total)

Not linked:
web/basket.tmpl
1  <b>{{ cart.total }}</b>  | no grammar for this file
cart.py
17  getattr(cart, "total")  | a string that may name it

All 16 lines with total: 1 call, 1 use, 1 possible, 2 not linked, 1 definition, 2 of Order.total, 1 of a library, 2 local variables, 1 key or keyword, 2 in plain text, 2 in comments or docs.`);
  const { mentions } = await lore.trace({ target: 'Cart.total', direction: 'references', path: 'web' });
  expect(mentions.map(({ line, reason }) => [line, reason])).toEqual([
    [1, 'no grammar for this file'],
    [2, 'plain text'],
  ]);
});

test('two uses on one line are told apart, and an alias is counted too', async () => {
  const lore = await open({
    'a.ts': 'export class A { run() {} }\nexport class B { run() {} }\nexport function levy() {}\n',
    'b.ts': "import { A, B, levy as addTax } from './a';\nnew B().run(); new A().run();\nnew B().run();\naddTax();\n",
    'page.hbs': '{{addTax}}\n',
  });
  expect((await lore.trace({ target: 'A.run' })).sums).toEqual([
    { name: 'run', total: 4, counts: { call: 1, definition: 1, 'other-definition': 2 }, others: ['B.run'] },
  ]);
  const levy = await lore.trace({ target: 'levy' });
  expect(levy.sums.map(({ name, total }) => [name, total])).toEqual([
    ['levy', 2],
    ['addTax', 3],
  ]);
  expect(places(levy.mentions)).toEqual(['page.hbs:1']);
});

test('what the linker cannot follow is a mention, and never "none found"', async () => {
  const lore = await open({
    'app/helpers/prices_helper.rb': 'module PricesHelper\n  def price_tag(cents)\n  end\nend\n',
    'src/units.ts': 'export function weigh() {}\nexport function join() {}\n',
    'src/aliased.ts': "import { weigh } from 'unknown-alias/units';\nweigh();\n",
    'src/paths.ts': "import { join } from 'node:path';\njoin('a');\n",
    'jobs.py': 'def send_digest():\n    pass\n',
    'templates/digest.txt': 'Sent by {{ send_digest }}\n',
    'app/views/news/show.html.haml': '= link_to price_tag, url\n',
    'schedule.yaml': 'task: jobs.send_digest\n',
  });
  const mentionsOf = async (target) => places((await lore.trace({ target })).mentions);
  expect(await mentionsOf('price_tag')).toEqual(['app/views/news/show.html.haml:1']);
  expect(await mentionsOf('weigh')).toEqual(['src/aliased.ts:2', 'src/aliased.ts:1']);
  expect(await mentionsOf('send_digest')).toEqual(['schedule.yaml:1', 'templates/digest.txt:1']);
  expect((await lore.read({ targets: ['send_digest'] })).items[0].notes).toEqual([
    'no linked caller, but named in schedule.yaml and 1 more',
  ]);
  expect(await textOf(lore, { target: 'send_digest' })).not.toContain('none found');
  expect(await textOf(lore, { target: 'src/units.ts#join' })).toBe(
    'Callers of src/units.ts#join: none found.\nNo file imports its file by name, but code may load it with its whole folder.\nAll 3 lines with join: 1 definition, 2 of libraries.',
  );
});

test("a subclass's member may be meant on a value that is known only by a base from a library", async () => {
  const lore = await open({
    'a.py':
      'from lib import Model\nclass Base(Model): pass\nclass User(Base):\n    def greet(self): pass\ndef f(x: Base):\n    x.greet()\n',
  });
  const { edges, mentions } = await lore.trace({ target: 'greet' });
  expect(places([...edges.map(({ site }) => site), ...mentions])).toEqual(['a.py:6']);
});

test('withheld and masked text is neither shown nor counted', async () => {
  const lore = await open({
    'a.py': 'def Xk29fLq8():\n    pass\n',
    '.env': 'HOOK=Xk29fLq8\n',
    'settings.yaml': 'password: "Xk29fLq8-77Zp-Qw3r"\n',
  });
  const result = await lore.trace({ target: 'Xk29fLq8', direction: 'references' });
  expect(result).toMatchObject({ mentions: [], sums: [{ total: 1 }] });
});

test('a root that is only a part of its repository is named', async () => {
  const repo = createRepo({ 'lib/a.py': 'def f():\n    pass\n', 'main.py': 'from lib.a import f\nf()\n' });
  const { gaps } = await (await repoAt(`${repo.root}/lib`).open()).trace({ target: 'f' });
  expect(gaps.map(({ message }) => message).join()).toContain('lib/');
});

test('a call on another known type is no doubt, and the likeliest doubts come first', async () => {
  const lore = await open({
    'posts_controller.rb': 'class PostsController < ApplicationController\n  def create\n  end\nend\n',
    'post.rb': 'class Post < ApplicationRecord\nend\n',
    'seed.rb':
      'Post.create\nPost.create(title: 1)\nuser.posts.create(title: 1)\nthing.create\nposts_controller.create\n',
    'go.mod': 'module shop\n',
    'a.go': `package shop
import "os"
type User struct{}
func (User) Name() string { return "" }
type Tag struct{ os.File }
func names(u User, t Tag, f *os.File, e os.DirEntry) {
	u.Name()
	t.Name()
	f.Name()
	e.Name()
}
`,
  });
  const linesOf = async (target) => {
    const { edges, mentions } = await lore.trace({ target });
    return [...edges.map(({ site }) => site), ...mentions].map(({ line }) => line);
  };
  expect(await linesOf('PostsController.create')).toEqual([5, 4]);
  expect(await linesOf('User.Name')).toEqual([7]);
});

test('no other definition is silently taken for the one that was asked for', async () => {
  const lore = await open({
    'a.ts': 'export const cloudMode = process.env.CLOUD_MODE;\nexport function useStore() {}\n',
    'broken.py': 'def kept():\n    pass\n\nx = (\n    1 +\ndef (:\n    lost()\n',
    'plain.py': 'import os\n\ndef f():\n    pass\n',
  });
  await expect(lore.trace({ target: 'CLOUD_MODE' })).rejects.toThrow(/No definition is named CLOUD_MODE.*a\.ts:1/);
  const notesOn = async (target) => (await lore.trace({ target })).gaps.map(({ message }) => message).join();
  expect(await notesOn('use_store')).toContain('Nothing is spelled use_store');
  expect(await notesOn('useStore')).toBe('');
  expect(await notesOn('plain.py:1')).toContain('whole file');
  expect(await notesOn('broken.py:7')).toMatch(/The parser lost part of broken\.py/);
});

test("a parameter named like its type does not hide the type's use", async () => {
  const lore = await open({ 'a.go': 'package a\ntype setter interface{}\nfunc fill(setter setter) {}\n' });
  const { edges } = await lore.trace({ target: 'a.go:2', direction: 'references' });
  expect(places(edges.map(({ site }) => site))).toEqual(['a.go:3']);
});

test('a type variable is not called', async () => {
  const lore = await open({
    'a.py':
      'from typing import TypeVar\nT = TypeVar("T")\ndef log(): ...\ndef make(kind: type[T]):\n    log()\n    return kind()\n',
  });
  const { edges } = await lore.trace({ target: 'make', direction: 'callees' });
  expect(edges.map(({ to }) => to)).toEqual(['a.py#log']);
});

test("a library's base may call a method, or hand back the project's object", async () => {
  const lore = await open({
    'views.py': `from web import DetailView
class Order:
    def close(self): ...
class OrderView(DetailView):
    def get_queryset(self):
        self.object.close()
`,
    'go.mod': 'module a\n',
    'fs.go': 'package a\ntype Jail struct{}\nfunc (Jail) Unlink() {}\nfunc (Jail) unused() {}\n',
  });
  expect(places((await lore.trace({ target: 'Order.close' })).mentions)).toEqual(['views.py:6']);
  expect(await textOf(lore, { target: 'get_queryset' })).toContain('extends DetailView from outside the project');
  expect(await textOf(lore, { target: 'Unlink' })).toContain('may call it through an interface');
  expect(await textOf(lore, { target: 'unused' })).not.toContain('may call it');
});

test('a test may reach a private method by a cast or a spy', async () => {
  const lore = await open({
    'cart.ts': 'export class Cart { private addTax() {} }\n',
    'cart.test.ts':
      "import { Cart } from './cart';\n(new Cart() as unknown as Open).addTax();\nspyOn(Cart.prototype, 'addTax');\n",
    'other.test.ts': 'import { bill } from "billing";\nbill.addTax();\n',
  });
  expect(places((await lore.trace({ target: 'addTax' })).mentions)).toEqual(['cart.test.ts:2', 'cart.test.ts:3']);
});

test("a value that is imported from a library may stand for the project's object, but a module does not", async () => {
  const lore = await open({
    'models.py': 'class User:\n    def follow(self, other): ...\n',
    'views.py': 'import tailer\nfrom flask_login import current_user\ncurrent_user.follow(1)\ntailer.follow(1)\n',
  });
  expect(places((await lore.trace({ target: 'User.follow' })).mentions)).toEqual(['views.py:3']);
});

test('a call on a variable that a macro declares is a mention', async () => {
  const lore = await open({
    'Cargo.toml': '[package]\nname = "shop"\n',
    'src/lib.rs': `pub struct Cart;
impl Cart {
    pub fn new() -> Cart { Cart }
    pub fn build(&self) {}
}
macro_rules! check {
    ($name:ident) => {
        fn $name() {
            let cart = Cart::new();
            cart.build();
        }
    };
}
`,
  });
  expect(places((await lore.trace({ target: 'Cart.build', direction: 'callers' })).mentions)).toEqual([
    'src/lib.rs:10',
  ]);
});
