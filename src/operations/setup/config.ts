// `config`: shows and changes settings.
import { z } from 'zod';
import { defineOperation } from '../operation.ts';

export const config = defineOperation({
  summary: "Show or change your settings, or with --project the repository's.",
  input: z.strictObject({
    action: z.enum(['list', 'get', 'set', 'unset']).default('list').describe('What to do'),
    key: z.string().max(200).optional().describe('A dotted key, such as embeddings.provider'),
    value: z.string().max(100_000).optional().describe('Text, or JSON'),
    project: z.boolean().optional().describe("Use codelore.json instead of the user's file"),
  }),
  positional: ['action', 'key', 'value'],
  examples: [
    'config',
    'config set offline true',
    'config set --project brief.commands.test "make check"',
    'config unset model',
  ],
  effect: 'changes',
  rootless: true,
  run: async (project, input, call) => (await import('../../features/setup/config.ts')).configure(project, input, call),
  render({ file, settings }, { action, key }) {
    const [only] = settings;
    // One value is printed bare, so that a script can use it.
    if (action === 'get' && only && only.key === key)
      return typeof only.value === 'string' ? only.value : JSON.stringify(only.value);
    const lines = settings.map(({ key, value, isDefault, setBy }) => {
      const source = setBy ? ` (set by ${setBy}, whatever the file says)` : isDefault ? ' (default)' : '';
      return value === null ? `${key} is not set` : `${key} = ${JSON.stringify(value)}${source}`;
    });
    return [file, ...lines].join('\n');
  },
});
