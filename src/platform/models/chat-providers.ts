// The wire format, address and key of each text model service.
import { z } from 'zod';
import type { ModelSettings } from '../config/sections/forge.ts';
import { PROVIDERS, type Provider } from './providers.ts';

export interface Prompt {
  system: string;
  user: string;
  maxOutputTokens: number;
}

export interface Answer {
  text: string;
  /** Whether the text stops before its end, as at `maxOutputTokens`. */
  truncated: boolean;
  /** Of prompt and answer together, if the service tells. */
  tokens?: number;
}

export interface ChatProvider extends Pick<Provider, 'urlVariable' | 'defaultUrl' | 'expandUrl' | 'key'> {
  /** Further variables that may hold the key, each with its header. */
  otherKeys?: NonNullable<Provider['key']>[];
  headers?: Record<string, string>;
  request(model: string, prompt: Prompt): { path: string; body: object };
  answer: z.ZodType<Answer>;
}

const tokens = z.number().default(0);
const bearer = (key: string): Record<string, string> => ({ authorization: `Bearer ${key}` });
const joined = (parts: readonly { text?: string }[]): string => parts.map(({ text }) => text ?? '').join('');
const messagesOf = ({ system, user }: Prompt): object[] => [
  { role: 'system', content: system },
  { role: 'user', content: user },
];

const choice = z.object({ message: z.object({ content: z.string().nullish() }), finish_reason: z.string().nullish() });

/** OpenAI's newer models refuse `max_tokens`, and many compatible servers know nothing else. */
function openaiLike(limitField: string): Pick<ChatProvider, 'request' | 'answer'> {
  return {
    request: (model, prompt) => ({
      path: '/chat/completions',
      body: { model, messages: messagesOf(prompt), [limitField]: prompt.maxOutputTokens },
    }),
    answer: z
      .object({ choices: z.tuple([choice], choice), usage: z.object({ total_tokens: tokens }).nullish() })
      .transform(({ choices: [{ message, finish_reason }], usage }) => ({
        text: message.content ?? '',
        truncated: finish_reason === 'length' || finish_reason === 'content_filter',
        tokens: usage?.total_tokens,
      })),
  };
}

const anthropic: ChatProvider = {
  urlVariable: 'ANTHROPIC_BASE_URL',
  defaultUrl: 'https://api.anthropic.com',
  key: { variable: 'ANTHROPIC_API_KEY', headers: (key) => ({ 'x-api-key': key }) },
  otherKeys: [{ variable: 'ANTHROPIC_AUTH_TOKEN', headers: bearer }],
  headers: { 'anthropic-version': '2023-06-01' },
  request: (model, { system, user, maxOutputTokens }) => ({
    path: '/v1/messages',
    body: { model, system, messages: [{ role: 'user', content: user }], max_tokens: maxOutputTokens },
  }),
  answer: z
    .object({
      content: z.array(z.object({ text: z.string().optional() })),
      stop_reason: z.string().nullish(),
      usage: z.object({ input_tokens: tokens, output_tokens: tokens }).nullish(),
    })
    .transform(({ content, stop_reason, usage }) => ({
      text: joined(content),
      truncated: !!stop_reason && !['end_turn', 'stop_sequence'].includes(stop_reason),
      tokens: usage ? usage.input_tokens + usage.output_tokens : undefined,
    })),
};

const part = z.object({ text: z.string().optional(), thought: z.boolean().optional() });
const candidate = z.object({
  content: z.object({ parts: z.array(part).default([]) }).optional(),
  finishReason: z.string().default('STOP'),
});

const gemini: ChatProvider = {
  ...PROVIDERS.gemini,
  otherKeys: [{ variable: 'GOOGLE_API_KEY', headers: (key) => ({ 'x-goog-api-key': key }) }],
  request: (model, { system, user, maxOutputTokens }) => ({
    path: `/v1beta/models/${model.replace(/^models\//, '')}:generateContent`,
    body: {
      systemInstruction: { parts: [{ text: system }] },
      contents: [{ role: 'user', parts: [{ text: user }] }],
      generationConfig: { maxOutputTokens },
    },
  }),
  answer: z
    // A blocked prompt has no candidate.
    .object({ candidates: z.array(candidate).default([]), usageMetadata: z.object({ totalTokenCount: tokens }) })
    .transform(({ candidates: [first], usageMetadata }) => ({
      text: joined(first?.content?.parts.filter(({ thought }) => !thought) ?? []),
      truncated: first?.finishReason !== 'STOP',
      tokens: usageMetadata.totalTokenCount,
    })),
};

const ollama: ChatProvider = {
  ...PROVIDERS.ollama,
  request(model, prompt) {
    // Ollama silently drops what does not fit its small default context. Each new size reloads the model.
    const needed = (prompt.system.length + prompt.user.length) / 3 + prompt.maxOutputTokens;
    const options = { num_predict: prompt.maxOutputTokens, num_ctx: Math.ceil(needed / 16_384) * 16_384 };
    return { path: '/api/chat', body: { model, messages: messagesOf(prompt), stream: false, options } };
  },
  answer: z
    .object({
      message: z.object({ content: z.string() }),
      done_reason: z.string().optional(),
      prompt_eval_count: tokens,
      eval_count: tokens,
    })
    .transform(({ message, done_reason, prompt_eval_count, eval_count }) => ({
      text: message.content,
      truncated: done_reason === 'length',
      tokens: prompt_eval_count + eval_count,
    })),
};

export const CHAT_PROVIDERS: Record<Exclude<ModelSettings['provider'], 'adapter'>, ChatProvider> = {
  openai: { ...PROVIDERS.openai, ...openaiLike('max_completion_tokens') },
  compatible: { ...PROVIDERS.openai, defaultUrl: '', ...openaiLike('max_tokens') },
  anthropic,
  gemini,
  ollama,
};
