// Checks a request for authorisation. A wrong one gets a page and no redirect, since anyone can register any address.
import { Refusal } from '../context.ts';
import { type Client, clientWithId, isRegistered } from './clients.ts';

export interface AuthorizationRequest {
  clientId: string;
  client: Client;
  redirect: string;
  challenge: string;
  state?: string;
  /** The origin for which the tokens will be valid. */
  audience: string;
  wantsWrite: boolean;
}

/** OAuth treats an empty parameter as absent, and forbids a repeated one. */
export function parameter(given: URLSearchParams, name: string): string | undefined {
  if (given.getAll(name).length > 1) throw new Refusal(400, 'invalid_request', `Give ${name} only once.`);
  return given.get(name) || undefined;
}

export function required(given: URLSearchParams, name: string): string {
  const value = parameter(given, name);
  if (!value) throw new Refusal(400, 'invalid_request', `Give ${name}.`);
  return value;
}

export function checkResource(given: URLSearchParams, origin: string): void {
  const isOurs = (resource: string): boolean =>
    [`${origin}/`, `${origin}/mcp`].includes(URL.parse(resource)?.href ?? '');
  if (!given.getAll('resource').filter(Boolean).every(isOurs))
    throw new Refusal(400, 'invalid_target', `Tokens from here are only for ${origin}/mcp. Connect to that address.`);
}

/** Scopes that mean nothing here, such as `openid`, are ignored. */
function asksForWrite(given: URLSearchParams): boolean {
  const scopes = parameter(given, 'scope')?.split(' ') ?? [];
  return scopes.includes('write') || !scopes.includes('read');
}

export function authorizationRequest(query: URLSearchParams, origin: string): AuthorizationRequest {
  const clientId = required(query, 'client_id');
  const client = clientWithId(clientId);
  const redirect = parameter(query, 'redirect_uri') ?? (client.redirects.length === 1 && client.redirects[0]);
  if (!redirect || !isRegistered(client, redirect))
    throw new Refusal(400, 'invalid_request', 'The client did not register this redirect_uri. Let it sign in afresh.');
  if (parameter(query, 'response_type') !== 'code')
    throw new Refusal(400, 'unsupported_response_type', 'Use response_type=code.');
  const challenge = parameter(query, 'code_challenge') ?? '';
  if (parameter(query, 'code_challenge_method') !== 'S256' || !/^[\w-]{43}$/.test(challenge))
    throw new Refusal(400, 'invalid_request', 'Use PKCE: a code_challenge, with code_challenge_method=S256.');
  checkResource(query, origin);
  const state = parameter(query, 'state');
  return { clientId, client, redirect, challenge, state, audience: origin, wantsWrite: asksForWrite(query) };
}
