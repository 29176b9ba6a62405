// `memory`: list, show and count what is remembered.
import { z } from 'zod';
import { LoreError } from '../../core/errors.ts';
import { quoted } from '../../core/listing.ts';
import { renderPage } from '../../core/pages.ts';
import { count } from '../../core/phrases.ts';
import { clip } from '../../core/text.ts';
import { CATEGORIES, SCOPES } from '../../features/memory/memory.ts';
import { factsLine } from '../../features/memory/wording.ts';
import { budget, cursor, limit, listOf, path } from '../fields.ts';
import { defineOperation } from '../operation.ts';

export const memory = defineOperation({
  summary: 'List, show or count memories, with the present state of their code.',
  input: z.strictObject({
    action: z.enum(['list', 'show', 'count']).default('list').describe('What to do'),
    id: z.string().trim().min(1).max(130).optional().describe('The memory to show'),
    category: z.enum(CATEGORIES).optional().describe('Only this category'),
    tags: listOf(z.array(z.string().max(100)).max(20))
      .optional()
      .describe('Only those with all these tags'),
    minImportance: z.int().min(1).max(5).optional().describe('Only those at least this important'),
    scope: z.enum(SCOPES).optional().describe('Only this scope'),
    path,
    stale: z.boolean().optional().describe('Only those whose code has changed or gone'),
    all: z.boolean().optional().describe('Superseded ones too'),
    limit,
    cursor,
    budget,
  }),
  positional: ['action', 'id'],
  examples: ['memory', 'memory list --stale', 'memory show k3f9a1', 'memory count'],
  effect: 'reads',
  async run(project, input, call) {
    if (input.action === 'show' && !input.id)
      throw new LoreError('invalid-input', 'Give the id of the memory to show.');
    return (await import('../../features/memory/list.ts')).listMemories(project, input, call);
  },
  render(result, { action, id }, room) {
    if (result.total === 0) return 'No memories match. `remember` saves one.';
    if (action === 'count') {
      const counts = Object.entries(result.counts).map(([name, amount]) => `${name} ${amount}`);
      return `${count(result.total, 'memory', 'memories')}: ${counts.join(', ')}`;
    }
    const blocks = result.memories.map(
      (shown) =>
        `${shown.ref}  ${factsLine(shown)}\n${quoted(id ? shown.text : clip(shown.text.replace(/\s+/g, ' '), 200))}`,
    );
    return id ? blocks.join('\n') : renderPage(blocks, result, room, 'memory', 'memories');
  },
});
