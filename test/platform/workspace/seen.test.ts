// Whatever lies in a project is either seen, or named as not seen.
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { createRepo, repoAt, runCli, tempFolder } from '../../support/repo.ts';

const found = async (lore, query, more = {}) =>
  (await lore.search({ query, mode: 'text', ...more })).hits.map(({ path }) => path).sort();
const notesOf = ({ gaps }) => gaps.map(({ message }) => message).join('\n');
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

function nestedIn(repo, folder, files) {
  const inner = repoAt(join(repo.root, folder));
  mkdirSync(inner.root, { recursive: true });
  inner.git('init', '--quiet');
  inner.commit('Start', files);
  return inner;
}

it('answers for the repository from a subfolder, and takes paths from either place', async () => {
  const repo = createRepo({
    'src/lib/sum.ts': 'export function sum() {}\n',
    'src/app.ts': "import { sum } from './lib/sum';\nsum();\n",
    'src/lib/codelore.json': '{ "ignore": ["plan.txt"] }',
    'src/lib/plan.txt': 'sum',
  });
  const run = async (...args) => {
    const { stdout, stderr } = await runCli(args, { cwd: join(repo.root, 'src/lib') });
    return stdout + stderr;
  };
  expect(await run('trace', 'sum')).toContain('src/app.ts');
  const read = await run('read', 'sum.ts#sum', '../app.ts:2', 'src/app.ts:1');
  for (const text of ['function sum', 'sum();', 'import { sum }']) expect(read).toContain(text);
  const here = await run('search', '--mode', 'text', 'sum', '--path', '.');
  expect([here.includes('src/lib/sum.ts'), /app\.ts|plan\.txt/.test(here)]).toEqual([true, false]);
  expect(await run('-C', '.', 'search', '--mode', 'text', 'import')).toContain('Only src/lib/ of the repository');
});

it('resolves imports by the settings above a narrowed root, and does not show them', async () => {
  const repo = createRepo({
    'config/base.json': '{ "compilerOptions": { "paths": { "@lib/*": ["../web/lib/*"] } } }',
    'web/tsconfig.json': '{ "extends": "../config/base.json" }',
    'web/lib/sum.ts': 'export function sum() {}\n',
    'web/other/sum.ts': 'export function sum() {}\n',
    'web/app.ts': "import { sum } from '@lib/sum';\nsum();\n",
  });
  const lore = await repoAt(join(repo.root, 'web')).open();
  const callers = async (target) => (await lore.trace({ target })).edges.filter((edge) => edge.certainty === 'exact');
  expect(await callers('lib/sum.ts#sum')).toHaveLength(1);
  repo.write({ 'config/base.json': '{ "compilerOptions": { "paths": { "@lib/*": ["../web/other/*"] } } }' });
  expect(await callers('other/sum.ts#sum')).toHaveLength(1);
  await expect(lore.read({ targets: ['../config/base.json'] })).rejects.toMatchObject({ code: 'outside-root' });
});

it('names an empty root', async () => {
  const cwd = tempFolder();
  expect((await runCli(['search', 'retry limit'], { cwd })).stdout).toContain('holds no files');
  expect((await runCli(['trace', 'retry'], { cwd })).stderr).toContain('holds no files');
});

it('links scripts by their shebang, and source that holds a NUL', async () => {
  const lore = await createRepo({
    'logs.py': 'def rotate(days):\n    return days\n',
    nightly: '#!/usr/bin/env -S python3.12 -u\nfrom logs import rotate\nrotate(14)\n',
    'keys.ts': 'export function pair(a: string, b: string) {\n  return a + "\0" + b;\n}\npair("x", "y");\n',
    'clip.ts': Buffer.from([0x47, 0, 0xff, 0x10, 0, 0]),
  }).open();
  expect((await lore.trace({ target: 'rotate' })).edges).toMatchObject([{ site: { path: 'nightly', line: 3 } }]);
  expect((await lore.trace({ target: 'pair' })).edges).toMatchObject([{ site: { path: 'keys.ts', line: 4 } }]);
  expect(JSON.stringify((await lore.status()).skipped)).toContain('clip.ts');
});

it('sees into submodules and nested clones, but not into worktrees', async () => {
  const repo = createRepo({ 'main.py': 'from engine.gears import mesh\n\ndef start():\n    return mesh(2)\n' });
  const engine = nestedIn(repo, 'engine', {
    'gears.py': 'def mesh(n):\n    return n\n',
    '.gitignore': 'out\n',
    out: 'mesh',
  });
  repo.commit('Add the engine');
  nestedIn(repo, 'plugins/clone', { 'notes.txt': 'mesh\n' });
  repo.git('worktree', 'add', '--quiet', 'copy');
  const lore = await repo.open();
  expect([...new Set(await found(lore, 'mesh'))]).toEqual(['engine/gears.py', 'main.py', 'plugins/clone/notes.txt']);
  expect(notesOf(await lore.search({ query: 'mesh', mode: 'text' }))).toContain('copy');
  expect(await found(lore, 'def mesh', { revision: 'HEAD' })).toEqual(['engine/gears.py']);
  expect(await found(lore, 'def mesh', { repository: 'engine' })).toEqual(['gears.py']);

  const impact = async () => (await repo.cli(['impact'])).stdout;
  engine.write({ 'gears.py': 'def mesh(n):\n    return n + 1\n' });
  expect(await impact()).toMatch(/engine\/gears\.py[\s\S]*start/);
  engine.commit('Change');
  expect(await impact()).toMatch(/engine\/gears\.py[\s\S]*start/);
});

