// Asks a text model service over HTTP.
import { z } from 'zod';
import { LoreError } from '../../core/errors.ts';
import { parseJson } from '../../core/parse-json.ts';
import { clip } from '../../core/text.ts';
import type { ModelSettings } from '../config/sections/forge.ts';
import { reasonOf } from '../network/reason.ts';
import { secretNamed } from '../secrets/credential-store.ts';
import { maskSecrets } from '../secrets/mask.ts';
import type { Answer, ChatProvider, Prompt } from './chat-providers.ts';
import { postJson } from './post.ts';

/** A local model may take minutes over one file. */
const TIMEOUT_MILLISECONDS = 300_000;

const CHECK_ADDRESS = 'Check that the service runs, and that model.url and model.name are right.';

const complaint = z.object({ error: z.union([z.string(), z.object({ message: z.string() })]) });

/** The service refused this one prompt, and may well take the next. */
export class PromptRefused extends LoreError {}

export function addressOf(provider: ChatProvider, { url }: ModelSettings): string {
  const variable = process.env[provider.urlVariable]?.trim();
  const address = url ?? (variable ? (provider.expandUrl?.(variable) ?? variable) : provider.defaultUrl);
  if (/^https?:\/\/[^@?#\s]+$/i.test(address) && URL.canParse(address)) return address.replace(/\/+$/, '');
  const source = url || !variable ? 'model.url' : provider.urlVariable;
  throw new LoreError('bad-config', `Set ${source} to an http or https address with no password or query in it.`);
}

/** OpenAI's key is not sent to a compatible server that only the settings name. */
function keySources(provider: ChatProvider, settings: ModelSettings): NonNullable<ChatProvider['key']>[] {
  const headers = provider.key?.headers ?? ((key: string) => ({ authorization: `Bearer ${key}` }));
  if (settings.keyVariable) return [{ variable: settings.keyVariable, headers }];
  if (!provider.key || (settings.provider === 'compatible' && settings.url)) return [];
  return [provider.key, ...(provider.otherKeys ?? [])];
}

export async function askService(
  provider: ChatProvider,
  settings: ModelSettings,
  prompt: Prompt,
  signal: AbortSignal,
): Promise<Answer> {
  const base = addressOf(provider, settings);
  const sources = keySources(provider, settings);
  let [key, headers] = ['', provider.headers];
  for (const source of sources) {
    key = (await secretNamed(source.variable)) ?? '';
    if (!key) continue;
    headers = { ...headers, ...source.headers(key) };
    break;
  }
  const variable = sources[0]?.variable;
  const setKey = variable
    ? `Set ${variable}, or run \`codelore credentials set ${variable}\`.`
    : 'Set model.keyVariable.';
  // Services and `fetch` both quote keys.
  const wording = (detail: string, next: string): string =>
    `${settings.name} at ${base} failed: ${clip(maskSecrets(key ? detail.replaceAll(key, '[key]') : detail), 300).replace(/\.$/, '')}. ${next}`;
  const failure = (detail: string, next: string): LoreError => new LoreError('model-failed', wording(detail, next));
  // The provider's own service would get the text only to refuse it.
  if (!key && variable && (settings.keyVariable || base === provider.defaultUrl))
    throw failure('there is no key', setKey);

  const { path, body } = provider.request(settings.name ?? '', prompt);
  const { status, text } = await postJson(base + path, headers ?? {}, body, signal, TIMEOUT_MILLISECONDS).catch(
    (error: unknown) => {
      signal.throwIfAborted();
      throw failure(reasonOf(error), CHECK_ADDRESS);
    },
  );
  if (status < 300) {
    const answer = provider.answer.safeParse(parseJson(text)).data;
    if (answer) return answer;
    throw failure('its answer is not a completion', CHECK_ADDRESS);
  }
  const said = complaint.safeParse(parseJson(text)).data?.error;
  const detail = `it answered ${status}${said ? `: ${typeof said === 'string' ? said : said.message}` : ''}`;
  if (status === 400 || status === 413) throw new PromptRefused('model-failed', wording(detail, CHECK_ADDRESS));
  if (status === 401 || status === 403) throw failure(detail, setKey);
  if (status === 429 || status >= 500) throw failure(detail, 'Try again later, or check your quota.');
  throw failure(
    detail,
    status < 400 ? 'Redirects are not followed: set model.url to the final address.' : CHECK_ADDRESS,
  );
}
