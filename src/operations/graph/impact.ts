// `impact` shows what a change could break, and which tests cover it.
import { z } from 'zod';
import { renderImpact } from '../../features/impact/render.ts';
import { budget, limit, listOf, reference } from '../fields.ts';
import { defineOperation } from '../operation.ts';

export const impact = defineOperation({
  summary: 'Show what a change could break, how risky it is, and the tests that cover it.',
  input: z.strictObject({
    targets: listOf(z.array(reference).max(200))
      .optional()
      .describe('Symbols, files or one commit:HASH; by default, the uncommitted changes'),
    base: z
      .string()
      .min(1)
      .max(300)
      .optional()
      .describe('Take the changes since this branch, tag or commit, or those of a range A..B'),
    pr: z.int().min(1).optional().describe('Take the changes of this synced pull request'),
    review: z.boolean().default(false).describe('Add the diff, and the code that it newly calls'),
    limit: limit.describe('Most tests and dependents; 10 by default'),
    budget,
  }),
  positional: ['targets'],
  examples: ['impact', 'impact Cache.flush src/disk.ts', 'impact --base main --review', 'impact commit:1a2b3c4'],
  tool: {
    set: 'know',
    description: 'What a change could break: dependents, risk, tests to run. Default: uncommitted changes.',
    arguments: {
      targets: 'symbols, files or commit:HASH',
      base: 'changes since a revision, or A..B',
      pr: '',
      review: 'add the diff',
    },
  },
  effect: 'reads',
  run: async (project, input, call) => (await import('../../features/impact/impact.ts')).impact(project, input, call),
  render: renderImpact,
});
