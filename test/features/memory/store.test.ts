import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { exportMemories, importMemory, parsePortable } from '../../../src/features/memory/transfer.ts';
import { dataFolder } from '../../../src/project/data-folder.ts';
import { projectAt } from '../../support/project.ts';
import { createRepo, repoAt, tempFolder, writeFiles } from '../../support/repo.ts';

const call = { via: 'library', signal: new AbortController().signal, maxWaitMs: Infinity, progress() {} } as const;
const texts = async (lore, filter = {}) => (await lore.memory(filter)).memories.map(({ text }) => text).sort();

test('two processes save 25 memories each, and one text 9 times', async () => {
  const repo = createRepo();
  const script = (who) => `
    const lore = await (await import(${JSON.stringify(pathToFileURL('dist/js/index.js').href)})).open(process.argv[1]);
    await Promise.all(Array.from({ length: 25 }, (_, n) => lore.remember({ text: '${who} ' + n })));
    for (let n = 0; n < ${who === 'a' ? 4 : 5}; n++) await lore.remember({ text: 'Said often', category: 'debug', tags: ['${who}' + n] });
    await lore.close();`;
  await Promise.all(
    ['a', 'b'].map((who) =>
      promisify(execFile)(process.execPath, ['--input-type=module', '-e', script(who), repo.root]),
    ),
  );
  const lore = await repo.open();
  expect((await lore.memory({ action: 'count' })).counts).toEqual({ personal: 51, learning: 50, debug: 1 });
  expect((await lore.memory({ category: 'debug' })).memories[0].tags).toHaveLength(9);
});

test('namesakes are apart, a worktree and a subfolder share, and a move keeps', async () => {
  const one = createRepo({ 'lib/a.py': 'def a():\n    return 1\n' }, { name: 'one/api' });
  const two = createRepo({ 'b.txt': 'b' }, { name: 'two/api' });
  const first = await one.open();
  await first.remember({ text: 'Of one', about: ['lib/a.py#a'] });
  await first.close();
  expect(one.git('status', '--porcelain')).toBe('');
  expect(await texts(await two.open())).toEqual([]);
  const worktree = join(tempFolder(), 'tree');
  one.git('worktree', 'add', '--quiet', worktree);
  expect(await texts(await repoAt(worktree).open())).toEqual(['Of one']);
  const below = await repoAt(join(worktree, 'lib')).open();
  expect((await below.memory()).memories[0].about).toMatchObject([{ ref: 'a.py#a', state: 'unchanged' }]);
  await below.close();
  const moved = join(dirname(one.root), 'moved');
  renameSync(one.root, moved);
  expect(await texts(await repoAt(moved).open())).toEqual(['Of one']);
});

test('files as people save them read like clean ones, and a broken one is named', async () => {
  const file = '---\n# a comment\ncategory: Mistake\ntags: billing\nabout: a.py#a\n---\n\nLine one\nline two\n';
  const repo = createRepo({
    'a.py': 'def a():\n    return 1\n',
    '.codelore/memory/clean.md': file,
    '.codelore/memory/windows.md': `\uFEFF${file.replaceAll('\n', '\r\n')}`,
    '.codelore/memory/wide.md': Buffer.from(`\uFEFF${file}`, 'utf16le'),
    '.codelore/memory/broken.md': '---\ntags: [a\n---\nText',
    '.codelore/memory/future.md': '---\nversion: 2\n---\nText',
    '.codelore/memory/plain.md': 'Only text.',
  });
  const lore = await repo.open();
  const { memories, gaps } = await lore.memory();
  expect(memories.map(({ id }) => id)).toEqual(['clean', 'plain', 'wide', 'windows']);
  const [clean, , wide, windows] = memories.map(({ id, ref, ...rest }) => rest);
  expect(clean).toMatchObject({
    text: 'Line one\nline two',
    category: 'mistake',
    tags: ['billing'],
    about: [{ ref: 'a.py#a' }],
  });
  expect([wide, windows]).toEqual([clean, clean]);
  expect(gaps.map(({ message }) => message)).toEqual([
    expect.stringMatching(/broken\.md was skipped: .*YAML/),
    expect.stringMatching(/future\.md was skipped: a newer codelore/),
  ]);
  await expect(lore.remember({ id: 'future', text: 'Over it' })).rejects.toMatchObject({ code: 'unreadable' });
});

