// Runs the HTTP server in a terminal, and opens its dashboard.
import { LoreError, messageOf } from '../../core/errors.ts';
import { STARTED_BY_CODELORE } from '../../platform/process/environment.ts';
import { terminalAsker } from '../../project/policy/terminal.ts';
import { openProject } from '../../project/project.ts';
import { serverFolder } from '../../project/server-folder.ts';
import { isLoopback } from '../http/address.ts';
import { loginLink, runningServer } from '../http/running-server.ts';
import { type HttpOptions, type HttpServer, startHttp } from '../http/server.ts';
import { print, tell } from './terminal.ts';

const GRACE_MS = 3000;

/** Both commands print a sign-in that can approve changes, so an agent must not run them. */
function refuseIfAgent(): void {
  if (process.env[STARTED_BY_CODELORE])
    throw new LoreError(
      'refused',
      'Only the user signs in, and not through a program that codelore started. Ask the user.',
    );
}

async function start(options: HttpOptions): Promise<HttpServer & { asks: boolean }> {
  const stop = (): void => {
    setTimeout(() => process.exit(0), GRACE_MS);
    server.close().finally(() => process.exit(0));
  };
  // The delay lets the refusal reach the client before the server stops.
  const terminal = terminalAsker({ onQuit: () => setTimeout(stop, 200) });
  const server = await startHttp({ ...options, terminal, announce: tell });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  if (options.host && !isLoopback(options.host))
    tell(`Listening on ${options.host} without TLS: that network can read tokens and code.`, 'warning');
  import('../../operations/warm-up.ts')
    .then(({ warmUp }) => warmUp(server.project))
    .catch((error: unknown) => server.project.signal.aborted || tell(messageOf(error)));
  return { ...server, asks: !!terminal };
}

function banner({ project, url, publicUrl, password, asks }: HttpServer & { asks: boolean }): string {
  return [
    `Serving ${project.root}`,
    `Dashboard       ${url}`,
    ...(publicUrl ? [`Public address  ${publicUrl}`] : []),
    `MCP             ${publicUrl ?? url}/mcp`,
    `Owner password  ${password ?? 'as set in CODELORE_PASSWORD'}`,
    `Approve changes ${asks ? 'here, ' : ''}in the dashboard or with \`codelore approve\`. Ctrl+C stops.`,
  ].join('\n');
}

export async function serveOverHttp(options: HttpOptions, json?: boolean): Promise<void> {
  refuseIfAgent();
  const server = await start(options);
  const { url, publicUrl, password } = server;
  print(json ? JSON.stringify({ url, publicUrl, password }) : banner(server));
}

export async function openDashboard(
  options: HttpOptions,
  { json, open }: { json?: boolean; open: boolean },
): Promise<void> {
  refuseIfAgent();
  const project = await openProject(options.root, options);
  const folder = await serverFolder(project).finally(project.close);
  const running = options.port === undefined ? runningServer(folder) : undefined;
  const server = running ? undefined : await start(options);
  const url = server?.url ?? running ?? '';
  const link = loginLink(folder, url);
  const lines = [...(server ? [banner(server)] : []), `Sign in once, within 2 minutes: ${link}`];
  print(json ? JSON.stringify({ url, link, password: server?.password }) : lines.join('\n'));
  if (!open) return;
  const { openInBrowser } = await import('../../platform/process/browser.ts');
  await openInBrowser(link).catch(() => tell('No browser could be started. Open the link yourself.'));
}
