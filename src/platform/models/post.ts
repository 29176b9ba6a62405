// Posts JSON to a model provider, and tries again while it is busy or out of reach.
import { z } from 'zod';
import { parseJson } from '../../core/parse-json.ts';
import { fetchText, type Reply, retryAfterMs, TimeoutError, withRetries } from '../network/request.ts';

const googleError = z.object({
  error: z.object({ details: z.array(z.object({ retryDelay: z.string().optional() })) }),
});

/** Gemini sends no `Retry-After`. Its error's details give the wait, as in "34s" or "1.5s". */
function retryDelayMs({ text }: Reply): number | undefined {
  const details = googleError.safeParse(parseJson(text)).data?.error.details;
  const seconds = Number.parseFloat(details?.find(({ retryDelay }) => retryDelay)?.retryDelay ?? '');
  return seconds > 0 ? seconds * 1000 : undefined;
}

/** Resolves to the last reply, whatever its status. */
export function postJson(
  url: string,
  headers: Record<string, string>,
  body: object,
  signal?: AbortSignal,
  timeoutMs = 60_000,
): Promise<Reply> {
  const init = {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
    signal,
  };
  return withRetries(() => fetchText(url, init, timeoutMs), {
    signal,
    isTransient: (error) => !(error instanceof TimeoutError),
    waitAfter: (reply) =>
      reply.status === 429 || reply.status >= 500
        ? (retryAfterMs(reply.headers) ?? retryDelayMs(reply) ?? 'backoff')
        : undefined,
    maxWaitMs: () => 60_000,
    maxWaits: 3,
  });
}
