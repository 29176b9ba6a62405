// The SQLite file of synced discussions. It is user data, so it is never deleted to repair it. A newer format is
// refused.
import { closeSync, existsSync, openSync } from 'node:fs';
import { LoreError, messageOf } from '../../core/errors.ts';
import { isOutOfSpace, writeFailure } from '../files/write.ts';
import { type Database, openDatabase, transaction } from './database.ts';

/** Step N takes a file from format N to N + 1. A released step never changes. */
const MIGRATIONS = [
  `create table state (key text primary key, value text not null);
  create table discussions (ref text primary key, changed_at text not null, fetched_at text, data text not null);
  create index discussions_by_change on discussions (changed_at);
  create table passages (
    id integer primary key, ref text not null unique, parent text not null references discussions on delete cascade);
  create index passages_by_parent on passages (parent);
  create virtual table words using fts5 (title, body, content = '', contentless_delete = 1, tokenize = porter);
  create trigger passage_deleted after delete on passages begin delete from words where rowid = old.id; end;
  create table links (
    kind text, key text, parent text references discussions on delete cascade, primary key (kind, key, parent))
    without rowid;
  create index links_by_parent on links (parent);
  create table digests (ref text primary key references discussions on delete cascade, data text not null);
  create table pending (ref text primary key, changed_at text not null, failures integer not null default 0);
  create table purged (ref text primary key);`,
];

export function openDiscussionsFile(file: string): Database {
  let database: Database | undefined;
  try {
    // SQLite gives its side files the mode of this one.
    if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
    const opened = openDatabase(
      file,
      'pragma secure_delete = on; pragma foreign_keys = on; pragma synchronous = normal',
    );
    database = opened;
    const format = (): number => Number(opened.prepare('pragma user_version').get()?.user_version);
    if (format() > MIGRATIONS.length)
      throw new LoreError('bad-data', `${file} was written by a newer codelore. Upgrade codelore to read it.`);
    if (format() < MIGRATIONS.length)
      transaction(opened, () =>
        opened.exec(`${MIGRATIONS.slice(format()).join('')} pragma user_version = ${MIGRATIONS.length}`),
      );
    return opened;
  } catch (cause) {
    database?.close();
    if (cause instanceof LoreError) throw cause;
    if (isOutOfSpace(cause)) throw writeFailure(file, cause);
    const next = 'Restore it from a backup, or move it away and run `codelore sync`.';
    throw new LoreError('bad-data', `${file} cannot be opened: ${messageOf(cause)}. ${next}`, { cause });
  }
}

/** Leaves no deleted text in the full-text index, in free pages or in the write-ahead log. */
export function scrub(database: Database): void {
  database.exec("insert into words (words) values ('optimize'); vacuum");
  if (database.prepare('pragma wal_checkpoint(truncate)').get()?.busy)
    throw new LoreError('conflict', 'It is deleted, but another process keeps a copy of it on disk. Purge it again.');
}
