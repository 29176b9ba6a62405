// `start` and `launches`: launch Claude Code, and list what was launched.
import { z } from 'zod';
import type { Launch } from '../../features/work/launch/log.ts';
import { PROVIDER_NAMES } from '../../features/work/launch/providers.ts';
import { brief as briefOperation } from '../brief/brief.ts';
import { limit, listOf } from '../fields.ts';
import { defineOperation, type Operation } from '../operation.ts';
import { answerText, perform } from '../perform.ts';

function durationOf({ seconds }: Launch): string {
  if (seconds === undefined) return 'not ended';
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const start = defineOperation({
  summary:
    'Launch Claude Code with the brief and this server, through Anthropic, OpenRouter, z.ai or your own endpoint.',
  input: z.strictObject({
    provider: z.enum(PROVIDER_NAMES).optional().describe('Who runs the model; without it, a terminal asks'),
    model: z
      .string()
      .trim()
      .regex(/^[!-~]{1,200}$/, 'give one word')
      .optional()
      .describe("The provider's name for the model"),
    args: listOf(z.array(z.string())).optional().describe('More arguments for Claude Code, after --'),
    dryRun: z.boolean().optional().describe('Check the provider and its key, and launch nothing'),
  }),
  positional: ['args'],
  examples: ['start', 'start --provider anthropic --model opus', 'start --provider zai -- --continue'],
  effect: 'changes',
  async run(project, input, call) {
    const operation = briefOperation as unknown as Operation;
    const brief = async (): Promise<string> => answerText(operation, {}, await perform(project, operation, {}, call));
    return (await import('../../features/work/launch/start.ts')).startAgent(project, input, brief, call);
  },
  failed: ({ status, dryRun }) => !dryRun && status !== 0,
  render: (launch) =>
    launch.dryRun
      ? `Would launch Claude Code in ${launch.project} through ${launch.provider}, with ${launch.model ?? 'its default model'}.`
      : `Claude Code ended after ${durationOf(launch)}${launch.status ? ` with status ${launch.status}` : ''}.`,
});

export const launches = defineOperation({
  summary: 'List the launches of the last 7 days: provider, model, project and duration.',
  input: z.strictObject({ days: z.int().min(1).default(7).describe('How far back to look'), limit }),
  effect: 'reads',
  rootless: true,
  async run(_project, { days, limit: most = 200 }) {
    const all = (await import('../../features/work/launch/log.ts')).readLaunches(days);
    return { launches: all.slice(0, most), total: all.length, gaps: [] };
  },
  render({ launches: listed, total }, _input, budget) {
    budget.charge('... 1000 more; --json and --limit list them');
    const rows = budget.take(
      listed.map((launch) => {
        const { started, provider, model = 'default', project } = launch;
        return [`${started.slice(0, 16)}Z`, provider, model, project, durationOf(launch)].join('  ');
      }),
    );
    if (total === 0) return 'No launch in that time. `codelore start` makes one.';
    return [
      ...rows,
      ...(total > rows.length ? [`... ${total - rows.length} more; --json and --limit list them`] : []),
    ].join('\n');
  },
});
