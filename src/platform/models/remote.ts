// Embeds through a service that the user chose.

import { z } from 'zod';
import { LoreError } from '../../core/errors.ts';
import { parseJson } from '../../core/parse-json.ts';
import { type EmbeddingSettings, isRemote } from '../config/sections/embeddings.ts';
import { reasonOf } from '../network/reason.ts';
import type { Reply } from '../network/request.ts';
import type { Embedder, Purpose } from './embedder.ts';
import { postJson } from './post.ts';
import { MAX_TEXT_BYTES, PROVIDERS, type Provider } from './providers.ts';
import { toUnitLength } from './unit-length.ts';

const MAX_DETAIL_CHARACTERS = 300;
const CHECK_ADDRESS = 'Check that the service runs, and that embeddings.url and embeddings.model are right.';

const errorAnswer = z.object({
  error: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]),
});

/** Cuts between characters. Services refuse an empty text. */
function fit(text: string): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_TEXT_BYTES));
  return text.slice(0, read) || ' ';
}

function baseUrl(provider: Provider, settings: EmbeddingSettings, env: NodeJS.ProcessEnv): string {
  const variable = env[provider.urlVariable]?.trim();
  const address = settings.url ?? (variable ? (provider.expandUrl?.(variable) ?? variable) : provider.defaultUrl);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    const source = settings.url ? 'embeddings.url' : provider.urlVariable;
    throw new LoreError('bad-config', `Set ${source} to an http or https address with no password or query in it.`);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

function nextStep({ status }: Reply, { key }: Provider): string {
  if (status >= 300 && status < 400) return 'Redirects are not followed: set embeddings.url to the final address.';
  if (status === 429 || status >= 500) return 'Try again later, or check your quota.';
  if (key && (status === 401 || status === 403)) return `Check ${key.variable}.`;
  return CHECK_ADDRESS;
}

export function remoteEmbedder(settings: EmbeddingSettings, env: NodeJS.ProcessEnv): Embedder {
  const { provider: name, model } = settings;
  if (!isRemote(name) || !model) {
    throw new LoreError('bad-config', 'Set embeddings.provider to openai, gemini or ollama, and set embeddings.model.');
  }
  const provider = PROVIDERS[name];
  const base = baseUrl(provider, settings, env);
  const key = provider.key && env[provider.key.variable]?.trim();
  const headers = provider.key && key ? provider.key.headers(key) : {};
  let dimensions: number | undefined;

  /** Services and `fetch` both quote keys, so the detail is masked and no cause is kept. */
  const failure = (detail: string, step: string): LoreError => {
    const masked = (key ? detail.replaceAll(key, '[key]') : detail).slice(0, MAX_DETAIL_CHARACTERS).replace(/\.$/, '');
    return new LoreError('model-failed', `Could not embed with ${name} at ${base}: ${masked}. ${step}`);
  };

  const embedBatch = async (texts: string[], purpose: Purpose, signal?: AbortSignal): Promise<Float32Array[]> => {
    const { path, body } = provider.request(model, texts, purpose);
    const reply = await postJson(base + path, headers, body, signal).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw failure(reasonOf(error), CHECK_ADDRESS);
    });
    const json = parseJson(reply.text);
    if (reply.status >= 300) {
      const said = errorAnswer.safeParse(json).data?.error;
      throw failure(`it answered ${reply.status}${said ? `: ${said}` : ''}`, nextStep(reply, provider));
    }
    const vectors = provider.answer.safeParse(json).data;
    if (!vectors) throw failure('its answer is not a list of vectors', CHECK_ADDRESS);
    if (vectors.length !== texts.length) {
      throw failure(`it sent ${vectors.length} vectors for ${texts.length} texts`, CHECK_ADDRESS);
    }
    const expected = dimensions ?? vectors[0]?.length;
    if (vectors.some(({ length }) => length !== expected)) throw failure('its vectors differ in length', CHECK_ADDRESS);
    dimensions = expected;
    return vectors.map((vector) => toUnitLength(Float32Array.from(vector)));
  };

  return {
    async embed(texts, purpose, signal) {
      // A compatible server may need no key; without one, the provider's own would get the code only to refuse it.
      if (provider.key && !key && base === provider.defaultUrl) {
        throw failure('there is no key', `Set ${provider.key.variable}.`);
      }
      const vectors: Float32Array[] = [];
      for (let first = 0; first < texts.length; first += provider.textsPerRequest) {
        const batch = texts.slice(first, first + provider.textsPerRequest).map(fit);
        vectors.push(...(await embedBatch(batch, purpose, signal)));
      }
      return vectors;
    },
  };
}
