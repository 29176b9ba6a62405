// `trace` follows calls, references, implementations and imports.
import { z } from 'zod';
import { renderTrace } from '../../engine/graph/render.ts';
import { DIRECTIONS } from '../../engine/graph/trace-result.ts';
import { budget, cursor, limit, path, reference, revision } from '../fields.ts';
import { defineOperation } from '../operation.ts';

export const trace = defineOperation({
  summary: 'Follow calls, references, implementations, imports or tests from a symbol or file.',
  input: z.strictObject({
    target: reference.describe('A symbol or file: Cache.flush, src/cache.ts#Cache.flush, src/cache.ts:10'),
    direction: z.enum(DIRECTIONS).default('callers').describe('What to follow'),
    to: reference.optional().describe('Find the chain of calls from the target to this symbol'),
    depth: z.int().min(1).max(10).default(1).describe('Steps to follow'),
    path,
    revision,
    limit,
    cursor,
    budget,
  }),
  positional: ['target'],
  examples: ['trace Cache.flush', 'trace src/cache.ts --direction importers', 'trace main --to Disk.write'],
  tool: {
    set: 'know',
    description: 'Call graph of a symbol or file, each call with its line. Default: callers.',
    arguments: { target: '', direction: '', to: 'find the call path to this', depth: '', path: '', cursor: '' },
  },
  effect: 'reads',
  tokens: 2000,
  run: async (project, input, call) => (await import('../../engine/graph/trace.ts')).trace(project, input, call),
  render: renderTrace,
});
