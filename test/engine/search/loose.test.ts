import { expect, test } from 'vitest';
import { createRepo } from '../../support/repo.ts';

test('auto puts the definition that a query abbreviates above files that share one of its words', async () => {
  const lore = await createRepo({
    'src/config.ts': 'export function loadConfigFromFile() {}\n',
    'src/file.ts': 'export function loadFile(file) {\n  // Load the file, and load its cfg.\n}\n',
  }).open();
  const first = async (query) => (await lore.search({ query })).hits[0].ref;
  expect(await first('load_cfg_from_file')).toBe('src/config.ts#loadConfigFromFile');
  expect(await first('load_file')).toBe('src/file.ts#loadFile');
});
