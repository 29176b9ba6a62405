// Opens SQLite files that several processes share.
//
// The other files in this folder build the individual stores on it. Caches (cache-file.ts, cache-folders.ts) are
// deleted and rebuilt if they are damaged. User data, such as checkpoints and discussions, never is. lock.ts uses
// SQLite's file lock as a lock between processes.
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { messageOf } from '../../core/errors.ts';

export type Database = DatabaseSyncInstance;

const BUSY_MS = 15_000;

export function isBusy(error: unknown): boolean {
  return /database (?:table )?is locked|locking protocol/.test(messageOf(error));
}

export function connect(file: string, timeout = BUSY_MS): Database {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  return new DatabaseSync(file, { timeout });
}

/**
 * Readers of a database in WAL mode share side files, which cannot be made in a read-only folder. If there are none,
 * no process has it open and the main file holds everything, so it can be read without them.
 */
function openInReadOnlyFolder(file: string, error: unknown): Database {
  const isReadOnly = /unable to open database|readonly database/.test(messageOf(error));
  if (!isReadOnly || !statSync(file, { throwIfNoEntry: false })?.size || existsSync(`${file}-wal`)) throw error;
  return new DatabaseSync(`${pathToFileURL(file).href}?immutable=1`, { readOnly: true });
}

/** `setup` is SQL that is safe to repeat. */
export function openDatabase(file: string, setup: string): Database {
  const database = connect(file);
  const deadline = Date.now() + BUSY_MS;
  for (;;) {
    try {
      // Only a new file takes this setting, and on any other it would wait for the write lock.
      if (!statSync(file, { throwIfNoEntry: false })?.size) database.exec('pragma auto_vacuum = incremental');
      database.exec(`pragma journal_mode = wal; pragma journal_size_limit = 8000000; ${setup}`);
      return database;
    } catch (error) {
      // The switch to WAL does not wait for a lock as other statements do.
      if (isBusy(error) && Date.now() < deadline) continue;
      database.close();
      return openInReadOnlyFolder(file, error);
    }
  }
}

/** Takes the write lock first, so that it waits for other writers instead of failing midway. */
export function transaction<Result>(database: Database, work: () => Result): Result {
  database.exec('begin immediate');
  try {
    const result = work();
    database.exec('commit');
    return result;
  } catch (error) {
    if (database.isTransaction) database.exec('rollback');
    throw error;
  }
}
