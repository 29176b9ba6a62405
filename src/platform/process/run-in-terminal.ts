// Runs another program in this terminal until it ends.
import { once } from 'node:events';
import { constants } from 'node:os';
import spawn from 'cross-spawn';
import { LoreError, messageOf } from '../../core/errors.ts';

/** `program` is an absolute path. Returns the exit status as a shell would report it. */
export async function runInTerminal(
  program: string,
  args: readonly string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
): Promise<number> {
  const child = spawn(program, args, { ...options, stdio: 'inherit' });
  // The terminal sends Ctrl+C to the program too, which decides what it means.
  const relay = (signal: NodeJS.Signals): unknown => signal !== 'SIGINT' && child.kill(signal);
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  for (const signal of signals) process.on(signal, relay);
  try {
    await once(child, 'exit');
    return child.exitCode ?? 128 + constants.signals[child.signalCode ?? 'SIGTERM'];
  } catch (error) {
    throw new LoreError('program-failed', `${program} could not start: ${messageOf(error)}. Install it again.`);
  } finally {
    for (const signal of signals) process.off(signal, relay);
  }
}
