// `move` with its imports, and `replace` over a glob.
import { expect, it } from 'vitest';
import { expectRefactoring } from './refactoring.ts';
import { failure, project, replace } from './support.ts';

const move = (path, to, more) => ({ op: 'move', path, to, ...more });

it('keeps the alias and the ending of each JavaScript import, in both directions', () =>
  expectRefactoring(
    {
      'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
      'src/rate.ts': 'export const rate = 1;\n',
      'src/logo.png': '\0\0',
      'src/«tax|money/levy».ts': `import { rate } from '«.|..»/rate.js';\r\nimport '@/rate';\r\nimport '«.|..»/logo.png?url';\r\nexport const tax = rate;\r\n`,
      'src/a.ts': `import { tax } from '@/«tax|money/levy»';
export * from "./«tax|money/levy».js";
export const lazy = () => import('./«tax|money/levy»');
declare module './«tax|money/levy»' {}
export const sample = "import x from './tax'";
`,
      'src/App.vue': "<script setup>\nimport { tax } from './«tax|money/levy».ts';\n</script>\n",
    },
    move('src/tax.ts', 'src/money/levy.ts'),
  ));

it('moves a folder with its index, and lists the settings that name it', () =>
  expectRefactoring(
    {
      'package.json': '{ "main": "src/ui/index.js" }',
      'src/«ui|view/parts»/index.js': "export * from './button';\n",
      'src/«ui|view/parts»/button.js': "require('«..|../..»/main');\n",
      'src/main.js': "import './«ui|view/parts»';\nimport './«ui|view/parts»/index';\n",
    },
    move('src/ui', 'src/view/parts'),
    ['package.json:1'],
  ));

it('spells the name of a file that lies beside a folder of that name', () =>
  expectRefactoring(
    {
      'src/router.ts': 'export const route = 1;\n',
      'src/router/trie/«|deep/»node.ts': "import '../../«|../»router';\n",
    },
    move('src/router/trie/node.ts', 'src/router/trie/deep/node.ts'),
  ));

it("rewrites a JSX comment and a path that would reach the package's entry by chance, and lists a path to data", () =>
  expectRefactoring(
    {
      'package.json': '{"main":"dist/index.js"}',
      'src/index.ts': 'export {};\n',
      'src/jsx/index.ts': 'export {};\n',
      'src/a/b/data.txt': 'x\n',
      'src/«a/b|c»/page.tsx': `/** @jsxImportSource «../../jsx|../jsx» */
declare module '«../..|..»' {}
export const data = './data.txt';
`,
    },
    move('src/a/b/page.tsx', 'src/c/page.tsx'),
    ['src/c/page.tsx:3'],
  ));

it('rewrites each form of a Python import', () =>
  expectRefactoring(
    {
      'shop/__init__.py': '',
      'shop/money/__init__.py': '',
      'shop/rate.py': 'RATE = 1\n',
      'shop/«tax|money/levy».py': 'from «.|..»rate import RATE\nfrom «.|..» import rate\ndef due(): return RATE\n',
      'shop/cart.py':
        'from .«tax|money.levy» import due\n«|from .money import levy as tax\n»from . import rate«, tax|»\ntax.due()\n',
      'main.py':
        'import shop.«tax|money.levy»\nimport shop.«tax|money.levy» as t\nshop.«tax|money.levy».due()\nTARGET = "shop.tax.due"\n',
    },
    move('shop/tax.py', 'shop/money/levy.py'),
    ['main.py:4'],
  ));

it('moves a Go package', () =>
  expectRefactoring(
    {
      'go.mod': 'module example.com/x\n',
      '«tax|internal/levy»/a.go': 'package tax\n\nfunc Due() {}\n',
      'main.go':
        'package main\n\nimport «"example.com/x/tax"|tax "example.com/x/internal/levy"»\n\nfunc main() { tax.Due() }\n',
    },
    move('tax', 'internal/levy'),
  ));

