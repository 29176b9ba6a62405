// Has Codex CLI sign in through OAuth and call a tool, directly and through a reverse proxy on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { Command } from 'commander';
import { runAgent } from './agents/launch.mjs';
import { scratchFolder } from './checkout.mjs';
import { codelore } from './compare/codelore.mjs';
import { run } from './compare/programs.mjs';
import { reverseProxy, serveHttp } from './http-server.mjs';

const { clients } = new Command('node bench/login.mjs')
  .requiredOption('--clients <folder>', 'Where npm installed @openai/codex')
  .parse()
  .opts();

/** Does what the owner would in the browser: opens the page, gives the password and follows the redirect. */
async function consent(page, password) {
  const shown = await (await fetch(page)).text();
  if (!shown.includes('type="password"')) throw new Error(`No consent page: ${shown}`);
  const body = new URLSearchParams({ password, access: 'write', decision: 'allow' });
  await fetch(page, { method: 'POST', body, headers: { origin: new URL(page).origin } });
}

async function logIn(home, address, password) {
  const settings = join(home, '.codex/config.toml');
  writeFileSync(settings, `mcp_oauth_credentials_store = "file"\n${readFileSync(settings, 'utf8')}`);
  const env = { PATH: process.env.PATH, HOME: home, DO_NOT_TRACK: '1', BROWSER: 'true' };
  const options = { env, cwd: home, stdio: ['ignore', 'pipe', 'inherit'], timeout: 120_000 };
  const login = spawn(resolve(clients, 'node_modules/.bin/codex'), ['mcp', 'login', 'codelore'], options);
  const exited = once(login, 'exit');
  for await (const line of createInterface(login.stdout))
    if (line.startsWith(`${address}/oauth/authorize`)) await consent(line.trim(), password);
  if ((await exited)[0] !== 0) throw new Error('codex mcp login failed.');
}

const root = scratchFolder();
writeFileSync(join(root, 'retry.ts'), 'export function withRetry() {\n  return "gave up at last";\n}\n');
const calls = [{ tool: 'search', input: { query: 'withRetry' } }];

for (const isProxied of [false, true]) {
  const tool = codelore();
  let server;
  // As nginx does by default, the proxy rewrites Host and leaves no trace.
  const proxy =
    isProxied && (await reverseProxy(() => ({ url: server.url, headers: { host: new URL(server.url).host } })));
  server = await serveHttp(tool, root, proxy ? ['--public-url', proxy.url] : []);
  const address = (proxy || server).url;
  const { results, output } = await runAgent('codex', {
    clients,
    cwd: root,
    calls,
    servers: { codelore: { url: `${address}/mcp` } },
    prepare: (home) => logIn(home, address, server.password),
  });
  const isRight = results[0]?.includes('gave up at last');
  const granted = run(tool.program(root, 'access')).trim();
  console.log(
    `${proxy ? 'through a proxy' : 'directly'}: ${isRight ? 'signed in and searched' : output}\n  ${granted}`,
  );
  if (!isRight) process.exitCode = 1;
  if (proxy) proxy.close();
  await server.stop();
}
