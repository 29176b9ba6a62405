// Who gets in, under which names, and what a request may hold.
import { readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { checkedOrigin } from '../../../src/interfaces/http/address.ts';
import { createRepo } from '../../support/repo.ts';
import { SHOP } from '../../support/shop.ts';
import { outcome, startServer, TOKEN } from './server.ts';

let server: Awaited<ReturnType<typeof startServer>>;
beforeAll(async () => {
  server = await startServer(createRepo(SHOP).root);
});
afterAll(() => server.stop());

const filesNamed = (part) =>
  readdirSync(join(server.home, 'data'), { recursive: true })
    .map((name) => join(server.home, 'data', name))
    .filter((path) => path.slice(server.home.length).includes(part) && statSync(path).isFile());

describe('tokens', () => {
  it('are needed on every route that is not open, whatever the method or spelling', async () => {
    const paths = [
      '/mcp',
      '/api/search',
      '/api/none',
      '/openapi.json',
      '/owner/x',
      '/logout',
      '/none',
      '/%61pi/search',
    ];
    for (const path of [
      ...paths,
      '/oauth/../api/search',
      '/../js/index.js',
      '/%2e%2e/js/index.js',
      '/..%2fjs/index.js',
    ])
      for (const method of ['GET', 'POST', 'DELETE'])
        for (const token of [undefined, 'wrong', server.password])
          expect(outcome(await server.send(path, { method, token })), `${method} ${path}`).toBe('401 unauthorized');
    expect((await server.send(`/openapi.json?access_token=${TOKEN}`)).headers['www-authenticate']).toBe(
      `Bearer resource_metadata="${server.url}/.well-known/oauth-protected-resource/mcp"`,
    );
    const health = await server.send('/health');
    expect(health.json).toEqual({ status: 'ok' });
    expect(health.headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  });

  it('are made and revoked on the command line while the server runs, and only digests are kept', async () => {
    const token = (await server.cli(['access', 'create', 'ci', '--read-only', '--days', '2'])).stdout.trim();
    expect((await server.api('search', { query: 'withRetry' }, token)).status).toBe(200);
    expect(outcome(await server.api('remember', { text: 'A fact' }, token))).toBe('403 read-only');
    const { tools } = await (await server.mcp({ token })).listTools();
    expect(tools.map(({ name }) => name)).toContain('search');
    expect(tools.map(({ name }) => name)).not.toContain('edit');

    const [file] = filesNamed('grants.json');
    expect(readFileSync(file, 'utf8')).not.toContain(token);
    if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
    expect((await server.cli(['access', 'revoke', 'ci'])).stdout).toMatch(
      /^Revoked \w+ {2}ci {2}token, read-only, until/,
    );
    expect((await server.api('search', { query: 'withRetry' }, token)).status).toBe(401);
  });

  it('are not handed to a program that codelore started, nor is a way to sign in', async () => {
    for (const words of [
      ['access', 'create', 'x'],
      ['ui', '--no-open'],
      ['serve', '--http'],
    ]) {
      const { status, stdout, stderr } = await server.cli(words, { env: { CODELORE_CHILD: '1' } });
      expect([status, stdout, stderr]).toEqual([1, '', expect.stringContaining('Only the user')]);
    }
  });
});

describe('Host and Origin', () => {
  it('refuses foreign ones, even with a token and on open routes', async () => {
    const { port } = new URL(server.url);
    const foreign = [
      { host: 'evil.example' },
      { host: `localhost.evil.example:${port}` },
      { host: '127.0.0.1.evil.example' },
      { origin: 'https://evil.example' },
      { origin: 'null' },
      { origin: `http://127.0.0.1:${Number(port) + 1}` },
    ];
    for (const headers of foreign)
      for (const path of ['/health', '/', '/mcp', '/api/search', '/login', '/oauth/token'])
        expect((await server.send(path, { method: 'POST', token: TOKEN, headers })).status).toBe(403);
    const own = { host: `localhost:${port}`, origin: `http://localhost:${port}` };
    expect((await server.send('/health', { headers: own })).status).toBe(200);
  });

  it('knows the public address, and numbers only when it listens everywhere', () => {
    const proxied = { host: '127.0.0.1', publicUrl: 'https://lore.example' };
    expect(checkedOrigin(proxied, 'LORE.example', 'https://lore.example')).toBe('https://lore.example');
    expect(checkedOrigin(proxied, '127.0.0.1:4173', 'https://lore.example')).toBe('https://lore.example');
    expect(() => checkedOrigin(proxied, 'lore.example', 'http://lore.example')).toThrow('another origin');
    expect(() => checkedOrigin(proxied, '192.0.2.7')).toThrow('that name');
    expect(() => checkedOrigin(proxied, 'evil.example@localhost')).toThrow('that name');
    expect(checkedOrigin({ host: '0.0.0.0' }, '192.0.2.7:80')).toBe('http://192.0.2.7');
    expect(() => checkedOrigin({ host: '0.0.0.0' }, 'evil.example')).toThrow('that name');
  });
});

describe("the owner's session", () => {
  const useLink = (link) => server.send('/login', { json: { code: new URL(link).hash.replace('#login=', '') } });

  it('comes from a link that works once and not for long, and sets no cookie', async () => {
    const link = await server.link();
    expect(link).toContain(`${server.url}/#login=`);
    const { json, headers } = await useLink(link);
    expect(headers['set-cookie']).toBeUndefined();
    expect((await server.api('status', {}, json.session)).status).toBe(200);
    expect(outcome(await useLink(link))).toBe('401 wrong-code');

    const late = await server.link();
    for (const file of filesNamed('links')) utimesSync(file, new Date(), new Date(Date.now() - 121_000));
    expect(outcome(await useLink(late))).toBe('401 wrong-code');
  });

  it('opens no MCP, and ends with signing out', async () => {
    const token = await server.signIn();
    expect((await server.send('/mcp', { token, json: {} })).status).toBe(403);
    await server.send('/logout', { method: 'POST', token });
    expect((await server.api('status', {}, token)).status).toBe(401);
  });
});

describe('bodies', () => {
  const huge = JSON.stringify({ query: 'x'.repeat(5_000_000) });
  it.each([
    ['declared too large', { body: huge }, 413, 'over 4194304 bytes'],
    ['too large in chunks', { body: huge, headers: { 'transfer-encoding': 'chunked' } }, 413, 'over 4194304 bytes'],
    ['deep', { body: '['.repeat(1_000_000) }, 400, 'nested over 32'],
    ['wide', { body: `{"targets":[${'0,'.repeat(1_000_000)}0]}` }, 400, 'over 50000 values'],
    ['cut short', { body: '{"query":' }, 400, 'not valid JSON'],
    ['not UTF-8', { body: Buffer.from('{"query":"caf\xe9"}', 'latin1') }, 400, 'not UTF-8'],
    ['a form', { form: { query: 'x' } }, 415, 'Content-Type: application/json'],
  ])('refuses one that is %s', async (_, options, status, words) => {
    for (const path of ['/api/search', '/mcp']) {
      const answer = await server.send(path, { token: TOKEN, ...options });
      expect([answer.status, answer.json.error.message]).toEqual([status, expect.stringContaining(words)]);
    }
  });

  it('takes a byte-order mark, and brackets inside a text', async () => {
    const body = `\ufeff${JSON.stringify({ query: `\\"${'['.repeat(50)}`, mode: 'text' })}\r\n`;
    expect((await server.send('/api/search', { token: TOKEN, body })).json.hits).toEqual([]);
  });

  it('allows far less where no token is needed, and no long batch', async () => {
    const json = { password: 'x'.repeat(20_000) };
    for (const path of ['/login', '/oauth/register']) expect((await server.send(path, { json })).status).toBe(413);
    const batch = Array.from({ length: 17 }, (_, id) => ({ jsonrpc: '2.0', id, method: 'ping' }));
    expect((await server.send('/mcp', { token: TOKEN, json: batch })).json.error.message).toContain('at most 16');
  });
});

it('refuses flags that would leave it open or unreachable', async () => {
  const refusal = async (words, env) => (await server.cli(['serve', ...words], { env })).stderr;
  expect(await refusal(['--port', '1'])).toContain('--port needs --http');
  expect(await refusal(['--http', '--host', ''])).toContain('Give an address');
  expect(await refusal(['--http', '--port', new URL(server.url).port])).toContain('Choose another --port');
});
