// Submodules and other repositories inside the root.
import { repositoriesIn } from '../../../platform/workspace/tree.ts';
import { defineSection, listLine } from '../section.ts';

export const repositories = defineSection({
  gather: async ({ tree }) => repositoriesIn(await tree()),
  lines: (paths, full) => listLine('Repositories inside', paths, 4, full),
});
