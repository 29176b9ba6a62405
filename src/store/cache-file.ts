// A database that can always be rebuilt: a damaged one is deleted, and the next use starts afresh.
import { rmSync } from 'node:fs';
import { LoreError, messageOf } from '../core/errors.ts';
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
      this.#disconnect();
      for (const ending of ['-wal', '-shm', '']) rmSync(this.file + ending, { force: true });
      return work(this.#open());
    } catch (error) {
      throw this.#failure(error);
    }
  }

  close(): void {
    this.#closed = true;
    this.#disconnect();
  }

  #open(): Database {
    if (this.#closed) throw new LoreError('closed', 'This project was closed. Open it again.');
    this.#database ??= openDatabase(this.file, `pragma synchronous = normal; ${this.#schema}`);
    return this.#database;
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
