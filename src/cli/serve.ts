// The `serve` command.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { APPROVALS, type Approval, PERMISSIONS, type Permission } from '../core/caller.ts';
import { ALLOWANCES, TOOL_SETS, type ToolSet } from '../operations/operation.ts';
import type { Globals } from './run.ts';
import { tell } from './terminal.ts';

interface Flags {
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
  for (const name of ALLOWANCES) command.option(`--allow-${name}`, `Also offer ${name} as a tool`);
  command
    .description('Serve the tools to an agent over MCP.')
    .argument('[root]', 'The project folder')
    .option('--tools <sets>', `Tool sets to offer, with commas: ${TOOL_SETS.join(', ')}`, parseSets)
    .addOption(new Option('--permission <kind>', 'What agents may do (default: both)').choices(PERMISSIONS))
    .addOption(new Option('--approval <when>', 'Which changes wait for you (default: always)').choices(APPROVALS))
    .action(async (named: string | undefined, { tools, permission, approval }: Flags) => {
      const { root, offline } = globals();
      const given = command.options.filter((option) => command.getOptionValue(option.attributeName()));
      const allowed = ALLOWANCES.filter((name) => given.some(({ long }) => long === `--allow-${name}`));
      if (process.stdin.isTTY) tell('Waiting for an MCP client on standard input. Ctrl+C stops.');
      const options = { root: named ?? root, sets: tools, allowed, offline, permission, approval };
      (await import('../mcp/stdio.ts')).serveOverStdio(options);
    });
}
