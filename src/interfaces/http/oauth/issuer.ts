// Issues codes and tokens. A code or refresh token that is used twice was copied, so its sign-in is revoked.
// A refresh token is still accepted for a minute after its use, since a client's processes share it and refresh at once.
import { digestOf, newToken } from '../../../platform/secrets/tokens.ts';
import {
  changeGrants,
  isCurrent,
  newGrantId,
  readGrants,
  revokeGrants,
  type StoredGrant,
} from '../../../platform/store/grants-file.ts';
import { Refusal } from '../context.ts';
import { type AuthorizationRequest, checkResource, parameter, required } from './request.ts';

interface Tokens {
  access_token: string;
  token_type: 'Bearer';
  expires_in: number;
  refresh_token: string;
  scope: string;
}

export interface Issuer {
  /** Call it only once the owner has agreed. */
  issueCode(request: AuthorizationRequest, readOnly: boolean): string;
  exchange(form: URLSearchParams, origin: string): Promise<Tokens>;
  revoke(token: string): Promise<void>;
}

const CODE_MS = 5 * 60_000;
const ACCESS_SECONDS = 3600;
const GRACE_MS = 60_000;
const IDLE_MS = 30 * 86_400_000;

const invalid = (why: string): Refusal => new Refusal(400, 'invalid_grant', `${why} Sign in again.`);
const familyOf = (refreshToken: string): string => refreshToken.split('.')[0] ?? '';

/** Issues new tokens. The previous access token stays valid, for calls that are in flight. */
function renew(grant: StoredGrant, oauth: NonNullable<StoredGrant['oauth']>, family: string): Tokens {
  const [access, refresh] = [newToken(), `${family}.${newToken()}`];
  grant.expires = Date.now() + IDLE_MS;
  grant.tokens = [...grant.tokens.slice(-1), { digest: digestOf(access), expires: Date.now() + ACCESS_SECONDS * 1000 }];
  grant.oauth = { ...oauth, family: digestOf(family), refresh: digestOf(refresh) };
  const scope = grant.readOnly ? 'read' : 'read write';
  return { access_token: access, token_type: 'Bearer', expires_in: ACCESS_SECONDS, refresh_token: refresh, scope };
}

export function createIssuer(folder: string): Issuer {
  const codes = new Map<
    string,
    AuthorizationRequest & { id: string; readOnly: boolean; expires: number; uses: number }
  >();

  /** Maps the digest of a just-replaced refresh token to the new tokens. In memory, as the disk holds only digests. */
  const replaced = new Map<string, { by: Tokens; expires: number }>();

  /** The sign-in's present tokens, if they replaced this refresh token within the grace period. */
  function successorOf(token: string, { oauth }: Pick<StoredGrant, 'oauth'>): Tokens | undefined {
    const next = replaced.get(digestOf(token));
    if (!next || !isCurrent(next)) return undefined;
    const { by } = next;
    return digestOf(by.refresh_token) === oauth?.refresh ? by : successorOf(by.refresh_token, { oauth });
  }

  async function redeem(form: URLSearchParams, origin: string): Promise<Tokens> {
    const [clientId, verifier] = [required(form, 'client_id'), required(form, 'code_verifier')];
    const code = codes.get(digestOf(required(form, 'code')));
    if (!code || !isCurrent(code)) throw invalid('The code is unknown or has expired.');
    const { id, client, readOnly, audience } = code;
    if (++code.uses > 1) {
      await revokeGrants(folder, (grant) => grant.id === id);
      throw invalid('The code was used before.');
    }
    const redirect = parameter(form, 'redirect_uri') ?? code.redirect;
    if (clientId !== code.clientId || redirect !== code.redirect || audience !== origin)
      throw invalid('The code was issued to another client or address.');
    if (!/^[\w.~-]{43,128}$/.test(verifier) || digestOf(verifier) !== code.challenge)
      throw invalid('The code_verifier does not match.');
    return changeGrants(folder, (grants) => {
      if (code.uses > 1) throw invalid('The code was used twice.');
      const grant: StoredGrant = { id, name: client.name, readOnly, created: Date.now(), tokens: [] };
      grants.push(grant);
      return renew(grant, { client: digestOf(clientId), audience, family: '', refresh: '' }, newToken());
    });
  }

  async function refresh(form: URLSearchParams, origin: string): Promise<Tokens> {
    const [client, token] = [digestOf(required(form, 'client_id')), required(form, 'refresh_token')];
    const family = digestOf(familyOf(token));
    const isItsOwn = ({ oauth }: StoredGrant): boolean =>
      oauth?.family === family && oauth.client === client && oauth.audience === origin;
    // Looked for first, so that a stranger's guesses take no lock and write nothing.
    if (!readGrants(folder).some(isItsOwn)) throw invalid('The refresh token is unknown, expired or revoked.');
    const tokens = await changeGrants(folder, (grants) => {
      const grant = grants.find(isItsOwn);
      if (!grant?.oauth) return undefined;
      if (grant.oauth.refresh === digestOf(token)) {
        const by = renew(grant, grant.oauth, familyOf(token));
        for (const [digest, old] of replaced) if (!isCurrent(old)) replaced.delete(digest);
        replaced.set(digestOf(token), { by, expires: Date.now() + GRACE_MS });
        return by;
      }
      const successor = successorOf(token, grant);
      if (!successor) grants.splice(grants.indexOf(grant), 1);
      return successor;
    });
    if (!tokens) throw invalid('The refresh token was used before.');
    return tokens;
  }

  return {
    issueCode(request, readOnly) {
      for (const [digest, old] of codes) if (!isCurrent(old)) codes.delete(digest);
      const code = newToken();
      codes.set(digestOf(code), { ...request, id: newGrantId(), readOnly, expires: Date.now() + CODE_MS, uses: 0 });
      return code;
    },
    exchange(form, origin) {
      checkResource(form, origin);
      const type = required(form, 'grant_type');
      if (type === 'authorization_code') return redeem(form, origin);
      if (type === 'refresh_token') return refresh(form, origin);
      throw new Refusal(400, 'unsupported_grant_type', 'Use authorization_code or refresh_token.');
    },
    async revoke(token) {
      const [family, digest] = [digestOf(familyOf(token)), digestOf(token)];
      const holds = ({ oauth, tokens }: StoredGrant): boolean =>
        oauth?.family === family || tokens.some((one) => one.digest === digest);
      if (readGrants(folder).some(holds)) await revokeGrants(folder, holds);
    },
  };
}
