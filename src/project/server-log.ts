// A log of the calls and errors of stdio servers, whose own output most clients hide. It holds no answers, and no
// arguments except those that an error names.
import { createHash } from 'node:crypto';
import { mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ownFolders } from '../platform/config/folders.ts';
import { appendLines } from '../platform/files/append.ts';
import { oneVisibleLine } from './policy/visible.ts';

const MAX_BYTES = 500_000;

/** The current log and the previous one. Servers that found no project share a log. */
export function serverLogFiles(root: string | undefined): [current: string, previous: string] {
  const name = root ? createHash('sha256').update(root).digest('hex').slice(0, 16) : 'no-project';
  const file = join(ownFolders().cache, 'logs', `${name}.log`);
  return [file, `${file}.1`];
}

export function writeServerLog(root: string | undefined, text: string): void {
  const [file, previous] = serverLogFiles(root);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) renameSync(file, previous);
    appendLines(file, `${new Date().toISOString()} [${process.pid}] ${oneVisibleLine(text, 500)}`);
  } catch {
    // A full or read-only disk must not fail the call.
  }
}
