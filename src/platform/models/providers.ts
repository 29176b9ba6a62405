// The wire format, address and limits of each remote embedding service.

import { z } from 'zod';
import type { RemoteProvider } from '../config/sections/embeddings.ts';
import type { Purpose } from './embedder.ts';

export interface Provider {
  urlVariable: string;
  defaultUrl: string;
  /** Reads `urlVariable` as the provider's own tools do, where that is more than a URL. */
  expandUrl?(value: string): string;
  key?: { variable: string; headers(key: string): Record<string, string> };
  textsPerRequest: number;
  request(model: string, texts: string[], purpose: Purpose): { path: string; body: object };
  /** Yields the vectors in the order of the texts. */
  answer: z.ZodType<number[][]>;
}

/** A token is at least a byte, so such a text fits Gemini's 2,048 tokens and OpenAI's 8,192. */
export const MAX_TEXT_BYTES = 2000;

const vector = z.array(z.number()).min(1);

const openai: Provider = {
  urlVariable: 'OPENAI_BASE_URL',
  defaultUrl: 'https://api.openai.com/v1',
  key: { variable: 'OPENAI_API_KEY', headers: (key) => ({ authorization: `Bearer ${key}` }) },
  // The limits are 2,048 texts and 300,000 tokens; 128 of the longest texts stay under both.
  textsPerRequest: 128,
  request: (model, input) => ({ path: '/embeddings', body: { model, input, encoding_format: 'float' } }),
  answer: z
    // Some compatible servers leave out `index`, and keep the order.
    .object({ data: z.array(z.object({ index: z.number().default(0), embedding: vector })) })
    .transform(({ data }) => data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding)),
};

const GEMINI_TASKS = {
  query: { taskType: 'RETRIEVAL_QUERY', prefix: 'task: code retrieval | query: ' },
  document: { taskType: 'RETRIEVAL_DOCUMENT', prefix: 'title: none | text: ' },
};

const gemini: Provider = {
  urlVariable: 'GOOGLE_GEMINI_BASE_URL',
  defaultUrl: 'https://generativelanguage.googleapis.com',
  key: { variable: 'GEMINI_API_KEY', headers: (key) => ({ 'x-goog-api-key': key }) },
  textsPerRequest: 100,
  request(name, texts, purpose) {
    const model = `models/${name.replace(/^models\//, '')}`;
    const { taskType, prefix } = GEMINI_TASKS[purpose];
    // gemini-embedding-2 takes no task type, and reads its task from the text.
    const requests = model.startsWith('models/gemini-embedding-2')
      ? texts.map((text) => ({ model, content: { parts: [{ text: prefix + text }] } }))
      : texts.map((text) => ({ model, content: { parts: [{ text }] }, taskType }));
    return { path: `/v1beta/${model}:batchEmbedContents`, body: { requests } };
  },
  answer: z
    .object({ embeddings: z.array(z.object({ values: vector })) })
    .transform(({ embeddings }) => embeddings.map(({ values }) => values)),
};

const ollama: Provider = {
  urlVariable: 'OLLAMA_HOST',
  defaultUrl: 'http://127.0.0.1:11434',
  expandUrl(value) {
    if (value.includes('://')) return value;
    const [, host, port = ':11434', path = ''] = /^(.*?)(:\d+)?(\/.*)?$/s.exec(value) ?? [];
    // The same variable tells the server where to listen, and 0.0.0.0 is no destination on Windows.
    return `http://${!host || host === '0.0.0.0' ? '127.0.0.1' : host}${port}${path}`;
  },
  // Ollama sets no limit; a small request finishes within the timeout on a CPU.
  textsPerRequest: 32,
  request: (model, input) => ({ path: '/api/embed', body: { model, input, truncate: true } }),
  answer: z.object({ embeddings: z.array(vector) }).transform(({ embeddings }) => embeddings),
};

export const PROVIDERS: Record<RemoteProvider, Provider> = { openai, gemini, ollama };
