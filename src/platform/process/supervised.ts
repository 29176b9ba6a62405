// Runs a project's command with no input, keeps the start and the end of its output, and ends all that it started.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { LoreError, messageOf } from '../../core/errors.ts';
import { HeadAndTail } from '../../core/head-and-tail.ts';

export interface Supervision {
  cwd: string;
  env: NodeJS.ProcessEnv;
  milliseconds: number;
  signal: AbortSignal;
}

export interface Ending {
  /** Null if a signal ended it. */
  status: number | null;
  killedBy?: string;
  timedOut: boolean;
  /** Standard output and standard error, in the order in which they came. */
  output: string;
  bytes: number;
}

const KEPT_BYTES = 1_000_000;
const GRACE_MS = 500;
const IS_WINDOWS = process.platform === 'win32';

/** The leaders of the process groups that must not outlive this process. */
const leaders = new Set<number>();

/** These block for a moment, since they also have to work while the process exits. */
const system = (program: string, ...args: string[]): string =>
  String(spawnSync(program, args, { cwd: dirname(process.execPath), windowsHide: true, timeout: 3000 }).stdout ?? '');

/** A child may have moved to a group of its own, where a signal to the command's group misses it. */
function withDescendants(pids: Iterable<number>): Set<number> {
  const family = new Set(pids);
  if (IS_WINDOWS || family.size === 0) return family;
  const listing = system('ps', '-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=');
  const rows = listing.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  for (const member of family)
    for (const [own, parent, group] of rows) if (own && (parent === member || group === member)) family.add(own);
  return family;
}

function signalGroups(pids: Iterable<number>, signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      if (IS_WINDOWS) system('taskkill', '/pid', String(pid), '/t', '/f');
      else process.kill(-pid, signal);
    } catch {
      // It has ended, or leads no group.
    }
  }
}

process.once('exit', () => signalGroups(withDescendants(leaders), 'SIGKILL'));

async function endTree(pid: number, exited: Promise<unknown>): Promise<void> {
  const family = withDescendants([pid]);
  for (const member of family) leaders.add(member);
  signalGroups(family, 'SIGTERM');
  await Promise.race([exited, sleep(GRACE_MS)]);
  if (!IS_WINDOWS) signalGroups(family, 'SIGKILL');
  for (const member of family) leaders.delete(member);
}

/** `program` is an absolute path. A cancelled call throws, once the processes have ended. */
export async function supervise(program: string, args: readonly string[], options: Supervision): Promise<Ending> {
  const { cwd, env, milliseconds, signal } = options;
  signal.throwIfAborted();
  // A session of its own also keeps the command away from the terminal in which the user approves.
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: !IS_WINDOWS,
    windowsHide: true,
  });
  const { pid } = child;
  if (pid === undefined) {
    const [cause] = await once(child, 'error');
    throw new LoreError(
      'program-failed',
      `${program} could not start: ${messageOf(cause)}. Check that it is installed.`,
    );
  }
  const kept = new HeadAndTail(KEPT_BYTES);
  leaders.add(pid);
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (part: Buffer) => kept.add(part));
  const exited = new Promise<'exited'>((resolve) =>
    child.once('exit', resolve.bind(null, 'exited')).on('error', () => {}),
  );
  const closed = new Promise((resolve) => child.once('close', resolve));

  const over = new AbortController();
  const limit = sleep(milliseconds, 'timeout', { signal: AbortSignal.any([signal, over.signal]) }).catch(
    () => 'cancelled',
  );
  const first = await Promise.race([exited, limit]);
  over.abort();
  if (first !== 'exited') await endTree(pid, exited);
  await exited;
  if (!IS_WINDOWS) signalGroups([pid], 'SIGKILL');
  leaders.delete(pid);
  // A daemon that escaped the process group may hold the pipes open indefinitely.
  await Promise.race([closed, sleep(2 * GRACE_MS, undefined, { ref: false })]);
  child.stdout?.destroy();
  child.stderr?.destroy();
  signal.throwIfAborted();
  const killedBy = child.signalCode ?? undefined;
  return { status: child.exitCode, killedBy, timedOut: first === 'timeout', output: kept.text(), bytes: kept.bytes };
}
