// Reads a forge's reply: its rate limits, its next page and its error message.

import { z } from 'zod';
import { parseJson } from '../../core/parse-json.ts';
import { clip } from '../../core/text.ts';
import { clockOf, type Reply, retryAfterMs } from '../network/request.ts';
import { maskSecrets } from '../secrets/mask.ts';
import { ForgeError } from './failure.ts';
import type { ForgeRemote } from './remote.ts';
import { howToSignIn } from './sign-in.ts';

/** GitHub asks clients to wait at least this long when it states no time. */
const UNSTATED_WAIT_MS = 60_000;

const errorBody = z.object({
  message: z.unknown().optional(),
  error: z.unknown().optional(),
  errors: z
    .array(z.looseObject({ type: z.string().optional() }))
    .optional()
    .catch(undefined),
});

function errorBodyOf({ text }: Reply): z.output<typeof errorBody> {
  return errorBody.safeParse(parseJson(text)).data ?? {};
}

function isLimited(reply: Reply, url: URL): boolean {
  const { status, headers, text } = reply;
  if (status === 403)
    return headers.has('retry-after') || headers.get('x-ratelimit-remaining') === '0' || /rate limit/i.test(text);
  // GraphQL reports a rate limit with status 200.
  if (status === 200 && url.pathname.endsWith('/graphql') && text.includes('RATE_LIMIT'))
    return errorBodyOf(reply).errors?.some(({ type }) => type?.startsWith('RATE_LIMIT')) ?? false;
  return status === 429;
}

/** Milliseconds until a rate limit ends, by the forge's own clock, or undefined if none was hit. */
export function requestedWait(reply: Reply, url: URL): number | undefined {
  if (!isLimited(reply, url)) return undefined;
  const header = (name: string): string => reply.headers.get(name) ?? '';
  const isSpent = Number(header('x-ratelimit-remaining') || header('ratelimit-remaining')) === 0;
  const reset = isSpent ? Number.parseInt(header('x-ratelimit-reset') || header('ratelimit-reset'), 10) : Number.NaN;
  const wait = retryAfterMs(reply.headers) ?? reset * 1000 - clockOf(reply.headers);
  return Number.isNaN(wait) ? UNSTATED_WAIT_MS : Math.max(0, wait);
}

export function nextLink(header: string | null | undefined): string | undefined {
  return /<([^<>]+)>; *rel="next"/.exec(header ?? '')?.[1];
}

export function failureOf(reply: Reply, remote: ForgeRemote, tokenSource?: string, wait?: number): ForgeError {
  const { status } = reply;
  const signIn = tokenSource ? '' : `No token was sent. ${howToSignIn(remote)}`;
  if (wait !== undefined) {
    const reason = `The rate limit of ${remote.host} was reached`;
    return new ForgeError('limited', reason, `Try again in ${Math.ceil(wait / 60_000) || 1} min. ${signIn}`.trim());
  }
  const { message, error } = errorBodyOf(reply);
  const said = (message ?? error) ? ` ${clip(maskSecrets(JSON.stringify(message ?? error)), 200)}` : '';
  const reason = `${remote.host} answered ${status}${said}`;
  if (status >= 500) return new ForgeError('down', reason, 'Try again later.', status);
  const access = signIn || `Check that the token from ${tokenSource} is valid and has access to ${remote.path}.`;
  return new ForgeError('rejected', reason, [401, 403, 404].includes(status) ? access : 'Check the request.', status);
}