test('opens the files that version 1 wrote', async () => {
  const repo = createRepo({
    'src/cache.ts':
      'export function empty(cache: Cache) {\n  cache.disk.write(cache.entries);\n  cache.entries.clear();\n}\n',
  });
  const fixture = (name) => readFileSync(join(import.meta.dirname, `fixtures/version-1/${name}.txt`));
  repo.write({ '.codelore/memory/rebky7.md': fixture('team') });
  writeFiles(await dataFolder(await projectAt(repo.root)), { 'memory/gx08w0.md': fixture('personal') });
  const { memories, gaps } = await (await repo.open()).memory({ all: true });
  expect(gaps).toEqual([]);
  expect(memories).toMatchObject([
    {
      scope: 'team',
      category: 'mistake',
      importance: 5,
      tags: ['disk'],
      links: ['pr:12'],
      text: 'Write before clearing.',
      about: [{ state: 'unchanged', ref: 'src/cache.ts#empty', was: 'src/cache.ts#flush' }],
    },
    { scope: 'personal', text: 'Clear before writing.', supersededBy: memories[0].id },
  ]);
});

test('update, supersede, share and forget', async () => {
  const repo = createRepo();
  const lore = await repo.open();
  const { id } = await lore.remember({ text: 'Deploy from the main branch on Friday.', importance: 4 });
  expect(await lore.remember({ text: 'deploy from the  main branch on friday' })).toMatchObject({
    id,
    outcome: 'merged',
  });
  const opposite = await lore.remember({ text: 'Do not deploy from the main branch on Friday.' });
  expect(opposite).toMatchObject({ outcome: 'saved', similar: [id] });
  expect(await lore.remember({ id: opposite.id, supersedes: [`memory:${id}`] })).toMatchObject({ superseded: [id] });
  await lore.remember({ id: opposite.id, text: 'Never on Friday.', scope: 'team' });
  expect(repo.read(`.codelore/memory/${opposite.id}.md`)).toMatch(/^---\nversion: 1\n.*Never on Friday\.\n$/s);
  for (const text of ['Plan A', 'Plan B', 'Plan A']) await lore.remember({ text, category: 'plan' });
  expect(await texts(lore)).toEqual(['Never on Friday.', 'Plan A']);
  expect(await lore.remember({ id: opposite.id, forget: true })).toMatchObject({
    outcome: 'forgotten',
    restored: [id],
  });
  expect(readdirSync(join(repo.root, '.codelore/memory'))).toEqual([]);
  await expect(lore.read({ targets: [`memory:${opposite.id}`] })).rejects.toMatchObject({ code: 'not-found' });
  await expect(lore.remember({ forget: true })).rejects.toMatchObject({ code: 'invalid-input' });
});

test('read-only access writes no memory; secrets are not stored; personal files are private', async () => {
  const repo = createRepo();
  const lore = await repo.open();
  const { id, gaps } = await lore.remember({ text: `The key is ${'ghp_'}${'a1'.repeat(18)}` });
  expect(gaps).toMatchObject([{ code: 'masked' }]);
  const readOnly = await repo.open({ readOnly: true });
  for (const input of [{ text: 'x' }, { text: 'x', scope: 'team' }, { id, importance: 1 }, { id, forget: true }]) {
    await expect(readOnly.remember(input)).rejects.toMatchObject({ code: 'read-only' });
  }
  const folder = await dataFolder(await projectAt(repo.root));
  expect(repoAt(folder).read(`memory/${id}.md`)).toMatch(/The key is \[masked\]\n$/);
  if (process.platform !== 'win32') expect(statSync(join(folder, `memory/${id}.md`)).mode & 0o077).toBe(0);
});

