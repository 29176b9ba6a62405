// `read` opens files, symbols and records by reference.
import { z } from 'zod';
import type { Call } from '../core/call.ts';
import {
  parseDataReference,
  parseRecordReference,
  parseRouteReference,
  type RecordReference,
} from '../core/references.ts';
import type { ReadResult } from '../engine/reading/item.ts';
import { renderItems } from '../engine/reading/render.ts';
import type { Project } from '../project/project.ts';
import { budget, cursor, listOf, reference, revision } from './fields.ts';
import { defineOperation } from './operation.ts';

async function readRecord(project: Project, record: RecordReference, call: Call): Promise<ReadResult> {
  if (record.kind === 'commit') return (await import('../features/history/read.ts')).readCommit(project, record, call);
  if (record.kind === 'memory') return (await import('../features/memory/read.ts')).readMemory(project, record, call);
  return (await import('../features/discussions/read.ts')).readDiscussion(project, record, call);
}

export const read = defineOperation({
  summary: 'Show files, lines, symbols, outlines, folder trees, commits, discussions or memories.',
  input: z.strictObject({
    targets: listOf(z.array(reference).min(1).max(50)).describe(
      'References: src/, a.ts, a.ts:10-40, a.ts#Cache.flush, Cache.flush, commit:1a2b3c4, pr:12, issue:7, comment:9, memory:id, GET /api/orders/42, table:orders, env:DATABASE_URL',
    ),
    outline: z.boolean().optional().describe('List the definitions instead of the source'),
    depth: z.int().min(1).max(20).optional().describe('Levels of a folder tree'),
    revision,
    cursor,
    budget,
  }),
  positional: ['targets'],
  examples: ['read src/', 'read src/cache.ts --outline', 'read Cache.flush src/disk.ts:10-40'],
  tool: {
    set: 'know',
    description:
      'Open references: src/ (tree), a.ts, a.ts:10-40, a.ts#Cache.flush, Cache.flush, commit:1a2b3c4, pr:12, issue:7, GET /api/a/1, table:a, env:A.',
    arguments: {
      targets: '',
      outline: 'definitions only',
      depth: 'of a tree',
      revision: '',
      repository: '',
      cursor: '',
      budget: '',
    },
  },
  effect: 'reads',
  async run(project, input, call) {
    const { readTargets } = await import('../engine/reading/read.ts');
    const result = await readTargets(project, input, call, (text, readCode) => {
      const [record, route] = [parseRecordReference(text), parseRouteReference(text)];
      if (record) return readRecord(project, record, call);
      const data = parseDataReference(text);
      if (data)
        return import('../engine/graph/application/read.ts').then(({ readData }) =>
          readData(project, data, input.revision, call),
        );
      return (
        route &&
        import('../engine/graph/application/read.ts').then(({ readRoute }) =>
          readRoute(project, route, input.revision, call, readCode),
        )
      );
    });
    // A route's handler has its own note.
    const symbols = result.items.filter(({ symbol, notes }) => symbol && !notes);
    if (symbols.length > 0) {
      const { indexOf } = await import('../engine/indexer/index.ts');
      // The line about callers is optional, so it does not wait for a first index.
      const snapshot = await indexOf(project).snapshot({ ...call, maxWaitMs: 0 }, input.revision);
      await (await import('../engine/graph/notes.ts')).addUsage(project, snapshot, symbols);
    }
    if (input.revision === undefined)
      await (await import('./memory-notes.ts')).addMemories(project, result.items, call);
    return result;
  },
  render: renderItems,
});
