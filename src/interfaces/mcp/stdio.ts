// Serves MCP over standard input and output, for as long as the client is there.
import { Console } from 'node:console';
import { randomUUID } from 'node:crypto';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { messageOf } from '../../core/errors.ts';
import { createServer } from './server.ts';
import { createService, type ServeOptions } from './service.ts';

const PARENT_CHECK_MS = 2000;
const GRACE_MS = 1500;
/** Long enough for the handshake and the tool list to go first. */
const WARM_UP_AFTER_MS = 300;

export function serveOverStdio(options: ServeOptions): void {
  // Standard output carries only the protocol, whatever a dependency logs.
  globalThis.console = new Console(process.stderr);
  const service = createService(options);
  const report = (error: unknown): void => console.error(`codelore: ${messageOf(error)}`);
  const grant = { id: 'stdio', connection: randomUUID() };
  serveStdio(() => createServer(service, grant), { onerror: report });

  let stopping = false;
  const stop = (): void => {
    stopping = true;
    setTimeout(() => process.exit(0), GRACE_MS);
    service.close().finally(() => process.stdout.write('', () => process.exit(0)));
  };
  for (const event of ['end', 'close']) process.stdin.once(event, stop);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  process.stdout.on('error', stop);
  // Another process may hold standard input open after the parent has died.
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && stop(), PARENT_CHECK_MS).unref();

  setTimeout(async () => {
    try {
      if (!stopping) await (await import('../../engine/search/warm-up.ts')).warmUp(await service.project());
    } catch (error) {
      if (!stopping) report(error);
    }
  }, WARM_UP_AFTER_MS);
}
