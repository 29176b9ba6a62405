// A change keeps what its text does not speak of.
import { expect, it } from 'vitest';
import { failure, project, replace, write } from './support.ts';

const symbol = (target, text) => ({ op: 'symbol', target, text });

/** The file's ending, its text, the symbol, the new text, and the file afterwards. */
const CASES = [
  ['ts', 'export const LOW = 1, HIGH = 2;\n', 'HIGH', 'export const HIGH = 3;', 'export const LOW = 1, HIGH = 3;\n'],
  [
    'ts',
    'export const LOW = 1, HIGH = 2;\n',
    'HIGH',
    'const HIGH = LOW + 1',
    'export const LOW = 1, HIGH = LOW + 1;\n',
  ],
  ['ts', 'export const LOW = 1, HIGH = 2;\n', 'LOW', 'export const LOW = 0;', 'export const LOW = 0, HIGH = 2;\n'],
  ['ts', 'const LOW = 1, HIGH = 2;\n', 'HIGH', 'const LOW = 0, HIGH = 3;', 'const LOW = 0, HIGH = 3;\n'],
  ['ts', 'const LOW = 1, HIGH = 2;\n', 'HIGH', '', 'const LOW = 1;\n'],
  ['ts', 'const LOW = 1, HIGH = 2;\n', 'LOW', '', 'const HIGH = 2;\n'],
  ['ts', 'const a = 1,\n  b = 2;\n', 'a', 'const a = 5;', 'const a = 5,\n  b = 2;\n'],
  ['ts', 'const a = 1; start(a);\n', 'a', 'const a = 2;', 'const a = 2; start(a);\n'],
  ['ts', 'class A { f() {} g() {} }\n', 'A.g', 'g() { return 1; }', 'class A { f() {} g() { return 1; } }\n'],
  ['ts', 'function f() {\n} function g() {}\n', 'g', 'function g(a) {}', 'function f() {\n} function g(a) {}\n'],
  ['ts', 'const a = 1; // why\n', 'a', 'const a = 2;', 'const a = 2; // why\n'],
  ['ts', 'const a = 1; // why\n', 'a', 'const a = 2; // now', 'const a = 2; // now\n'],
  ['ts', '/** Doc. */\nfunction f() {}\n', 'f', 'function f(a) {}', '/** Doc. */\nfunction f(a) {}\n'],
  ['ts', '/** Doc. */\nfunction f() {}\n', 'f', '// New.\nfunction f() {}', '// New.\nfunction f() {}\n'],
  ['ts', 'function f(a: 1): 1;\nfunction f(a: any) {}\n', 'f', 'function f() {}', 'function f() {}\n'],
  ['ts', 'class A {\n  @Input() n = 1;\n}\n', 'A.n', 'n = 2;', 'class A {\n  @Input() n = 2;\n}\n'],
  [
    'ts',
    'class A {\n  constructor(private a: B) {}\n}\n',
    'A.constructor',
    'constructor() {}',
    'class A {\n  constructor() {}\n}\n',
  ],
  [
    'ts',
    '@C({\n  a: ")",\n})\nexport class A {}\n',
    'A',
    'export class A { n = 1 }',
    '@C({\n  a: ")",\n})\nexport class A { n = 1 }\n',
  ],
  ['js', 'class A {\n  #p() {\n  }\n}\n', '2', '#p(a) {\n}', 'class A {\n  #p(a) {\n  }\n}\n'],
  [
    'cs',
    'class A\n{\n    [Authorize(Roles = "a")]\n    int F() => 0;\n}\n',
    'A.F',
    'int F() => 1;',
    'class A\n{\n    [Authorize(Roles = "a")]\n    int F() => 1;\n}\n',
  ],
  [
    'cs',
    'class A\n{\n    [Authorize]\n    [HttpGet]\n    int F() => 0;\n}\n',
    'A.F',
    '[HttpPost]\nint F() => 1;',
    'class A\n{\n    [Authorize]\n    [HttpPost]\n    int F() => 1;\n}\n',
  ],
  [
    'py',
    '# Why\n@app.route("/")\n@login_required\ndef f():\n    pass\n',
    'f',
    '@app.route("/a")\ndef f():\n    return 1\n',
    '# Why\n@app.route("/a")\n@login_required\ndef f():\n    return 1\n',
  ],
  ['py', '@a\ndef f():\n    pass\n', 'f', '# Why\n@b\ndef f():\n    pass', '# Why\n@a\n@b\ndef f():\n    pass\n'],
  ['py', 'A = 1; B = 2  # both\n', 'B', 'B = 3', 'A = 1; B = 3  # both\n'],
  [
    'java',
    'class A {\n  @Override public int f() { return 0; }\n}\n',
    'A.f',
    'public int f() { return 1; }',
    'class A {\n  @Override public int f() { return 1; }\n}\n',
  ],
  [
    'java',
    'class A {\n  private int a = 1, b = 2;\n}\n',
    'A.b',
    'private int b = 3;',
    'class A {\n  private int a = 1, b = 3;\n}\n',
  ],
  ['java', 'enum E { A, B, C }\n', 'E.B', '', 'enum E { A, C }\n'],
  [
    'rs',
    '/// Doc.\n#[derive(Debug)]\n#[cfg(unix)]\nstruct S;\n',
    'S',
    '#[derive(Clone)]\nstruct S(u8);',
    '/// Doc.\n#[derive(Clone)]\n#[cfg(unix)]\nstruct S(u8);\n',
  ],
  [
    'go',
    'package p\n\n// F does.\nfunc F() {}\n',
    'F',
    'func F(a int) {}',
    'package p\n\n// F does.\nfunc F(a int) {}\n',
  ],
  [
    'php',
    '<?php\n#[Route("/")]\nfunction f() {}\n',
    'f',
    'function f($a) {}',
    '<?php\n#[Route("/")]\nfunction f($a) {}\n',
  ],
  ['rb', '# Why\ndef f\nend\n', 'f', 'def f(a)\nend', '# Why\ndef f(a)\nend\n'],
  ['c', '/* Most. */\n#define MOST 1\nint a;\n', 'MOST', '#define MOST 2', '/* Most. */\n#define MOST 2\nint a;\n'],
  ['md', '# T\n\n## One\n\nold\n\n## Two\n', 'One', '## One\n\nnew', '# T\n\n## One\n\nnew\n\n## Two\n'],
  ['md', '# T\n\n## One\n\nold\n\n## Two\n', 'One', '## One\n\nnew\n', '# T\n\n## One\n\nnew\n\n## Two\n'],
];

