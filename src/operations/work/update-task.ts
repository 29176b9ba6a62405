// `update_task`: record what was done.
import { z } from 'zod';
import { ACTIONS, COMMENT_TYPES, REASONS } from '../../features/work/result.ts';
import { listOf } from '../fields.ts';
import { defineOperation } from '../operation.ts';

// GitLab takes a list as one text with commas.
const name = z
  .string()
  .trim()
  .regex(/^(?!\.+$)[^,\p{Cc}]{1,50}$/u, 'give up to 50 characters, with no comma');
const names = listOf(z.array(name).max(20)).optional();

export const updateTask = defineOperation({
  summary: 'Create, comment on, label, assign or close an issue; add a milestone; record a usability score.',
  input: z.strictObject({
    action: z.enum(ACTIONS).describe('What to do'),
    number: z.int().min(1).optional().describe('The issue'),
    title: z.string().trim().max(240).optional().describe('Of a new issue or milestone'),
    text: z.string().max(50_000).optional().describe('The description or comment, in Markdown'),
    type: z.enum(COMMENT_TYPES).optional().describe('For comment; by default note'),
    reason: z.enum(REASONS).optional().describe('For close'),
    labels: names.describe('Labels to add'),
    removeLabels: names.describe('Labels to remove'),
    assign: names.describe('User names to assign, or "me"'),
    unassign: names.describe('User names to unassign, or "me"'),
    milestone: z.string().trim().max(240).optional().describe("For create and update, a milestone's title"),
    due: z.iso.date().optional().describe('For milestone, a date such as 2027-03-31'),
    commits: listOf(z.array(z.string().min(1).max(300)).max(50))
      .optional()
      .describe('For link-commits and close; by default those that mention the issue'),
    score: z.int().min(0).max(100).optional().describe('For score, from 0 to 100'),
  }),
  positional: ['action', 'number'],
  examples: [
    'update-task create --title "Totals ignore tax" --labels bug --labels P1',
    'update-task update 7 --assign me',
    'update-task link-commits 7',
    'update-task close 7 --reason fixed --text "Tax is now added."',
  ],
  tool: {
    set: 'work',
    openWorld: true,
    description:
      'Write to the tracker; safe to retry. update changes labels, assignees, milestone. close needs reason and text.',
    arguments: {
      ...{ action: '', number: '', title: '', text: '', type: '', reason: '', labels: '', removeLabels: '' },
      ...{ assign: '"me" claims', unassign: '', milestone: '', commits: '', score: '0-100' },
    },
  },
  effect: 'changes',
  run: async (project, input, call) => (await import('../../features/work/update.ts')).updateTask(project, input, call),
  render: ({ summary, url, repeated }) =>
    `${summary}${repeated ? ' It was there already, so nothing was posted again.' : ''} ${url}`,
});
