// The list of one root's sessions and checkpoints. File contents are in the git repository beside it.
import { z } from 'zod';
import { LoreError, messageOf } from '../../core/errors.ts';
import { type Database, openDatabase, transaction } from './database.ts';

/**
 * Format 1 had one active session for all callers, and no agents, branches or commits. It is read without migration.
 */
const VERSION = 2;
const oid = z.string().regex(/^[0-9a-f]{40}$/);
const storedEntry = z.object({ kind: z.enum(['file', 'link', 'folder']), mode: z.int(), oid });
const storedChange = z.object({
  path: z.string(),
  before: storedEntry.optional(),
  after: storedEntry.optional(),
  movedFrom: z.string().optional(),
  /** What git's HEAD had at this path then, as "mode oid", or empty if it had nothing. */
  base: z.string().optional(),
});
const checkpoint = z.object({
  id: z.int(),
  session: z.int(),
  /** `park` takes a session's edits out of the files, and `resume` puts them back. `recovery` takes back an interrupted change. */
  kind: z.enum(['edit', 'undo', 'merge', 'discard', 'park', 'resume', 'recovery']),
  purpose: z.string(),
  time: z.number(),
  files: z.array(storedChange),
  undoes: z.int().optional(),
  /** Set for an undo that skipped some changes, because they were committed or no longer in the files. */
  partial: z.boolean().optional(),
  connection: z.string().optional(),
  agent: z.string().optional(),
  branch: z.string().optional(),
  score: z.number().optional(),
  objects: z.array(oid),
});
const session = z.object({
  id: z.int(),
  name: z.string(),
  /** The agent that started the session. */
  agent: z.string().optional(),
  /** The session that it was started in. */
  base: z.int().optional(),
  /** While its edits are out of the files: the checkpoint that took them out. */
  parkedBy: z.int().optional(),
  ended: z.object({ how: z.enum(['kept', 'discarded', 'merged']), time: z.number() }).optional(),
});
const connection = z.object({
  id: z.string(),
  agent: z.string(),
  /** Its active session. If absent, the default session is active. */
  session: z.int().optional(),
  /** The connection ends with this process. The command line's connection outlives its processes, and has none. */
  pid: z.int().optional(),
  /** The time of its last change. */
  time: z.number(),
});
const sessionsState = z.object({
  lastCheckpoint: z.int().default(0),
  lastSession: z.int().default(0),
  lastTime: z.number().default(0),
  sessions: z.array(session).default([]),
  connections: z.array(connection).default([]),
});
const pending = z.object({
  files: z.array(storedChange),
  /** What to record once all files are written. Format 1 did not keep it. */
  outcome: z.object({ state: sessionsState, checkpoints: z.array(checkpoint) }).optional(),
});
const state = sessionsState.extend({
  /** Counts writes, so that a plan can detect that it is out of date. */
  revision: z.int().default(0),
  bytes: z.number().default(0),
  /** Set before the first file is touched, and cleared when the checkpoint is recorded. */
  pending: pending.optional(),
});

/** The connection of the command line and the dashboard. */
export const USER_CONNECTION = 'user';

const stateOfAnyFormat = state
  .extend({ active: z.int().optional(), pending: z.union([pending, z.array(storedChange)]).optional() })
  .transform(({ active, pending: unfinished, ...rest }): LogState => {
    // The one active session of format 1 goes to the command line, and to the next library handle.
    const owners = [
      { id: USER_CONNECTION, agent: 'user' },
      { id: 'library/', agent: 'library', pid: 0 },
    ];
    return {
      ...rest,
      ...(active && { connections: owners.map((owner) => ({ ...owner, session: active, time: rest.lastTime })) }),
      pending: Array.isArray(unfinished) ? { files: unfinished } : unfinished,
    };
  });

export type StoredEntry = z.output<typeof storedEntry>;
export type StoredChange = z.output<typeof storedChange>;
export type Checkpoint = z.output<typeof checkpoint>;
export type Session = z.output<typeof session>;
export type Connection = z.output<typeof connection>;
export type LogState = z.output<typeof state>;

