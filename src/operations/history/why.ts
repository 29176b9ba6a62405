// `why` explains code from its history.
import { z } from 'zod';
import { renderWhy } from '../../features/history/render-why.ts';
import { budget, cursor, limit, reference } from '../fields.ts';
import { defineOperation } from '../operation.ts';

export const why = defineOperation({
  summary: 'Explain code by quoting the commits, reviews, issues and design records behind it.',
  input: z.strictObject({
    target: reference.optional().describe('A line, range, symbol, file or folder: a.ts:10, a.ts:10-40, Cache.flush'),
    question: z.string().trim().max(2000).optional().describe('Steers the ranking, or stands alone'),
    asOf: z.string().trim().min(1).max(300).optional().describe('Answer as of this date (2024-03-31), tag or commit'),
    limit,
    cursor,
    budget,
  }),
  positional: ['target', 'question'],
  examples: [
    'why src/cache.ts:42',
    'why Cache.flush "why not write through"',
    'why "why did we drop Redis" --as-of 2024-06',
  ],
  tool: {
    set: 'know',
    description:
      'Why is this code like this? Quotes the commits, reviews, issues and design records behind it, past moves and reformats. Ask before changing odd code.',
    arguments: {
      target: 'a.ts:10, a.ts:10-40, symbol or file',
      question: 'steers, or stands alone',
      asOf: 'date or tag',
      cursor: '',
      budget: '',
    },
  },
  effect: 'reads',
  tokens: 900,
  run: async (project, input, call) => (await import('../../features/history/why.ts')).explain(project, input, call),
  render: renderWhy,
});
