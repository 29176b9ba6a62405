import { expect, test } from 'vitest';
import { outlineOf } from '../../../src/engine/indexer/outline.ts';
import { languageOf } from '../../../src/languages/registry.ts';

test("a file on which a language's rules fail is marked as not parsed, and fails nothing else", async () => {
  const python = languageOf('a.py');
  const endless = () => endless();
  const faulty = { ...python, grammar: { ...python.grammar, rules: { ...python.grammar.rules, lambda: endless } } };
  const outline = (text) => outlineOf(faulty, text, text.split('\n'));
  expect(await outline('def one(): return lambda: 1')).toMatchObject({ definitions: [], flaw: 'not-parsed' });
  expect(await outline('def two(): return 2')).toMatchObject({ definitions: [{ name: 'two' }], flaw: undefined });
});
