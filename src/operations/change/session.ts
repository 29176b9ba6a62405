// `session`: group, review and undo edits.
import { z } from 'zod';
import { renderSession } from '../../features/edit/render.ts';
import { SESSION_ACTIONS } from '../../features/edit/result.ts';
import { budget, cursor, limit, listOf } from '../fields.ts';
import { defineOperation } from '../operation.ts';

export const session = defineOperation({
  summary: "Group, review and undo edits. Only branch and commit write to the repository's git.",
  input: z.strictObject({
    action: z.enum(SESSION_ACTIONS).default('status').describe('What to do'),
    name: z
      .string()
      .trim()
      .regex(/^[^\p{C}]{1,80}$/u, 'give one line of up to 80 characters')
      .optional()
      .describe('The session, by default the active one; for branch, the git branch, by default the work branch'),
    id: z.int().min(1).optional().describe('The session by its id, as list gives it'),
    checkpoint: z.int().min(1).optional().describe('For undo and diff, the number of a checkpoint'),
    discard: z.boolean().optional().describe("For end, take the session's edits out of the files"),
    message: z
      .string()
      .trim()
      .max(10_000)
      .regex(/^[^\0]*$/, 'must hold no NUL')
      .optional()
      .describe('For commit'),
    paths: listOf(z.array(z.string().min(1)).min(1).max(1000))
      .optional()
      .describe("For commit, exactly these files instead of the session's, whatever changed them"),
    limit,
    cursor,
    budget,
  }),
  positional: ['action', 'name'],
  examples: [
    'session start retry-limit',
    'session undo --checkpoint 7',
    'session branch develop',
    'session commit --message "Raise the retry limit"',
  ],
  tool: {
    set: 'edit',
    alsoReads: true,
    description:
      "Each edit is a checkpoint in your active session. undo (default: your last edit) keeps others' changes, unlike git checkout. switch swaps sessions' edits in the files. Only branch and commit write to git.",
    arguments: {
      action: '',
      name: '',
      id: '',
      checkpoint: 'for undo, diff',
      discard: 'for end',
      message: 'for commit',
      paths: 'commit just these',
      cursor: '',
    },
  },
  effect: 'changes',
  tokens: 2500,
  async run(project, input, call) {
    const { announceSubfolderData } = await import('../../project/subfolder-roots.ts');
    const { existingStoreFolder } = await import('../../features/edit/checkpoints/store.ts');
    await announceSubfolderData(project, 'sessions', (root, data) => !!existingStoreFolder(root, data));
    return (await import('../../features/edit/session.ts')).runSession(project, input, call);
  },
  render: renderSession,
});

export const undo = defineOperation({
  summary: 'Undo the last edit, or the given checkpoint. Short for `session undo`.',
  input: z.strictObject({
    checkpoint: z.int().min(1).optional().describe('The number of a checkpoint; by default your last edit'),
    budget,
  }),
  positional: ['checkpoint'],
  examples: ['undo', 'undo 7'],
  effect: 'changes',
  run: (project, input, call) => session.run(project, { ...input, action: 'undo' }, call),
  render: (result, _input, room) => renderSession(result, { action: 'undo' }, room),
});
