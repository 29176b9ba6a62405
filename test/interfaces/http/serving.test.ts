// Starting the server, its tunnel, its rate limit, and calls that wait for the terminal.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { rateLimiter } from '../../../src/interfaces/http/limits.ts';
import { runningServer } from '../../../src/interfaces/http/running-server.ts';
import { recentActions } from '../../../src/project/policy/activity.ts';
import { serverFolder } from '../../../src/project/server-folder.ts';
import { startLocal } from './local.ts';
import { TOKEN } from './server.ts';

// A stand-in: no test loads ngrok or reaches its service.
const ngrok = vi.hoisted(() => ({ forward: vi.fn() }));
vi.mock('@ngrok/ngrok', () => ngrok);

beforeEach(() => void vi.stubEnv('CODELORE_TOKEN', TOKEN));
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
  ngrok.forward.mockReset();
});

it('takes the next free port, and is found only while it runs', async () => {
  const first = await startLocal({ port: undefined });
  const second = await startLocal({ port: undefined });
  const [one, two] = [first, second].map(({ url }) => Number(new URL(url).port));
  expect([one >= 4173, two > one, two < 4273]).toEqual([true, true, true]);
  const folder = await serverFolder(first.project);
  expect(runningServer(folder)).toBe(first.url);
  await first.close();
  expect(runningServer(folder)).toBeUndefined();
});

it('does not start with an address or secret that is unsafe', async () => {
  for (const publicUrl of ['http://lore.example', 'https://lore.example/sub', 'lore.example', ''])
    await expect(startLocal({ publicUrl })).rejects.toThrow('https address with no path');
  vi.stubEnv('CODELORE_PASSWORD', TOKEN);
  await expect(startLocal()).rejects.toThrow('an agent could sign in as you');
  vi.stubEnv('CODELORE_TOKEN', 'short');
  await expect(startLocal({ publicUrl: 'https://lore.example' })).rejects.toThrow('CODELORE_TOKEN could be guessed');
  const server = await startLocal();
  expect(server.password).toBeUndefined();
  expect((await server.send('/login', { json: { password: TOKEN } })).status).toBe(200);
});

describe('--tunnel', () => {
  const KEY = 'not-a-real-key';
  const online = () => vi.stubEnv('CODELORE_OFFLINE', '').stubEnv('NGROK_AUTHTOKEN', KEY);

  it("answers under the tunnel's name, and closes it", async () => {
    online();
    const close = vi.fn();
    ngrok.forward.mockResolvedValue({ url: () => 'https://lore.example', close });
    const server = await startLocal({ tunnel: true });
    expect(ngrok.forward.mock.calls).toEqual([[{ addr: server.url, authtoken: KEY }]]);
    const { status, headers } = await server.send('/mcp', { headers: { host: 'lore.example' } });
    expect([status, headers['www-authenticate']]).toEqual([401, expect.stringContaining('"https://lore.example/')]);
    await server.close();
    expect(close).toHaveBeenCalledOnce();
    await startLocal({ tunnel: true, publicUrl: 'https://lore.example' });
    expect(ngrok.forward.mock.lastCall[0].domain).toBe('lore.example');
  });

  it('says what is missing, and never repeats the key', async () => {
    await expect(startLocal({ tunnel: true })).rejects.toThrow('offline');
    online().stubEnv('NGROK_AUTHTOKEN', '');
    await expect(startLocal({ tunnel: true })).rejects.toThrow('credentials set NGROK_AUTHTOKEN');
    expect(ngrok.forward).not.toHaveBeenCalled();
    online();
    ngrok.forward.mockRejectedValue(new Error(`Your authtoken: ${KEY}`));
    await expect(startLocal({ tunnel: true })).rejects.toThrow('Your authtoken: [masked]');
  });
});

it('limits each token by itself, by the minute and at once', async () => {
  const server = await startLocal({ rateLimit: 2 });
  const { session } = (await server.send('/login', { json: { password: server.password } })).json;
  const ask = (token) => server.send('/api/none', { token });
  vi.setSystemTime(Date.now());
  expect([(await ask(TOKEN)).status, (await ask(TOKEN)).status]).toEqual([404, 404]);
  expect(await ask(TOKEN)).toMatchObject({ status: 429, headers: { 'retry-after': '60' } });
  expect((await ask(session)).status).toBe(404);
  vi.setSystemTime(Date.now() + 60_000);
  expect((await ask(TOKEN)).status).toBe(404);

  const admit = rateLimiter(1000);
  const [end] = Array.from({ length: 128 }, () => admit('one'));
  expect(() => admit('one')).toThrow('128 requests open');
  end();
  expect(() => admit('one')).not.toThrow();
});

describe('a change that waits for the terminal', () => {
  async function serverWithTerminal() {
    const questions = [];
    const ask = (question, withdrawn) =>
      new Promise((answer) => {
        withdrawn.addEventListener('abort', () => answer('unanswered'));
        questions.push({ ...question, withdrawn, answer });
      });
    const server = await startLocal({ terminal: { way: 'terminal', ask } });
    const asked = (count) => vi.waitUntil(() => questions[count - 1], { timeout: 60_000 });
    return { server, asked };
  }
  const write = (path) => ({ changes: [{ op: 'write', path, text: 'new\n' }] });
  const headers = { authorization: `Bearer ${TOKEN}` };

  it.each(['legacy', { pin: '2026-07-28' }])(
    "ends when its client cancels, and no other client's does (%j)",
    async (mode) => {
      const { server, asked } = await serverWithTerminal();
      const call = async (name, input, signal) => {
        const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
        await client.connect(
          new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit: { headers } }),
        );
        onTestFinished(() => client.close());
        return client.callTool({ name, arguments: input }, { signal }).catch(() => 'cancelled');
      };
      const cancel = new AbortController();
      const dropped = call('edit', write('dropped.txt'), cancel.signal);
      const first = await asked(1);
      const kept = call('remember', { text: 'Still wanted', scope: 'team' });
      const second = await asked(2);
      cancel.abort();
      await vi.waitUntil(() => first.withdrawn.aborted, { timeout: 30_000 });
      for (const { answer } of [first, second]) answer('yes');
      expect([await dropped, (await kept).content[0].text]).toEqual([
        'cancelled',
        expect.stringMatching(/^\w+ memory:/),
      ]);
      expect(() => server.repo.read('dropped.txt')).toThrow('ENOENT');
    },
  );

  it('ends when a REST client hangs up, and is recorded', async () => {
    const { server, asked } = await serverWithTerminal();
    const cancel = new AbortController();
    const init = { method: 'POST', headers: { ...headers, 'content-type': 'application/json' }, signal: cancel.signal };
    fetch(`${server.url}/api/edit`, { ...init, body: JSON.stringify(write('b.txt')) }).catch(() => {});
    const { withdrawn } = await asked(1);
    cancel.abort();
    const action = await vi.waitUntil(async () => (await recentActions(server.project))[0], { timeout: 30_000 });
    expect(action).toMatchObject({ via: 'rest', client: 'CODELORE_TOKEN', tool: 'edit', error: expect.any(String) });
    expect(withdrawn.aborted).toBe(true);
    expect(() => server.repo.read('b.txt')).toThrow('ENOENT');
  });
});
