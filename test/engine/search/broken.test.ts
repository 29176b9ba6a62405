import { expect, test } from 'vitest';
import { createRepo } from '../../support/repo.ts';

test.each([
  ['a.ts', 'function before() {}\n\nfunction broken(a: number {\n  if (a > {\n}\n\nfunction after() { before() }\n'],
  ['a.py', 'def before(): ...\n\ndef broken(a:\n    x = [1, 2\n\n\ndef after(): before()\n'],
  ['a.go', 'package x\nfunc before() {}\n\nfunc broken() {\n\tif x { }}}}{{\n\nfunc after() { before() }\n'],
])('an unclosed bracket in %s does not hide what follows it', async (path, text) => {
  const lore = await createRepo({ [path]: text }, { git: false }).open();
  const { edges, gaps } = await lore.trace({ target: 'before' });
  expect(edges.map(({ from, site }) => [from, site.line])).toEqual([[`${path}#after`, 7]]);
  expect(gaps.map(({ code }) => code)).toEqual(['syntax-error']);
});
