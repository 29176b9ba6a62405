// `access` creates, lists and revokes the tokens and sign-ins for `serve --http`.
import { z } from 'zod';
import { defineOperation } from '../operation.ts';

export const access = defineOperation({
  summary: 'Make a bearer token for `serve --http`, or list and revoke tokens and OAuth sign-ins.',
  input: z.strictObject({
    action: z.enum(['list', 'create', 'revoke']).default('list').describe('What to do'),
    name: z.string().trim().min(1).max(80).optional().describe('Who the token is for; to revoke, a name or an id'),
    readOnly: z.boolean().optional().describe('The new token can change nothing'),
    days: z.number().positive().max(3650).optional().describe('The new token expires after this many days'),
  }),
  positional: ['action', 'name'],
  examples: ['access create ci --read-only --days 30', 'access list', 'access revoke ci'],
  effect: 'changes',
  run: async (project, input, call) => (await import('./manage-access.ts')).manageAccess(project, input, call),
  render({ grants, token }, { action }) {
    if (token) return token;
    const lines = grants.map(({ id, name, kind, readOnly, expires }) => {
      const end = expires ? `until ${expires.slice(0, 10)}` : 'no expiry';
      return `${id}  ${name}  ${kind}, ${readOnly ? 'read-only' : 'read and write'}, ${end}`;
    });
    if (action === 'revoke') return lines.map((line) => `Revoked ${line}`).join('\n');
    return lines.join('\n') || 'No token and no sign-in. Make a token with `codelore access create NAME`.';
  },
});
