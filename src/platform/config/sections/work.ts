// Settings for the work loop, releases and the launcher.
import { z } from 'zod';

const branch = z.string().regex(/^(?!.*\.\.)\w[\w./-]{0,199}$/, 'give a branch name, such as "develop"');

export const user = {
  mirrorPrompts: z
    .array(z.string().regex(/^[^/\s]+(?:\/[^/\s]+){2,}$/, 'give host and path, such as "github.com/acme/shop"'))
    .default([])
    .describe('Projects whose issues get a copy of each captured prompt that mentions them'),
  endpoint: z
    .strictObject({
      url: z.url({ protocol: /^https?$/ }).describe("The base address of a server with Anthropic's API"),
      keyVariable: z.string().min(1).optional().describe('The variable or stored credential that holds its key'),
    })
    .optional()
    .describe('The custom provider of `start`'),
};

export const project = {
  release: z
    .strictObject({
      workBranch: branch.default('develop').describe('The branch that is released'),
      mainBranch: branch.optional().describe('The branch that it is merged into; by default main, or else master'),
      minScore: z.number().min(0).max(100).default(70).describe('The lowest usability score that passes its gate'),
      sampleSecrets: z.array(z.string().min(1)).default([]).describe('Globs of files whose keys are made up'),
    })
    .prefault({}),
};
