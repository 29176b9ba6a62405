// `attach` gives this checkout the data of one that was moved or deleted.
import { z } from 'zod';
import { defineOperation } from '../operation.ts';

export const attach = defineOperation({
  summary: 'Give this checkout the memories, sessions and logs of one that was copied, cloned again or deleted.',
  input: z.strictObject({
    id: z
      .string()
      .trim()
      .min(1)
      .max(4096)
      .optional()
      .describe("The data's id, or its old checkout's path; without it, list them"),
    swap: z
      .boolean()
      .optional()
      .describe("Where both have sessions or discussions, take those and set this checkout's aside"),
  }),
  positional: ['id'],
  examples: ['attach', 'attach 5f0c2a9be3d14c77'],
  effect: 'changes',
  run: async (project, input, call) =>
    (await import('../../features/share/attach.ts')).attachData(project, input, call),
  render({ attached, unattached }) {
    if (attached) return `Attached the data of ${attached.checkout}: ${attached.holds.join(', ')}.`;
    if (unattached.length === 0) return 'All stored data belongs to a checkout.';
    return [
      ...unattached.map(
        ({ id, checkout, holds, folder }) => `${id}  ${checkout}: ${holds.join(', ')}\n  kept in ${folder}`,
      ),
      '`codelore attach <id>` gives one to this checkout. Delete its folder if you no longer need it.',
    ].join('\n');
  },
});
