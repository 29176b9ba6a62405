// Patches and sketches: examples, and seeded fuzzing.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { diffOf } from '../../../src/features/edit/diff.ts';
import { patched } from '../../../src/features/edit/ops/patch.ts';
import { parseUnifiedDiff } from '../../../src/features/edit/ops/patch-parser.ts';
import { replaceSplices } from '../../../src/features/edit/ops/replace.ts';
import { sketchSplices } from '../../../src/features/edit/ops/sketch.ts';
import { openDocument, rewrite } from '../../../src/features/edit/text/document.ts';
import { mergeBytes } from '../../../src/features/edit/text/merge.ts';
import { setUserSettings, writeFiles } from '../../support/repo.ts';
import { failure, numberedLines, project } from './support.ts';

const RUNS = { seed: 6, numRuns: 1500 };
const documentOf = (text) => openDocument('a.txt', Buffer.from(text));
const patch = (text, diff) => patched(documentOf(text), parseUnifiedDiff(diff, 'a.txt')[0].hunks).toString();
const diff = (...sides) => {
  const [before, after] = sides.map((text) => ({ kind: 'file', mode: 0o644, bytes: Buffer.from(text) }));
  return diffOf([{ path: 'a.txt', before, after }]);
};
const sketch = (text, given) => {
  const splices = sketchSplices(documentOf(text).lines, given);
  return splices.why ?? rewrite(documentOf(text), splices).toString();
};
const textOf = (...lines) =>
  fc
    .tuple(fc.array(fc.constantFrom(...lines), { maxLength: 20 }), fc.constantFrom('', '\n'))
    .map(([some, end]) => some.join('\n') + end);

describe('patch', () => {
  it('applies what git prints, for every kind of change', async () => {
    const repo = await project({
      'old name.txt': numberedLines(20),
      'gone.txt': 'x\n',
      'empty.txt': '',
      'é.txt': '\uFEFFa\nb',
      'crlf.txt': 'a\r\nb\r\n',
      'run.sh': 'x\n',
    });
    const base = repo.git('rev-parse', 'HEAD');
    for (const path of ['old name.txt', 'gone.txt', 'empty.txt']) repo.remove(path);
    repo.write({
      'new/name.txt': `${numberedLines(20)}-- a/x\n++ b/x\n`,
      'é.txt': '\uFEFFz\nb\n',
      'crlf.txt': 'a\nb\r\nc\r\n',
      'fresh.txt': 'n\r\n',
    });
    repo.git('add', '--all');
    repo.git('update-index', '--chmod=+x', 'run.sh');
    repo.git('checkout-index', '--force', 'run.sh');
    repo.commit('Change');
    const [wanted, text] = [repo.state(), `${repo.git('format-patch', '-1', '--stdout', '-M')}\n`];
    repo.git('reset', '--hard', base);
    await repo.edit({ op: 'patch', text });
    expect(repo.state()).toEqual(wanted);
  });

  it('takes wrong counts and numbers, but never guesses a place or drops a line', () => {
    expect(patch('a\nb\n\nc\n', '@@ -40,9 +40,1 @@\n b\n\n-c\n+d\n')).toBe('a\nb\n\nd\n');
    expect(patch('a\nb\n', '```diff\r\n--- a.txt\r\n+++ a.txt\r\n@@\r\n-b\r\n+c\r\n```\r\n')).toBe('a\nc\n');
    expect(patch('a', '@@ -1,0 +2 @@\n+b\n')).toBe('a\nb');
    expect(patch('x\ny\nx\n', '@@ -3 +3 @@\n-x\n+z\n')).toBe('x\ny\nz\n');
    expect(() => patch('x\ny\nx\n', '@@\n-x\n+z\n')).toThrow(/at lines 1, 3/);
    expect(() => patch('a\nb\nc\n', '@@\n-a\nb\n-c\n')).toThrow(/outside any hunk/);
    expect(() => patch('limit = 30\n', '@@\n-limit = 3\n+x\n')).toThrow(/1 {2}limit = 30/);
  });

  it('gives back any text from its diff', () => {
    const text = textOf(
      'a',
      'b',
      '',
      ' ',
      '-- a/a.txt',
      '++ b/a.txt',
      '@@ -1 +1 @@',
      '\\ x',
      '- ',
      'diff --git a/a b/a',
      '$&',
    );
    fc.assert(
      fc.property(text, text, (before, after) => before === after || patch(before, diff(before, after)) === after),
      RUNS,
    );
  });

  it('answers any garbage with a result or a clear error', () => {
    const garbage = textOf(
      '--- a/a.txt',
      '+++ b/a.txt',
      '--- /dev/null',
      '@@',
      '@@ -1,2 +1 @@',
      '@@ -0,0 +1 @@',
      '@@ -999999999,9 +1,0 @@',
      ' a',
      '-a',
      '-b',
      '+c\r',
      '',
      '\\',
      'diff --git "a/\\3',
      'rename to x',
      'x',
    );
    fc.assert(
      fc.property(textOf('a', 'b', ''), garbage, (text, given) => {
        try {
          expect(patch(text, given)).toMatch(/^(?:[abc]?(?:\r?\n|\r?$)|[-+]{2} .*\n?)*$/);
        } catch (error) {
          expect(error.name).toBe('LoreError');
        }
      }),
      RUNS,
    );
  });
});

