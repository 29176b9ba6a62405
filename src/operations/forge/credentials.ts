// `credentials`: stores, lists and deletes keys. No result holds one.
import { z } from 'zod';
import { defineOperation } from '../operation.ts';

export const credentials = defineOperation({
  summary: 'Keep keys and tokens in the OS keychain, or in an owner-only file where there is none.',
  input: z.strictObject({
    action: z.enum(['status', 'set', 'delete']).default('status').describe('What to do'),
    name: z.string().optional().describe("A variable's name such as OPENAI_API_KEY, or a forge's host; never the key"),
  }),
  positional: ['action', 'name'],
  examples: ['credentials set OPENAI_API_KEY', 'credentials set git.example.com < token.txt', 'credentials status'],
  effect: 'changes',
  rootless: true,
  run: async (project, input, call) =>
    (await import('./manage-credentials.ts')).manageCredentials(project, input, call),
  render({ credentials, file, changed }, { action }) {
    const lines = credentials
      .filter(({ name }) => !changed || name === changed)
      .map(({ name, place, overridden }) => {
        const where = place === 'file' ? `${file} (owner-only)` : 'the OS keychain';
        return `${name}  in ${where}${overridden ? '; the variable of that name is set and comes first' : ''}`;
      });
    if (action === 'delete') return `Deleted ${changed}.`;
    return lines.join('\n') || 'No key is stored. Add one with `codelore credentials set NAME`.';
  },
});
