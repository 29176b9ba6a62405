// Dynamic registration. Anyone may register, so nothing is stored that a flood could fill: a client's id is its
// registration, encoded, and is checked again on each use. A client gets nothing without the owner's password.
import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { parseJson } from '../../../core/parse-json.ts';
import { oneVisibleLine } from '../../../project/policy/visible.ts';
import { isLoopback } from '../address.ts';
import { Refusal } from '../context.ts';

export interface Client {
  /** As the client calls itself, which nobody has verified. */
  name: string;
  redirects: string[];
}

/** The id is sent in URLs, whose length servers and proxies limit. */
const MAX_ID_LENGTH = 3000;
/** A browser would act on these itself. Any other scheme belongs to an installed program, as `cursor:` does. */
const BROWSER_SCHEMES = /^(?:javascript|vbscript|data|blob|file|filesystem|about|view-source|ftp|wss?):$/;

function isSafeRedirect(text: string): boolean {
  const url = URL.parse(text);
  if (!url || /[#\s\p{Cc}]/u.test(text) || url.username || url.password) return false;
  return url.protocol === 'http:' ? isLoopback(url.hostname) : !BROWSER_SCHEMES.test(url.protocol);
}

const registration = z.object({
  client_name: z.string().nullish(),
  redirect_uris: z.array(z.string().refine(isSafeRedirect)).min(1),
});

export function register(metadata: unknown): object {
  const { data, error } = registration.safeParse(metadata);
  if (!data) {
    const code = error.issues[0]?.path[0] === 'redirect_uris' ? 'invalid_redirect_uri' : 'invalid_client_metadata';
    throw new Refusal(
      400,
      code,
      "Give redirect_uris: https, loopback http or a program's own scheme, with no fragment.",
    );
  }
  const id = Buffer.from(JSON.stringify({ ...data, n: randomBytes(6).toString('hex') })).toString('base64url');
  if (id.length > MAX_ID_LENGTH)
    throw new Refusal(400, 'invalid_client_metadata', 'Give a shorter name, or fewer redirect_uris.');
  return {
    client_id: id,
    client_id_issued_at: Math.floor(Date.now() / 1000),
    client_name: data.client_name ?? undefined,
    redirect_uris: data.redirect_uris,
    token_endpoint_auth_method: 'none',
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
  };
}

export function clientWithId(id: string): Client {
  const { data } = registration.safeParse(parseJson(Buffer.from(id.slice(0, MAX_ID_LENGTH), 'base64url').toString()));
  if (!data) throw new Refusal(400, 'invalid_client', 'This client is not registered. Let it sign in afresh.');
  return { name: oneVisibleLine(data.client_name?.trim() || 'Unnamed client', 60), redirects: data.redirect_uris };
}

/** A program on the user's machine listens on whatever port is free, so there the port does not count. */
export function isRegistered({ redirects }: Client, redirect: string): boolean {
  const portless = (text: string): string => text.replace(/^(http:\/\/(?:\[::1\]|[\w.]+)):\d+(?=[/?]|$)/, '$1');
  return isSafeRedirect(redirect) && redirects.some((known) => portless(known) === portless(redirect));
}