it('replaces as split and join do, and merges without losing a line', () => {
  const piece = fc.string({ unit: fc.constantFrom('a', 'b', '\n'), maxLength: 3 });
  fc.assert(
    fc.property(textOf('a', 'ab', 'bb', ''), piece, piece, (text, old, fresh) => {
      if (old && text.includes(old))
        expect(rewrite(documentOf(text), replaceSplices(documentOf(text), old, fresh, true)).toString()).toBe(
          text.split(old).join(fresh),
        );
    }),
    RUNS,
  );
  const side = (name) =>
    fc
      .array(fc.constantFrom('keep', 'keep', 'keep', 'keep', 'drop', 'add'), { minLength: 8, maxLength: 8 })
      .map((steps) =>
        steps
          .map((step, at) => ({ keep: `line ${at + 1}\n`, drop: '', add: `line ${at + 1}\n${name} ${at}\n` })[step])
          .join(''),
      );
  fc.assert(
    fc.property(side('ours'), side('theirs'), (ours, theirs) => {
      const merged = mergeBytes(...[numberedLines(8), ours, theirs].map((text) => Buffer.from(text)));
      const wanted = [...new Set(`${ours}${theirs}`.split('\n'))].filter(
        (line) => !line.startsWith('line') || (ours.includes(line) && theirs.includes(line)),
      );
      if (Buffer.isBuffer(merged))
        expect(merged.toString().split('\n').sort()).toEqual([...new Set([...wanted, ''])].sort());
    }),
    RUNS,
  );
});

describe('sketch', () => {
  const CODE = 'import a from "a";\n\nfunction f() {\n  return 1;\n}\n\nfunction g() {\n  log();\n  return 2;\n}\n';
  const MARK = '// ... existing code ...';

  it('merges where the anchors tell the place', () => {
    expect(sketch(CODE, `import b from "b";\nimport a from "a";\n${MARK}`)).toBe(`import b from "b";\n${CODE}`);
    expect(sketch(CODE, `${MARK}\nfunction f() {\n  return 2;\n}\n${MARK}`)).toBe(CODE.replace('1', '2'));
    expect(sketch(CODE, `${MARK}\n  log();\n  more();\n  return 2;\n  ${MARK}`)).toBe(
      CODE.replace('log();', 'log();\n  more();'),
    );
    expect(sketch(CODE, `${MARK}\n  return 2;\n}\n\nf();`)).toBe(`${CODE}\nf();\n`);
    expect(sketch(CODE, `${MARK}\nfunction g() {\n  log();\n  return 3;\n}`)).toBe(CODE.replace('2', '3'));
  });

  it('says what is ambiguous', () => {
    expect(sketch(CODE, `${MARK}\n}\nconst x = 1;\n${MARK}`)).toMatch(/starts with "}", which matches lines 5, 10/);
    expect(sketch(CODE, `${MARK}\nfunction f() {\n  check();\n${MARK}`)).toMatch(
      /ends with "check\(\);", which is not in the file/,
    );
    expect(sketch(CODE, `${MARK}\nfunction f() {\n  return 2;\n${MARK}`)).toMatch(/would remove "function g/);
  });

  it('never writes a marker, and never drops what a marker stands for', () => {
    const lines = ['a {', 'b {', '  x', '  y', '}', ''];
    fc.assert(
      fc.property(textOf(...lines), textOf(...lines, 'new', MARK, '# ... rest of code'), (middle, given) => {
        const text = `first\n${middle}\nlast\n`;
        const result = sketch(text, `${MARK}\n${given}\n${MARK}`);
        if (!/^(?:a part|the part|it holds)/.test(result)) expect(result).toMatch(/^first\n[^.]*last\n$/);
      }),
      RUNS,
    );
    const position = fc.integer({ min: 1, max: 27 });
    fc.assert(
      fc.property(position, fc.nat(2), fc.nat(2), (at, dropped, added) => {
        const old = numberedLines(30).split(/(?<=\n)/);
        const part = [old[at - 1], 'new\n'.repeat(added), old[at + dropped]].join('');
        expect(sketch(old.join(''), `${MARK}\n${part}${MARK}`)).toBe(old.toSpliced(at - 1, dropped + 2, part).join(''));
      }),
      { ...RUNS, numRuns: 200 },
    );
  });

  it('gives the configured model one masked file, and checks its answer', async () => {
    const text = `const password = "hunter${'2x9Qz7'}";\r\nlet a = 1;\r\n`;
    const repo = await project({ 'a.js': text });
    const ask = (lore, instructions) => lore.edit({ changes: [{ op: 'sketch', path: 'a.js', instructions }] });
    await expect(ask(repo.lore, 'two')).rejects.toMatchObject(failure('refused', /No model is configured/));
    const adapter = `export function complete({ user }) {
      if (user.includes('hunter')) throw new Error('unmasked');
      const file = /<file>[^]*<\\/file>/.exec(user)[0];
      const lines = { two: 'let a = 2;', broken: 'let a = (;', lazy: '// ... existing code ...' };
      return file.replace('let a = 1;', lines[/<instructions>\\n(\\w+)/.exec(user)[1]]);
    }`;
    writeFiles(process.env.CODELORE_HOME, { 'config/model.mjs': adapter });
    setUserSettings({ embeddings: { provider: 'none' }, model: { provider: 'adapter', module: 'model.mjs' } });
    delete process.env.CODELORE_OFFLINE;
    const lore = await repo.open().finally(() => Object.assign(process.env, { CODELORE_OFFLINE: '1' }));
    await expect(ask(lore, 'broken')).rejects.toMatchObject(failure('refused', /would not parse/));
    await expect(ask(lore, 'lazy')).rejects.toMatchObject(failure('model-failed', /whole of a.js/));
    expect((await ask(lore, 'two')).files).toMatchObject([{ mergedBy: 'adapter' }]);
    expect(repo.read('a.js')).toBe(text.replace('a = 1', 'a = 2'));
  });
});
