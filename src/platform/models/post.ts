// Posts JSON to a model provider, and tries again while it is busy or out of reach.
import { fetchText, type Reply, retryAfterMs, TimeoutError, withRetries } from '../network/request.ts';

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
      reply.status === 429 || reply.status >= 500 ? (retryAfterMs(reply.headers) ?? 'backoff') : undefined,
    maxWaitMs: () => 60_000,
    maxWaits: 3,
  });
}
