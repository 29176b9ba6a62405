// `run`: a development command, or the project's tests.
import { z } from 'zod';
import { renderRun } from '../../features/run/render.ts';
import { budget, listOf } from '../fields.ts';
import { defineOperation } from '../operation.ts';

const word = z
  .string()
  .max(30_000)
  .refine((text) => !text.includes('\0'), 'must hold no NUL');

export const run = defineOperation({
  summary:
    'Run a development program without a shell, or the tests or type checks that the uncommitted changes affect.',
  input: z.strictObject({
    command: word.trim().min(1).optional().describe('A program such as npm, node, python, pytest, go or cargo'),
    args: listOf(z.array(word).max(2000)).optional().describe('Its arguments, each passed as it is'),
    cwd: z.string().min(1).max(4096).optional().describe('The folder to run it in, from the root'),
    tests: z.enum(['all', 'affected']).optional().describe('Run tests instead of a command'),
    checks: z
      .enum(['changed'])
      .optional()
      .describe("Run the project's type checker instead, and report only new errors"),
    timeout: z.number().positive().max(3600).default(300).describe('Seconds until it is ended'),
    budget,
  }),
  positional: ['command', 'args'],
  examples: [
    'run --tests affected',
    'run --checks changed',
    'run npm test',
    'run --cwd api -- pytest -x tests/test_cart.py',
  ],
  tool: {
    set: 'change',
    openWorld: true,
    description:
      'Run a development program (npm, node, python, pytest, go, cargo…; no shell), or tests. Gives failures by name and line, and changed files. Cannot be undone.',
    arguments: {
      command: 'program name',
      args: '',
      cwd: '',
      tests: 'instead of command; affected: by uncommitted changes',
      checks: 'instead of command; new type errors only',
      timeout: 'seconds, default 300',
    },
  },
  effect: 'changes',
  tokens: 2500,
  failed: ({ ok }) => !ok,
  run: async (project, input, call) => (await import('../../features/run/run.ts')).run(project, input, call),
  render: renderRun,
});
