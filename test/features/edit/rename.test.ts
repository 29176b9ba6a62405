// `rename`: what it changes, what it leaves and lists, and when it refuses.
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, it } from 'vitest';
import { runCli } from '../../support/repo.ts';
import { expectRefactoring, expectRefusals, leftovers, rename } from './refactoring.ts';
import { failure, project } from './support.ts';

describe('TypeScript', () => {
  it('follows imports, re-exports, aliases and shorthands, and keeps line ends', () =>
    expectRefactoring(
      {
        'a.ts':
          '\uFEFF/** See {@link «load|fetchAll»}. */\r\nexport function «load|fetchAll»() {}\r\nexport const api = { «load|load: fetchAll» };\r\n',
        'index.ts': "export { «load|fetchAll», «load|fetchAll» as get } from './a';\n",
        'b.ts': `import { «load|fetchAll», get } from './index';
import { api } from './a';
«load|fetchAll»(); get(); api.load();
export function other(load: () => void) { load(); }
`,
        'c.ts': 'function load() {}\nload();\nexport {};\n',
      },
      rename('a.ts#load', 'fetchAll'),
    ));

  it('renames a member with its implementations, keys and patterns', () =>
    expectRefactoring(
      {
        'a.ts': `export interface Shape { «size|area»: number }
export class Box implements Shape {
  constructor(public «size|area»: number) { console.log(«size|area», { «size|size: area» }); }
}
export function use(shape: Shape, size: number): Shape {
  { const { «size|area: size» } = shape; console.log(size); }
  return { «size|area: size» };
}
export const count = (set: Set<string>, box: Box) => set.size + box.«size|area»;
`,
      },
      rename('Shape.size', 'area'),
    ));

  it('renames a component with its default imports and closing tags', () =>
    expectRefactoring(
      {
        'card.tsx': 'export default function «Card|Tile»() { return <p />; }\n',
        'page.tsx': "import «Card|Tile» from './card';\nexport const page = <«Card|Tile»>Card</«Card|Tile»>;\n",
      },
      rename('Card', 'Tile'),
    ));

  it('lists the uses of a global declaration, which are not linked', () =>
    expectRefactoring(
      {
        'host.d.ts': 'declare namespace Host {\n  export interface «Options|Settings» {}\n}\n',
        'a.ts': 'export let options: Host.Options;\n',
      },
      rename('Options', 'Settings'),
      ['a.ts:1'],
    ));

  it('lists doubts at their final lines, and takes chosen ones in', async () => {
    const { edit, bytes } = await project({
      'a.ts': `export class Cache { flush() {} }
export const run = (x: any, flush: number) => x.flush(flush);
export const key = 'flush';
`,
    });
    const result = await edit(rename('Cache.flush', 'drain'), {
      op: 'replace',
      path: 'a.ts',
      old: 'export class',
      text: '\nexport class',
    });
    expect(leftovers(result)).toEqual(['a.ts:3:49', 'a.ts:4']);
    await expect(edit(rename('flush', 'drain', { lines: ['a.ts:3'] }))).rejects.toMatchObject(
      failure('refused', /a\.ts:3:49/),
    );
    await edit(rename('flush', 'drain', { lines: ['a.ts:3:49'] }));
    expect(bytes('a.ts').toString()).toContain("flush: number) => x.drain(flush);\nexport const key = 'flush'");
  });

  it('refuses clashes, captures, bad names and members of libraries', () =>
    expectRefusals(
      {
        'a.ts': `import { Base, unused } from 'lib';
export function one() { return fetch('/'); }
export function two(local: number) { return one() + local; }
export class Parent { open() {} }
export class Child extends Parent { shut() {} }
export class Plugin extends Base { override start() {} stop() { super.stop(); } }
export const Tag = () => null;
`,
        'host.d.ts': 'declare function launch(): void;\n',
        'b.tsx': "import { Tag } from './a';\nexport const tag = <Tag />;\nfunction two() {}\n",
      },
      [
        ['one', 'two', /a\.ts:3 already defines two/],
        ['one', 'local', /a\.ts:3 would then mean/],
        ['one', 'fetch', /a\.ts:2 would then mean/],
        ['one', 'unused', /already imports/],
        ['one', 'class', /not a valid name/],
        ['one', 'a b', /not a valid name/],
        ['shut', 'open', /would override/],
        ['start', 'begin', /outside the project/],
        ['stop', 'end', /outside the project/],
        ['Tag', 'badge', /b\.tsx:2 would then mean/],
        ['two', 'three', /ambiguous/],
        ['launch', 'start', /only declares it/],
        ['missing', 'x', /No definition/],
      ],
    ));
});

