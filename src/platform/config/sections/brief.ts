// Settings for brief.
import { z } from 'zod';

export const user = {};

export const project = {
  contextFile: z
    .string()
    .min(1)
    .max(300)
    .refine(
      (path) => !/^(?:[\\/~]|[a-z]:)|(?:^|[\\/])\.\.(?:[\\/]|$)/i.test(path),
      'it must not point outside the project, so give a path from the root without ".."',
    )
    .optional()
    .describe("The file that joins the server's instructions, instead of CONTEXT.md"),
  brief: z
    .strictObject({
      description: z.string().max(1000).optional().describe('What the project is, in a sentence'),
      commands: z
        .partialRecord(z.enum(['build', 'test', 'lint', 'typecheck', 'format', 'dev']), z.string().min(1).max(300))
        .default({})
        .describe('Commands to show instead of the detected ones. Naming one does not allow it to run'),
    })
    .prefault({})
    .describe('What `brief` says where detection is wrong'),
};
