// A new optional parameter breaks no call.
import { expect, test } from 'vitest';
import { onlyGainedOptional } from '../../../src/features/impact/parameters.ts';
import { createRepo } from '../../support/repo.ts';

test.each([
  ['', 'a=1', true],
  ['a', 'a,*,b:dict[str,int]={},c=","', true],
  ['a,**kw', 'a,b=1,**kw', true],
  ['a:T', 'a:T,b?:Map<K,V>,...rest:T[]', true],
  ['a', 'a,b', false],
  ['a', 'ab=1', false],
  ['a,b=1', 'a,b=1,*,c', false],
  ['a,b=1', 'a,c=1,b=1', false],
  ['a,**kw', 'a,b=1', false],
  ['a', 'a,done:(b?:T)=>void', false],
  ['a', 'a,{b=1}', false],
])('(%s) to (%s) keeps its calls: %s', (before, after, keeps) => {
  expect(onlyGainedOptional(before, after)).toBe(keeps);
});

test('only a required parameter makes the unchanged calls a risk', async () => {
  const source = (parameters) => ({ 'words.py': `def title(${parameters}):\n    return word\n` });
  const repo = createRepo({
    ...source('word'),
    'test_words.py': 'from words import title\n\ndef test_title():\n    title("a")\n',
  });
  const lore = await repo.open();
  repo.write(source('word, minor: bool = False'));
  expect((await lore.impact({})).risk.level).toBe('low');
  repo.write(source('word, minor: bool'));
  expect((await lore.impact({})).risk.reasons[0]).toMatch(/^the parameters of title changed/);
});
