// Finds out who sent a request: the owner's browser, or an agent with a token. Anyone else is refused.
import type { Context, MiddlewareHandler } from 'hono';
import { digestOf, isSameSecret } from '../../platform/secrets/tokens.ts';
import { isCurrent, readGrants } from '../../platform/store/grants-file.ts';
import type { Grant } from '../mcp/service.ts';
import { type Env, Refusal } from './context.ts';
import type { Admit } from './limits.ts';
import type { Owner } from './owner.ts';

export interface Access {
  /** Holds the tokens' digests and the codes of login links. */
  folder: string;
  owner: Owner;
  /** The value of CODELORE_TOKEN. */
  fixedToken?: string;
  admit: Admit;
}

export function bearerOf(c: Context): string {
  return /^Bearer +(\S.*)$/i.exec(c.req.header('authorization') ?? '')?.[1] ?? '';
}

function agentWith(token: string, origin: string, { folder, fixedToken }: Access): Grant | undefined {
  if (fixedToken && isSameSecret(token, fixedToken)) return { id: 'CODELORE_TOKEN', name: 'CODELORE_TOKEN' };
  const digest = digestOf(token);
  const found = readGrants(folder).find(({ tokens }) => tokens.some((one) => one.digest === digest && isCurrent(one)));
  if (!found || (found.oauth && found.oauth.audience !== origin)) return undefined;
  const isRevoked = (): boolean => !readGrants(folder).some(({ id }) => id === found.id);
  return { id: found.id, name: found.name, readOnly: found.readOnly, isRevoked };
}

function unauthorised(token: string, origin: string): Refusal {
  const metadata = `resource_metadata="${origin}/.well-known/oauth-protected-resource/mcp"`;
  const message = token
    ? 'This token is unknown, expired or revoked. Sign in again, or make one with `codelore access create NAME`.'
    : 'Send `Authorization: Bearer <token>`. `codelore access create NAME` makes a token.';
  const challenge = `Bearer ${metadata}${token && ', error="invalid_token"'}`;
  return new Refusal(401, 'unauthorized', message, { 'WWW-Authenticate': challenge });
}

export function authenticate(access: Access): MiddlewareHandler<Env> {
  return async (c, next) => {
    const token = bearerOf(c);
    if (!access.owner.hasSession(token)) {
      const agent = token && agentWith(token, c.var.origin, access);
      if (!agent) throw unauthorised(token, c.var.origin);
      c.set('agent', agent);
    }
    // The request counts as open until its response closes, since a streamed one outlives its handler.
    c.env.outgoing.once('close', access.admit(c.var.agent?.id ?? 'owner'));
    await next();
  };
}

/** An agent that could reach these routes could approve its own change. */
export const ownerOnly: MiddlewareHandler<Env> = async (c, next) => {
  if (c.var.agent) throw new Refusal(403, 'owner-only', 'Only the owner, signed in to the dashboard, may do this.');
  await next();
};
