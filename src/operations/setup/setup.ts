// `setup` connects the installed MCP clients.
import { z } from 'zod';
import { CLIENT_NAMES } from '../../features/setup/client-names.ts';
import { renderChanges } from '../../features/setup/render.ts';
import { listOf } from '../fields.ts';
import { defineOperation } from '../operation.ts';

export const setup = defineOperation({
  summary: 'Connect the installed coding agents to codelore, after showing what will change.',
  input: z.strictObject({
    client: listOf(z.array(z.enum(CLIENT_NAMES)))
      .optional()
      .describe(`Only this client, installed or not: ${CLIENT_NAMES.join(', ')}`),
    yes: z.boolean().optional().describe('Make the changes without asking'),
    dryRun: z.boolean().optional().describe('Show the changes, and write nothing'),
    remove: z.boolean().optional().describe('Remove what setup added'),
    capturePrompts: z.boolean().optional().describe('Log each prompt, with secrets masked, on this machine'),
    guardMain: z.boolean().optional().describe('Add git hooks that let only `release` reach the main branch'),
    skills: z
      .enum(['yes', 'no'])
      .optional()
      .describe("Whether to add the work loop's skills; by default, if there is a GitHub or GitLab remote"),
    editHook: z
      .enum(['yes', 'no'])
      .optional()
      .describe("Whether to add the hook that checks the client's own edits; yes by default"),
    approval: z
      .enum(['client', 'codelore'])
      .optional()
      .describe('Who asks before a change, where the client confirms each call itself'),
  }),
  examples: ['setup', 'setup --dry-run', 'setup --client codex --yes', 'setup --remove'],
  effect: 'changes',
  run: async (project, input, call) => (await import('../../features/setup/setup.ts')).setUp(project, input, call),
  failed: ({ outcome, incomplete }) => incomplete || outcome === 'unconfirmed' || outcome === 'no-client',
  render({ outcome, clients, changes, asked, advice, incomplete }, { remove = false }) {
    if (outcome === 'declined') return 'Nothing was written.';
    const inPlace = remove ? 'Nothing to remove.' : `Already set up: ${clients.join(', ')}.`;
    const verdict = {
      written: remove ? 'Removed.' : 'Written. Restart the clients; `codelore doctor` checks them.',
      unchanged: incomplete ? 'Nothing was written.' : inPlace,
      previewed: 'Nothing was written (--dry-run).',
      unconfirmed: 'Nothing was written, since there is no terminal to ask in. Add --yes.',
      'no-client': `No client was found. Name one with --client: ${CLIENT_NAMES.join(', ')}.`,
    };
    return [!asked && renderChanges(changes, remove), ...advice, verdict[outcome]].filter(Boolean).join('\n');
  },
});
