// The flags of `serve --http`, and the `ui` command. What they start is loaded only when they run.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Globals } from './run.ts';

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** Node treats an empty host, as from an unset shell variable, as "listen on every interface". */
function parseHost(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError('Give an address such as 127.0.0.1.');
  return text.trim().replace(/^\[(.*)\]$/, '$1');
}

const portOption = (): Option =>
  new Option('--port <n>', 'The port (default: 4173 or the next free one)').argParser(wholeNumber(0, 65_535));

/** Each of them needs `--http`. */
export function httpOptions(): Option[] {
  return [
    portOption(),
    new Option('--host <address>', 'What to listen on (default: 127.0.0.1)').argParser(parseHost),
    new Option('--public-url <url>', 'The https address at which a proxy offers this server'),
    new Option('--tunnel', 'Get a public address from ngrok'),
    new Option('--rate-limit <n>', 'Requests a minute for each token (default: 30000)').argParser(wholeNumber(1, 1e9)),
  ];
}

export function declareUi(command: Command, globals: () => Globals): void {
  command
    .description('Open the dashboard, signed in. Starts a server if none runs for this project.')
    .argument('[root]', 'The project folder')
    .addOption(portOption())
    .option('--no-open', 'Only print the link')
    .action(async (named: string | undefined, { port, open }: { port?: number; open: boolean }) => {
      const { root, offline, json } = globals();
      await (await import('./http.ts')).openDashboard({ root: named ?? root, offline, port }, { json, open });
    });
}
