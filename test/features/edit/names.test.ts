// The checks for undefined names, missing imports, unknown members and missing fields, and what an answer says it checked.
import { describe, expect, it } from 'vitest';
import { project, replace, write } from './support.ts';

async function checker(files) {
  const opened = await project(files);
  await opened.lore.index({ vectors: false });
  const dryRun = (...changes) => opened.lore.edit({ changes, dryRun: true });
  const found = async (...changes) =>
    (await dryRun(...changes)).findings.map(({ check, ref, text }) => `${check} ${ref} ${text}`);
  return { ...opened, dryRun, found };
}

describe('TypeScript', () => {
  const FILES = {
    'package.json': '{ "dependencies": { "orm": "1" } }',
    'cart.ts': `export interface Item {
  price: number;
  note?: string;
}
export class Cart {
  add(item: Item) {}
}
export class Gift extends Cart {
  wrap() {}
}
export const tax = (n: number) => n;
`,
    'shop.ts': `import { Cart, type Item } from './cart';
export const free: Item[] = [{ price: 0 }];
export const copy: Item = { ...free[0] };
export const fill = (cart: Cart) => cart.add({ price: 1 });
export const old = wasNeverDefined();
`,
    'globals.d.ts': 'declare const BUILD: string;\n',
    'tag.tsx': 'export function Tag({ text }: { text: string; children: string }) {}\n',
  };
  const adding = (text) => replace('shop.ts', 'export const old', `${text}\nexport const old`);

  it('finds each kind, and nothing that was there before', async () => {
    const { found } = await checker(FILES);
    expect(
      await found(adding('totl(tax(1));\nnew Cart().ad();\nfill(new Cart()).x;\nconst a: Item = { note: "" };')),
    ).toEqual([
      'fields shop.ts:8 lacks price, which Item requires',
      'names shop.ts:5 uses totl, which is not defined',
      'imports shop.ts:5 uses tax without importing it; cart.ts:11 defines it',
      'members shop.ts:6 uses ad, which Cart does not have',
    ]);
    expect(await found(replace('shop.ts', '{ Cart, type Item }', '{ type Item }'))).toEqual([
      'imports shop.ts:4 uses Cart without importing it; cart.ts:5 defines it',
    ]);
    expect(await found(replace('cart.ts', '  note?', '  count: number;\n  note?'))).toEqual(
      [2, 4].map((line) => `fields shop.ts:${line} lacks count, which Item requires`),
    );
    expect(await found(write('page.tsx', "import { Tag } from './tag';\nexport default <Tag>new</Tag>;\n"))).toEqual([
      'fields page.tsx:2 lacks text, which its type requires',
    ]);
  });

  it('passes valid code that the linker cannot follow', async () => {
    const { found } = await checker(FILES);
    const valid = `import { Model } from 'orm';
type Flags<T> = { [K in keyof T]: T[K] extends Promise<infer V> ? V : RequestInit };
class Row extends Model { m() { this.save(); } }
class Bag { [key: string]: any; m() { this.any; } }
enum Kind { A = 'a' }
const upper = (kind: Kind) => kind.toUpperCase();
const isGift = (cart: Cart) => true;
export const f = function again(cart: Cart) { if (isGift(cart)) cart.wrap(); again(cart); fetch(BUILD); };
// @ts-expect-error
const b: Item = {};
const c: Partial<Item> = {}, d = {} as Item;`;
    expect(await found(adding(valid))).toEqual([]);
    expect(await found(replace('cart.ts', '  note?', '  count?: number;\n  note?'))).toEqual([]);
  });

  it('does not judge names where they are imported automatically, and says so', async () => {
    const { dryRun } = await checker({ 'package.json': '{ "devDependencies": { "nuxt": "4" } }' });
    const { findings, files, gaps } = await dryRun(write('a.ts', 'export const a = useHead();\n'));
    expect([findings, files[0].checks.includes('names')]).toEqual([[], false]);
    expect(gaps).toMatchObject([{ code: 'unknown-names', message: expect.stringMatching(/useHead.*nuxt/) }]);
  });
});

it('checks a JavaScript module, but not a script that shares names with its page', async () => {
  const { found } = await checker({ 'setup.js': 'export {};\nwindow.Shop = {};\n' });
  const text = 'class A { m() { this.n(); this.late; Shop.x; Chart(); } }\nnew A().late = 1;\n';
  expect(await found(write('a.js', `export ${text}`))).toEqual([
    'names a.js:1 uses Chart, which is not defined',
    'members a.js:1 uses n, which A does not have',
  ]);
  expect(await found(write('a.js', 'Chart();\n'))).toEqual([]);
});

