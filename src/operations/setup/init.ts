// `init` creates the project's optional files.
import { z } from 'zod';
import { defineOperation } from '../operation.ts';

export const init = defineOperation({
  summary: 'Create codelore.json, .mcpignore and CONTEXT.md where they are missing. None is required.',
  input: z.strictObject({ dryRun: z.boolean().optional().describe('Show what is missing, and write nothing') }),
  effect: 'changes',
  run: async (project, input, call) => (await import('../../features/setup/init.ts')).initialise(project, input, call),
  render: ({ created, kept }, { dryRun }) =>
    [
      ...(created.length > 0 ? [`${dryRun ? 'Would create' : 'Created'} ${created.join(', ')}.`] : []),
      ...(kept.length > 0 ? [`Kept ${kept.join(', ')}.`] : []),
    ].join('\n'),
});
