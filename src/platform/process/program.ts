// Starts another program, never through a shell, and collects what it prints.
import { type ChildProcess, spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { LoreError, systemCode } from '../../core/errors.ts';

export interface ProgramOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  signal?: AbortSignal;
  /** The program is stopped once it has printed this much. */
  maxBytes?: number;
}

export interface Output {
  status: number | null;
  stdout: Buffer;
  stderr: string;
  /** Whether `maxBytes` was reached. */
  cut: boolean;
}

const running = new Set<ChildProcess>();
process.once('exit', () => {
  for (const child of running) child.kill('SIGKILL');
});

export function runProgram(program: string, args: readonly string[], options: ProgramOptions = {}): Promise<Output> {
  // Windows looks for a program in the working folder first, so by default that is never a repository.
  const { cwd = dirname(process.execPath), env, input, signal, maxBytes = 400_000_000 } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env, signal, windowsHide: true });
    const parts: Buffer[] = [];
    let bytes = 0;
    let stderr = '';
    running.add(child);
    child.stdout.on('data', (part: Buffer) => {
      if (bytes <= maxBytes) parts.push(part);
      bytes += part.length;
      if (bytes > maxBytes) child.kill('SIGKILL');
    });
    child.stderr.setEncoding('utf8').on('data', (part: string) => {
      if (stderr.length < 4000) stderr += part;
    });
    // A program may exit without reading all its input. Its exit status says whether it failed.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) => {
      const why = systemCode(error) === 'ENOENT' ? 'it was not found. Install it and put it on PATH' : error.message;
      const failure = new LoreError('program-failed', `${program} could not run: ${why}.`, { cause: error });
      reject(signal?.aborted ? signal.reason : failure);
    });
    child.on('close', (status, stoppedBy) => {
      running.delete(child);
      // The system ends a program that exceeds the limit on file sizes before it can say why.
      if (stoppedBy === 'SIGXFSZ') stderr += 'File too large. Raise the limit on file sizes.';
      resolve({ status, stdout: Buffer.concat(parts).subarray(0, maxBytes), stderr, cut: bytes > maxBytes });
    });
  });
}
