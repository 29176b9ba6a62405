// `join` imports what a teammate published.
import { z } from 'zod';
import { defineOperation } from '../operation.ts';

export const join = defineOperation({
  summary: 'Import a published or exported archive, after checking that it is intact and belongs to this project.',
  input: z.strictObject({
    from: z.string().min(1).max(4096).describe('A folder that was published to, or an exported file'),
    merge: z.boolean().optional().describe('Combine it with the discussions and personal memories that are here'),
    anyOrigin: z.boolean().optional().describe('Skip the origin check, as for a fork or a folder that is not in git'),
  }),
  examples: ['join --from /mnt/team/shop', 'join --from shop.json.gz --merge'],
  effect: 'changes',
  run: async (project, input, call) => (await import('../../features/share/join.ts')).joinArchive(project, input, call),
  render: ({ memories: { saved, merged, known }, discussions: { added, updated, skipped } }) =>
    [
      `Memories: ${saved} new, ${merged} merged, ${known} known`,
      `Discussions: ${added} new, ${updated} updated, ${skipped} known or purged`,
    ].join('\n'),
});
