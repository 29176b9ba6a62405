// A real `codelore serve --http` on a free loopback port, and requests to it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { CLI, runCli } from '../../support/repo.ts';

export const TOKEN = 'a-token-for-the-tests';

/** Unlike `fetch`, it sends any Host and follows no redirect. `json` is set if the answer is JSON. */
export async function send(url, { method, token, json, form, body, headers } = {}) {
  const payload = body ?? (form ? String(new URLSearchParams(form)) : JSON.stringify(json));
  const all = {
    ...(payload && { 'content-type': form ? 'application/x-www-form-urlencoded' : 'application/json' }),
    ...(token && { authorization: `Bearer ${token}` }),
    ...headers,
  };
  const sent = request(url, { method: method ?? (payload ? 'POST' : 'GET'), headers: all, agent: false });
  const [response] = await once(sent.on('error', () => {}).end(payload), 'response');
  const answer = await text(response);
  const isJson = answer && response.headers['content-type']?.includes('json');
  return { status: response.statusCode, headers: response.headers, text: answer, json: isJson && JSON.parse(answer) };
}

/** Call `stop` when done. It keeps the CODELORE_HOME that is set when it starts, so it can serve a whole file. */
export async function startServer(root, args = [], env = {}) {
  const full = { CODELORE_HOME: process.env.CODELORE_HOME, CODELORE_TOKEN: TOKEN, ...env };
  const child = spawn(process.execPath, [CLI, '--json', 'serve', root, '--http', '--port', '0', ...args], {
    env: { ...process.env, ...full },
  });
  const [errors, exited] = [text(child.stderr), once(child, 'exit')];
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited.then(() => [])]);
  const started = JSON.parse(line ?? '{}');
  if (!started.url) throw new Error(await errors);
  const { url, password } = started;
  const cli = (words, options) => runCli(['-C', root, ...words], { ...options, env: { ...full, ...options?.env } });
  const clients = [];
  return {
    ...started,
    home: full.CODELORE_HOME,
    cli,
    send: (path, options) => send(url + path, options),
    /** As an agent, unless the token is the owner's session. */
    api: (name, json = {}, token = TOKEN) => send(`${url}/api/${name}`, { json, token }),
    signIn: async () => (await send(`${url}/login`, { json: { password } })).json.session,
    /** The one-use link that `codelore ui` would open. */
    link: async () => JSON.parse((await cli(['--json', 'ui', '--no-open'])).stdout).link,
    /** The official client. */
    async mcp({ token = TOKEN, client: options, before } = {}) {
      const client = new Client({ name: 'test', version: '1' }, options);
      before?.(client);
      const requestInit = { headers: { authorization: `Bearer ${token}` } };
      await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
      clients.push(client);
      return client;
    },
    /** Gives what the server wrote to standard error. */
    async stop() {
      await Promise.all(clients.map((client) => client.close()));
      child.kill();
      await exited;
      return errors;
    },
  };
}

export const outcome = ({ status, json }) => `${status} ${json.error?.code}`;
