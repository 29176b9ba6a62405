// The list of one root's sessions and checkpoints. File contents are in the git repository beside it.
import { z } from 'zod';
import { LoreError, messageOf } from '../../core/errors.ts';
import { type Database, openDatabase, transaction } from './database.ts';

const VERSION = 1;
const oid = z.string().regex(/^[0-9a-f]{40}$/);
const storedEntry = z.object({ kind: z.enum(['file', 'link', 'folder']), mode: z.int(), oid });
const storedChange = z.object({
  path: z.string(),
  before: storedEntry.optional(),
  after: storedEntry.optional(),
  movedFrom: z.string().optional(),
});
const checkpoint = z.object({
  id: z.int(),
  session: z.int(),
  /** `park` takes a session's edits out of the files, and `resume` puts them back. */
  kind: z.enum(['edit', 'undo', 'merge', 'discard', 'park', 'resume']),
  purpose: z.string(),
  time: z.number(),
  files: z.array(storedChange),
  undoes: z.int().optional(),
  score: z.number().optional(),
  objects: z.array(oid),
});
const session = z.object({
  id: z.int(),
  name: z.string(),
  /** The session that it was started in. */
  base: z.int().optional(),
  /** While its edits are out of the files: the checkpoint that took them out. */
  parkedBy: z.int().optional(),
  ended: z.object({ how: z.enum(['kept', 'discarded', 'merged']), time: z.number() }).optional(),
});
const state = z.object({
  /** Counts writes, so that a plan can tell whether it still holds. */
  revision: z.int().default(0),
  lastCheckpoint: z.int().default(0),
  lastSession: z.int().default(0),
  lastTime: z.number().default(0),
  active: z.int().optional(),
  sessions: z.array(session).default([]),
  bytes: z.number().default(0),
  /** Set before the first file is touched, and cleared when the checkpoint is recorded. */
  pending: z.array(storedChange).optional(),
});

export type StoredEntry = z.output<typeof storedEntry>;
export type StoredChange = z.output<typeof storedChange>;
export type Checkpoint = z.output<typeof checkpoint>;
export type Session = z.output<typeof session>;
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
    const version = Number(this.#database.prepare('pragma user_version').get()?.user_version);
    if (version === 0) transaction(this.#database, () => this.#database.exec(TABLES));
    if (version <= VERSION) return;
    this.close();
    throw new LoreError('bad-data', `A newer codelore wrote the checkpoints in ${file}. Upgrade to use them.`);
  }

  state(): LogState {
    return this.#rows(state, 'select json from state')[0] ?? emptyState();
  }

  /** Oldest first; without `session`, those of all sessions. */
  checkpoints(session?: number): Checkpoint[] {
    return session === undefined
      ? this.#rows(checkpoint, 'select json from checkpoints order by id')
      : this.#rows(checkpoint, 'select json from checkpoints where session = ? order by id', session);
  }

  /** All or nothing. With `flush`, it is on the disk before this returns. */
  save(next: LogState, { added = [] as Checkpoint[], removed = [] as Checkpoint[], flush = false } = {}): void {
    const database = this.#database;
    next.revision++;
    database.exec(`pragma synchronous = ${flush ? 'full' : 'normal'}`);
    transaction(database, () => {
      database.prepare('insert or replace into state values (1, ?)').run(JSON.stringify(next));
      for (const row of added)
        database.prepare('insert into checkpoints values (?, ?, ?)').run(row.id, row.session, JSON.stringify(row));
      for (const { id } of removed) database.prepare('delete from checkpoints where id = ?').run(id);
    });
  }

  /** Makes removed rows leave the file and its log. */
  scrub(): void {
    this.#database.exec('vacuum; pragma wal_checkpoint(truncate)');
  }

  close(): void {
    // Leaves all in the one file, for whoever copies it.
    this.#database.exec('pragma wal_checkpoint(passive)');
    this.#database.close();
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
      const why = error instanceof z.ZodError ? 'a record is malformed' : messageOf(error);
      throw new LoreError('bad-data', `${this.#file} cannot be read: ${why}. Restore it, or move its folder away.`);
    }
  }
}