it('checks Python', async () => {
  const { found } = await checker({
    'cart.py': `import json
from dataclasses import dataclass

@dataclass
class Item:
    price: int
    note: str = ""

class Cart:
    def __init__(self, owner):
        self.items = json.loads(owner)
`,
    'shop.py': 'from cart import Cart, Item\n\nfree = Item(0)\n# more\n',
  });
  const adding = (text) => found(replace('shop.py', '# more', text));
  expect(await adding('totl(json.dumps(1))\nCart(1).itms\nItem(note="")\nCart()')).toEqual([
    'fields shop.py:6 lacks price, which Item requires',
    'fields shop.py:7 lacks owner, which Cart requires',
    'names shop.py:4 uses totl, which is not defined',
    'imports shop.py:4 uses json without importing it; cart.py:1 imports it',
    'members shop.py:5 uses itms, which Cart does not have',
  ]);
  expect(await found(replace('cart.py', '    note', '    count: int\n    note'))).toEqual([
    'fields shop.py:3 lacks count, which Item requires',
  ]);
  const valid = `def first[T](cart: Cart, rest: T):
    global seen
    seen = cart.items
    match rest:
        case [one, *others]: print(one, others, seen, KeyError)
    if hasattr(cart, "x"): cart.x
    return Item(**rest), Item(price=1)
class Lazy:
    def __getattr__(self, name): return self.anything
    @property
    def size(self): ...
    @size.setter
    def size(self, value): ...`;
  expect(await adding(valid)).toEqual([]);
  expect(await adding('from os.path import *\njoin()')).toEqual([]);
});

it('lets an override go if a library base still has the method', async () => {
  const method = '    def get(self, key):\n        return super().get(key)\n';
  const { found } = await checker({ 'a.py': `class Session(dict):\n    kept = True\n${method}\nSession().get(1)\n` });
  expect(await found(replace('a.py', method, ''))).toEqual([]);
});

it('checks Go, where only a literal without keys can lack a field', async () => {
  const { found, write: save } = await checker({
    '.gitignore': '*.pb.go\n',
    'go.mod': 'module example.com/shop\n',
    'cart/cart.go': 'package cart\n\nimport "fmt"\n\ntype Item struct {\n\tPrice int\n}\n\nvar _ = fmt.Sprint()\n',
    'main.go':
      'package main\n\nimport "example.com/shop/cart"\n\nvar a, b = []cart.Item{{1}}, cart.Item{Price: 1}\n\n// more\n',
  });
  const adding = (text) => found(replace('main.go', '// more', text));
  expect(await adding('var c = totl(fmt.Sprint(), b.Prise, cart.New(), cart.Item{Cost: 1})')).toEqual([
    'names main.go:7 uses totl, which is not defined',
    'imports main.go:7 uses fmt without importing it; cart/cart.go:3 imports it',
    'members main.go:7 uses Prise, which Item does not have',
    'members main.go:7 uses New, which cart does not have',
    'members main.go:7 uses Cost, which Item does not have',
  ]);
  expect(await found(replace('cart/cart.go', 'int\n', 'int\n\tCount int\n'))).toEqual([
    'fields main.go:5 lacks Count, which Item requires',
  ]);
  const valid = `type Set[T any] struct{ error }
func (s Set[E]) Has(e E) int { return len(s.Error()) }
type rule struct{}
func (rule rule) apply() {}
func run(r rule) { r.apply() }`;
  expect(await adding(valid)).toEqual([]);
  save({ 'shop.pb.go': 'package main\n\nfunc generated() int\n' });
  expect(await adding('var c = generated()')).toEqual([]);
});

it('checks Rust', async () => {
  const { found } = await checker({
    'Cargo.toml': '[package]\nname = "shop"\n[dependencies]\nserde-json = "1"\n',
    'src/cart.rs': '#[derive(Clone, Default)]\npub struct Item {\n    pub price: u8,\n}\npub fn tax() {}\n',
    'src/lib.rs': `mod cart;
use cart::Item;
fn free() -> Item { Item { price: 0 } }
fn copy() -> Item { Item { ..free() } }
// more
`,
  });
  const adding = (text) => found(replace('src/lib.rs', '// more', text));
  expect(await adding('fn f(a: &Item) { totl(tax(), a.prise, Item {}); }')).toEqual([
    'fields src/lib.rs:5 lacks price, which Item requires',
    'names src/lib.rs:5 uses totl, which is not defined',
    'imports src/lib.rs:5 uses tax without importing it; src/cart.rs:5 defines it',
    'members src/lib.rs:5 uses prise, which Item does not have',
  ]);
  expect(await found(replace('src/cart.rs', 'u8,\n', 'u8,\n    pub count: u8,\n'))).toEqual([
    'fields src/lib.rs:3 lacks count, which Item requires',
  ]);
  const valid = `struct Row;
impl Iterator for Row { type Item = u8; fn next(&mut self) -> Option<u8> { self.nth(1) } }
thread_local!(static SEEN: u8 = 0);
#[inline(always)]
fn f<'a, const N: usize>(a: &'a Item) {
    'outer: loop { println!("{w}", w = N); matches!(a.clone(), Some(any)); serde_json::to_string(SEEN); break 'outer; }
}`;
  expect(await adding(valid)).toEqual([]);
});