it('qualifies names anew when a Go file joins another package', () =>
  expectRefactoring(
    {
      'go.mod': 'module x\n',
      'tax/rate.go': 'package tax\n\nconst Rate = 1\n',
      '«tax|cart»/due.go': 'package «tax|cart\n\nimport "x/tax"»\n\nfunc Due() int { return «|tax.»Rate }\n',
      'main.go': 'package main\n\nimport (\n\t"x/«tax|cart»"\n)\n\nfunc main() { «tax|cart».Due() }\n',
    },
    move('tax/due.go', 'cart/due.go'),
  ));

it('changes the package in Java and Kotlin, adds imports, and lists what is not public', () =>
  expectRefactoring(
    {
      'src/shop/«|money/»Tax.java':
        'package shop«|.money»;\n«|\nimport shop.Rate;\n»\npublic class Tax {\n  Rate rate;\n  static int hidden;\n}\n',
      'src/shop/Rate.java':
        'package shop;\n«|\nimport shop.money.Tax;\n»\npublic class Rate {\n  int n = Tax.hidden;\n}\n',
      'src/web/Page.kt': 'package web\n\nimport shop.«|money.»Tax\n\nval tax = Tax()\n',
    },
    move('src/shop/Tax.java', 'src/shop/money/Tax.java'),
    ['src/shop/Rate.java:6'],
  ));

it('lists a protected member that only its package could use', () =>
  expectRefactoring(
    {
      '«p|q»/Base.java': 'package «p|q»;\npublic class Base { protected void open() {} }\n',
      'p/Child.java': 'package p;«|\n\nimport q.Base;»\nclass Child extends Base { void run() { open(); } }\n',
      'p/User.java': 'package p;«|\n\nimport q.Base;»\nclass User { void run(Base base) { base.open(); } }\n',
    },
    move('p/Base.java', 'q/Base.java'),
    ['p/User.java:4'],
  ));

it('lists what leads nowhere in other languages, and leaves imports alone when told to', async () => {
  const { edit, bytes } = await project({
    'Cargo.toml': '[package]\nname = "x"\n',
    'src/lib.rs': 'mod tax;\n',
    'src/tax.rs': 'pub fn due() {}\n',
    'a.js': "import './b';\n",
    'b.js': '',
  });
  const { refactorings } = await edit(move('src/tax.rs', 'src/levy.rs'), move('b.js', 'c.js', { imports: false }));
  expect(refactorings[0].leftovers).toMatchObject([{ path: 'src/lib.rs', line: 1, reason: 'it now leads nowhere' }]);
  expect(bytes('a.js').toString()).toBe("import './b';\n");
});

it('replaces in the files that a glob matches, unless a file has that very name', async () => {
  const { edit, bytes } = await project({
    'a.md': 'old old\n',
    'd/b.md': 'old\n',
    'c.txt': 'old\n',
    '[c].txt': 'old\n',
    'e.md': '',
  });
  await expect(edit(replace('*.md', 'old', 'new'))).rejects.toMatchObject(failure('refused', /2 times in a\.md/));
  await expect(edit(replace('*.md', 'absent', 'new'))).rejects.toMatchObject(
    failure('not-found', /none of the 3 files/),
  );
  await edit(replace('*.md', 'old', 'new', { all: true }), replace('[c].txt', 'old', 'new'));
  expect(['a.md', 'd/b.md', 'c.txt', '[c].txt'].map((path) => bytes(path).toString())).toEqual([
    'new new\n',
    'new\n',
    'old\n',
    'new\n',
  ]);
});

it("leaves an import of Python's own module that a file in a plain folder of a package is named after", () =>
  expectRefactoring(
    { 'shop/__init__.py': '', 'shop/«util|util/inner»/typing.py': 'import typing as t\n' },
    { op: 'move', path: 'shop/util/typing.py', to: 'shop/util/inner/typing.py' },
  ));
