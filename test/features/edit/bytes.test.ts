// An edit changes the asked bytes and no others, or nothing at all.
import { chmodSync, existsSync, linkSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { open } from '../../../dist/js/index.js';
import { writeFiles } from '../../support/repo.ts';
import { RETRY } from '../../support/shop.ts';
import { failure, project, replace, stateOf, write } from './support.ts';

const posix = process.platform !== 'win32';
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

describe('bytes', () => {
  const SAVED = {
    lf: (text) => text,
    crlf: (text) => text.replaceAll('\n', '\r\n'),
    mixed: (text) => text.replace('\n', '\r\n').replace(/\n$/, '\r\n'),
    'no final newline': (text) => text.trimEnd(),
    bom: (text) => `\uFEFF${text}`,
    'utf-16': (text) => utf16(text.replaceAll('\n', '\r\n')),
    'utf-16be': (text) => utf16(text).swap16(),
    'latin-1': (text) => Buffer.from(text, 'latin1'),
  };
  const BEFORE = '// café\n\nfunction f() {\n\treturn 1;\n}\n\nf();\n';
  const AFTER = '// café\n\nfunction f() {\n\tconst s = "$& $$ $1";\n\treturn s;\n}\n\nf();\n';
  const BODY = '\tconst s = "$& $$ $1";\n\treturn s;';
  const CHANGES = {
    replace: (path) => replace(path, '{\n\treturn 1;', `{\n${BODY}`),
    'replace in CRLF': (path) => replace(path, '{\r\n\treturn 1;', `{\n${BODY}`.replaceAll('\n', '\r\n')),
    symbol: (path) => ({ op: 'symbol', target: `${path}#f`, text: `function f() {\n${BODY}\n}` }),
    patch: (path) => ({
      op: 'patch',
      text: `--- a/${path}\n+++ b/${path}\n@@ -4,4 +4,5 @@\n-\treturn 1;\n${BODY.replace(/^/gm, '+')}\n }\n \n f();\n`,
    }),
    sketch: (path) => ({
      op: 'sketch',
      path,
      text: `// ... existing code ...\nfunction f() {\n${BODY}\n}\n// ... existing code ...`,
    }),
  };

  it('keeps the way that a file was saved, with every op, and undoes exactly', async () => {
    const cases = Object.values(SAVED).flatMap((save, row) =>
      Object.values(CHANGES).map((change, column) => ({ path: `f${row}${column}.js`, save, change })),
    );
    const { edit, bytes, session, state } = await project(
      Object.fromEntries(cases.map(({ path, save }) => [path, save(BEFORE)])),
    );
    const start = state();
    await edit(...cases.map(({ path, change }) => change(path)));
    for (const { path, save } of cases)
      expect(bytes(path).toString('latin1'), path).toBe(Buffer.from(save(AFTER)).toString('latin1'));
    await session('undo');
    expect(state()).toEqual(start);
  });

  it('writes LF text over a file in the form that the file has', async () => {
    const { edit, read } = await project({ 'a.txt': '\uFEFFone\r\ntwo\nthree\r\n' }, { git: false });
    await edit(write('a.txt', 'zero\none\ntwo\nthree!\n'), write('new.txt', 'a\r\nb'));
    expect([read('a.txt'), read('new.txt')]).toEqual(['\uFEFFzero\r\none\r\ntwo\nthree!\r\n', 'a\r\nb']);
  });

  it('names the encoding instead of writing U+FFFD', async () => {
    const { edit, state } = await project({
      'a.txt': Buffer.from('café = 1\nx\n', 'latin1'),
      'b.bin': Buffer.from([1, 0, 65]),
    });
    const start = state();
    for (const change of [
      replace('a.txt', '= 1', '= 2'),
      replace('a.txt', 'x', 'é'),
      write('a.txt', 'caf\uFFFD = 3\n'),
    ])
      await expect(edit(change)).rejects.toMatchObject(failure('refused', /Latin-1/));
    await expect(edit(replace('b.bin', 'A', 'B'))).rejects.toMatchObject(failure('unreadable', /binary/));
    await expect(edit(write('c.txt', '\ud800'))).rejects.toMatchObject(failure('invalid-input', /surrogate/));
    expect(state()).toEqual(start);
  });

  it.runIf(posix)('keeps modes and links, and never writes through a hard link', async () => {
    const { root, edit, state, session } = await project({
      'run.sh': 'a\n',
      'own.txt': 'a\n',
      'real.txt': 'a\n',
      'ro.txt': 'a\n',
    });
    for (const [path, mode] of Object.entries({ 'run.sh': 0o755, 'own.txt': 0o600, 'ro.txt': 0o444 }))
      chmodSync(join(root, path), mode);
    symlinkSync('real.txt', join(root, 'link.txt'));
    linkSync(join(root, 'own.txt'), join(root, '../shared.txt'));
    const start = state();
    const { gaps } = await edit(...['run.sh', 'own.txt', 'link.txt'].map((path) => replace(path, 'a', 'b')));
    expect(gaps).toContainEqual({ code: 'hard-link', message: expect.stringMatching(/^own.txt had other hard links/) });
    const edited = {
      ...start,
      'run.sh': '100755 b\n',
      'own.txt': '100600 b\n',
      'real.txt': start['real.txt'].replace('a', 'b'),
    };
    expect(state()).toEqual(edited);
    expect(readFileSync(join(root, '../shared.txt'), 'utf8')).toBe('a\n');
    for (const change of [replace('ro.txt', 'a', 'b'), { op: 'delete', path: 'ro.txt' }])
      await expect(edit(change)).rejects.toMatchObject(failure('refused', /read-only/));
    await edit({ op: 'delete', path: 'link.txt' }, write('link.txt', 'own\n'));
    expect(state()).toEqual({ ...edited, 'link.txt': expect.stringMatching(/^100\d+ own\n$/) });
    await session('undo');
    await session('undo');
    expect(state()).toEqual(start);
  });

  it('refuses old text that matches twice or not at all, and then changes no file', async () => {
    const { edit, state, read } = await project({ 'a.txt': 'x = 1\nconst limit = 30;\nx = 1\naaa\n', 'b.txt': 'b\n' });
    const start = state();
    await expect(edit(replace('a.txt', 'x = 1', 'y'))).rejects.toMatchObject(
      failure('refused', /2 times .* lines 1, 3/),
    );
    await expect(edit(replace('a.txt', 'aa', 'b'))).rejects.toMatchObject(failure('refused', /2 times/));
    await expect(
      edit(write('new/c.txt', 'c'), { op: 'delete', path: 'b.txt' }, replace('a.txt', 'const limit = 3;', '')),
    ).rejects.toMatchObject(failure('not-found', /Change 3 of 3[\s\S]*2 {2}const limit = 30;/));
    expect(state()).toEqual(start);
    await edit(replace('a.txt', '1\n', '2, ', { all: true }), replace('a.txt', '2, aaa', '3'));
    expect(read('a.txt')).toBe('x = 2, const limit = 30;\nx = 3\n');
  });

  it('moves and deletes files and folders, binary ones too', async () => {
    const { root, edit, state, session } = await project({
      'a/b/x.bin': Buffer.from([0, 255]),
      'a/y.txt': 'y',
      'f.txt': 'f',
      'g/h.txt': 'h',
    });
    mkdirSync(join(root, 'a/empty'), 0o700);
    const start = state();
    await expect(edit({ op: 'move', path: 'f.txt', to: 'a/y.txt' })).rejects.toMatchObject(
      failure('conflict', /exists/),
    );
    await expect(edit(write('f.txt/x', ''))).rejects.toMatchObject(failure('conflict', /is a file/));
    await edit(
      { op: 'move', path: 'a', to: 'z/a' },
      { op: 'delete', path: 'f.txt' },
      write('f.txt/in.txt', ''),
      { op: 'delete', path: 'g' },
      write('g', 'g'),
    );
    expect(Object.keys(state()).sort().join(' ')).toBe(
      'f.txt f.txt/in.txt g z z/a z/a/b z/a/b/x.bin z/a/empty z/a/y.txt',
    );
    await session('undo');
    expect(state()).toEqual(start);
  });

  it('leaves one gap where a symbol is removed', async () => {
    const { edit, read } = await project({
      'a.py':
        'def a(): ...\n\n\ndef b(): ...\n\n\nclass C:\n    def d(self): ...\n\n    def e(self): ...\n\n    def f(self): ...\n\n\ndef g(): ...\n\n\ndef h(): ...\n',
    });
    await edit(...['b', 'd', 'f', 'h'].map((name) => ({ op: 'symbol', target: `a.py#${name}`, text: '' })));
    expect(read('a.py')).toBe('def a(): ...\n\n\nclass C:\n    def e(self): ...\n\n\ndef g(): ...\n');
  });

  it('gives the same bytes when any symbol is written back', async () => {
    const files = {
      'retry.ts': RETRY,
      'd.py':
        '# Lead\r\n@cache\r\n@route("/")\r\ndef f():\r\n    pass\r\n\r\nclass A:\r\n    @staticmethod\r\n    def g(): ...',
      'e.ts': '\uFEFF/** Doc */\nexport default class B {\n  @log\n  m() {}\n}\nexport const a = 1, b = 2;\n',
    };
    const { lore, edit, read } = await project(files);
    const { findings } = await lore.analyze({ query: 'MATCH (s:Symbol) RETURN s' });
    const items = (await lore.read({ targets: findings.map(({ text }) => text) })).items;
    expect(items.length).toBeGreaterThan(7);
    expect(
      await edit(...items.map(({ ref, text, hash }) => ({ op: 'symbol', target: ref, text, expect: hash }))),
    ).toMatchObject({ applied: false, files: [] });
    await edit(
      { op: 'symbol', target: 'A.g', text: '@classmethod\ndef g(cls):\n    return 1\n' },
      { op: 'symbol', target: 'e.ts:4', text: '  m() {\n    return 2;\n  }' },
    );
    expect(read('d.py')).toMatch(/class A:\r\n {4}@classmethod\r\n {4}def g\(cls\):\r\n {8}return 1$/);
    expect(read('e.ts')).toBe(files['e.ts'].replace('  m() {}', '  m() {\n    return 2;\n  }'));
  });

  it('writes nothing on a dry run, which also works when read-only', async () => {
    const repo = await project({ 'a.txt': 'a\n' });
    const lore = await repo.open({ readOnly: true });
    const changes = [replace('a.txt', 'a', 'b')];
    expect(await lore.edit({ changes, dryRun: true })).toMatchObject({
      applied: false,
      diff: '--- a/a.txt\n+++ b/a.txt\n@@ -1,1 +1,1 @@\n-a\n+b',
    });
    await expect(lore.edit({ changes })).rejects.toMatchObject(failure('read-only'));
    await expect(lore.session({ action: 'start' })).rejects.toMatchObject(failure('read-only'));
    expect(await lore.session({ action: 'log' })).toMatchObject({ checkpoints: [] });
    expect([repo.read('a.txt'), existsSync(join(process.env.CODELORE_HOME, 'data/repositories'))]).toEqual([
      'a\n',
      false,
    ]);
  });
});

describe('secrets', () => {
  const SECRET = `hunter${'2x9Qz7'}`;
  const FILES = {
    'c.yaml': `user: bo\npassword: ${SECRET}\nsecret: |\n  ${SECRET}b\nport: 1\n`,
    'k.py': `def f():\n    api_key = "${SECRET}"\n    return 1\n`,
  };

  it('neither overwrites one with its mask nor lays one bare', async () => {
    const { lore, edit, state } = await project(FILES);
    const start = state();
    const [file, symbol] = (await lore.read({ targets: ['c.yaml', 'k.py#f'] })).items;
    for (const [change, why] of [
      [write('c.yaml', file.text.replace('bo', 'al')), /with its mask/],
      [{ op: 'symbol', target: 'k.py#f', text: symbol.text }, /with its mask/],
      [replace('c.yaml', 'password', 'word'), /with its mask/],
      [replace('c.yaml', 'secret: |', 'text: |'), /no longer be masked/],
      [{ op: 'move', path: 'c.yaml', to: 'c.py' }, /no longer be masked/],
      [replace('c.yaml', SECRET.slice(0, 7), 'x'), /is not in/],
      [replace('c.yaml', 'password: guess', 'x'), /password: \[masked\]/],
    ]) {
      const error = await edit(change).catch((thrown) => thrown);
      expect(error.message).toMatch(why);
      expect(error.message).not.toContain(SECRET);
    }
    expect(state()).toEqual(start);
  });

  it('edits around one, replaces one on purpose, and shows none', async () => {
    const { edit, read, session } = await project(FILES);
    const patch = '--- a/c.yaml\n+++ b/c.yaml\n@@ -1,2 +1,2 @@\n-user: bo\n+user: al\n password: [masked]\n';
    const result = await edit({ op: 'patch', text: patch }, replace('k.py', '"[masked]"', 'load()'));
    expect([read('c.yaml'), read('k.py')]).toEqual([
      FILES['c.yaml'].replace('bo', 'al'),
      FILES['k.py'].replace(`"${SECRET}"`, 'load()'),
    ]);
    expect(JSON.stringify([result, await session('diff'), await session('undo')])).not.toContain(SECRET);
    expect(read('k.py')).toBe(FILES['k.py']);
  });
});

describe('paths', () => {
  it.runIf(posix)('refuses all that lies outside, is hidden, or sets the rules', async () => {
    const { root, edit, lore } = await project({
      'a.txt': 'a\n',
      '.env': 'A=1\n',
      '.mcpignore': 'private/\n',
      'private/p.txt': 'a\n',
      'box/.env': 'B=1\n',
      'rules.json': '{}',
    });
    writeFiles(dirname(root), { 'outside/s.txt': 'a\n', 'root-old/s.txt': 'a\n' });
    for (const [link, target] of Object.entries({
      out: '../outside',
      dangling: '../outside/no.txt',
      alias: '.env',
      hooks: '.git/hooks',
      'codelore.json': 'rules.json',
    }))
      symlinkSync(target, join(root, link));
    const start = stateOf(dirname(root));
    const REFUSED = {
      'outside-root': ['../outside/s.txt', `${root}-old/s.txt`, 'out/s.txt', 'out/new/n.txt', 'dangling'],
      withheld: [
        '.git/config',
        '.GIT/hooks/x',
        'hooks/x',
        'sub/.git',
        '.env',
        '.env.local',
        'alias',
        'private/p.txt',
        'private/new.txt',
      ],
      refused: [
        'codelore.json',
        'rules.json',
        '.mcpignore',
        'sub/.MCPignore',
        'sub/codelore.json. ',
        '.g\u200cit/config',
      ],
    };
    for (const [code, paths] of Object.entries(REFUSED)) {
      for (const path of paths) {
        const patch = { op: 'patch', text: `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n` };
        const changes = [
          write(path, 'x'),
          replace(path, 'a', 'b'),
          { op: 'delete', path },
          { op: 'move', path, to: 'b.txt' },
          { op: 'move', path: 'a.txt', to: path },
        ];
        for (const change of [...changes, ...(path.startsWith('/') ? [] : [patch])])
          await expect(
            lore.edit({ changes: [change], dryRun: change.op === 'replace' }),
            JSON.stringify(change),
          ).rejects.toMatchObject({ code });
      }
    }
    await expect(edit({ op: 'move', path: 'box', to: 'crate' })).rejects.toMatchObject({ code: 'withheld' });
    expect(stateOf(dirname(root))).toEqual(start);
  });

  it.runIf(posix)('takes a linked root, an absolute path and a name that starts with two dots', async () => {
    const { root, read } = await project({ 'a.txt': 'a\n' });
    symlinkSync(root, `${root}-link`);
    const lore = await open(`${root}-link`);
    await lore.edit({
      changes: [
        replace(`${root}-link/a.txt`, 'a', 'b'),
        replace(join(root, 'a.txt'), 'b', 'c'),
        write('..notes.md', 'n'),
      ],
    });
    await lore.close();
    expect([read('a.txt'), read('..notes.md')]).toEqual(['c\n', 'n']);
  });
});
