// `enrich` has the user's model extract claims and summaries from the synced discussions.

import { z } from 'zod';
import type { Budget } from '../../core/budget.ts';
import { quoted } from '../../core/listing.ts';
import { count } from '../../core/phrases.ts';
import type { EnrichResult } from '../../features/enrich/enrich.ts';
import { modelSettings } from '../../platform/config/sections/forge.ts';
import { budget, listOf, reference } from '../fields.ts';
import { defineOperation } from '../operation.ts';

function renderDryRun({ model, destination, calls, tokens, prompts = [] }: EnrichResult, room: Budget): string {
  const heading = `Nothing was sent. ${count(calls, 'call')} of at most ${count(tokens, 'token')} in all would go to ${model} at ${destination}.`;
  const lines = [
    ...(prompts[0] ? ['Instructions for each:', quoted(prompts[0].system)] : []),
    ...prompts.flatMap(({ ref, user }) => [ref, ...quoted(user).split('\n')]),
  ];
  const rest = '... --json shows every prompt in full';
  room.charge(`${heading}\n${rest}`);
  const shown = room.take(lines);
  return [heading, ...shown, ...(shown.length < lines.length ? [rest] : [])].join('\n');
}

export const enrich = defineOperation({
  summary: 'Have the model that you configured extract quoted claims and summaries from the synced discussions.',
  input: z.strictObject({
    targets: listOf(z.array(reference).min(1).max(200)).optional().describe('Only these, such as pr:12 or issue:7'),
    provider: z
      .enum(modelSettings.shape.provider.options)
      .optional()
      .describe('For this run, instead of the one in your settings'),
    model: z.string().trim().min(1).max(200).optional().describe("For this run, the provider's name for the model"),
    maxCalls: z.int().min(1).max(100_000).default(50).describe('Most calls to the model'),
    maxTokens: z.int().min(1).default(200_000).describe('Most tokens, sent and received'),
    maxOutputTokens: z
      .int()
      .min(100)
      .max(100_000)
      .default(4000)
      .describe('Most tokens in one answer, thinking included'),
    maxSeconds: z.number().positive().max(86_400).optional().describe('Stop after this long (45 as a tool)'),
    dryRun: z.boolean().optional().describe('Show what would be sent, and send nothing'),
    redo: z.boolean().optional().describe('Also repeat the discussions that are already enriched'),
    budget,
  }),
  positional: ['targets'],
  examples: ['enrich --dry-run', 'enrich --max-calls 200', 'enrich pr:12 --redo --provider ollama --model qwen3'],
  tool: {
    set: 'enrich',
    openWorld: true,
    additive: true,
    description: "Send synced discussions to the user's model, to extract quoted claims for why. May cost money.",
    arguments: { targets: 'pr:12, issue:7', maxCalls: '', dryRun: '' },
  },
  effect: 'changes',
  run: async (project, input, call) =>
    (await import('../../features/enrich/enrich.ts')).enrichDiscussions(project, input, call),
  failed: ({ failed }) => failed,
  render(result, { dryRun }, room) {
    if (dryRun) return renderDryRun(result, room);
    const { model, calls, tokens, enriched, claims, dropped, remaining } = result;
    return [
      `Enriched ${count(enriched, 'discussion')} with ${model} (${count(calls, 'call')}, ${count(tokens, 'token')}); ${remaining} to go`,
      `${count(claims, 'claim')} kept, ${dropped} dropped for lack of a verbatim quote`,
    ].join('\n');
  },
});
