// Starts a program, never through a shell, and exchanges lines with it.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { LoreError, systemCode } from '../../core/errors.ts';

export interface Conversation {
  send(line: string): void;
  /** Fails with the reason if the program has ended. */
  receive(): Promise<string>;
}

/** The program is ended when `talk` is done, or the signal aborts. */
export async function withLineSession<Result>(
  program: string,
  args: readonly string[],
  options: { cwd: string; env: NodeJS.ProcessEnv; signal: AbortSignal },
  talk: (conversation: Conversation) => Promise<Result>,
): Promise<Result> {
  const child = spawn(program, args, { ...options, killSignal: 'SIGKILL', windowsHide: true });
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (part: string) => {
    if (stderr.length < 4000) stderr += part;
  });
  child.stdin.on('error', () => {});
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(systemCode(error) === 'ENOENT' ? `${program} was not found` : error.message));
    child.on('close', (status) => resolve(/^.*error.*$/im.exec(stderr)?.[0] ?? `it ended with status ${status}`));
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  try {
    return await talk({
      send: (line) => void child.stdin.write(`${line}\n`),
      async receive() {
        const next = await Promise.race([lines.next(), ended]);
        if (typeof next !== 'string' && !next.done) return next.value;
        throw new LoreError('program-failed', await ended);
      },
    });
  } finally {
    child.kill('SIGKILL');
    await ended;
  }
}
