// `status` and `index`: what the index holds, before and after completing it.
import { z } from 'zod';
import type { Budget } from '../core/budget.ts';
import { byteSize, count, someOf } from '../core/phrases.ts';
import type { Status } from '../engine/indexer/status.ts';
import { budget, revision } from './fields.ts';
import { defineOperation } from './operation.ts';

function renderStatus(status: Status, _input: unknown, room: Budget): string {
  const { root, git, files, lines, symbols, languages, model, vectors, skipped, repositories, cache } = status;
  const pathsSkipped = (why: string): string[] =>
    skipped.filter(({ reason }) => reason === why).map(({ path }) => path);
  return [
    `${root}${git ? '' : ' (not in git)'}`,
    `Indexed: ${count(files, 'file')}, ${count(lines, 'line')}, ${count(symbols, 'symbol')}`,
    ...(files > 0
      ? [
          `Languages: ${Object.entries(languages)
            .map((entry) => entry.join(' '))
            .join(', ')}`,
        ]
      : []),
    ...(repositories.length > 0
      ? [
          `Other repositories: ${someOf(
            repositories.map(({ name }) => name),
            30,
          )}`,
        ]
      : []),
    `Vectors: ${vectors.done} of ${vectors.total} (${model.name})`,
    `Cache: ${byteSize(cache.bytes)} in ${cache.folder}`,
    ...[...new Set(skipped.map(({ reason }) => reason))].map(
      (why) => `Skipped (${why}): ${someOf(pathsSkipped(why), Math.floor(room.tokens / 400))}`,
    ),
  ].join('\n');
}

export const status = defineOperation({
  summary: 'Show what is indexed, what was skipped and why.',
  input: z.strictObject({ budget }),
  effect: 'reads',
  run: async (project) => (await import('../engine/indexer/status.ts')).statusOf(project),
  render: renderStatus,
});

export const index = defineOperation({
  summary: 'Build the index, model and vectors ahead of time. Queries do this by themselves.',
  input: z.strictObject({
    vectors: z.boolean().default(true).describe('Fetch the embedding model and compute vectors'),
    rebuild: z.boolean().optional().describe('Discard the index first, and parse every file again'),
    revision,
  }),
  effect: 'reads',
  async run(project, input, call) {
    const { status, snapshot } = await (await import('../engine/indexer/status.ts')).buildIndex(project, input, call);
    if (input.vectors) await (await import('../features/memory/meaning.ts')).embedMemories(project, call);
    if (input.revision === undefined) {
      const { saveFindings } = await import('../features/brief/save-findings.ts');
      await saveFindings(project, call, { afresh: input.rebuild, snapshot });
    }
    return status;
  },
  render: renderStatus,
});
