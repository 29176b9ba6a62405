// `analyze`: reports on the whole project.
import { z } from 'zod';
import { renderReport } from '../features/analysis/render.ts';
import { REPORT_NAMES, runReport } from '../features/analysis/reports.ts';
import { budget, cursor, limit, path } from './fields.ts';
import { defineOperation } from './operation.ts';

export const analyze = defineOperation({
  summary: 'Report on the whole project: architecture, dead code, cycles, hotspots and more, or query its graph.',
  input: z.strictObject({
    report: z.enum(REPORT_NAMES).optional().describe('Which report; architecture, or cypher if there is a query'),
    query: z.string().max(10_000).optional().describe('For cypher: MATCH … WHERE … RETURN … ORDER BY … LIMIT …'),
    path,
    timeout: z.number().positive().max(120).optional().describe('For cypher: most seconds; 10 by default'),
    limit,
    cursor,
    budget,
  }),
  positional: ['report', 'query'],
  examples: [
    'analyze architecture --path src/http',
    'analyze dead-code',
    `analyze cypher "MATCH (a)-[:CALLS*1..2]->(b {name: 'flush'}) RETURN a"`,
  ],
  tool: {
    set: 'know',
    description: 'Whole-project reports.',
    arguments: {
      report: '',
      query: "cypher: MATCH (a:Function)-[:CALLS*1..3]->(b {name:'x'}) RETURN a",
      path: '',
      cursor: '',
    },
  },
  effect: 'reads',
  tokens: 2000,
  run: runReport,
  render: renderReport,
});
