// A rule hides what it was meant to hide, or is refused.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createRepo, repoAt } from '../../support/repo.ts';

const FILES = { 'shop/clients/list.txt': 'owes\n', 'shop/open.txt': 'owes\n' };
const visible = async (lore) => (await lore.search({ query: 'owes', mode: 'text' })).hits.map(({ path }) => path);

it('reads each way of writing a rule, in any folder', async () => {
  const repo = createRepo(FILES);
  const [lore, narrowed] = [await repo.open(), await repoAt(join(repo.root, 'shop')).open()];
  const lines = [
    './shop/clients/',
    'shop\\clients\\',
    '.\\shop\\clients\\*.txt',
    'clients/  # private',
    '  clients',
    '"clients/"',
  ];
  for (const [file, text] of [
    ...[...lines, join(repo.root, 'shop/clients'), '\uFEFFa\r\nclients\r\n'].map((line) => ['.mcpignore', line]),
    ['shop/.mcpignore', '/clients'],
    ['shop/clients/.mcpignore', '*'],
    ['codelore.json', '{ "ignore": ["./shop/clients"] }'],
    ['shop/codelore.json', '{ "ignore": ["clients/"] }'],
  ]) {
    repo.write({ [file]: text });
    expect(await visible(lore), text).toEqual(['shop/open.txt']);
    expect(await visible(narrowed), text).toEqual(['open.txt']);
    await expect(lore.read({ targets: ['shop/clients/list.txt'] }), text).rejects.toMatchObject({ code: 'withheld' });
    repo.remove(file);
  }
});

it('lets no inner rule show what an outer one hides', async () => {
  const lore = await createRepo({ ...FILES, '.mcpignore': 'list.txt', 'shop/.mcpignore': '!list.txt' }).open();
  expect(await visible(lore)).toEqual(['shop/open.txt']);
});

it('refuses a rule that cannot work, and names the cause', async () => {
  const repo = createRepo(FILES);
  const lore = await repo.open();
  for (const [file, text, cause] of [
    ['codelore.json', '{ "ignores": ["shop/"] }', '"ignores"'],
    ['codelore.json', '{ "exclude": ["shop/"] }', '"exclude"'],
    ['codelore.json', '{ "ingore": ["shop/"] }', '"ingore"'],
    ['codelore.json', '{ "search": { "ignore": ["shop/"] } }', '"search"'],
    ['.mcpignore', '*.{txt,csv}', 'braces'],
    ['shop/.mcpignore', '\n../other', '.mcpignore:2'],
  ]) {
    repo.write({ [file]: text });
    await expect(lore.read({ targets: ['shop/clients/list.txt'] })).rejects.toThrow(cause);
    repo.remove(file);
  }
});
