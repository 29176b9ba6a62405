// Which files are searched, however they are named, saved or broken.
import { execFileSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createRepo, repoAt, tempFolder } from '../../support/repo.ts';
import { codesOf, filesOf, pathsOf, placesOf, RETRY } from '../../support/shop.ts';

const SAVED = {
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  bom: (text) => `\uFEFF${text}`,
  utf16le: (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  utf16be: (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
};

it("sees git's files less .mcpignore, from the top, a subfolder and a worktree", async () => {
  const repo = createRepo({
    '.gitignore': '/reports\n*.log\n!keep.log\n',
    '.mcpignore': 'src/private/\n',
    'src/.gitignore': 'local.ts\n',
    ...Object.fromEntries(
      [
        'reports/a.ts',
        'src/reports/a.ts',
        'src/keep.log',
        'src/drop.log',
        'src/local.ts',
        'src/build/a.ts',
        'src/private/a.ts',
      ].map((path) => [path, 'x\n']),
    ),
  });
  repo.commit('Ignore a tracked folder', { '.git/info/exclude': 'build/\nmine.ts\n' });
  const worktree = repoAt(join(tempFolder(), 'tree'));
  repo.git('worktree', 'add', '--quiet', worktree.root);
  const inSource = ['.gitignore', 'build/a.ts', 'keep.log', 'new.ts', 'reports/a.ts'];
  for (const checkout of [repo, worktree]) {
    checkout.write({ 'src/new.ts': 'x\n', 'src/mine.ts': 'x\n' });
    expect(await filesOf(await checkout.open())).toEqual([
      '.gitignore',
      '.mcpignore',
      ...inSource.map((path) => `src/${path}`),
    ]);
  }
  expect(await filesOf(await repoAt(join(repo.root, 'src')).open())).toEqual(inSource);
  expect(await filesOf(await repoAt(join(repo.root, 'src')).open(), 'HEAD')).toEqual(
    inSource.filter((path) => path !== 'new.ts'),
  );
});

it('honours .gitignore outside git, and copes with an empty folder', async () => {
  const files = { '.gitignore': 'out/\n', 'out/a.js': 'x', 'node_modules/b/b.js': 'x', 'a.ts': 'x' };
  expect(await filesOf(await createRepo(files, { git: false }).open())).toEqual(['.gitignore', 'a.ts']);
  const empty = await createRepo({}, { git: false }).open();
  for (const mode of ['auto', 'text', 'symbol', 'file'])
    expect((await empty.search({ query: 'x', mode })).total).toBe(0);
});

it('keeps unusual paths, and spans after an emoji', async () => {
  const path = 'src/請求/naïve file.ts';
  const lore = await createRepo({
    [path]: 'const mark = "🧾🧾";\n/* 🎉 */ export function bill() {\n  return 1;\n}\n',
    'app/[id]/page.ts': 'export const page = 1;\n',
    'app/i/page.ts': 'export const page = 2;\n',
    '-': 'a dash\n',
  }).open();
  expect((await lore.search({ query: 'bill' })).hits[0]).toMatchObject({
    ref: `${path}#bill`,
    startLine: 2,
    endLine: 4,
  });
  expect(placesOf(await lore.search({ query: 'return', mode: 'text' }))).toEqual([`${path}:3`]);
  expect(pathsOf(await lore.search({ query: 'dash', mode: 'text' }))).toEqual(['-']);
  expect(pathsOf(await lore.search({ query: 'page', path: 'app/[id]/page.ts' }))).toEqual(['app/[id]/page.ts']);
  expect((await lore.read({ targets: ['app/[id]/page.ts#page'] })).items[0].text).toBe('export const page = 1;');
});

it('gives the same answers however source and settings are saved', async () => {
  const answers = async (save) => {
    const texts = {
      'a.ts': RETRY,
      'b.ts': RETRY,
      'c.ts': RETRY,
      '.mcpignore': 'b.ts\n',
      'codelore.json': '{\n"ignore": ["c.ts"]\n}\n',
    };
    const files = Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, save(text)]));
    const lore = await createRepo(files, { git: false }).open();
    const queries = [
      { query: 'retry a task' },
      { query: '^import .*;$', mode: 'regex' },
      { query: 'try {\n      return', mode: 'text' },
    ];
    const hits = [];
    for (const query of queries) hits.push((await lore.search(query)).hits);
    return { hits, texts: (await lore.read({ targets: ['a.ts', 'withRetry'] })).items.map(({ text }) => text) };
  };
  const clean = await answers((text) => text);
  expect(clean.hits.map((hits) => [...new Set(pathsOf({ hits }))])).toEqual([['a.ts'], ['a.ts'], ['a.ts']]);
  for (const [name, save] of Object.entries(SAVED)) expect(await answers(save), name).toEqual(clean);
});

it('searches a file with a syntax error or no grammar, and says that symbols may be missing', async () => {
  const lore = await createRepo({
    'a.ts': 'function before() {}\nfunction broken( {{ ]\nfunction afterwards() { return zebra; }\n',
    'b.unheard': 'proc giraffe = 1\n',
  }).open();
  for (const [query, path, code] of [
    ['zebra', 'a.ts', 'syntax-error'],
    ['giraffe', 'b.unheard', 'no-grammar'],
  ]) {
    const result = await lore.search({ query });
    expect(pathsOf(result)).toEqual([path]);
    expect(codesOf(result)).toContain(code);
  }
});

it.skipIf(process.platform === 'win32')(
  'gets past files that are huge, deep or no files, with a reason for each',
  async () => {
    const repo = createRepo({ 'ok.ts': 'export const fine = 1;\n' });
    repo.write({
      'huge.js': 'x'.repeat(20e6),
      'deep.ts': `x = ${'[\n'.repeat(20_000)}${']\n'.repeat(20_000)}`,
      'a.png': Buffer.alloc(9),
    });
    execFileSync('mkfifo', [join(repo.root, 'x.ts')]);
    symlinkSync('loop.ts', join(repo.root, 'loop.ts'));
    const lore = await repo.open();
    expect(await lore.index({ vectors: false })).toMatchObject({
      files: 2,
      skipped: [
        { path: 'a.png', reason: 'binary' },
        { path: 'huge.js', reason: 'larger than 8 MB' },
        { path: 'loop.ts', reason: 'symbolic link' },
        { path: 'x.ts', reason: 'not a regular file' },
      ],
    });
    expect((await lore.search({ query: 'xxx', mode: 'text' })).gaps[0].message).toContain('huge.js');
    for (const target of ['x.ts', 'huge.js', 'a.png']) {
      await expect(lore.read({ targets: [target] })).rejects.toMatchObject({ code: 'unreadable' });
    }
  },
);

it.runIf(process.platform === 'linux')('reports a file whose name is not UTF-8', async () => {
  const repo = createRepo();
  writeFileSync(Buffer.from(`${repo.root}/caf\xe9.ts`, 'latin1'), 'x');
  expect((await (await repo.open()).status()).skipped).toEqual([
    { path: 'caf\uFFFD.ts', reason: 'its name is not UTF-8' },
  ]);
});
