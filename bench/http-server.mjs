// The built server on loopback, and a reverse proxy to put in front of it.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { createInterface } from 'node:readline';

/** `tool` comes from compare/codelore.mjs. `nodeArgs` go to Node itself, which also gets a channel for messages. */
export async function serveHttp(tool, root, flags = [], nodeArgs = []) {
  const token = randomBytes(16).toString('hex');
  const { command, args, env } = tool.program(root, '--json', 'serve', '--http', '--port', '0', ...flags);
  const stdio = ['ignore', 'pipe', 'inherit', 'ipc'];
  const child = spawn(command, [...nodeArgs, ...args], { env: { ...env, CODELORE_TOKEN: token }, stdio });
  process.once('exit', () => child.kill());
  const [line] = await once(createInterface(child.stdout), 'line');
  const exited = once(child, 'exit');
  const { url, password, error } = JSON.parse(line);
  if (error) throw new Error(error.message);
  const stop = () => {
    child.kill();
    return exited;
  };
  return { url, password, token, child, stop };
}

/** `route()` gives, for each request, the server's address and the headers to replace. */
export async function reverseProxy(route) {
  const proxy = createServer((incoming, outgoing) => {
    const { url, headers } = route();
    const options = { method: incoming.method, headers: { ...incoming.headers, ...headers } };
    const passed = request(url + incoming.url, options, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(outgoing);
    });
    incoming.pipe(passed.on('error', () => outgoing.destroy()));
    outgoing.on('close', () => passed.destroy());
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  return { url: `http://127.0.0.1:${proxy.address().port}`, close: () => proxy.close().closeAllConnections() };
}
