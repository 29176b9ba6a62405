// `sync`: fetches the project's issues and pull requests.
import { z } from 'zod';
import { count } from '../../core/phrases.ts';
import { defineOperation } from '../operation.ts';

const place = z.string().trim().min(1).max(500).optional();

export const sync = defineOperation({
  summary: 'Fetch issues, pull requests, comments and reviews from GitHub or GitLab, for why, search and read.',
  input: z.strictObject({
    github: place.describe('The GitHub project, as owner/name or a URL, instead of the remote; it is remembered'),
    gitlab: place.describe('The GitLab project, as group/name or a URL, instead of the remote; it is remembered'),
    maxSeconds: z.number().positive().max(86_400).optional().describe('Stop after this long (600; 45 as a tool)'),
    maxRequests: z.int().min(1).optional().describe('Stop after this many requests (4,000)'),
    full: z.boolean().optional().describe('Check every discussion again, which also finds deleted comments'),
    replace: z.boolean().optional().describe("Discard another project's discussions if the store holds them"),
  }),
  examples: ['sync', 'sync --max-seconds 60', 'sync --github pallets/flask'],
  tool: {
    set: 'sync',
    openWorld: true,
    description:
      "Fetch the project's new issues, pull requests and reviews for why, search and read. Resumes if cut short.",
    arguments: { maxSeconds: '', maxRequests: '' },
  },
  effect: 'changes',
  run: async (project, input, call) =>
    (await import('../../features/discussions/sync.ts')).syncDiscussions(project, input, call),
  failed: ({ outcome }) => outcome === 'failed',
  render({ project, outcome, token, requests, added, updated, removed, discussions, comments, pending }) {
    const state = { complete: 'up to date', limited: 'partly synced', failed: 'sync failed', offline: 'not synced' };
    const sent = `${count(requests, 'request')}, ${token ? `token from ${token}` : 'no token'}`;
    return [
      `${project}: ${state[outcome]}`,
      ...(outcome === 'offline' ? [] : [`${added} new, ${updated} updated, ${removed} removed (${sent})`]),
      `Stored: ${count(discussions, 'discussion')}, ${count(comments, 'comment')}${pending ? `; ${pending} still to fetch` : ''}`,
    ].join('\n');
  },
});
