// Checks a rename or a move against files that show both of their versions.
import { expect } from 'vitest';
import { project } from './support.ts';

export const leftovers = ({ refactorings }) =>
  refactorings
    .flatMap((one) => one.leftovers)
    .map(({ path, line, column }) => [path, line, column].filter(Boolean).join(':'));

/** In the files, `«old|new»` marks what must change. Checks all bytes, then that one undo restores them. */
export async function expectRefactoring(marked, changes, left = []) {
  const side = (group) =>
    Object.entries(marked).map((entry) => entry.map((text) => text.replace(/«([^|]*)\|([^»]*)»/g, group)));
  const { edit, state, bytes, session } = await project(Object.fromEntries(side('$1')));
  const before = state();
  const result = await edit(...[changes].flat());
  expect(side('$2').map(([path]) => [path, bytes(path).toString()])).toEqual(side('$2'));
  expect(leftovers(result)).toEqual(left);
  if (left.length === 0) expect(result.findings).toEqual([]);
  await session('undo');
  expect(state()).toEqual(before);
}

export const rename = (target, to, more) => ({ op: 'rename', target, to, ...more });

export async function expectRefusals(files, cases) {
  const { edit, state } = await project(files);
  const before = state();
  for (const [target, to, message] of cases)
    await expect(edit(rename(target, to)), `${target} ${to}`).rejects.toThrow(message);
  expect(state()).toEqual(before);
}
