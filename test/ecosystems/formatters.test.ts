// Which formatter a project has chosen for a file.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { surroundingsOf } from '../../src/ecosystems/disk.ts';
import { npm } from '../../src/ecosystems/npm/index.ts';
import { createRepo } from '../support/repo.ts';

const OFF = { formatter: { enabled: false } };

test.each([
  [{}, 'biome'],
  [OFF, 'prettier'],
  [{ javascript: OFF }, 'prettier'],
  [{ css: OFF }, 'biome'],
  [{ extends: ['./base.json'] }, 'prettier'],
  [{ ...OFF, javascript: { formatter: { enabled: true } } }, 'biome'],
])('with Biome set to %j beside Prettier, %s formats', (settings, name) => {
  const files = {
    'biome.jsonc': `// Settings\n${JSON.stringify(settings)}`,
    'base.json': JSON.stringify(OFF),
    'package.json': '{ "devDependencies": { "prettier": "3" } }',
    'node_modules/prettier/package.json': '{ "bin": "bin.cjs" }',
    'node_modules/@biomejs/biome/package.json': '{ "bin": { "biome": "bin/biome" } }',
  };
  const { root } = createRepo(files, { git: false });
  expect(npm.formatter(surroundingsOf(root, join(root, 'src/a.ts'))).name).toBe(name);
});
