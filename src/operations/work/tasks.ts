// `tasks` shows the issues to work on.
import { z } from 'zod';
import { renderTasks } from '../../features/work/render.ts';
import { VIEWS } from '../../features/work/result.ts';
import { budget, limit } from '../fields.ts';
import { defineOperation } from '../operation.ts';

export const tasks = defineOperation({
  summary: 'Show the next task, the board, the blockers, or one issue or pull request, from GitHub or GitLab.',
  input: z.strictObject({
    view: z.enum(VIEWS).optional().describe('What to show; by default next, or with a number that issue'),
    number: z.int().min(1).optional().describe('For issue, pr and prompts'),
    limit,
    budget,
  }),
  positional: ['view', 'number'],
  examples: ['tasks', 'tasks board', 'tasks issue 7', 'tasks prompts 7'],
  tool: {
    set: 'work',
    openWorld: true,
    description: "The project's issue tracker. next (default): the task to do now, with its likely files and history.",
    arguments: { view: '', number: 'for issue, pr, prompts' },
  },
  effect: 'reads',
  tokens: 2500,
  run: async (project, input, call) => (await import('../../features/work/tasks.ts')).showTasks(project, input, call),
  render: renderTasks,
});
