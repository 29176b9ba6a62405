// `edit`: change files, all or nothing.
import { z } from 'zod';
import { renderEdit } from '../../features/edit/render.ts';
import { type Change, OPS } from '../../features/edit/result.ts';
import { budget, reference } from '../fields.ts';
import { defineOperation } from '../operation.ts';

const path = z.string().min(1).max(4096).optional();
const text = z.string().max(8_000_000);

/** For each op, the fields that it needs and those that it may have. */
const FIELDS: Record<Change['op'], [string[], string[]]> = {
  write: [['path', 'text'], []],
  replace: [['path', 'old', 'text'], ['all']],
  symbol: [['target', 'text'], ['path']],
  patch: [['text'], ['path']],
  sketch: [['path'], ['text', 'instructions']],
  rename: [
    ['target', 'to'],
    ['path', 'lines', 'force'],
  ],
  move: [['path', 'to'], ['imports']],
  delete: [['path'], []],
};

// One flat object, since several clients refuse a schema with a union in it.
const change = z
  .strictObject({
    op: z.enum(OPS),
    path,
    text: text.optional(),
    old: text.optional(),
    all: z.boolean().optional(),
    target: reference.optional(),
    instructions: z.string().max(10_000).optional(),
    to: path,
    lines: z.array(z.string().max(4200)).max(2000).optional(),
    force: z.boolean().optional(),
    imports: z.boolean().optional(),
    expect: z
      .string()
      .regex(/^[0-9a-f]{8}$/, 'give the hash that `read` printed')
      .optional(),
  })
  .superRefine((given, context) => {
    const [needed, allowed] = FIELDS[given.op];
    const filled = Object.entries(given).flatMap(([key, value]) =>
      (Array.isArray(value) ? value.length : value) ? key : [],
    );
    const missing = needed.find((key) => (key === 'text' ? given.text === undefined : !filled.includes(key)));
    const stray = filled.find((key) => !['op', 'expect', ...needed, ...allowed].includes(key));
    if (missing || stray) context.addIssue(`${given.op} ${missing ? `needs "${missing}"` : `takes no "${stray}"`}`);
    if (given.op === 'sketch' && !given.text && !given.instructions)
      context.addIssue('sketch needs "text" or "instructions"');
  });

/** Some clients send null for each field that the model left out. */
function withoutNulls(value: unknown): unknown {
  if (typeof value !== 'object' || !value || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
}

export const edit = defineOperation({
  summary: 'Change files, all or nothing, with checks and a checkpoint to undo it.',
  input: z.strictObject({
    changes: z
      .array(z.preprocess(withoutNulls, change) as unknown as typeof change)
      .min(1)
      .max(500)
      .describe(`Changes, each as JSON with an op: ${OPS.join(', ')}`),
    purpose: z.string().max(500).optional().describe('Why, for the log of checkpoints'),
    dryRun: z.boolean().optional().describe('Show the diff and the checks, and write nothing'),
    allowSyntaxErrors: z.boolean().optional().describe('Apply it even if the result does not parse'),
    format: z.boolean().default(true).describe("Run the project's formatter"),
    budget,
  }),
  positional: ['changes'],
  examples: [
    `edit '{"op":"replace","path":"src/a.ts","old":"limit = 3","text":"limit = 5"}'`,
    'edit --input changes.json --dry-run',
  ],
  tool: {
    set: 'edit',
    description:
      'Change files, all or nothing, undoable. Beats your own editor across files or on a signature: rename and move update all uses, and it reports broken callers, imports and names. write(path,text) replace(path or glob,old,text,all) symbol(target,text) patch(text: unified diff) sketch(path, text with "// ... existing code ...", instructions) rename(target,to) move(path,to) delete(path). To overwrite or delete unquoted text, set expect to the hash from read.',
    arguments: { changes: '', purpose: '', dryRun: '', allowSyntaxErrors: '' },
  },
  effect: 'changes',
  tokens: 2500,
  run: async (project, input, call) => (await import('../../features/edit/edit.ts')).editFiles(project, input, call),
  render: renderEdit,
});
