import { describe, expect, test } from 'vitest';
import { createRepo, setUserSettings } from '../../support/repo.ts';

const FILES = {
  'src/retry.ts': 'export function withRetry() {}\n\nexport function unused() {}\n',
  'src/send.ts': "import { withRetry } from './retry';\nexport function send() {\n  withRetry();\n}\n",
  'test/retry.test.ts': "import { withRetry } from '../src/retry';\nit('retries', () => withRetry());\n",
};

test('a symbol ends with its callers, tests and memories', async () => {
  const lore = await createRepo(FILES).open();
  const { id } = await lore.remember({
    text: 'Retrying POST charged customers twice.',
    category: 'mistake',
    about: ['withRetry'],
  });
  const notes = [
    'called from src/send.ts#send · tests: test/retry.test.ts',
    expect.stringMatching(`^memory:${id} .*charged customers twice`),
  ];

  expect((await lore.search({ query: 'withRetry' })).hits[0].notes).toEqual(notes);
  expect((await lore.read({ targets: ['withRetry'] })).items[0].notes).toEqual(notes);
  expect((await lore.read({ targets: ['unused'] })).items[0].notes).toEqual(['no caller found']);
  expect((await lore.read({ targets: ['withRetry'], revision: 'HEAD' })).items[0].notes).toEqual(notes.slice(0, 1));
});

describe('repository', () => {
  test('names a submodule, which the outer ignore rules still bind', async () => {
    const library = createRepo({
      'money.ts': 'export function roundCents() {}\n',
      'plan.ts': 'export function roundUp() {}\n',
    });
    const repo = createRepo({ ...FILES, '.mcpignore': 'libs/money/plan.ts\n' });
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'libs/money');
    const lore = await repo.open();

    expect((await lore.status()).repositories).toEqual([{ name: 'libs/money', kind: 'nested' }]);
    const outer = await lore.search({ query: 'round', mode: 'text' });
    expect(outer.hits.map(({ path }) => path)).toEqual(['libs/money/money.ts']);
    const { hits } = await lore.search({ query: 'round', mode: 'text', repository: 'libs/money' });
    expect(hits.map(({ path }) => path)).toEqual(['money.ts']);
    await expect(lore.read({ targets: ['plan.ts'], repository: 'libs/money' })).rejects.toMatchObject({
      code: 'withheld',
    });
  });

  test('names a root in the settings, and no other folder', async () => {
    const other = createRepo({ 'a.py': 'def levy():\n    pass\n\nlevy()\n' });
    setUserSettings({ repositories: { billing: other.root } });
    const lore = await createRepo(FILES).open();

    const { edges } = await lore.trace({ target: 'levy', repository: 'billing' });
    expect(edges.map(({ site }) => site)).toEqual([{ path: 'a.py', line: 4, text: 'levy()' }]);
    await expect(lore.status({ repository: other.root })).rejects.toMatchObject({ code: 'outside-root' });
    await expect(lore.status({ repository: 'src' })).rejects.toThrow('Known: billing.');
  });
});

test('a handler whose name starts with "test" is a caller, and not a test', async () => {
  const lore = await createRepo({
    'api.py': "def connect():\n    pass\n\n\n@router.post('/test')\ndef test_connection():\n    connect()\n",
  }).open();
  const { hits } = await lore.search({ query: 'connect' });
  expect(hits[0].notes[0]).toBe('called from api.py#test_connection');
});
