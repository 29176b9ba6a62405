// Signing in through a browser, and each way in which it must fail.
import { createHash } from 'node:crypto';
import { auth } from '@modelcontextprotocol/client';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { startLocal } from './local.ts';
import { send } from './server.ts';

const REDIRECT = 'http://127.0.0.1:9/back';
const VERIFIER = 'v'.repeat(50);
const DAY = 86_400;

afterEach(() => vi.useRealTimers());
const pass = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);
const errorOf = ({ status, json }) => `${status} ${json.error}`;

async function clientOf(server, metadata = {}) {
  const json = { client_name: 'Editor', redirect_uris: [REDIRECT], ...metadata };
  const { client_id } = (await server.send('/oauth/register', { json })).json;
  const code_challenge = createHash('sha256').update(VERIFIER).digest('base64url');
  const asked = {
    client_id,
    redirect_uri: REDIRECT,
    response_type: 'code',
    code_challenge,
    code_challenge_method: 'S256',
  };
  const open = (query, options) =>
    server.send(`/oauth/authorize?${new URLSearchParams({ ...asked, ...query })}`, options);
  const consent = (form, query) => open(query, { form: { password: server.password, access: 'write', ...form } });
  const code = async (...given) => new URL((await consent(...given)).headers.location).searchParams.get('code');
  const token = (form) => server.send('/oauth/token', { form: { client_id, ...form } });
  const redeem = (code, form) =>
    token({ grant_type: 'authorization_code', code, redirect_uri: REDIRECT, code_verifier: VERIFIER, ...form });
  return {
    open,
    consent,
    code,
    redeem,
    signIn: async (...given) => (await redeem(await code(...given))).json,
    refresh: ({ refresh_token }, form) => token({ grant_type: 'refresh_token', refresh_token, ...form }),
    works: async ({ access_token }) => (await server.send('/openapi.json', { token: access_token })).status === 200,
  };
}

it('lets the official client discover, register, sign in and refresh', async () => {
  const server = await startLocal();
  const kept = {};
  const keep = (name) => (value) => void Object.assign(kept, { [name]: value });
  const provider = {
    redirectUrl: REDIRECT,
    clientMetadata: { client_name: 'Editor', redirect_uris: [REDIRECT] },
    state: () => 'a&b',
    clientInformation: () => kept.client,
    saveClientInformation: keep('client'),
    tokens: () => kept.tokens,
    saveTokens: keep('tokens'),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep('verifier'),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep('discovery'),
    redirectToAuthorization: keep('page'),
  };
  const serverUrl = `${server.url}/mcp`;
  expect(await auth(provider, { serverUrl })).toBe('REDIRECT');
  const { headers } = await send(kept.page, { form: { password: server.password, access: 'write' } });
  const { code, iss, state } = Object.fromEntries(new URL(headers.location).searchParams);
  expect([iss, state]).toEqual([server.url, 'a&b']);
  expect(await auth(provider, { serverUrl, authorizationCode: code, iss })).toBe('AUTHORIZED');
  const first = kept.tokens;
  expect(await auth(provider, { serverUrl })).toBe('AUTHORIZED');
  expect(kept.tokens.refresh_token).not.toBe(first.refresh_token);
  const { json } = await server.send('/openapi.json', { token: kept.tokens.access_token });
  expect(json.paths).toHaveProperty(['/api/edit']);
});

describe('the consent page', () => {
  it('shows the name as text and where access goes, and can deny', async () => {
    const client = await clientOf(await startLocal(), { client_name: '<script>alert(1)</script>' });
    const { text, headers } = await client.open();
    expect(text).toContain('&lt;script&gt;alert(1)');
    expect(text).not.toContain('<script');
    expect(text).toContain('<b>127.0.0.1:9</b>');
    const style = createHash('sha256')
      .update(/<style>(.*)<\/style>/s.exec(text)[1])
      .digest('base64');
    expect(headers['content-security-policy']).toBe(
      `default-src 'none'; style-src 'sha256-${style}'; base-uri 'none'; frame-ancestors 'none'`,
    );
    expect((await client.consent({ decision: 'deny' })).headers.location).toMatch(/\/back\?error=access_denied&iss=/);
  });

  it('grants only reading if the owner or the client says so, also after a refresh', async () => {
    const server = await startLocal({ approval: 'never' });
    const client = await clientOf(server);
    for (const first of [await client.signIn({ access: 'read' }), await client.signIn({}, { scope: 'read' })]) {
      const { scope, access_token: token } = (await client.refresh(first, { scope: 'read write' })).json;
      const { json } = await server.send('/api/remember', { token, json: { text: 'A fact' } });
      expect([scope, json.error.code]).toEqual(['read', 'read-only']);
    }
  });

  it('redirects nowhere for a wrong request, even with the password', async () => {
    const client = await clientOf(await startLocal());
    for (const query of [
      { redirect_uri: 'https://evil.example/back' },
      { redirect_uri: `${REDIRECT}/more` },
      { redirect_uri: 'http://127.0.0.1:9@evil.example/back' },
      { client_id: 'unknown' },
      { code_challenge: '' },
      { code_challenge_method: 'plain' },
      { response_type: 'token' },
      { resource: 'https://other.example/mcp' },
    ]) {
      const { status, headers } = await client.consent({}, query);
      expect([status, headers.location], JSON.stringify(query)).toEqual([400, undefined]);
    }
    expect((await client.consent({}, { redirect_uri: 'http://127.0.0.1:10/back' })).status).toBe(303);
  });

  it('slows guessing there and at the login together, ever more', async () => {
    const server = await startLocal();
    const client = await clientOf(server);
    const logIn = (password) => server.send('/login', { json: { password } });
    pass(0);
    for (let guess = 0; guess < 5; guess++) expect((await client.consent({ password: 'wrong' })).status).toBe(401);
    expect(await logIn(server.password)).toMatchObject({ status: 429, headers: { 'retry-after': '2' } });
    pass(2);
    expect((await logIn('wrong')).status).toBe(401);
    expect(await client.consent()).toMatchObject({ status: 429, headers: { 'retry-after': '4' } });
    pass(4);
    const { session } = (await logIn(` ${server.password}\n`)).json;
    expect(await client.works({ access_token: session })).toBe(true);
    pass(7 * DAY);
    expect(await client.works({ access_token: session })).toBe(false);
  });
});

