// `remember`: keep this for next time.
import { z } from 'zod';
import { someOf } from '../../core/phrases.ts';
import { CATEGORIES, MAX_TEXT, SCOPES } from '../../features/memory/memory.ts';
import type { Remembered } from '../../features/memory/remember.ts';
import { listOf, reference } from '../fields.ts';
import { defineOperation } from '../operation.ts';

const id = z.string().trim().min(1).max(130);
const OUTCOMES = { saved: 'Saved', merged: 'Already known; merged into', updated: 'Updated', forgotten: 'Forgot' };

function render({ id, outcome, scope, category, path, about, superseded, restored, similar }: Remembered): string {
  const list = (label: string, ids: string[]): string[] =>
    ids.length > 0 ? [`${label}: ${someOf(ids.map((other) => `memory:${other}`))}`] : [];
  const isKept = outcome !== 'forgotten';
  return [
    `${OUTCOMES[outcome]} memory:${id} (${category}, ${scope})${isKept && about.length > 0 ? ` about ${someOf(about, 5)}` : ''}`,
    ...(path ? [`Commit ${path} to share this.`] : []),
    ...list('Supersedes', superseded),
    ...list('Current again', restored),
    ...list('Similar, so supersede or forget if now wrong', similar),
  ].join('\n');
}

export const remember = defineOperation({
  summary: 'Save, update or forget a memory, tied to the code that it is about.',
  input: z.strictObject({
    text: z
      .string()
      .trim()
      .min(1, 'must not be empty')
      .max(MAX_TEXT)
      .optional()
      .describe('What to keep, in Markdown. For a handoff: summary, decisions, next steps'),
    category: z
      .enum(CATEGORIES)
      .optional()
      .describe('By default learning; the newest plan or handoff supersedes the last one on this branch'),
    importance: z.int().min(1).max(5).optional().describe('From 1 to 5; by default 3'),
    about: listOf(z.array(reference).max(20))
      .optional()
      .describe('References, such as src/a.ts#Cache.flush, src/a.ts, src/ or pr:12'),
    tags: listOf(
      z
        .array(
          z
            .string()
            .trim()
            .regex(/^\P{Cc}{1,100}$/u, 'must be one short line'),
        )
        .max(20),
    )
      .optional()
      .describe('Words to filter by'),
    scope: z.enum(SCOPES).optional().describe('By default personal; a team memory is a file to commit'),
    id: id
      .optional()
      .describe('The memory to update or forget. Alone, confirms that it holds for the code as it is now'),
    supersedes: listOf(z.array(id).max(20)).optional().describe('Memories that this one replaces'),
    forget: z.boolean().optional().describe('Delete the memory with this id'),
    expect: id
      .optional()
      .describe('With id: change it only if it still has this revision, which `memory` gives in JSON'),
  }),
  positional: ['text'],
  examples: [
    'remember "Retrying POST charged customers twice" --category mistake --about src/retry.ts#withRetry',
    'remember --id k3f9a1 --forget',
  ],
  tool: {
    set: 'know',
    description:
      'Keep a fact, plan or handoff for next time. It shows with the code it is about, flagged if that changes.',
    arguments: {
      text: '',
      category: '',
      importance: '1-5',
      about: 'references',
      tags: '',
      scope: '',
      id: 'to update',
      supersedes: '',
      forget: '',
    },
  },
  effect: 'changes',
  run: async (project, input, call) =>
    (await import('../../features/memory/remember.ts')).remember(project, input, call),
  render,
});
