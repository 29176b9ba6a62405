// `git`: read the user's git.
import { z } from 'zod';
import { renderGit } from '../../features/history/render-git.ts';
import { budget, cursor, limit } from '../fields.ts';
import { defineOperation } from '../operation.ts';

export const git = defineOperation({
  summary: "Read git's status, log, diffs, commits, blame and branches. Changes nothing.",
  input: z.strictObject({
    action: z.enum(['status', 'log', 'diff', 'show', 'blame', 'branches']).default('status').describe('What to read'),
    path: z
      .string()
      .min(1)
      .max(4096)
      .optional()
      .describe('Only this file or folder; for blame also a.ts:10-40 or a symbol'),
    revision: z
      .string()
      .trim()
      .min(1)
      .max(300)
      .optional()
      .describe('A branch, tag or commit; for log and diff also a..b or a...b'),
    staged: z.boolean().optional().describe('For diff, only what is staged'),
    limit,
    cursor,
    budget,
  }),
  positional: ['action', 'path'],
  examples: [
    'git status',
    'git log src/cache.ts --limit 5',
    'git diff --revision main...HEAD',
    'git blame src/cache.ts:10-40',
  ],
  tool: {
    set: 'change',
    description: 'Read git; changes nothing. diff defaults to all uncommitted changes, untracked files included.',
    arguments: {
      action: '',
      path: 'blame also takes a.ts:10-40',
      revision: 'or a..b, a...b',
      staged: '',
      limit: '',
      cursor: '',
    },
  },
  effect: 'reads',
  tokens: 2500,
  run: async (project, input, call) =>
    (await import('../../features/history/git-views.ts')).viewGit(project, input, call),
  render: renderGit,
});
