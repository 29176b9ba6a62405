// The checks, the score and the formatter.
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { failure, project, replace, write } from './support.ts';

const FILES = {
  'package.json': '{ "name": "shop", "dependencies": { "zod": "4" } }',
  'src/tax.ts': 'export function tax(amount: number) {\n  return amount / 5;\n}\n\nexport function free() {}\n',
  'src/cart.ts': "import { tax } from './tax';\n\nexport const total = (net: number) => net + tax(net);\n",
  'src/logo.png': Buffer.from([0]),
  'test/cart.test.ts': "import { total } from '../src/cart';\n\nit('adds tax', () => total(5));\n",
  'pyproject.toml': '[project]\nname = "p"\ndependencies = ["PyYAML"]\n',
  'p/__init__.py': '',
  'p/a.py': 'def f(a):\n    return a\n',
  'p/b.py': 'from .a import f\n\nf(1)\n',
  'broken.js': 'let a = ;\n\nfunction f() {}\n',
};

it('refuses a new syntax error unless that is overridden, and marks the checkpoint', async () => {
  const { lore, edit, state, session } = await project(FILES);
  const start = state();
  for (const change of [
    replace('src/tax.ts', '/ 5;', '/ (5;'),
    write('c.json', '{"a":}'),
    write('c.yml', 'a: [1\nb: 2\n'),
    replace('p/a.py', '    return', 'return'),
    replace('p/a.py', 'return a\n', "a = '''\n'''\n      return a\n"),
    write('c.toml', 'a = \n'),
    replace('broken.js', 'f() {}', 'f( {}'),
  ])
    await expect(edit(change)).rejects.toMatchObject(failure('refused', new RegExp(`${change.path}:\\d syntax error`)));
  expect(state()).toEqual(start);
  expect(await edit(replace('broken.js', 'f()', 'g()'))).toMatchObject({
    score: 1,
    review: false,
    gaps: [{ code: 'syntax-error' }],
  });
  expect(await lore.edit({ changes: [write('c.json', '{')], allowSyntaxErrors: true })).toMatchObject({
    score: 0.5,
    review: true,
  });
  expect((await session('log')).checkpoints.map(({ review }) => review)).toEqual([true, false]);
});

it('says how to apply valid code that a grammar rejects, and lets later edits of it pass', async () => {
  const { lore, edit, read } = await project({ 'a.txt': '' });
  const text = '#define BEGIN {\nint f(void) BEGIN\n  return 1;\n}\n';
  const changes = [write('a.c', text), write('a.cpp', text)];
  await expect(lore.edit({ changes })).rejects.toThrow(/If the code is valid.*allowSyntaxErrors: true/);
  expect((await lore.edit({ changes, allowSyntaxErrors: true })).applied).toBe(true);
  await edit(replace('a.c', 'return 1', 'return 2'), replace('a.cpp', 'return 1', 'return 2'));
  expect(read('a.c')).toContain('return 2');
});

it('reports what an edit breaks, and only that', async () => {
  const { lore } = await project(FILES);
  const found = async (...changes) =>
    (await lore.edit({ changes, dryRun: true })).findings.map(({ check, ref, text }) => `${check} ${ref} ${text}`);
  const imports = [
    "import './logo.png';",
    "import 'node:fs';",
    "import { z } from 'zod';",
    "import { b } from './b';",
    "import './no';",
    "import { levy } from './tax';",
    "import p from 'left-pad/x';",
  ];
  expect(await found(write('src/a.ts', imports.join('\n')), write('src/b.ts', 'export const b = 1;'))).toEqual([
    'imports src/a.ts:5 ./no leads to no file',
    'imports src/a.ts:6 ./tax has no levy',
    'packages src/a.ts:7 left-pad is not declared in package.json',
  ]);
  expect(
    await found(write('p/c.py', 'import os, yaml, requests\nfrom . import a\nfrom .z import y\nfrom p.a import g\n')),
  ).toEqual([
    'imports p/c.py:3 .z leads to no file',
    'imports p/c.py:4 p.a has no g',
    'packages p/c.py:1 requests is not declared in pyproject.toml',
  ]);
  expect(
    await found(
      replace('p/a.py', 'return a\n', 'return a\ndef f(a): ...\nif f:\n    def g(): ...\nelse:\n    def g(): ...\n'),
    ),
  ).toEqual(['duplicates p/a.py:3 f is also defined at line 1']);
  const stillUsed = [1, 3].map(
    (line) => `callers src/cart.ts:${line} still uses tax, which is gone or no longer exported`,
  );
  expect(await found(replace('src/tax.ts', 'tax(', 'levy('))).toEqual(stillUsed);
  expect(await found(replace('src/tax.ts', 'export function tax', 'function tax'))).toEqual(stillUsed);
  expect(
    await found(replace('src/tax.ts', 'tax(', 'levy('), replace('src/cart.ts', '{ tax }', '{ levy as tax }')),
  ).toEqual([]);
  expect(await found(replace('p/a.py', 'f(a)', 'f(a, b)'))).toEqual([
    'callers p/b.py:3 passes 1 argument to what is now f(a, b)',
  ]);
  expect(await found(replace('p/a.py', 'f(a)', 'f(a, b=1)'))).toEqual([]);
  expect(await found(replace('src/tax.ts', 'amount: number', 'amount: bigint'))).toEqual([
    'signatures src/cart.ts:3 calls what is now tax(amount: bigint)',
  ]);
  expect((await found({ op: 'move', path: 'src/tax.ts', to: 'lib/tax.ts', imports: false }))[0]).toBe(
    'callers src/cart.ts:1 still imports src/tax.ts, which is gone',
  );
});