it('renames a Vue component with its file and tags, and a variable in a template', () =>
  expectRefactoring(
    {
      '«UserCard|UserTile».vue': '<template><p /></template>\n',
      'Page.vue': `<script setup>
import «UserCard|UserTile» from './«UserCard|UserTile».vue';
const «title|heading» = 'x';
</script>
<template>
  <«UserCard|UserTile» :«title|title="heading"»>{{ «title|heading» }}</«UserCard|UserTile»>
  <«user-card|user-tile» class="user-card"></«user-card|user-tile»>
</template>
`,
    },
    [rename('UserCard.vue#UserCard', 'UserTile'), rename('Page.vue#title', 'heading')],
  ));

it('follows keyword arguments, fixtures, globals and export lists in Python', () =>
  expectRefactoring(
    {
      'shop/__init__.py': 'from .cart import «Item|Line» as «Item|Line»\n__all__ = ["«Item|Line»"]\n',
      'shop/cart.py': `from dataclasses import dataclass
«count|made» = 0
@dataclass
class «Item|Line»:
    «price|cost»: int
def make(price) -> "«Item|Line»":
    """Makes an :class:\`«Item|Line»\`."""
    global «count|made»
    «count|made» += 1
    return «Item|Line»(«price|cost»=price)
`,
      'test_cart.py': `import pytest
from shop.cart import make
@pytest.fixture
def «item|line»():
    return make(1)
def test_it(«item|line»):
    assert «item|line».«price|cost»
`,
    },
    [
      rename('Item', 'Line'),
      rename('Line.price', 'cost'),
      rename('count', 'made'),
      rename('test_cart.py#item', 'line'),
    ],
  ));

describe('Go', () => {
  it('follows interfaces and embedded fields', () =>
    expectRefactoring(
      {
        'go.mod': 'module x\n',
        'a.go': `package x
type Sizer interface { «Size|Area»() int }
// «Base|Core» is embedded.
type «Base|Core» struct{}
func (b «Base|Core») «Size|Area»() int { return 0 }
type Box struct { «Base|Core» }
func use(s Sizer) int { b := Box{«Base|Core»: «Base|Core»{}}; return s.«Size|Area»() + b.«Base|Core».«Size|Area»() }
`,
      },
      [rename('Base.Size', 'Area'), rename('Base', 'Core')],
    ));

  it('lists a field that JSON in a string names', () =>
    expectRefactoring(
      {
        'go.mod': 'module x\n',
        'a.go': 'package x\ntype T struct{ «Size|Area» int }\nconst want = "{\\"Size\\":1}"\n',
      },
      rename('T.Size', 'Area'),
      ['a.go:3'],
    ));

  it('lists a string that quotes a line that changes', () =>
    expectRefactoring(
      {
        'go.mod': 'module x\n',
        'a.go': 'package x\ntype «Engine|Motor» int\nfunc New() *«Engine|Motor» { return nil }\n',
        'a_test.go': 'package x\nconst want = "func New() *Engine {"\nconst title = "an Engine starts"\n',
      },
      rename('Engine', 'Motor'),
      ['a_test.go:2'],
    ));

  it('refuses to hide a used name, or to leave a standard interface', () =>
    expectRefusals(
      {
        'go.mod': 'module x\n',
        'a/a.go': 'package a\ntype T int\nfunc (T) String() string { return "" }\nfunc Open() {}\n',
        'main.go': 'package main\nimport "x/a"\nfunc main() { a.Open() }\n',
      },
      [
        ['Open', 'open', /no longer be exported/],
        ['String', 'Text', /by its name/],
        ['main.go#main', 'start', /specially|by its name/],
      ],
    ));
});

it('follows traits and shorthands in Rust, and leaves a method of the same name', () =>
  expectRefactoring(
    {
      'Cargo.toml': '[package]\nname = "x"\n',
      'src/lib.rs': `pub trait Named { fn «name|label»(&self) -> u8; }
pub struct Disk {
    «size|bytes»: u8,
}
impl Named for Disk { fn «name|label»(&self) -> u8 { self.size() } }
impl Named for u8 { fn «name|label»(&self) -> u8 { 0 } }
impl Disk {
    fn new(size: u8) -> Disk { Disk { «size|bytes: size» } }
    fn size(&self) -> u8 { let Disk { «ref size|bytes: ref size» } = *self; *size + self.«size|bytes» }
}
`,
    },
    [rename('Named.name', 'label'), rename('src/lib.rs:3', 'bytes')],
  ));

it('tells a Rust macro from a method of its name, and lists the word that may be either', () =>
  expectRefactoring(
    {
      'Cargo.toml': '[package]\nname = "x"\n',
      'src/lib.rs': `struct Glob;
impl Glob { fn prefix(&self) {} }
macro_rules! extract { ($which:ident, $glob:expr) => { $glob.$which() } }
macro_rules! «prefix|start» { ($($tt:tt)*) => { extract!(prefix, $($tt)*) } }
fn run() { «prefix|start»!(Glob); Glob.prefix(); }
`,
    },
    rename('src/lib.rs:4', 'start'),
    ['src/lib.rs:4'],
  ));