it('says first what was not checked, gives it no score, and names the checks that ran', async () => {
  const { mcp, lore, session } = await project({ 'a.ts': 'export const a = 1;\n', 'a.json': '{}' });
  const { call } = await mcp(['--approval', 'never']);
  const broken = write('broken.zig', 'fn main( {\n');
  expect(await call('edit', { changes: [broken] })).toMatch(
    /^Not checked: broken.zig \(no grammar\)\.\nCheckpoint 1: no score\nadded broken.zig .*$/,
  );
  expect((await lore.edit({ changes: [write('b.zig', 'x')] })).score).toBeUndefined();
  expect((await session('log')).checkpoints[0].score).toBeUndefined();
  const changes = [write('a.md', '# A\n'), replace('a.ts', '1', '2'), replace('a.json', '{}', '[]')];
  expect((await call('edit', { changes })).split('\n').filter((line) => /checked|score/.test(line))).toEqual([
    'Not checked: a.md (prose).',
    expect.stringMatching(/: check score 1\/1 for 2 of 3 files, no findings$/),
    'checked in a.json: syntax',
    'checked in a.ts: syntax, imports, names, members, fields, callers, duplicates',
  ]);
});

it('says once what a rename leaves behind in many places', async () => {
  const users = Array.from({ length: 30 }, (_, n) => [`u${n}.ts`, "import { tax } from './tax';\n\ntax();\n"]);
  const { mcp, lore } = await project({ 'tax.ts': 'export function tax() {}\n', ...Object.fromEntries(users) });
  await lore.index({ vectors: false });
  const answer = await (await mcp()).call('edit', { changes: [replace('tax.ts', 'tax(', 'levy(')], dryRun: true });
  expect([answer.match(/which is gone/g).length, answer.match(/u\d+\.ts:1,3/g).length]).toEqual([1, 30]);
});