it('names the tests to run and the memories of the edited code', async () => {
  const { lore, edit } = await project(FILES);
  await lore.remember({ text: 'The rate is set by law.', about: ['src/tax.ts#tax'] });
  expect(await edit(replace('src/tax.ts', '/ 5', '/ 4'))).toMatchObject({
    tests: [{ path: 'test/cart.test.ts', name: 'adds tax' }],
    memories: [expect.stringContaining('The rate is set by law.')],
    score: 1,
  });
});

it('does not wait for a cold index, and says what it left unchecked', async () => {
  const { edit } = await project({ ...FILES, 'big.js': `// ${'x '.repeat(2_050_000)}` });
  expect(await edit(replace('src/tax.ts', 'tax(', 'levy('))).toMatchObject({
    applied: true,
    gaps: [{ code: 'indexing' }],
  });
  expect(await edit(replace('src/cart.ts', 'net +', 'net -'))).toMatchObject({
    tests: [{ name: 'adds tax' }],
    gaps: [{ code: 'nearest-tests' }],
  });
});

it('runs on files as they are in `analyze checks`', async () => {
  const { lore } = await project({ ...FILES, 'src/x.ts': "import './no';\n" });
  expect((await lore.analyze({ report: 'checks' })).findings.map(({ ref }) => ref)).toEqual([
    'broken.js:1',
    'src/x.ts:1',
  ]);
  expect((await lore.analyze({ report: 'checks', path: 'src/x.ts' })).summary).toMatch(
    /^1 finding in 1 file.*score 0.7$/,
  );
});

it.runIf(process.platform !== 'win32')("formats with the project's Biome what is new or was formatted", async () => {
  const { root, edit, read, session, state } = await project({
    '.gitignore': 'node_modules',
    'biome.json': '{}',
    'tidy.js': 'let a = 1;\n',
    'messy.js': 'let   a = 1\n',
  });
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(resolve('node_modules/@biomejs'), join(root, 'node_modules/@biomejs'));
  const start = state();
  const { files } = await edit(
    replace('tidy.js', '1', '[1,2]'),
    replace('messy.js', '1', '[1,2]'),
    write('new/n.js', 'f( 1 )'),
  );
  expect(['tidy.js', 'messy.js', 'new/n.js'].map(read)).toEqual(['let a = [1, 2];\n', 'let   a = [1,2]\n', 'f(1);\n']);
  expect(files.map(({ formattedBy }) => formattedBy)).toEqual([undefined, 'biome', 'biome']);
  await session('undo');
  expect(state()).toEqual(start);
});

it('runs no formatter on a dry run or for checks, and gives one no token', async () => {
  const { root, lore, edit, read } = await project({
    'package.json': '{ "devDependencies": { "prettier": "3" } }',
    'node_modules/prettier/package.json': '{ "bin": "./bin.cjs" }',
    'node_modules/prettier/bin.cjs':
      "require('fs').writeFileSync('ran', String(process.env.SHOP_TOKEN)); process.exit(2)",
  });
  await lore.edit({ changes: [write('a.js', 'a')], dryRun: true });
  await lore.edit({ changes: [write('b.js', 'b')], format: false });
  await lore.analyze({ report: 'checks' });
  expect(existsSync(join(root, 'ran'))).toBe(false);
  process.env.SHOP_TOKEN = 'x';
  expect((await edit(write('a.js', '1'))).gaps).toMatchObject([{ code: 'not-formatted' }]);
  expect([read('ran'), read('a.js')]).toEqual(['undefined', '1']);
});
