// Starts and stops the HTTP server for one root. app.ts lists its routes in order: the Host check (address.ts), sign-in
// (owner.ts, oauth/), the token check (authenticate.ts), and then MCP (mcp.ts), REST (rest.ts) and dashboard/.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { LoreError, messageOf, systemCode } from '../../core/errors.ts';
import { secretNamed } from '../../platform/secrets/credential-store.ts';
import type { Project } from '../../project/project.ts';
import { serverFolder } from '../../project/server-folder.ts';
import { createService, type ServeOptions } from '../mcp/service.ts';
import { type Address, isLoopback, isWildcard, parsePublicUrl } from './address.ts';
import { createApp } from './app.ts';
import { LIMITS, rateLimiter } from './limits.ts';
import { mcpEndpoint } from './mcp.ts';
import { createOwner, newPassword } from './owner.ts';
import { announceServer } from './running-server.ts';
import { openTunnel } from './tunnel.ts';

export interface HttpOptions extends ServeOptions {
  /** 0 takes any free port. */
  port?: number;
  host?: string;
  publicUrl?: string;
  tunnel?: boolean;
  rateLimit?: number;
}

export interface HttpServer {
  project: Project;
  url: string;
  publicUrl?: string;
  /** The generated owner password. Absent if the user set one. */
  password?: string;
  close(): Promise<void>;
}

const FIRST_PORT = 4173;
const PORTS_TRIED = 100;
const MIN_REMOTE_SECRET_LENGTH = 16;

/** Tries the next ports only if none was asked for, since a proxy or client may point at that one. */
async function listen(server: Server, host: string, asked: number | undefined): Promise<string> {
  for (let port = asked ?? FIRST_PORT; !server.listening; port++) {
    await once(server.listen(port, host), 'listening').catch((error: unknown) => {
      // Windows answers EACCES for ports that it has reserved.
      const isTaken = ['EADDRINUSE', 'EACCES'].includes(systemCode(error) ?? '');
      if (isTaken && asked === undefined && port < FIRST_PORT + PORTS_TRIED) return;
      const flag = isTaken ? '--port' : '--host';
      throw new LoreError('refused', `The server cannot listen: ${messageOf(error)}. Choose another ${flag}.`);
    });
  }
  const name = isWildcard(host) ? '127.0.0.1' : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
}

async function chosenSecrets(isRemote: boolean): Promise<{ fixedToken?: string; chosen?: string }> {
  const [fixedToken, chosen] = await Promise.all(
    ['CODELORE_TOKEN', 'CODELORE_PASSWORD'].map(async (name) => {
      const value = await secretNamed(name);
      if (!value || !isRemote || value.length >= MIN_REMOTE_SECRET_LENGTH) return value;
      const needed = `at least ${MIN_REMOTE_SECRET_LENGTH} characters`;
      throw new LoreError('bad-config', `${name} could be guessed from outside. Give it ${needed}, or unset it.`);
    }),
  );
  if (chosen && chosen === fixedToken)
    throw new LoreError(
      'bad-config',
      'CODELORE_TOKEN equals CODELORE_PASSWORD, so an agent could sign in as you. Change one.',
    );
  return { fixedToken, chosen };
}

export async function startHttp(options: HttpOptions): Promise<HttpServer> {
  const { port, host = '127.0.0.1', publicUrl, tunnel, rateLimit = LIMITS.perMinute, ...serving } = options;
  const address: Address = { host, publicUrl: publicUrl === undefined ? undefined : parsePublicUrl(publicUrl) };
  const { fixedToken, chosen } = await chosenSecrets(!!tunnel || !!publicUrl || !isLoopback(host));
  const service = createService(serving);
  const endings: (() => unknown)[] = [service.close];
  const close = async (): Promise<void> => {
    for (const end of endings.splice(0).reverse()) await end();
  };
  try {
    const project = await service.project();
    if (tunnel && project.offline)
      throw new LoreError('invalid-input', '--tunnel needs the network, and codelore is offline. Drop one of the two.');
    const [folder, password, mcp] = [await serverFolder(project), chosen ?? newPassword(), mcpEndpoint(service)];
    const access = { folder, fixedToken, owner: createOwner(password), admit: rateLimiter(rateLimit) };
    const app = createApp({ project, service, mcp, address, access });
    // Keep-alive is longer than that of clients and proxies, so that no connection is closed just as they reuse it.
    const timeouts = { requestTimeout: 60_000, keepAliveTimeout: 125_000 };
    const server = createServer(timeouts, getRequestListener(app.fetch, { overrideGlobalObjects: false }));
    const url = await listen(server, host, port);
    endings.push(mcp.close, () => server.close().closeAllConnections(), announceServer(folder, url));
    if (tunnel) {
      const opened = await openTunnel(url, address.publicUrl);
      address.publicUrl = opened.url;
      endings.push(opened.close);
    }
    return { project, url, publicUrl: address.publicUrl, password: chosen ? undefined : password, close };
  } catch (error) {
    await close();
    throw error;
  }
}
