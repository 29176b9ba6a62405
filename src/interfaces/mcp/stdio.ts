// Serves MCP over standard input and output, for as long as the client is there.
import { Console } from 'node:console';
import { randomUUID } from 'node:crypto';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { estimateTokens } from '../../core/budget.ts';
import { LoreError, messageOf } from '../../core/errors.ts';
import { writeServerLog } from '../../project/server-log.ts';
import { ClientRoot } from './roots.ts';
import { createServer } from './server.ts';
import { createService, type ServeOptions, type Service } from './service.ts';

const PARENT_CHECK_MS = 2000;
const GRACE_MS = 1500;
/** Long enough for the handshake and the tool list to go first. */
const WARM_UP_AFTER_MS = 300;

/** Only the first line of an error is kept, since the others may quote code. */
function withLog(service: Service, log: (text: string) => void): Service {
  const call: Service['call'] = async (named, input, grant, ...rest) => {
    const began = Date.now();
    const record = (ending: string): void =>
      log(`${grant.name ?? 'client'} ${named.tool} ${Date.now() - began} ms, ${ending}`);
    try {
      const answer = await service.call(named, input, grant, ...rest);
      record(`${estimateTokens(answer.text)} tokens`);
      return answer;
    } catch (error) {
      record(`error ${error instanceof LoreError ? error.code : 'failed'}: ${messageOf(error).split('\n', 1)[0]}`);
      throw error;
    }
  };
  return { ...service, call };
}

export function serveOverStdio(options: ServeOptions): void {
  // Standard output carries only the protocol, whatever a dependency logs.
  globalThis.console = new Console(process.stderr);
  const root = new ClientRoot(options.root);
  const log = (text: string): void => writeServerLog(root.resolved(), text);
  const service = withLog(createService({ ...options, clientRoot: root }), log);
  const report = (error: unknown): void => {
    console.error(`codelore: ${messageOf(error)}`);
    log(`error: ${messageOf(error)}`);
  };
  process.on('uncaughtExceptionMonitor', (error) => log(`crashed: ${error?.stack ?? error}`));
  const grant = { id: 'stdio', connection: randomUUID() };
  serveStdio(() => createServer(service, grant, root), { onerror: report });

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
      if (!stopping && !root.isWanted)
        await (await import('../../operations/warm-up.ts')).warmUp(await service.project());
    } catch (error) {
      if (!stopping) report(error);
    }
  }, WARM_UP_AFTER_MS);
}