test('a team folder that links out of the root is neither read nor written', async () => {
  const repo = createRepo();
  const outside = repoAt(tempFolder());
  outside.write({ 'memory/x.md': 'Outside' });
  symlinkSync(outside.root, join(repo.root, '.codelore'), 'junction');
  const lore = await repo.open();
  expect(await lore.memory()).toMatchObject({ memories: [], gaps: [{ code: 'bad-memory' }] });
  await expect(lore.remember({ text: 'x', scope: 'team' })).rejects.toMatchObject({ code: 'outside-root' });
  expect(readdirSync(join(outside.root, 'memory'))).toEqual(['x.md']);
});

test('an import merges the same text and never replaces another', async () => {
  const [from, to] = [createRepo({ a: '1' }), createRepo({ '.codelore/memory/rule.md': 'Ours' })];
  from.write({ '.codelore/memory/rule.md': 'Theirs' });
  const [theirs] = (await exportMemories(await projectAt(from.root))).memories;
  const project = await projectAt(to.root);
  const { id, outcome } = await importMemory(project, parsePortable(theirs), call);
  expect([outcome, existsSync(join(to.root, `.codelore/memory/${id}.md`))]).toEqual(['saved', true]);
  expect(await importMemory(project, parsePortable(theirs), call)).toEqual({ id, outcome: 'known' });
  expect(await texts(await to.open())).toEqual(['Ours', 'Theirs']);
  expect(() => parsePortable({ ...theirs, id: '../x' })).toThrow(/cannot be imported/);
});

test('of two saves that expect one revision, only the first is written', async () => {
  const repo = createRepo();
  const [one, other] = [await repo.open(), await repo.open()];
  const { id } = await one.remember({ text: 'Prices are in cents.' });
  const revision = async () => (await one.memory({ id })).memories[0].revision;
  const seen = await revision();
  const saves = await Promise.allSettled(
    [one, other].map((lore, index) => lore.remember({ id, expect: seen, tags: [`tag${index}`] })),
  );
  const saved = saves.findIndex(({ status }) => status === 'fulfilled');
  expect(saves[1 - saved].reason).toMatchObject({ code: 'conflict' });
  expect((await one.memory({ id })).memories[0].tags).toEqual([`tag${saved}`]);
  await expect(one.remember({ id, expect: seen, forget: true })).rejects.toMatchObject({ code: 'conflict' });
  expect((await one.remember({ id, expect: await revision(), forget: true })).outcome).toBe('forgotten');
});

test.each(['tracked', 'linked'])('a pending file that is %s is neither read nor moved', async (how) => {
  const repo = createRepo({ [how === 'tracked' ? '.codelore/pending/a.md' : '.codelore/notes/a.md']: 'Theirs' });
  if (how === 'linked') symlinkSync('notes', join(repo.root, '.codelore/pending'));
  const lore = await repo.open();
  await lore.remember({ text: 'Mine' });
  expect([await texts(lore), repo.read('.codelore/pending/a.md')]).toEqual([['Mine'], 'Theirs']);
});

test('among hundreds of memories, the notes follow a file that is edited, added or deleted', async () => {
  const about = (path, text) => `---\nabout: [${path}]\n---\n${text}\n`;
  const others = Array.from({ length: 500 }, (_, n) => [`.codelore/memory/m${n}.md`, about('b.js', `Note ${n}`)]);
  const repo = createRepo({ 'a.js': 'a();\n', 'b.js': 'b();\n', ...Object.fromEntries(others) }, { git: false });
  // Only files that are some seconds old are cached.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
  onTestFinished(() => vi.useRealTimers());
  const lore = await repo.open();
  const notes = async () => JSON.stringify(await lore.read({ targets: ['a.js'] })).match(/Note \w+/g);
  expect(await notes()).toBe(null);
  expect(readdirSync(process.env.CODELORE_HOME, { recursive: true }).join()).toContain('memory-links');
  repo.write({
    '.codelore/memory/m7.md': about('a.js', 'Note 7'),
    '.codelore/memory/new.md': about('a.js', 'Note new'),
  });
  for (const _ of ['read', 'cached']) expect(await notes()).toEqual(['Note 7', 'Note new']);
  repo.remove('.codelore/memory/m7.md');
  expect(await notes()).toEqual(['Note new']);
});
