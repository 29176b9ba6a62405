// Every request to a forge passes through here. Only this file attaches a token, and only for the API's own origin. No
// client library sees the token.
//
// In this folder, remote.ts and hosts.ts find the project and its server, and token.ts finds the token. github/ and
// gitlab/ each implement source.ts, which a sync reads, and tracker.ts, which the work loop uses.

import { BrokenCircuitError, ConsecutiveBreaker, circuitBreaker, handleWhen } from 'cockatiel';
import { LoreError } from '../../core/errors.ts';
import { VERSION } from '../config/version.ts';
import { reasonOf } from '../network/reason.ts';
import { clockOf, fetchText, type Reply, withRetries } from '../network/request.ts';
import { ForgeError } from './failure.ts';
import type { ForgeRemote } from './remote.ts';
import { failureOf, requestedWait } from './reply.ts';
import { type Token, tokenFor } from './token.ts';

export interface ConnectOptions {
  signal: AbortSignal;
  offline: boolean;
  /** Includes retries and redirects. */
  maxRequests?: number;
  /** The longest wait for a rate limit to pass, in milliseconds. */
  maxWaitMs?: () => number;
  onWait?: (milliseconds: number) => void;
}

export interface Connection {
  remote: ForgeRemote;
  /** Where the token came from, if there is one. */
  tokenSource: string | undefined;
  requests: number;
  /** The time of the forge's last reply, by its own clock. */
  now: string;
  /** Throws a `ForgeError` for every failure, a status of 400 or more included. */
  fetch(url: string, init?: RequestInit): Promise<Response>;
}

const TIMEOUT_MS = 60_000;
const MAX_REDIRECTS = 5;
const MAX_WAITS = 5;

const isDown = (error: unknown): boolean => error instanceof ForgeError && error.kind === 'down';
const breakers = new Map<string, ReturnType<typeof circuitBreaker>>();

function breakerOf(origin: string): ReturnType<typeof circuitBreaker> {
  const breaker =
    breakers.get(origin) ??
    circuitBreaker(handleWhen(isDown), { halfOpenAfter: 60_000, breaker: new ConsecutiveBreaker(5) });
  breakers.set(origin, breaker);
  return breaker;
}

function credentialHeader({ kind }: ForgeRemote, { value }: Token): [string, string] {
  // A browser login of glab gives an OAuth token, 64 hex digits, which GitLab takes only as a bearer.
  const isBearer = kind === 'github' || /^[0-9a-f]{64}$/.test(value);
  return isBearer ? ['authorization', `Bearer ${value}`] : ['private-token', value];
}

/** A write that failed may still have taken effect, so only reads are retried. */
function isRead(url: URL, { method = 'GET', body }: RequestInit): boolean {
  return method === 'GET' || (url.pathname.endsWith('/graphql') && /^\{"query":"query\b/.test(String(body)));
}

export async function connect(remote: ForgeRemote, options: ConnectOptions): Promise<Connection> {
  const { signal, offline, maxRequests = Number.POSITIVE_INFINITY, maxWaitMs = () => 60_000, onWait } = options;
  if (offline)
    throw new LoreError('refused', `Reaching ${remote.host} needs the network. Turn off offline mode to allow it.`);
  const token = await tokenFor(remote);
  const { origin } = new URL(remote.url);

  async function send(url: URL, init: RequestInit): Promise<Reply> {
    const headers = new Headers(init.headers);
    headers.set('user-agent', `codelore/${VERSION}`);
    if (token) headers.set(...credentialHeader(remote, token));
    connection.requests++;
    const reply = await fetchText(url, { ...init, headers, signal }, TIMEOUT_MS).catch((error: unknown) => {
      signal.throwIfAborted();
      throw new ForgeError('down', `${remote.host} cannot be reached: ${reasonOf(error)}`, 'Try again later.');
    });
    // A server may repeat the token in an error, and someone may have pasted it into a comment.
    if (token && token.value.length >= 12) reply.text = reply.text.replaceAll(token.value, '[masked]');
    connection.now = new Date(clockOf(reply.headers)).toISOString();
    if (reply.status >= 500) throw failureOf(reply, remote, token?.source);
    return reply;
  }

  async function attempt(url: URL, init: RequestInit): Promise<Reply> {
    if (connection.requests >= maxRequests)
      throw new ForgeError('limited', `The limit of ${maxRequests} requests was reached`, 'Run it again.');
    try {
      return await breakerOf(origin).execute(() => send(url, init));
    } catch (error) {
      if (!(error instanceof BrokenCircuitError)) throw error;
      throw new ForgeError('paused', `${remote.host} failed 5 times in a row`, 'Try again in a minute.');
    }
  }

  async function request(address: string, init: RequestInit = {}): Promise<Response> {
    let url = new URL(address);
    for (let redirects = 0; ; ) {
      if (url.origin !== origin || url.username || url.password) {
        const reason = `${remote.host} pointed to ${url.origin}, which is not followed`;
        throw new ForgeError(
          'rejected',
          reason,
          'If the forge has moved, correct the remote or "forges" in your settings.',
        );
      }
      const reply = await withRetries(() => attempt(url, init), {
        signal,
        isTransient: (error) => isDown(error) && isRead(url, init),
        waitAfter: (received) => requestedWait(received, url),
        maxWaitMs,
        maxWaits: MAX_WAITS,
        onWait,
      });
      const { status, headers, text } = reply;
      const [wait, location] = [requestedWait(reply, url), headers.get('location')];
      if (wait !== undefined) throw failureOf(reply, remote, token?.source, wait);
      if (location && status >= 300 && (status >= 307 || isRead(url, init)) && ++redirects <= MAX_REDIRECTS) {
        url = new URL(location, url);
      } else if (status >= 300) throw failureOf(reply, remote, token?.source);
      else return new Response(text || null, { status, headers });
    }
  }

  const now = new Date().toISOString();
  const connection: Connection = { remote, tokenSource: token?.source, requests: 0, now, fetch: request };
  return connection;
}
