// Submodules and other repositories inside the root.
import { SKIP } from '../../../platform/workspace/tree.ts';
import { defineSection, listLine } from '../section.ts';

export const repositories = defineSection({
  gather: async ({ tree }) =>
    (await tree()).skipped.filter(({ reason }) => reason === SKIP.nested).map(({ path }) => path),
  lines: (paths, full) => listLine('Repositories inside', paths, 4, full),
});
