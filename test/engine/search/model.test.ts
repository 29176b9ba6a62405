// Search with the real model, and before, during and after its download.
import { cpSync, createReadStream, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { MODEL_FILES, modelFolder } from '../../../src/platform/models/local-files.ts';
import { serve } from '../../platform/models/service.ts';
import { createRepo, useRealModel } from '../../support/repo.ts';
import { codesOf, manyFiles, pathsOf, SHOP } from '../../support/shop.ts';

const repo = createRepo(SHOP);
/** Shares no word with `Shrink`. */
const PARAPHRASE = { query: 'resize pictures smaller' };

async function mirror(handle) {
  const service = await serve(handle);
  vi.stubEnv('HF_ENDPOINT', service.url);
  vi.stubEnv('CODELORE_OFFLINE', '');
  return service;
}
const sendFile = (response, { path }) =>
  createReadStream(join(process.env.CODELORE_TEST_MODEL, path.split('/').slice(5).join('/'))).pipe(response);

afterEach(() => vi.unstubAllEnvs());

it('finds by meaning what shares no word with the query, also just after an edit', async () => {
  useRealModel();
  const own = createRepo(SHOP);
  const lore = await own.open();
  const result = await lore.search({ ...PARAPHRASE, mode: 'semantic' });
  expect([result.hits[0].ref, result.gaps]).toEqual(['src/image.go#Shrink', []]);
  expect((await lore.search({ query: 'how are shaders compiled for the GPU' })).total).toBe(0);
  own.write({ 'src/mail.ts': '/** Sends an email message to the customer. */\nexport function sendEmail() {}\n' });
  const [hit] = (await lore.search({ query: 'email the customer', mode: 'semantic', explain: true })).hits;
  expect([hit.path, hit.explanation.meaning > 0]).toEqual(['src/mail.ts', true]);
});

it('answers by words while the model downloads, and by meaning afterwards', async () => {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const { requests } = await mirror((response, request) => held.then(() => sendFile(response, request)));
  const announce = vi.fn();
  const lore = await repo.open({ announce });
  const early = await lore.search({ query: 'withRetry' });
  expect(pathsOf(early)[0]).toBe('src/retry.ts');
  expect(early.gaps).toEqual([{ code: 'no-model', message: expect.stringContaining('is downloading') }]);
  release();
  const { model, vectors } = await lore.index();
  expect([model.ready, vectors.done]).toEqual([true, vectors.total]);
  expect(pathsOf(await lore.search({ ...PARAPHRASE, mode: 'semantic' }))[0]).toBe('src/image.go');
  expect(announce).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('Downloading'));
  expect(requests).toHaveLength(3);
});

it('makes no call while offline, and none from queries soon after a failure', async () => {
  const { requests } = await mirror((response) => response.writeHead(503).end());
  expect(codesOf(await (await repo.open({ offline: true })).index())).toContain('no-model');
  expect(requests).toHaveLength(0);
  const lore = await repo.open({ announce: () => {} });
  expect((await lore.index()).gaps[0].message).toContain('503');
  expect((await lore.search({ query: 'withRetry' })).gaps[0].message).toContain('`codelore index` downloads it');
  expect(requests).toHaveLength(1);
});

it.each([
  ['in place', SHOP],
  ['in a worker', { ...SHOP, ...manyFiles(2, 40) }],
])('drops a damaged download that fails %s, and still answers', async (_, files) => {
  const folder = modelFolder(join(process.env.CODELORE_HOME, 'cache/models'));
  cpSync(process.env.CODELORE_TEST_MODEL, folder, { recursive: true, dereference: true });
  const file = join(folder, MODEL_FILES.tokenizerConfig.path);
  writeFileSync(file, readFileSync(file).fill(32));
  const result = await (await createRepo(files).open()).search({ query: 'withRetry' });
  expect([pathsOf(result)[0], codesOf(result), existsSync(folder)]).toEqual(['src/retry.ts', ['no-model'], false]);
});
