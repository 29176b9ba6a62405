// Memories as people write them by hand, and what a change leaves of them.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { formatValue, parseFields } from '../../../src/features/memory/front-matter.ts';
import { createRepo } from '../../support/repo.ts';

const FILE = '.codelore/memory/rule.md';
const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(4).slice(0, 36)}`;
const bytesOf = (repo, path = FILE) => readFileSync(join(repo.root, path));
const handWritten = (tags, end = '\n') =>
  [
    '---',
    '# Agreed in March',
    'owner:   Zoë',
    `tags:${tags}`,
    'importance: 4',
    '---',
    '',
    `Café uses ${TOKEN}  `,
    '',
    '',
  ].join(end);

test.each([
  ['Latin-1', (tags) => Buffer.from(handWritten(tags), 'latin1')],
  ['UTF-8 with a mark and CRLF', (tags) => Buffer.from(`\ufeff${handWritten(tags, '\r\n')}`)],
  ['UTF-16', (tags) => Buffer.from(`\ufeff${handWritten(tags)}`, 'utf16le')],
])('changing only the tags keeps every other byte of a file in %s', async (_, saved) => {
  const repo = createRepo({ [FILE]: saved(' [Old] # sorted') });
  const lore = await repo.open();
  await lore.remember({ id: 'rule', tags: ['old', 'new'] });
  expect(bytesOf(repo)).toEqual(saved(' [Old, new] # sorted'));
  expect((await lore.memory()).memories[0].text).not.toContain(TOKEN);
});

test.each([
  ['Rule\n', '---\ntags: [x]\n---\nRule\n'],
  ['---\n---\nRule', '---\ntags: [x]\n---\nRule'],
  ['---\ntags:\nowner: me\n---\nRule', '---\ntags: [x]\nowner: me\n---\nRule'],
  ['---\ntags: a, b\n---\nRule', '---\ntags: [x]\n---\nRule'],
  [
    '---\ntags:\n  - a # why\n  - b\n# next\nowner: me\n---\nRule',
    '---\ntags: [x] # why\n# next\nowner: me\n---\nRule',
  ],
])('sets the tags of %j', async (before, after) => {
  const repo = createRepo({ [FILE]: before });
  await (await repo.open()).remember({ id: 'rule', tags: ['x'] });
  expect(repo.read(FILE)).toBe(after);
});

test('a masked value is never written back, and a secret is not moved into the repository', async () => {
  const repo = createRepo({ [FILE]: handWritten(' []') });
  const lore = await repo.open();
  const [{ text }] = (await lore.memory()).memories;
  await expect(lore.remember({ id: 'rule', text: `${text} now` })).rejects.toThrow('where the file has the real value');
  await lore.remember({ id: 'rule', text });
  await lore.remember({ text, scope: 'team' });
  expect(repo.read(FILE)).toBe(handWritten(' []'));
  await lore.remember({ id: 'rule', scope: 'personal' });
  await expect(lore.remember({ id: 'rule', scope: 'team' })).rejects.toThrow('it holds a secret');
  expect(existsSync(join(repo.root, FILE))).toBe(false);
});

test('reads UP.MD, files in subfolders and tags with commas, and changes each in its place', async () => {
  const repo = createRepo({
    '.codelore/memory/UP.MD': '---\ntags: a, b\n---\nUpper',
    '.codelore/memory/api/notes.md': 'Of the API',
    '.codelore/memory/db/notes.md': 'Of the database',
    '.codelore/memory/db/README.md': 'No memory',
  });
  const lore = await repo.open();
  const { memories, gaps } = await lore.memory();
  expect(memories.map(({ id, tags }) => [id, ...tags])).toEqual([['db.notes'], ['notes'], ['UP', 'a', 'b']]);
  expect(gaps).toEqual([]);
  expect(await lore.remember({ id: 'db.notes', importance: 5 })).toMatchObject({
    path: '.codelore/memory/db/notes.md',
  });
  await lore.remember({ id: 'up', forget: true });
  expect(repo.git('status', '--porcelain')).toBe('D .codelore/memory/UP.MD\n M .codelore/memory/db/notes.md');
});

test("a new memory with an old one's text keeps its category", async () => {
  const lore = await createRepo().open();
  await lore.remember({ text: 'Never retry a POST', category: 'mistake' });
  for (const category of [undefined, 'learning'])
    expect(await lore.remember({ text: 'never retry a post.', category })).toMatchObject({
      outcome: 'merged',
      category: 'mistake',
    });
});

test('the quick reading of front matter agrees with the YAML library', () => {
  let seed = 7;
  const pick = (items) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return items[seed % items.length];
  };
  const pieces = ['a', 'e', '0', '7', 'x', '1e5', 'true', 'Null', '0x', '0o', '_', ...'.:# -+/,', ': ', ', '];
  const word = () => Array.from({ length: pick([1, 2, 3, 5]) }, () => pick(pieces)).join('');
  const attempt = (read) => {
    try {
      return read();
    } catch {
      return 'invalid';
    }
  };
  for (let round = 0; round < 1500; round++) {
    const value = pick([
      word(),
      `[${word()}, ${word()}]`,
      `[{ref: ${word()}, print: ${word()}}, ${word()}]`,
      formatValue([word()]),
    ]);
    const yaml = `${pick(['tags', 'version', 'constructor'])}: ${value}\nversion: 1\n`;
    expect(
      attempt(() => parseFields(yaml)),
      yaml,
    ).toEqual(attempt(() => parse(yaml, { logLevel: 'error' })));
  }
});
