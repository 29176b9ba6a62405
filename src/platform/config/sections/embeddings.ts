// The user setting that picks a source of embeddings.
import { z } from 'zod';

const REMOTE_PROVIDERS = ['openai', 'gemini', 'ollama'] as const;

export type RemoteProvider = (typeof REMOTE_PROVIDERS)[number];

export function isRemote(provider: string): provider is RemoteProvider {
  return REMOTE_PROVIDERS.some((remote) => remote === provider);
}

export const embeddingSettings = z
  .strictObject({
    provider: z
      .enum(['local', ...REMOTE_PROVIDERS, 'none'])
      .default('local')
      .describe('Where vectors come from; "openai" is any compatible endpoint'),
    model: z.string().min(1).optional().describe("The remote provider's name for the model"),
    url: z
      .url({ protocol: /^https?$/ })
      .optional()
      .describe("The remote provider's base address"),
    folder: z.string().min(1).optional().describe('A copy of the local model, used instead of a download'),
  })
  .refine(({ provider, model }) => !isRemote(provider) || model !== undefined, {
    path: ['model'],
    message: 'A remote provider needs the name of its embedding model',
  });

export type EmbeddingSettings = z.infer<typeof embeddingSettings>;
