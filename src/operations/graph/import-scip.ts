// `import-scip`: takes references from a compiler's index in place of inferred ones.
import { z } from 'zod';
import { count } from '../../core/phrases.ts';
import { reference } from '../fields.ts';
import { defineOperation } from '../operation.ts';

export const importScip = defineOperation({
  summary: "Import a compiler's SCIP index. Its references replace inferred ones in files that stay the same.",
  input: z.strictObject({
    file: reference.default('index.scip').describe('The index, from the root'),
    clear: z.boolean().default(false).describe('Forget all that was imported'),
  }),
  positional: ['file'],
  examples: ['import-scip', 'import-scip packages/api/index.scip', 'import-scip --clear'],
  effect: 'reads',
  run: async (project, input, call) =>
    (await import('../../engine/graph/import-scip.ts')).importScip(project, input, call),
  failed: ({ files, stale }) => files === 0 && stale.length > 0,
  render: ({ tool, files, references }, { clear }) =>
    clear
      ? 'Forgot the imported references.'
      : `Imported ${count(references, 'reference')} in ${count(files, 'file')}${tool && ` from ${tool}`}.`,
});
