// Tool calls through REST and MCP over HTTP, and who may approve them.
import Ajv from 'ajv/dist/2020.js';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createRepo } from '../../support/repo.ts';
import { SHOP } from '../../support/shop.ts';
import { outcome, startServer, TOKEN } from './server.ts';

let [repo, server] = [];
beforeAll(async () => {
  repo = createRepo({ ...SHOP, '.env': 'A=1\n' });
  server = await startServer(repo.root);
});
afterAll(() => server.stop());

const ERAS = { '2025-11-25': {}, '2026-07-28': { versionNegotiation: { mode: { pin: '2026-07-28' } } } };
const write = (path) => ({ changes: [{ op: 'write', path, text: 'new\n' }] });

describe('REST', () => {
  it('answers with the result, or with the text on request', async () => {
    const json = { targets: ['src/cache.ts:2'] };
    expect((await server.api('read', json)).json.items).toMatchObject([{ text: expect.stringContaining('size = 0') }]);
    const { text, headers } = await server.send('/api/read', { json, token: TOKEN, headers: { accept: 'text/plain' } });
    expect([headers['content-type'], text]).toEqual([
      expect.stringMatching(/^text\/plain/),
      expect.stringMatching(/2 +size/),
    ]);
  });

  it.each([
    ['search', {}, '400 invalid-input'],
    ['search', [], '400 invalid-input'],
    ['search', { query: 'a', revision: '--output=x' }, '400 bad-revision'],
    ['read', { targets: ['../outside.txt'] }, '403 outside-root'],
    ['read', { targets: ['.env'] }, '403 withheld'],
    ['read', { targets: ['src/none.ts'] }, '404 not-found'],
    ['serach', {}, '404 not-found'],
    ['sync', {}, '404 not-found'],
  ])('answers %s %j with %s', async (name, input, expected) => {
    expect(outcome(await server.api(name, input))).toBe(expected);
  });

  it('takes only POST', async () => {
    expect(await server.send('/api/search', { token: TOKEN })).toMatchObject({
      status: 405,
      headers: { allow: 'POST' },
    });
  });

  it('describes exactly the tools that MCP lists, with schemas that its real calls meet', async () => {
    const document = (await server.send('/openapi.json', { token: TOKEN })).json;
    const { tools } = await (await server.mcp()).listTools();
    expect(document.openapi).toBe('3.1.0');
    expect(Object.keys(document.paths)).toEqual(['/health', ...tools.map(({ name }) => `/api/${name}`)]);
    const ajv = new Ajv({ strict: false });
    const meets = ({ content }, value) =>
      ajv.validate({ ...content['application/json'].schema, components: document.components }, value);
    const calls = {
      search: { query: 'withRetry' },
      read: { targets: ['Cache.flush'] },
      trace: { target: 'sleep' },
      impact: { targets: ['withRetry'] },
      why: { target: 'withRetry' },
      remember: { text: 'Retries are capped' },
    };
    for (const [name, input] of Object.entries(calls)) {
      const { requestBody, responses } = document.paths[`/api/${name}`].post;
      expect([meets(requestBody, input), meets(requestBody, { ...input, other: 1 })]).toEqual([true, false]);
      expect(meets(responses[200], (await server.api(name, input)).json), `${name}: ${ajv.errorsText()}`).toBe(true);
    }
    expect(meets(document.components.responses[400], (await server.api('search')).json)).toBe(true);
  });
});

describe('approval', () => {
  it("is the owner's alone", async () => {
    const waiting = await server.api('edit', write('a.txt'));
    expect(outcome(waiting)).toBe('428 approval-needed');
    const [, id] = /request (\w+)/.exec(waiting.json.error.message);
    for (const name of ['approve', 'access', 'config'])
      expect(outcome(await server.api(name, { id }))).toBe('404 not-found');
    expect(outcome(await server.send('/owner/any', { token: TOKEN }))).toBe('403 owner-only');
    expect((await server.send('/login', { json: { password: TOKEN } })).status).toBe(401);
    expect((await server.api('edit', write('a.txt'))).status).toBe(428);

    const owner = await server.signIn();
    expect((await server.api('approve', { id }, owner)).json.answered).toMatchObject([
      { id, client: 'CODELORE_TOKEN' },
    ]);
    expect((await server.api('edit', write('a.txt'))).status).toBe(200);
    expect((await server.api('edit', write('b.txt'), owner)).status).toBe(200);
    const audit = await server.send('/owner/audit.json', { token: owner });
    expect(audit.json.slice(0, 2)).toMatchObject([{ via: 'dashboard', client: 'user' }, { via: 'rest' }]);
    expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual(['new\n', 'new\n']);
  });

  it.each(Object.keys(ERAS))('cannot be given by a %s client that offers to ask its user', async (era) => {
    const client = await server.mcp({
      client: { ...ERAS[era], capabilities: { elicitation: { form: {} } } },
      before: (made) =>
        made.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { approve: true } })),
    });
    expect(client.getNegotiatedProtocolVersion()).toBe(era);
    const { content } = await client.callTool({ name: 'edit', arguments: write('c.txt') });
    expect(content[0].text).toMatch(/^approval-needed/);
    expect(() => repo.read('c.txt')).toThrow('ENOENT');
  });
});
