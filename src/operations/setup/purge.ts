// `purge`: removes stored data from the disk.
import { z } from 'zod';
import { reference } from '../fields.ts';
import { defineOperation } from '../operation.ts';

export const purge = defineOperation({
  summary: 'Delete one synced discussion for good, or all that is stored for this repository.',
  input: z.strictObject({
    target: reference.optional().describe('pr:12, issue:7, or a comment on the discussion'),
    all: z.boolean().optional().describe('Discussions, personal memories, checkpoints, prompts, logs and caches'),
    keepMemories: z.boolean().optional().describe('With --all: keep the personal memories'),
    yes: z.boolean().optional().describe('Do not ask'),
    dryRun: z.boolean().optional().describe('Show what would be deleted, and delete nothing'),
  }),
  positional: ['target'],
  examples: ['purge issue:7', 'purge --all --dry-run'],
  effect: 'changes',
  run: async (project, input, call) =>
    (await import('../../features/share/purge.ts')).purgeStored(project, input, call),
  failed: ({ outcome }) => outcome === 'unconfirmed',
  render: ({ outcome, what }) =>
    ({
      purged: `Purged ${what}. Archives that were written earlier keep their copy.`,
      previewed: `Would purge ${what}.`,
      unconfirmed: `Would purge ${what}. There is no terminal to ask in, so add --yes.`,
      declined: 'Nothing was purged.',
    })[outcome],
});
