// A lock between processes. It is SQLite's own file lock, so the system frees it when its holder dies.
import { truncateSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/errors.ts';
import { connect, isBusy } from './database.ts';

/** Returns the function that releases the lock, or undefined if another process holds it. */
export function tryLock(file: string): (() => void) | undefined {
  const database = connect(file, 0);
  try {
    database.exec('pragma journal_mode = memory; begin immediate');
    return () => database.close();
  } catch (error) {
    database.close();
    if (/not a database/.test(messageOf(error))) truncateSync(file);
    else if (!isBusy(error)) throw error;
    return undefined;
  }
}

export async function withLock<Result>(
  file: string,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  for (;;) {
    const release = tryLock(file);
    if (release) return work().finally(release);
    await sleep(15, undefined, { signal });
  }
}

/** Runs background work in only one of several processes. If that one dies, the next takes over. */
export async function shareWork(
  file: string,
  work: () => Promise<void>,
  isDone: () => boolean,
  signal: AbortSignal,
): Promise<void> {
  do {
    const release = tryLock(file);
    if (release) return work().finally(release);
    await sleep(300, undefined, { signal, ref: false });
  } while (!isDone());
}
