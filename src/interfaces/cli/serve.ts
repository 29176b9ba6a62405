// The `serve` command.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { APPROVALS, type Approval, PERMISSIONS, type Permission } from '../../core/caller.ts';
import { OPT_IN_TOOLS, TOOL_SETS, type ToolSet } from '../../operations/operation.ts';
import type { HttpOptions } from '../http/server.ts';
import { httpOptions } from './http-flags.ts';
import type { Globals } from './run.ts';
import { tell } from './terminal.ts';

interface Flags extends Pick<HttpOptions, 'port' | 'host' | 'publicUrl' | 'tunnel' | 'rateLimit'> {
  http?: boolean;
  tools?: ToolSet[];
  permission?: Permission;
  approval?: Approval;
}

function parseSets(text: string): ToolSet[] {
  return text.split(',').map((name) => {
    const set = TOOL_SETS.find((known) => known === name.trim());
    if (!set) throw new InvalidArgumentError(`Choose from ${TOOL_SETS.join(', ')}.`);
    return set;
  });
}

export function declareServe(command: Command, globals: () => Globals): void {
  for (const name of OPT_IN_TOOLS) command.option(`--allow-${name}`, `Also offer ${name} as a tool`);
  command
    .description('Serve the tools to an agent over MCP, and with --http also REST and the dashboard.')
    .argument('[root]', 'The project folder')
    .option('--tools <sets>', `Tool sets to offer, with commas: ${TOOL_SETS.join(', ')}`, parseSets)
    .addOption(new Option('--permission <kind>', 'What agents may do (default: both)').choices(PERMISSIONS))
    .addOption(new Option('--approval <when>', 'Which changes wait for you (default: always)').choices(APPROVALS))
    .optionsGroup('HTTP:')
    .option('--http', 'Serve MCP, REST and the dashboard over HTTP, in place of standard input and output');
  const forHttp = httpOptions();
  for (const option of forHttp) command.addOption(option);
  command.action(async (named: string | undefined, { tools, permission, approval, http, ...flags }: Flags) => {
    const { root, offline, json } = globals();
    const given = command.options.filter((option) => command.getOptionValue(option.attributeName()) !== undefined);
    const allowed = OPT_IN_TOOLS.filter((name) => given.some(({ long }) => long === `--allow-${name}`));
    const options = { root: named ?? root, sets: tools, allowed, offline, permission, approval };
    if (http) {
      const { port, host, publicUrl, tunnel, rateLimit } = flags;
      return (await import('./http.ts')).serveOverHttp({ ...options, port, host, publicUrl, tunnel, rateLimit }, json);
    }
    const stray = given.find((option) => forHttp.includes(option));
    if (stray) command.error(`error: ${stray.long} needs --http`);
    if (process.stdin.isTTY) tell('Waiting for an MCP client on standard input. Ctrl+C stops.');
    (await import('../mcp/stdio.ts')).serveOverStdio(options);
  });
}
