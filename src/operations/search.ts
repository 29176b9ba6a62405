// `search` finds code, commits, discussions and memories.
import { z } from 'zod';
import { KINDS } from '../core/definitions.ts';
import { MODES, OUTPUTS } from '../engine/search/hit.ts';
import { renderHits } from '../engine/search/render.ts';
import { budget, cursor, limit, listOf, path, revision } from './fields.ts';
import { defineOperation } from './operation.ts';

const query = z.string().max(100_000).regex(/\S/, 'must not be empty');

export const search = defineOperation({
  summary: 'Find code, commits, discussions or memories by question, name, literal text, regex or file name.',
  input: z.strictObject({
    query: query.describe('A question, name, error message or pattern'),
    moreQueries: listOf(z.array(query).max(4))
      .optional()
      .describe('Further queries with the same options, answered in the same call'),
    mode: z.enum(MODES).default('auto').describe('How to match'),
    in: z.enum(['files', 'history', 'discussions', 'memory', 'all']).default('files').describe('Where to look'),
    path,
    kind: z
      .string()
      .max(40)
      .optional()
      .describe(`Only memories of this category, or definitions of this kind: ${KINDS.join(', ')}`),
    tags: listOf(z.array(z.string().max(100)).max(20))
      .optional()
      .describe('Only memories with all these tags'),
    minImportance: z.int().min(1).max(5).optional().describe('Only memories at least this important'),
    caseSensitive: z.boolean().optional().describe('Match letter case in the text, regex, symbol and file modes'),
    output: z
      .enum(OUTPUTS)
      .optional()
      .describe('In the text and regex modes: matching lines, the files that have one, or a count for each'),
    context: z
      .int()
      .min(0)
      .max(50)
      .optional()
      .describe('In the text and regex modes: lines to show before and after each match'),
    explain: z.boolean().optional().describe('Show why each hit ranks where it does'),
    revision,
    limit,
    cursor,
    budget,
  }),
  positional: ['query'],
  examples: [
    'search "where are uploads limited in size"',
    'search --mode symbol usr_auth',
    'search --mode regex "TODO|FIXME" --path src',
  ],
  tool: {
    set: 'know',
    description:
      'Find code by question, name or error text; returns ranked source. Modes text and regex list every matching line.',
    arguments: {
      query: '',
      moreQueries: '',
      mode: '',
      in: '',
      path: 'folder or glob',
      kind: 'function, class... or memory category',
      caseSensitive: '',
      output: '',
      context: '',
      revision: '',
      repository: '',
      limit: '',
      cursor: '',
      budget: 'tokens',
    },
  },
  effect: 'reads',
  tokens: 1300,
  run: async (project, input, call) => (await import('./search-places.ts')).searchPlaces(project, input, call),
  render: renderHits,
});
