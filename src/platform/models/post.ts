// Posts JSON to a service, and tries again while it is busy or out of reach.
import { setTimeout as sleep } from 'node:timers/promises';

export interface Reply {
  status: number;
  text: string;
}

const ATTEMPTS = 4;
const FIRST_PAUSE_MILLISECONDS = 500;
const LONGEST_PAUSE_MILLISECONDS = 60_000;

/** `Retry-After` holds either seconds or a date. */
function requestedPause(header: string | null): number | undefined {
  if (!header) return undefined;
  const pause = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return Number.isNaN(pause) ? undefined : Math.max(0, pause);
}

/** Resolves to the last reply, whatever its status. */
export async function postJson(
  url: string,
  headers: Record<string, string>,
  body: object,
  signal?: AbortSignal,
  timeoutMilliseconds = 60_000,
): Promise<Reply> {
  for (let attempt = 1; ; attempt++) {
    let pause = FIRST_PAUSE_MILLISECONDS * 2 ** (attempt - 1);
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(new Error('no answer came in time')), timeoutMilliseconds);
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: JSON.stringify(body),
        // A redirect would carry the key and the code to an address that the user did not choose.
        redirect: 'manual',
        signal: signal ? AbortSignal.any([signal, timeout.signal]) : timeout.signal,
      });
      const reply = { status: response.status, text: await response.text() };
      pause = requestedPause(response.headers.get('retry-after')) ?? pause;
      const busy = reply.status === 429 || reply.status >= 500;
      if (!busy || attempt === ATTEMPTS || pause > LONGEST_PAUSE_MILLISECONDS) return reply;
    } catch (error) {
      if (attempt === ATTEMPTS || timeout.signal.aborted || signal?.aborted) throw error;
    } finally {
      clearTimeout(timer);
    }
    await sleep(pause, undefined, { signal });
  }
}
