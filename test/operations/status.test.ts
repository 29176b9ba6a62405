import { expect, test } from 'vitest';
import { createRepo } from '../support/repo.ts';

test('the skipped paths that do not fit the budget are counted in a whole number', async () => {
  const repo = createRepo(Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`${index}.png`, '\0\x01\0'])));
  const { stdout } = await repo.cli(['index', '--no-vectors']);
  expect(stdout).toMatch(/^Skipped \(binary\): .* and \d+ more$/m);
});