it('registers only redirects that are safe', async () => {
  const server = await startLocal();
  const register = (uri) => server.send('/oauth/register', { json: { redirect_uris: [uri] } });
  for (const uri of [
    'javascript:alert(1)',
    'DATA:text/html,x',
    'http://evil.example/',
    'https://a.example/#x',
    '/back',
  ])
    expect(errorOf(await register(uri)), uri).toBe('400 invalid_redirect_uri');
  for (const uri of ['https://a.example/back', 'cursor://mcp/back', 'http://[::1]:5/'])
    expect((await register(uri)).status, uri).toBe(201);
});

describe('a code', () => {
  it('needs its verifier, client, redirect and resource, and expires', async () => {
    const server = await startLocal();
    const [client, other] = [await clientOf(server), await clientOf(server)];
    for (const form of [{ code_verifier: 'w'.repeat(50) }, { redirect_uri: 'http://127.0.0.1:10/back' }])
      expect(errorOf(await client.redeem(await client.code(), form))).toBe('400 invalid_grant');
    expect(errorOf(await client.redeem(await client.code(), { code_verifier: '' }))).toBe('400 invalid_request');
    expect(errorOf(await client.redeem(await client.code(), { resource: 'https://a.example' }))).toBe(
      '400 invalid_target',
    );
    expect(errorOf(await other.redeem(await client.code()))).toBe('400 invalid_grant');
    const late = await client.code();
    pass(301);
    expect(errorOf(await client.redeem(late))).toBe('400 invalid_grant');
  });

  it('works once, and its reuse revokes what it gave', async () => {
    const client = await clientOf(await startLocal());
    const code = await client.code();
    const { json: tokens } = await client.redeem(code);
    expect(await client.works(tokens)).toBe(true);
    expect(errorOf(await client.redeem(code))).toBe('400 invalid_grant');
    expect(await client.works(tokens)).toBe(false);
  });
});

describe('tokens', () => {
  it('expire and rotate, and an old refresh token ends the sign-in', async () => {
    const server = await startLocal();
    const client = await clientOf(server);
    const [first, idle] = [await client.signIn(), await client.signIn()];
    expect(await client.works({ access_token: first.refresh_token })).toBe(false);
    expect(errorOf(await (await clientOf(server)).refresh(first))).toBe('400 invalid_grant');
    pass(3601);
    expect(await client.works(first)).toBe(false);
    const { json: second } = await client.refresh(first);
    expect(await client.works(second)).toBe(true);
    pass(61);
    expect(errorOf(await client.refresh(first))).toBe('400 invalid_grant');
    expect([await client.works(second), errorOf(await client.refresh(second))]).toEqual([false, '400 invalid_grant']);
    pass(30 * DAY);
    expect(errorOf(await client.refresh(idle))).toBe('400 invalid_grant');
  });

  it('may be refreshed by several processes at once, which all get the same ones', async () => {
    const client = await clientOf(await startLocal());
    const first = await client.signIn();
    const [a, b, c] = await Promise.all([1, 2, 3].map(async () => (await client.refresh(first)).json));
    expect([b, c, await client.works(a)]).toEqual([a, a, true]);
    const { json: later } = await client.refresh(a);
    expect((await client.refresh(first)).json).toEqual(later);
    pass(61);
    expect(await client.works((await client.refresh(later)).json)).toBe(true);
  });

  it('are revoked by either token', async () => {
    const server = await startLocal();
    const client = await clientOf(server);
    for (const kind of ['access_token', 'refresh_token']) {
      const tokens = await client.signIn();
      expect((await server.send('/oauth/revoke', { form: { token: tokens[kind] } })).status).toBe(200);
      expect([await client.works(tokens), (await client.refresh(tokens)).status]).toEqual([false, 400]);
    }
  });

  it('outlive a restart, but hold for one address and one root', async () => {
    const publicUrl = 'https://lore.example';
    const server = await startLocal({ publicUrl });
    const { access_token: token } = await (await clientOf(server)).signIn({}, { resource: `${publicUrl}/mcp` });
    await server.close();
    const statusAt = async (...given) => (await (await startLocal(...given)).send('/openapi.json', { token })).status;
    expect(await statusAt({ publicUrl }, server.repo)).toBe(200);
    expect(await statusAt({ publicUrl: 'https://other.example' }, server.repo)).toBe(401);
    expect(await statusAt({ publicUrl })).toBe(401);
  });
});
