// The model download, from a loopback hub.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { downloadModel, hasModel, LOCAL_MODEL, modelFolder } from '../../../src/platform/models/local-files.ts';
import { temporaryFolder, testModel } from './fixtures.ts';
import { type Handler, type Received, serve } from './service.ts';

const PREFIX = '/Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9/';
const SMALL_FILES = ['tokenizer.json', 'tokenizer_config.json'];
const { signal } = new AbortController();

const contents = ({ path }: Received): Buffer => readFileSync(join(testModel(), path.split(PREFIX)[1] ?? ''));
const sendFile: Handler = (response, request) => response.end(contents(request));

/** Serves the small files as they are, and the weights through `sendWeights`. */
async function hub(sendWeights: Handler = sendFile): Promise<Received[]> {
  const { url, requests } = await serve((response, request, earlier) =>
    (request.path.endsWith('.onnx') ? sendWeights : sendFile)(response, request, earlier),
  );
  vi.stubEnv('HF_ENDPOINT', `${url}/`);
  return requests;
}

function filesIn(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.flatMap((entry) => (entry.isFile() ? [entry.name] : [])).sort();
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test('downloads the pinned revision through a redirect, and reports progress', async () => {
  await hub((response, request, earlier) => {
    if (request.path.startsWith('/storage')) sendFile(response, request, earlier);
    else response.writeHead(302, { location: `/storage${request.path}` }).end();
  });
  const models = temporaryFolder();
  const folder = modelFolder(models);
  const progress: number[] = [];
  expect([dirname(folder), hasModel(folder)]).toEqual([models, false]);
  await downloadModel(folder, { signal, onProgress: (done, total) => progress.push(done / total) });
  expect(hasModel(folder)).toBe(true);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(progress.at(-1)).toBe(1);
});

test('downloads that race leave one whole copy', async () => {
  await hub();
  const folder = temporaryFolder();
  await Promise.all([1, 2, 3].map(() => downloadModel(folder, { signal })));
  expect(filesIn(folder)).toEqual(['model_quantized.onnx', ...SMALL_FILES]);
  expect(hasModel(folder)).toBe(true);
});

test('a second download fetches only what is damaged', async () => {
  const requests = await hub();
  const folder = temporaryFolder();
  await downloadModel(folder, { signal });
  writeFileSync(join(folder, 'tokenizer.json'), '{}');
  expect(hasModel(folder)).toBe(false);
  await downloadModel(folder, { signal });
  expect(requests.slice(3).map(({ path }) => basename(path))).toEqual(['tokenizer.json']);
  expect(hasModel(folder)).toBe(true);
});

test.each<[string, RegExp, Handler]>([
  ['corrupt bytes', /wrong checksum/, (response, request) => response.end(contents(request).fill(7, 100, 200))],
  ['too many bytes', /longer than expected/, (response) => response.end(Buffer.alloc(LOCAL_MODEL.bytes))],
  ['a cut connection', /closed|ECONNRESET/, (response) => response.write('start', () => response.destroy())],
  ['a refusal', /answered 429/, (response) => response.writeHead(429).end()],
])('%s leaves no weights behind', async (_, reason, sendWeights) => {
  await hub(sendWeights);
  const folder = temporaryFolder();
  const download = downloadModel(folder, { signal });
  await expect(download).rejects.toMatchObject({ code: 'model-failed', message: expect.stringMatching(reason) });
  await expect(download).rejects.toThrow('set HF_ENDPOINT');
  expect(filesIn(folder)).toEqual(SMALL_FILES);
});

test('gives up on a stalled connection', async () => {
  const { url } = await serve((response) => response.write('{'));
  vi.stubEnv('HF_ENDPOINT', url);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const download = downloadModel(temporaryFolder(), { signal, onProgress: () => vi.advanceTimersByTime(30_000) });
  await expect(download).rejects.toMatchObject({ code: 'model-failed', message: expect.stringContaining('stalled') });
});

test('an abort is not reported as a failure', async () => {
  const controller = new AbortController();
  await hub(() => controller.abort());
  const download = downloadModel(temporaryFolder(), { signal: controller.signal });
  await expect(download).rejects.toMatchObject({ name: 'AbortError' });
});
