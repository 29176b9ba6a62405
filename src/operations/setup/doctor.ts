// `doctor` checks the installation and the clients' configuration.
import { z } from 'zod';
import { defineOperation } from '../operation.ts';

export const doctor = defineOperation({
  summary: 'Start the server as each client would, and check git, the model, the index and tokens.',
  input: z.strictObject({
    fix: z.boolean().optional().describe("Renew the clients' entries, download the model and complete the index"),
  }),
  examples: ['doctor', 'doctor --fix'],
  effect: 'changes',
  run: async (project, input, call) => (await import('../../features/setup/doctor.ts')).diagnose(project, input, call),
  failed: ({ checks }) => checks.some(({ state }) => state === 'failed'),
  render({ checks }, { fix }) {
    const width = Math.max(...checks.map(({ name }) => name.length));
    const fixable = checks.filter((check) => check.fixable).map(({ name }) => name);
    return [
      ...checks.map(
        ({ name, state, message, fixed }) => `${(fixed ? 'fixed' : state).padEnd(8)} ${name.padEnd(width)}  ${message}`,
      ),
      ...(fixable.length > 0 && !fix ? [`\`codelore doctor --fix\` repairs: ${fixable.join(', ')}.`] : []),
    ].join('\n');
  },
});