export const emptyState = (): LogState => state.parse({});

const TABLES = `
  create table if not exists state (id integer primary key, json text not null);
  create table if not exists checkpoints (id integer primary key, session integer not null, json text not null);
  pragma user_version = ${VERSION}`;

export class CheckpointLog {
  readonly #file: string;
  readonly #database: Database;

  constructor(file: string) {
    this.#file = file;
    this.#database = this.#reading(() => openDatabase(file, ''));
    const version = this.#reading(() => Number(this.#database.prepare('pragma user_version').get()?.user_version));
    if (version === 0) this.#writing(() => transaction(this.#database, () => this.#database.exec(TABLES)));
    if (version <= VERSION) return;
    this.close();
    throw new LoreError('bad-data', `A newer codelore wrote the checkpoints in ${file}. Upgrade to use them.`);
  }

  state(): LogState {
    return this.#rows(stateOfAnyFormat, 'select json from state')[0] ?? emptyState();
  }

  /** Returns the checkpoints, oldest first. Without `session`, it returns those of all sessions. */
  checkpoints(session?: number): Checkpoint[] {
    return session === undefined
      ? this.#rows(checkpoint, 'select json from checkpoints order by id')
      : this.#rows(checkpoint, 'select json from checkpoints where session = ? order by id', session);
  }

  /** Saves in one transaction. With `flush`, the data is on the disk before this returns. */
  save(next: LogState, { added = [] as Checkpoint[], removed = [] as Checkpoint[], flush = false } = {}): void {
    const database = this.#database;
    next.revision++;
    const write = (): void => {
      if (database.prepare('pragma user_version').get()?.user_version !== VERSION) database.exec(TABLES);
      database.prepare('insert or replace into state values (1, ?)').run(JSON.stringify(next));
      for (const row of added)
        database.prepare('insert into checkpoints values (?, ?, ?)').run(row.id, row.session, JSON.stringify(row));
      for (const { id } of removed) database.prepare('delete from checkpoints where id = ?').run(id);
    };
    this.#writing(() => {
      database.exec(`pragma synchronous = ${flush ? 'full' : 'normal'}`);
      transaction(database, write);
    });
  }

  /** Erases deleted rows from the file and its write-ahead log. */
  scrub(): void {
    this.#database.exec('vacuum; pragma wal_checkpoint(truncate)');
  }

  close(): void {
    try {
      // Moves everything into the main file, so that a copy of that file is complete.
      this.#database.exec('pragma wal_checkpoint(passive)');
    } catch {
      // On a full or read-only disk the rows stay in the write-ahead log, where the next reader finds them.
    }
    this.#database.close();
  }

  #writing(write: () => void): void {
    try {
      write();
    } catch (error) {
      throw this.#diskFailure(error);
    }
  }

  #diskFailure(cause: unknown): LoreError {
    const next = 'Check that its disk has free space and that the file can be written.';
    return new LoreError('write-failed', `${this.#file} cannot be written: ${messageOf(cause)}. ${next}`, { cause });
  }

  #rows<Row>(schema: z.ZodType<Row>, query: string, ...values: number[]): Row[] {
    return this.#reading(() =>
      this.#database
        .prepare(query)
        .all(...values)
        .map(({ json }) => schema.parse(JSON.parse(String(json)))),
    );
  }

  /** This is user data, so damage is reported and never repaired by starting afresh. */
  #reading<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      // SQLite needs to create two files beside the log even to read it.
      if (/disk is full|I\/O error|readonly|unable to open|ENOSPC|EROFS|EACCES/.test(messageOf(error)))
        throw this.#diskFailure(error);
      const why = error instanceof z.ZodError ? 'a record is malformed' : messageOf(error);
      throw new LoreError('bad-data', `${this.#file} cannot be read: ${why}. Restore it, or move its folder away.`);
    }
  }
}