it('keeps the neighbours, decorators and comments of a symbol', async () => {
  const pathOf = (at) => `d${at}/f.${CASES[at][0]}`;
  const { edit, read } = await project(Object.fromEntries(CASES.map(([, before], at) => [pathOf(at), before])), {
    git: false,
  });
  const targetOf = (name, at) => `${pathOf(at)}${/^\d/.test(name) ? ':' : '#'}${name}`;
  const { gaps } = await edit(...CASES.map(([, , name, text], at) => symbol(targetOf(name, at), text)));
  expect(CASES.map((_, at) => read(pathOf(at)))).toEqual(CASES.map((row) => row[4]));
  expect(gaps).toContainEqual({
    code: 'decorators',
    message: expect.stringMatching(/#F keeps \[Authorize\(Roles = "a"\)\]/),
  });
});

it('refuses text that cannot stand beside the neighbours', async () => {
  const { edit, state } = await project({
    'a.ts': 'const LOW = 1, HIGH = 2;\n',
    'a.go': 'package p\n\nvar A, B = 1, 2\n',
  });
  const start = state();
  for (const change of [symbol('a.ts#HIGH', 'let HIGH = 3;'), symbol('a.go#B', 'var B = 3'), symbol('a.go#A', '')])
    await expect(edit(change)).rejects.toMatchObject(failure('refused', /shares its line/));
  expect(state()).toEqual(start);
});

it('gives many symbol changes in one edit the result of making them one by one', async () => {
  const text = Array.from({ length: 12 }, (_, at) => `// ${at}\nfunction f${at}() {\n  return ${at};\n}\n`).join('');
  const { edit, read } = await project({ 'all.js': text, 'each.js': text }, { git: false });
  const changesOf = (path) => [
    ...[7, 2, 8, 0].map((at) => symbol(`${path}#f${at}`, `function f${at}() {${'\n'.repeat(at)}}`)),
    replace(path, '// 10\n', 'const top = 1;\n// 10\n// more\n'),
    symbol(`${path}#f10`, '// Ten\nfunction ten() {}'),
    symbol(`${path}#ten`, 'function ten(a) {}'),
    symbol(`${path}#f5`, ''),
    symbol(`${path}:13`, 'function third() {}'),
    symbol(`${path}#f11`, 'function f11(last) {}'),
  ];
  await edit(...changesOf('all.js'));
  for (const change of changesOf('each.js')) await edit(change);
  expect(read('all.js')).toBe(read('each.js'));
  expect(read('all.js')).toMatch(/\/\/ 3\nfunction third.*const top = 1;\n\/\/ Ten\nfunction ten\(a\).*f11\(last\)/s);
});

it('refuses text that `read` cut short', async () => {
  const long = Array.from({ length: 400 }, (_, at) => `w${at}`).join(' ');
  const repo = await project({ 'a.txt': `one\n${long}\n`, 'prose.txt': `${long}…\n` });
  const shown = (await repo.cli(['read', 'a.txt'])).stdout.match(/w0 .*…/)[0];
  for (const change of [
    write('a.txt', `two\n${shown}\n`),
    write('a.txt', `one\n${shown.replace('w1 ', 'changed ')}\n`),
    write('copy.txt', `${shown}\n`),
    symbol('a.txt:1-2', `two\n${shown}`),
    write('a.txt', 'one\n... 12 more lines; read "a.txt:2-13", or use outline\n'),
  ])
    await expect(repo.edit(change)).rejects.toMatchObject(failure('refused', /cut short/));
  await repo.edit(write('prose.txt', `first\n${long.replace('w1 ', '')}…\n`), write('wait.txt', 'Loading…\n'));
  expect(repo.read('a.txt')).toBe(`one\n${long}\n`);
});

it('refuses masked text in another file, and allows the word itself', async () => {
  const token = `ghp_${'Zx81Lq0v'.repeat(4)}Ab3d`;
  const { edit, read } = await project({ 'a.py': `login("${token}")\n`, 'b.py': 'x = 1\n' });
  for (const change of [
    write('new.py', 'login("[masked]")\n'),
    write('new.py', 'other(1, "[masked]")\n'),
    replace('b.py', 'x = 1', 'db_password = "[masked]"'),
  ])
    await expect(edit(change)).rejects.toMatchObject(failure('refused', /in place of a secret/));
  await edit(write('notes.md', 'Answers show `[masked]` for such values.\n'));
  await edit({ op: 'move', path: 'a.py', to: 'c.py' }, { op: 'move', path: 'notes.md', to: 'doc.md' });
  expect(read('c.py')).toContain(token);
});

it.each([
  ['new lines', (at) => `call(${at}, old)\n`, (line) => line.replace('old', 'new')],
  [
    'lines that stand elsewhere too',
    (at) => `${at % 8 ? 'yes' : 'no'}\n`,
    (line) => (line === 'yes\n' ? 'no\n' : 'yes\n'),
  ],
])('gives a true diff of 800 replacements by %s, and undoes it around later work', async (_, lineAt, change) => {
  const lines = Array.from({ length: 3200 }, (_, at) => (at % 4 ? `line ${at}\n` : lineAt(at)));
  const repo = await project({ 'a.txt': lines.join('') });
  const { files } = await repo.edit(write('a.txt', lines.map((line, at) => (at % 4 ? line : change(line))).join('')));
  expect(files).toMatchObject([{ added: 800, removed: 800 }]);
  repo.write({ 'a.txt': repo.read('a.txt').replace('line 1602\n', 'user\n') });
  await repo.session('undo');
  expect(repo.read('a.txt')).toBe(lines.join('').replace('line 1602\n', 'user\n'));
});