it("leaves the named arguments of Rust's format macros", () =>
  expectRefactoring(
    {
      'Cargo.toml': '[package]\nname = "x"\n',
      'src/lib.rs': `fn «sign|mark»() -> u8 { 0 }
fn show() {
    println!("{sign}", sign = «sign|mark»());
    info!(target: "a", "{sign}", sign = «sign|mark»());
}
`,
    },
    rename('sign', 'mark'),
  ));

it('renames a Java class with its file and constructors, and overloads together', () =>
  expectRefactoring(
    {
      'p/«Cart|Basket».java': `package p;
public class «Cart|Basket» {
  public «Cart|Basket»() {}
  public void «add|put»(int n) {}
  public void «add|put»(String s) {}
}
`,
      'q/Shop.java': `package q;
import p.«Cart|Basket»;
/** Uses {@link «Cart|Basket»#«add|put»}. */
class Shop extends «Cart|Basket» {
  @Override public void «add|put»(int n) { new «Cart|Basket»().«add|put»("x"); new java.util.ArrayList<String>().add("x"); }
}
`,
    },
    [rename('Cart', 'Basket'), rename('Basket.add', 'put')],
  ));

it('takes memories along, and answers for 50 files in under 400 tokens', async () => {
  const user = (at) => [
    `src/features/orders/user${at}.ts`,
    `import { taxOf } from '../../tax';\nexport const due${at} = taxOf(${at});\n`,
  ];
  const { lore, root } = await project({
    'src/tax.ts': 'export function taxOf(amount: number) {\n  return amount / 5;\n}\n',
    ...Object.fromEntries(Array.from({ length: 49 }, (_, at) => user(at))),
  });
  await lore.remember({ text: 'The rate is set by law.', about: ['src/tax.ts#taxOf'] });
  const request = JSON.stringify(rename('taxOf', 'levyOn'));
  const { stdout } = await runCli(['-C', root, 'edit', request]);
  expect(stdout).toContain('99 places in 50 files');
  expect(encode(`{"changes":[${request}]}${stdout}`).length).toBeLessThan(400);
  expect((await runCli(['-C', root, 'read', 'src/tax.ts#levyOn'])).stdout).toContain('set by law');
});

it('renames a model to a name that is not spelled like a class, and lists the strings that name it', async () => {
  const code = `class «Message|note»(db.Model):
    author = db.Column()

sent = relationship(foreign_keys='Message.author')
first = «Message|note»(author=1)
`;
  await expectRefactoring({ 'models.py': code }, rename('Message', 'note'), ['models.py:4']);
});

it('renames a required class together with the uses that do not call it', async () => {
  await expectRefactoring(
    {
      'cart.js': 'class «Cart|Basket» {\n  static empty() {}\n}\nmodule.exports = «Cart|Basket»;\n',
      'page.js': "const «Cart|Basket» = require('./cart');\n«Cart|Basket».empty();\nnew «Cart|Basket»();\n",
      'other.js': "const Trolley = require('./cart');\nTrolley.empty();\n",
    },
    rename('cart.js#Cart', 'Basket'),
  );
});

describe('beside a secret', () => {
  const [first, second] = ['hV7$&q2LmZ9xw4Rt', 'Zk83nQw7Lp0aXc5v'];

  it('changes a line that holds secrets, keeps them, and shows none', async () => {
    const files = {
      'users.py': 'def «make|create»(password=None, api_key=None):\r\n    pass\r\n',
      'seed.py': `from users import «make|create»\r
a, b = «make|create»(password='${first}'), «make|create»(api_key='${second}') or «make|create»()\r
`,
    };
    await expectRefactoring(files, rename('make', 'create'));
    const { edit } = await project({ 'a.py': `def make(password):\n    pass\nmake(password='${first}')\n` });
    const answer = JSON.stringify(await edit(rename('make', 'create')));
    expect(answer).toContain("create(password='[masked]')");
    expect(answer).not.toContain(first);
  });

  it('refuses to rename the name by which a secret is recognised', () =>
    expectRefusals({ 'a.py': `DB_PASSWORD = '${first}'\n` }, [['DB_PASSWORD', 'GREETING', /no longer be masked/]]));
});

it("does not doubt an object that is passed to a special method of Python's own types", () =>
  expectRefactoring(
    {
      'a.py': `class Config(dict):
    def «from_file|load_file»(self): pass
    def __repr__(self): return dict.__repr__(self)
Config().«from_file|load_file»()
`,
    },
    rename('Config.from_file', 'load_file'),
  ));
