// Runs programs and MCP servers for measuring.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { scratchFolder } from '../checkout.mjs';

export const median = (numbers) => {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
};

export async function elapsed(work) {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

/** A program is `{ command, args, env, cwd }`. Gives what it printed, and throws if it fails. */
export function run({ command, args, env, cwd, statuses = [0] }) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, env, encoding: 'utf8', maxBuffer: 1e9 });
  if (!statuses.includes(status)) throw new Error(`${command} ${args.join(' ')} failed: ${error?.message ?? stderr}`);
  return stdout;
}

/** CPU time counts all threads and children; peak memory is that of the largest process. Needs GNU time. */
export function cost(program) {
  const file = join(scratchFolder(), 'time');
  const command = process.platform === 'darwin' ? 'gtime' : 'time';
  const stdout = run({
    ...program,
    command,
    args: ['-f', '%U %S %e %M', '-o', file, program.command, ...program.args],
  });
  const [user, system, wall, kilobytes] = readFileSync(file, 'utf8').split(' ').map(Number);
  return { cpu: user + system, wall, megabytes: kilobytes / 1024, stdout };
}

/** The CPU time of a process's running threads, without its children. */
export function cpuMs(pid) {
  return readdirSync(`/proc/${pid}/task`).reduce(
    (sum, thread) => sum + Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10) / 1e6,
    0,
  );
}

/** In ticks of 10 ms, but with the threads and children that have ended. */
export function totalCpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return 10 * fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
}

export function megabytesIn(folder) {
  const sizes = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)).size);
  return sizes.reduce((sum, size) => sum + size, 0) / 1e6;
}

/** The official client on a new server, with its tool list fetched. */
export async function connect(program) {
  const client = new Client({ name: 'bench', version: '1' });
  const transport = new StdioClientTransport({ ...program, stderr: 'ignore' });
  await client.connect(transport);
  const { tools } = await client.listTools();
  return {
    tools,
    pid: transport.pid,
    listTools: () => client.request({ method: 'tools/list' }),
    close: () => client.close(),
    async call(name, input) {
      const { content, isError } = await client.callTool({ name, arguments: input }, { timeout: 600_000 });
      const text = content.map((part) => part.text).join('\n');
      if (isError) throw new Error(`${name} failed: ${text}`);
      return text;
    },
  };
}
