// The cache drops old facts, but none that an answer in progress may still read.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FactsStore } from '../../../src/platform/store/facts-store.ts';
import { tempFolder } from '../../support/repo.ts';

test('spare facts go oldest first, except those that are held', () => {
  const store = new FactsStore(join(tempFolder(), 'facts.db'), 'root');
  onTestFinished(() => store.close());
  const none = new Int32Array(1);
  const row = (_, n) => ({ key: `k${n}`, summary: '', terms: none, chunks: none, outline: '', cards: '', links: '' });
  store.save(Array.from({ length: 2003 }, row));
  store.prune(() => true, ['k1']);
  expect(store.load(['k0', 'k1', 'k2', 'k3']).map(({ key }) => key)).toEqual(['k1', 'k3']);
});