it.each([
  ['UTF-16', utf16, {}],
  ['marked -diff', (text) => text, { '.gitattributes': '*.js -diff\n' }],
])('takes an edit of a file that is %s for a change, and finds its tests', async (_, save, files) => {
  const source = (value) =>
    save(`exports.other = () => 0;\nfunction rate() {\n  return ${value};\n}\nexports.rate = rate;\n`);
  const repo = createRepo({
    ...files,
    'package.json': '{ "scripts": { "test": "node --test" } }',
    'rate.js': source(1),
    'rate.test.js':
      "const { test } = require('node:test');\nconst { rate } = require('./rate');\ntest('rates', () => rate());\n",
  });
  repo.write({ 'rate.js': source(2) });
  const { stdout } = await repo.cli(['impact']);
  expect(stdout).toMatch(/rate\.js#rate[\s\S]*rate\.test\.js/);
  expect(stdout).not.toContain('other');
});

it('finds both forms of an accent, and names the files that it could not search', async () => {
  const repo = createRepo({
    'composed.txt': 'café 한글\n',
    'decomposed.txt': 'café 한글\n'.normalize('NFD'),
    'latin1.txt': Buffer.from('café\n', 'latin1'),
    'shift-jis.txt': Buffer.from([0x93, 0xfa, 0x96, 0x7b, 0x0a]),
    'unmarked.txt': Buffer.from('café\n', 'utf16le'),
    '.env': 'A=café\n',
  });
  const lore = await repo.open();
  for (const isIndexed of [false, true]) {
    if (isIndexed) await lore.index({ vectors: false });
    for (const query of ['CAFÉ', 'café'.normalize('NFD'), '한글'])
      expect(await found(lore, query)).toEqual(['composed.txt', 'decomposed.txt']);
    expect(await found(lore, '^caf.$', { mode: 'regex' })).toEqual(['latin1.txt']);
    const notes = notesOf(await lore.search({ query: '日本', mode: 'text' }));
    for (const name of ['latin1.txt', 'shift-jis.txt', 'unmarked.txt', '.env']) expect(notes).toContain(name);
    expect(notesOf(await lore.search({ query: 'caf', mode: 'text' }))).not.toContain('latin1.txt');
  }
});

it("takes a router's brackets in a glob as they are written", async () => {
  const paths = ['app/(main)/[id]/page.tsx', 'app/(main)/page.tsx', 'app/[...slug]/page.tsx', 'app/b/page.tsx'];
  const lore = await createRepo(Object.fromEntries(paths.map((path) => [path, 'x']))).open();
  const globs = ['app/(main)/[id]/*.tsx', 'app/(main)/*.tsx', 'app/[...slug]/*.tsx', 'app/[a-c]/*.tsx'];
  for (const [index, path] of globs.entries()) expect(await found(lore, 'x', { path })).toEqual([paths[index]]);
});

it('lists files, counts and context', async () => {
  const repo = createRepo({ 'a.txt': 'one\nhit\ntwo\nhit\nthree\nfour\n', 'b.txt': 'hit\n' });
  const search = async (...flags) => (await repo.cli(['search', '--mode', 'text', 'hit', ...flags])).stdout;
  expect(await search('--output', 'files')).toBe('a.txt\nb.txt\n\n2 files\n');
  expect(await search('--output', 'count')).toBe('a.txt  2\nb.txt  1\n\n2 files\n');
  expect(await search('--context', '1')).toBe(
    'a.txt\n1- one\n2  hit\n3- two\n4  hit\n5- three\nb.txt\n1  hit\n\n3 matches\n',
  );
});

it('follows git init, the removal of a nested .git and a moved root while it runs', async () => {
  const repo = createRepo({ 'a.txt': 'word\n' }, { git: false });
  const lore = await repo.open();
  await expect(lore.impact({})).rejects.toThrow('not in git');
  repo.git('init', '--quiet');
  const inner = nestedIn(repo, 'inner', { 'b.txt': 'word\n' });
  repo.commit('Start');
  await lore.impact({});
  // Enough queries for a watch to start.
  for (let turn = 0; turn < 6; turn++) await Promise.all([found(lore, 'word'), sleep(100)]);
  inner.write({ 'c.txt': 'word\n' });
  expect(await found(lore, 'word')).toEqual(['a.txt', 'inner/b.txt', 'inner/c.txt']);
  inner.remove('.git');
  expect(await found(lore, 'word')).toEqual(['a.txt', 'inner/b.txt', 'inner/c.txt']);
  expect((await lore.status()).repositories).toEqual([]);
  renameSync(repo.root, `${repo.root}-moved`);
  await expect(found(lore, 'word')).rejects.toThrow('was moved or deleted');
});
