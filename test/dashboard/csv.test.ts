// The export as a spreadsheet reads it.
import { expect, test } from 'vitest';
import { csvOf } from '../../src/interfaces/http/dashboard/csv.ts';

test.each([
  ['=cmd()', `"'=cmd()"`],
  ['+1', `"'+1"`],
  ['-1+2', `"'-1+2"`],
  ['@SUM(A1)', `"'@SUM(A1)"`],
  ['  =cmd()', `"'  =cmd()"`],
  ['\t=cmd()', `"\t'=cmd()"`],
  ['a;=cmd()', `"a;'=cmd()"`],
  ['a\n=cmd()', `"a\n'=cmd()"`],
  ['say "a = b", 支付', '"say ""a = b"", 支付"'],
  [12, '12'],
  [undefined, '""'],
])('%j is written as %j', (value, cell) => {
  expect(csvOf([{ value }], ['value'])).toBe(`\uFEFFvalue\r\n${cell}\r\n`);
});
