// The local embedder, on the real model.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadLocalEmbedder } from '../../../src/platform/models/local.ts';
import { dot, temporaryFolder, testModel } from './fixtures.ts';

const embedder = await loadLocalEmbedder(testModel());

const TEXTS = [
  'where are failed requests retried',
  'function retryRequest(attempt) { await sleep(backoff * attempt); }',
  'class PasswordHasher: def verify(self, password, digest)',
  'Größe der Datei in Bytes 日本語 😀',
];

// The expected values come from Python's onnxruntime with the same weights as floats, so they hold no rounding of
// activations.
describe('agreement with onnxruntime', () => {
  test.each([
    [0, 1, 0.5232],
    [0, 2, 0.0897],
    [0, 3, -0.0477],
    [1, 2, 0.1139],
    [1, 3, -0.084],
    [2, 3, 0.0283],
  ])('texts %i and %i have the cosine %f', async (a, b, cosine) => {
    const vectors = await embedder.embed(TEXTS, 'query');
    expect(Math.abs(dot(vectors[a], vectors[b]) - cosine)).toBeLessThan(0.001);
  });

  test('the first components of a vector', async () => {
    const [vector = []] = await embedder.embed(TEXTS, 'query');
    const expected = [-0.006, -0.0111, 0.0056, 0.0377, -0.0005, -0.0368, 0.0045, -0.0617];
    const errors = expected.map((value, index) => Math.abs(value - (vector[index] ?? 1)));
    expect(Math.max(...errors)).toBeLessThan(0.0005);
  });
});

test('any text gives a unit vector', async () => {
  const texts = ['', ' \n', '\0\ud800', '[SEP] [PAD]', 'x'.repeat(100_000), '{};'.repeat(100_000)];
  const vectors = await embedder.embed(texts, 'query');
  expect(vectors.map((vector) => [vector.length, dot(vector, vector)])).toEqual(
    texts.map(() => [384, expect.closeTo(1, 5)]),
  );
  expect(await embedder.embed([], 'document')).toEqual([]);
});

test('a vector depends neither on its batch nor on other calls', async () => {
  const texts = Array.from({ length: 14 }, (_, index) => `${TEXTS[index % 4]} ${'more '.repeat(index)}`);
  const [forward, backward, ...alone] = await Promise.all([
    embedder.embed(texts, 'document'),
    embedder.embed(texts.toReversed(), 'document'),
    ...texts.map((text) => embedder.embed([text], 'document')),
  ]);
  expect(forward).toEqual(alone.flat());
  expect(backward.toReversed()).toEqual(forward);
});

test("a static vector is near the model's own, and depends on no other passage", async () => {
  const passages = TEXTS.slice(0, 3).map((summary) => ({ summary, text: summary }));
  const [exact, approximate] = [await embedder.embed(TEXTS, 'document'), embedder.embedStatic(passages)];
  for (const [index, vector] of approximate.entries()) expect(dot(vector, exact[index])).toBeGreaterThan(0.55);
  expect(dot(approximate[0], exact[2])).toBeLessThan(0.25);
  const others = Array(200).fill({ summary: '', text: 'x'.repeat(5000) });
  expect(embedder.embedStatic([...others, ...passages]).slice(200)).toEqual(approximate);
});

test.each([
  ['document', 40],
  ['query', 128],
] as const)('a %s is cut to %i tokens, its two marks included', async (purpose, limit) => {
  const texts = [limit - 3, limit - 2, limit - 1].map((count) => 'word '.repeat(count));
  const [under, full, over] = await embedder.embed(texts, purpose);
  expect(over).toEqual(full);
  expect(under).not.toEqual(full);
});

test('an abort ends a call that has begun', async () => {
  const controller = new AbortController();
  const call = embedder.embed(Array(20).fill('word '.repeat(40)), 'document', controller.signal);
  controller.abort();
  await expect(call).rejects.toMatchObject({ name: 'AbortError' });
});

test.each([
  [
    'one changed bit',
    'onnx/model_quantized.onnx',
    (bytes: Buffer) => bytes.fill(bytes.readUInt8(9e6) ^ 1, 9e6, 9e6 + 1),
  ],
  ['a cut file', 'onnx/model_quantized.onnx', (bytes: Buffer) => bytes.subarray(0, 1000)],
  ['a foreign file', 'tokenizer.json', () => '{}'],
])('%s is refused', async (_, path, damage) => {
  const folder = temporaryFolder();
  for (const file of ['onnx/model_quantized.onnx', 'tokenizer.json', 'tokenizer_config.json']) {
    cpSync(join(testModel(), file), join(folder, file), { dereference: true });
  }
  writeFileSync(join(folder, path), damage(readFileSync(join(folder, path))));
  await expect(loadLocalEmbedder(folder)).rejects.toMatchObject({
    code: 'model-failed',
    message: expect.stringContaining(`${path} is damaged`),
  });
});

test('an empty folder is refused', async () => {
  await expect(loadLocalEmbedder(temporaryFolder())).rejects.toMatchObject({ code: 'model-failed' });
});