describe('valid edits that look like errors', () => {
  it('accepts a package that an extra declares, that is in use already, or that needs no declaration', async () => {
    const { found } = await checker({
      'setup.py': 'setup(name="shop", extras_require={"env": ["python-dotenv"], "yaml": []})\n',
      'old.py': 'import markupsafe\n',
    });
    const changes = [
      write('a.py', 'import dotenv\nimport markupsafe\ntry:\n    import ujson\nexcept ImportError:\n    pass\n'),
      write('b.py', 'import sys\nsys.path.insert(0, "/opt/tools")\nimport tools\n'),
      write('c.py', 'import yaml\n'),
    ];
    expect(await found(...changes)).toEqual(['packages c.py:1 yaml is not declared in setup.py']);
  });

  it('does not judge a proxy by the type that it passes for', async () => {
    const { found } = await checker({
      'app.py': 'from lib import Proxy\nclass App: pass\ncurrent: App = Proxy()  # type: ignore\nreal: App = App()\n',
    });
    expect(await found(write('a.py', 'from app import current, real\ncurrent.unwrap()\nreal.unwrap()\n'))).toEqual([
      'members a.py:3 uses unwrap, which App does not have',
    ]);
  });

  it('only notes a removed name that is still supplied in another way', async () => {
    const { dryRun } = await checker({
      'state.py': 'old_stack = []\nlost_stack = []\n',
      'a.py': 'from state import old_stack\nfrom state import lost_stack\n',
      'Cargo.toml': '[package]\nname = "a"\n',
      'src/lib.rs':
        'struct P;\nimpl ToString for P { fn to_string(&self) -> String { todo!() } }\nfn f(p: P) { p.to_string(); }\n',
    });
    const { findings, gaps } = await dryRun(
      write('state.py', 'def __getattr__(name):\n    if name == "old_stack":\n        return []\n'),
      replace(
        'src/lib.rs',
        'ToString for P { fn to_string(&self) -> String',
        'std::fmt::Display for P { fn fmt(&self)',
      ),
    );
    expect(findings.map(({ ref }) => ref)).toEqual(['a.py:2']);
    expect(gaps).toMatchObject([{ code: 'still-mentioned', message: expect.stringMatching(/a\.py:1.*lib\.rs:3/) }]);
  });

  it("does not take a library's name, or a member of an unknown type, for the removed one", async () => {
    const { found } = await checker({
      'Cargo.toml': '[package]\nname = "a"\n[dependencies]\nanyhow = "1"\n',
      'src/lib.rs': 'type Chain = ();\nfn a() -> Chain {}\nfn b() -> Chain {}\n',
      'server.ts': 'export interface Server { stop(): void }\nexport const get = (): Server => null;\n',
      'a.ts': "import { get } from './server';\nget().stop();\n",
    });
    expect(
      await found(
        write('src/lib.rs', 'fn a() -> anyhow::Chain {}\nfn b() -> Chain {}\n'),
        write('server.ts', 'export const get = <T>(): T => null;\n'),
      ),
    ).toEqual(['callers src/lib.rs:2 still uses Chain, which is gone or no longer exported']);
  });

  it('lets an override go though a template names it', async () => {
    const { found } = await checker({
      'a.py': 'class Page:\n    page_title = ""\nclass Home(Page):\n    page_title = "Home"\n',
      'b.py': 'import a\nfrom home.page_title import x\nprint(getattr(a.Home, "Home.page_title"))\n',
    });
    expect(await found(replace('a.py', 'page_title = "Home"', 'pass'))).toEqual([]);
  });

  it("lets a removed file's function give way to a library's", async () => {
    const { found } = await checker({
      'compat.py': 'def fspath(path): ...\n',
      'a.py': 'import os\nfrom compat import fspath\nfspath("")\n',
    });
    expect(await found({ op: 'delete', path: 'compat.py' }, write('a.py', 'import os\nos.fspath("")\n'))).toEqual([]);
  });

  it('accepts mocks of modules, and a case for nil', async () => {
    const { found } = await checker({ 'go.mod': 'module a\n', 'a.ts': 'export const a = 1;\n' });
    const mocks = `declare const mock: any;
mock(() => ({ default: () => 1 }));
mock(() => ({ default: () => 2 }));
mock(async (load) => ({ ...(await load<typeof import('./a')>()) }));
`;
    const go = 'package a\nfunc f(v any) {\n\tswitch v.(type) {\n\tcase nil:\n\t}\n}\n';
    expect(await found(write('b.ts', mocks), write('a.go', go))).toEqual([]);
  });

  it('does not take a module for the removed field of its name', async () => {
    const { found } = await checker({
      'links.py': 'def make(): ...\n',
      'a.py': 'import links\nclass Page:\n    links = 0\ndef f(page: Page):\n    return page.links\n',
    });
    expect(
      await found(write('a.py', 'import links\nclass Page:\n    pass\ndef f(page: Page):\n    return links.make()\n')),
    ).toEqual([]);
  });

  it("lets a class give way to a library's", async () => {
    const { found } = await checker({
      'a.py': 'class Mixin:\n    def get_json(self): ...\n',
      'b.py': 'def read(response):\n    return response.get_json()\n',
    });
    expect(await found(write('a.py', ''))).toEqual([]);
    expect(await found(replace('a.py', 'def get_json(self): ...', 'pass'))).toHaveLength(1);
  });

  it.runIf(process.platform !== 'win32')('asks bash about a script that the grammar rejects', async () => {
    const { found, dryRun } = await checker({ 'a.txt': '' });
    expect(await found(write('a.sh', 'for i do\n  echo "$i"\ndone\n{a,b}c\n'))).toEqual([]);
    await expect(dryRun(write('a.sh', 'if true; then\n  echo\n'))).rejects.toThrow(/a\.sh:3 syntax error/);
  });
});

it('finds a type that no longer has all methods of its interface', async () => {
  const { found } = await checker({
    'go.mod': 'module a\n',
    'store.go': 'package a\ntype Store interface {\n\tGet()\n\tPut()\n}\n',
    'disk.go':
      'package a\ntype disk struct{}\nfunc (disk) Get() {}\nfunc (disk) Put() {}\nfunc Open() Store { return disk{} }\n',
    'mock.go': 'package a\ntype mock struct{ Store }\nfunc (mock) Get() {}\n',
    'shape.ts': 'export interface Shape {\n  area(): number;\n}\n',
    'dot.ts': "import type { Shape } from './shape';\nexport class Dot implements Shape {\n  area() { return 0; }\n}\n",
    'Cargo.toml': '[package]\nname = "a"\n',
    'src/lib.rs':
      'trait Run {\n  fn run(&self);\n  fn stop(&self) {}\n}\nstruct Job;\nimpl Run for Job {\n  fn run(&self) { }\n  fn stop(&self) { }\n}\n',
  });
  expect(
    await found(
      replace('disk.go', 'Put', 'Save'),
      replace('mock.go', 'Get', 'Load'),
      replace('shape.ts', '  area', '  draw(): void;\n  fill?(): void;\n  area'),
      replace('src/lib.rs', '  fn run(&self) { }\n  fn stop(&self) { }\n', ''),
    ),
  ).toEqual([
    'members disk.go:2 disk lacks Put, which Store requires',
    'members src/lib.rs:5 Job lacks run, which Run requires',
    'members dot.ts:2 Dot lacks draw, which Shape requires',
  ]);
});
