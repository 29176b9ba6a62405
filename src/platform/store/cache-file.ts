// A database that can always be rebuilt: a damaged one is deleted, and the next use starts afresh.
import { existsSync, rmSync, statSync } from 'node:fs';
import { LoreError, messageOf } from '../../core/errors.ts';
import { type Database, openDatabase } from './database.ts';

export class CacheFile {
  readonly file: string;
  readonly #schema: string;
  #database: Database | undefined;
  #closed = false;

  constructor(file: string, schema: string) {
    this.file = file;
    this.#schema = schema;
  }

  use<Result>(work: (database: Database) => Result): Result {
    try {
      return work(this.#open());
    } catch (error) {
      if (!/malformed|not a database|no such table/.test(messageOf(error))) throw this.#failure(error);
    }
    try {
      this.#delete();
      return work(this.#open());
    } catch (error) {
      throw this.#failure(error);
    }
  }

  close(): void {
    this.#closed = true;
    try {
      // The driver closes a connection only when its last statement is collected, so the log is checkpointed now.
      this.#database?.exec('pragma busy_timeout = 0; pragma wal_checkpoint(truncate)');
    } catch {
      // The write-ahead log stays, and the next use reads it.
    }
    this.#disconnect();
  }

  #open(): Database {
    if (this.#closed) throw new LoreError('closed', 'This project was closed. Open it again.');
    if (this.#database) return this.#database;
    // A file that was emptied under another connection stays locked by it.
    if (existsSync(`${this.file}-shm`) && statSync(this.file, { throwIfNoEntry: false })?.size === 0) this.#delete();
    this.#database = openDatabase(this.file, `pragma synchronous = normal; ${this.#schema}`);
    return this.#database;
  }

  #delete(): void {
    this.#disconnect();
    for (const ending of ['-wal', '-shm', '']) rmSync(this.file + ending, { force: true });
  }

  #disconnect(): void {
    this.#database?.close();
    this.#database = undefined;
  }

  #failure(cause: unknown): LoreError {
    if (cause instanceof LoreError) return cause;
    const next = 'Free some space, or set CODELORE_HOME to a folder that you can write to.';
    return new LoreError('cache-failed', `The cache ${this.file} failed: ${messageOf(cause)}. ${next}`, { cause });
  }
}
