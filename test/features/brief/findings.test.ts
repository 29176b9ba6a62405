// What the brief takes from the index, and rebuilding that index.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, it, vi } from 'vitest';
import { createRepo } from '../../support/repo.ts';
import { KEY } from '../work/project.ts';

const secret = `export const token = '${KEY}';\n`;
const FILES = {
  'package.json': JSON.stringify({ dependencies: { express: '5', viral: '1' }, devDependencies: { tool: '1' } }),
  'package-lock.json': JSON.stringify({
    lockfileVersion: 3,
    packages: {
      'node_modules/viral': { version: '1.0.0', license: 'AGPL-3.0-only' },
      'node_modules/tool': { version: '1.0.0', license: 'GPL-3.0-only', dev: true },
    },
  }),
  'app.js':
    "import express from 'express';\nconst app = express();\napp.get('/a', () => {});\napp.post('/a', () => {});\n",
  'client.js': secret,
  'test/client.test.js': secret,
};

it('warns and counts once the project is indexed, and drops a warning whose file has changed', async () => {
  const repo = createRepo(FILES);
  repo.write({ 'untracked.js': secret });
  const lore = await repo.open();
  expect((await lore.brief({})).sections).toMatchObject({ warnings: [], application: undefined });
  await lore.index({ vectors: false });
  const copyleft = 'Copyleft dependencies: viral (AGPL-3.0-only); see analyze licenses.';
  expect((await lore.brief({})).sections).toMatchObject({
    application: '2 routes',
    warnings: ['Git tracks possible secrets in client.js:1; see analyze secrets.', copyleft],
  });
  repo.write({ 'client.js': '' });
  expect((await lore.brief({})).sections.warnings).toEqual([copyleft]);
});

it("has them from a server's warm-up", { timeout: 120_000 }, async () => {
  const { call } = await createRepo(FILES).mcp();
  await vi.waitFor(async () => expect(await call('brief')).toContain('2 routes'), { timeout: 100_000, interval: 500 });
});

it('parses every file again for --rebuild', async () => {
  const repo = createRepo({ 'a.js': 'function one() {}\n' });
  const { cache } = await (await repo.open()).index({ vectors: false });
  const database = new DatabaseSync(
    join(
      cache.folder,
      readdirSync(cache.folder).find((name) => /^facts-.*\.db$/.test(name)),
    ),
  );
  database.exec("update facts set summary = json_set(summary, '$.lineCount', 99)");
  database.close();
  const lore = await repo.open();
  expect((await lore.index({ vectors: false })).lines).toBe(99);
  expect((await lore.index({ vectors: false, rebuild: true })).lines).toBe(1);
});
