// `handoff`: write down where the work stands.
import { z } from 'zod';
import { defineOperation } from '../operation.ts';

export const handoff = defineOperation({
  summary: 'Write HANDOFF.md from the last handoff, the plan, the uncommitted changes and recent actions.',
  input: z.strictObject({
    dryRun: z.boolean().optional().describe('Print it, and write nothing'),
    force: z.boolean().optional().describe('Replace a HANDOFF.md that a person wrote or edited'),
  }),
  examples: ['handoff', 'handoff --dry-run'],
  effect: 'changes',
  run: async (project, input, call) =>
    (await import('../../features/brief/handoff.ts')).writeHandoff(project, input, call),
  render: ({ path, text, written }) => (written ? `Wrote ${path}.` : text.trimEnd()),
});
