// The `embeddings` setting.
import { expect, test } from 'vitest';
import { embeddingSettings } from '../../../src/platform/config/sections/embeddings.ts';

test('the local model is the default', () => {
  expect(embeddingSettings.parse({})).toEqual({ provider: 'local' });
});

test.each([
  [{ provider: 'openai' }, ['model']],
  [{ provider: 'gemini' }, ['model']],
  [{ provider: 'ollama' }, ['model']],
  [{ provider: 'other' }, ['provider']],
  [{ provider: 'ollama', model: 'small', url: 'localhost:11434' }, ['url']],
  [{ modle: 'small' }, []],
])('%j is refused at %j', (settings, path) => {
  expect(embeddingSettings.safeParse(settings).error?.issues.map((issue) => issue.path)).toEqual([path]);
});
