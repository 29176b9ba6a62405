// The providers that can serve Claude Code's model, and the variables that select them.

export const PROVIDER_NAMES = ['anthropic', 'openrouter', 'zai', 'custom'] as const;

export type ProviderName = (typeof PROVIDER_NAMES)[number];

export interface Provider {
  label: string;
  url?: string;
  keyVariable?: string;
  /** Offered by the picker. Other providers' names change too often to list. */
  models?: string[];
}

export const PROVIDERS: Record<ProviderName, Provider> = {
  anthropic: { label: 'Anthropic', keyVariable: 'ANTHROPIC_API_KEY', models: ['sonnet', 'opus', 'haiku'] },
  openrouter: { label: 'OpenRouter', url: 'https://openrouter.ai/api', keyVariable: 'OPENROUTER_API_KEY' },
  zai: { label: 'z.ai', url: 'https://api.z.ai/api/anthropic', keyVariable: 'ZAI_API_KEY' },
  custom: { label: 'Custom endpoint' },
};

/** Each would send the conversation, or a key, to another provider than the chosen one. */
const PROVIDER_VARIABLES =
  /^(?:ANTHROPIC_(?:BASE_URL|AUTH_TOKEN|CUSTOM_HEADERS|\w*MODEL)|CLAUDE_CODE_USE_(?:BEDROCK|VERTEX|FOUNDRY))$/i;
const MODEL_VARIABLES = ['', 'DEFAULT_OPUS_', 'DEFAULT_SONNET_', 'DEFAULT_HAIKU_'].map(
  (part) => `ANTHROPIC_${part}MODEL`,
);

export function environmentFor(
  { url }: Provider,
  key: string | undefined,
  model: string | undefined,
): NodeJS.ProcessEnv {
  const kept = Object.fromEntries(Object.entries(process.env).filter(([name]) => !PROVIDER_VARIABLES.test(name)));
  if (!url) return { ...kept, ANTHROPIC_API_KEY: key, ANTHROPIC_MODEL: model };
  return {
    ...kept,
    // Background tasks would ask for an Anthropic model that this provider may not have.
    ...Object.fromEntries(MODEL_VARIABLES.map((name) => [name, model])),
    ANTHROPIC_BASE_URL: url,
    // Without some token, Claude Code would send this server the user's Anthropic login.
    ANTHROPIC_AUTH_TOKEN: key ?? 'none',
    ANTHROPIC_API_KEY: '',
    CLAUDE_CODE_OAUTH_TOKEN: undefined,
  };
}
