// Sends one HTTP request, with the retry logic that all clients share.
import { setTimeout as sleep } from 'node:timers/promises';
import { ExponentialBackoff, halfJitterGenerator } from 'cockatiel';
import { fetchThroughProxy } from './fetch.ts';

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

export class TimeoutError extends Error {}

export interface RetryOptions {
  signal?: AbortSignal;
  /** Whether the failure may be temporary and the request is safe to repeat. */
  isTransient(error: unknown): boolean;
  /**
   * The milliseconds that the service asks to wait, 'backoff' if it is busy and states no time, or undefined for a
   * final reply.
   */
  waitAfter(reply: Reply): number | 'backoff' | undefined;
  /** If a reply asks for a longer wait than this, it is treated as final. */
  maxWaitMs(): number;
  maxWaits: number;
  onWait?(milliseconds: number): void;
}

const MAX_BACKOFFS = 3;
/** Clients that were told the same time should not all return at once. */
const JITTER_MS = 250;
const BACKOFF = new ExponentialBackoff({ initialDelay: 500, generator: halfJitterGenerator });

/** Follows no redirect, which would carry a key to an address that the user did not choose. */
export async function fetchText(url: string | URL, init: RequestInit, timeoutMs: number): Promise<Reply> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new TimeoutError('no answer came in time')), timeoutMs);
  try {
    const signal = init.signal ? AbortSignal.any([init.signal, timeout.signal]) : timeout.signal;
    const response = await fetchThroughProxy(url, { ...init, redirect: 'manual', signal });
    return { status: response.status, headers: response.headers, text: await response.text() };
  } finally {
    clearTimeout(timer);
  }
}

/** The time by the service's clock, since the local clock may be wrong. */
export const clockOf = (headers: Headers): number => Date.parse(headers.get('date') ?? '') || Date.now();

/** `Retry-After` holds either seconds or a date. */
export function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get('retry-after') ?? '';
  const wait = /^\d+(?:\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - clockOf(headers);
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/**
 * Returns the last reply, whatever its status. Cockatiel computes the pauses, but its retry loop is not used: its pause
 * cannot be cancelled, and a rate limit may last an hour.
 */
export async function withRetries(send: () => Promise<Reply>, options: RetryOptions): Promise<Reply> {
  const { signal } = options;
  let backoff = BACKOFF.next();
  for (let [backoffs, waits] = [0, 0]; ; ) {
    const reply = await send().catch((error: unknown) => {
      if (signal?.aborted || backoffs === MAX_BACKOFFS || !options.isTransient(error)) throw error;
      return undefined;
    });
    const wait = reply ? options.waitAfter(reply) : 'backoff';
    if (wait === 'backoff' && backoffs++ < MAX_BACKOFFS) {
      await sleep(backoff.duration, undefined, { signal });
      backoff = backoff.next(undefined);
    } else if (typeof wait === 'number' && wait <= options.maxWaitMs() && waits++ < options.maxWaits) {
      options.onWait?.(wait);
      await sleep(wait + Math.random() * JITTER_MS, undefined, { signal });
    } else return reply as Reply;
  }
}
