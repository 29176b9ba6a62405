// Settings for forges and for the text model. They name servers, so a repository cannot set them.
import { z } from 'zod';

const address = z.url({ protocol: /^https?$/ });

const forge = z.strictObject({
  host: z
    .string()
    .regex(/^[\w.-]+(?::\d+)?$/, 'give the host alone, such as "git.example.com"')
    .describe('The host, as remote URLs name it'),
  kind: z.enum(['github', 'gitlab']).describe('What runs there'),
  url: address.optional().describe("GitHub's API address or GitLab's base address, if it is not the usual one"),
  tokenVariable: z.string().min(1).optional().describe("The environment variable that holds this host's token"),
});

export const modelSettings = z.strictObject({
  provider: z
    .enum(['openai', 'anthropic', 'gemini', 'ollama', 'compatible', 'adapter'])
    .describe('Who runs the model; "compatible" is any server with the chat API of OpenAI'),
  name: z.string().min(1).optional().describe("The provider's name for the model"),
  url: address.optional().describe("The provider's base address"),
  keyVariable: z.string().min(1).optional().describe('The variable or stored credential that holds the key'),
  module: z.string().min(1).optional().describe('For "adapter": a JavaScript file that exports `complete`'),
  requestsPerMinute: z.number().positive().default(30).describe('Most calls in a minute'),
  tokensPerMinute: z.number().positive().optional().describe('Most tokens in a minute'),
});

export type ForgeSetting = z.output<typeof forge>;
export type ModelSettings = z.output<typeof modelSettings>;

export const user = {
  forges: z.array(forge).default([]).describe('Self-hosted GitHub and GitLab servers'),
  model: modelSettings.optional().describe('The text model for `enrich` and for sketched edits; there is no default'),
  keychain: z
    .boolean()
    .optional()
    .describe('Whether `credentials set` uses the OS keychain; by default it does, unless CODELORE_HOME is set'),
};
export const project = {};
