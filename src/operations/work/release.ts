// `gates` checks that the project is ready to release, and `release` publishes it.
import { z } from 'zod';
import { renderGates, renderRelease } from '../../features/work/release/result.ts';
import { defineOperation } from '../operation.ts';

export const gates = defineOperation({
  summary: 'Check that the checkout is ready to release: tests, a clean tree, secrets, blocking bugs and usability.',
  input: z.strictObject({}),
  tool: {
    set: 'release',
    openWorld: true,
    description:
      'Is it ready to release? Runs all tests; checks the tree, secrets, blocking bugs and the usability score.',
    arguments: {},
  },
  // It runs the project's tests.
  effect: 'changes',
  failed: ({ ready }) => !ready,
  run: async (project, _input, call) =>
    (await import('../../features/work/release/gates.ts')).checkGates(project, call),
  render: renderGates,
});

export const release = defineOperation({
  summary: 'Check the gates, raise the version, merge the work branch into the main one, tag, push and publish.',
  input: z.strictObject({
    version: z.string().trim().min(1).max(100).optional().describe('A version such as 1.4.0, or major, minor or patch'),
    dryRun: z.boolean().optional().describe('Check the gates and show the plan and the notes, and change nothing'),
  }),
  examples: ['release --dry-run', 'release', 'release --version 2.0.0-rc.1'],
  tool: {
    set: 'release',
    openWorld: true,
    description:
      'If no gate is red: raise the version, merge, tag, push and publish. Cannot be undone. After a failure, call it again.',
    arguments: { version: '1.4.0, major, minor or patch', dryRun: '' },
  },
  effect: 'changes',
  failed: ({ outcome }) => outcome === 'blocked',
  run: async (project, input, call) =>
    (await import('../../features/work/release/release.ts')).release(project, input, call),
  render: renderRelease,
});
