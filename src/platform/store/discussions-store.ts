// Reads and writes discussions. Each is replaced in one transaction with its words and links, so none is ever
// incomplete.
import { isDeepStrictEqual } from 'node:util';
import { type Digest, type Discussion, lastChange, passagesOf, refOf } from '../../core/discussion.ts';
import { wordsOf } from '../../core/words.ts';
import { type Database, transaction } from './database.ts';
import { openDiscussionsFile, scrub } from './discussions-file.ts';

type Value = string | number | null;
type LinkKind = 'commit' | 'subject' | 'path' | 'thread';

export interface Found {
  ref: string;
  parent: string;
  rank: number;
}

export interface Freshness {
  changedAt: string;
  /** The time of the fetch, by the forge's clock. Null if only the opening text is stored. */
  fetchedAt: string | null;
}

function linksOf({ pull, comments }: Discussion): [LinkKind, string | undefined][] {
  const commits = pull?.commits ?? [];
  const each = (kind: LinkKind, keys: (string | undefined)[]): [LinkKind, string | undefined][] =>
    keys.map((key) => [kind, key]);
  const [subjects, threads] = [commits.map(({ subject }) => subject), comments.map(({ path }) => path)];
  return [
    ...each('commit', [pull?.mergeCommit, pull?.squashCommit, pull?.head, ...commits.map(({ hash }) => hash)]),
    ...each('subject', subjects),
    ...each('path', pull?.paths ?? []),
    ...each('thread', threads),
  ];
}

const indexed = (text: string): string => wordsOf(text).join(' ');
/** Only letters and digits are kept, so the text cannot contain an FTS operator. */
const phrase = (text: string): string => `"${wordsOf(text).slice(0, 20).join(' ')}"`;
const MATCHING = 'from words join passages on passages.id = words.rowid where words match ?';

export class DiscussionStore {
  readonly #database: Database;
  readonly #statements = new Map<string, ReturnType<Database['prepare']>>();
  readonly #changes = new Map<string, 'added' | 'updated' | 'removed'>();

  constructor(file: string) {
    this.#database = openDiscussionsFile(file);
  }

  close(): void {
    this.#database.close();
  }

  atomically<Result>(work: () => Result): Result {
    return this.#database.isTransaction ? work() : transaction(this.#database, work);
  }

  state<State>(key: string): State | undefined {
    return this.#json('select value from state where key = ?', key);
  }

  setState(key: string, value: unknown): void {
    this.#rows('replace into state values (?, ?)', key, JSON.stringify(value));
  }

  get(ref: string): Discussion | undefined {
    return this.#json('select data from discussions where ref = ?', ref);
  }

  freshness(ref: string): Freshness | undefined {
    const sql = 'select changed_at as changedAt, fetched_at as fetchedAt from discussions where ref = ?';
    return this.#rows<Freshness>(sql, ref)[0];
  }

  /** Returns the most recently changed first. */
  refs(): string[] {
    return this.#column('select ref from discussions order by changed_at desc, ref');
  }

  parentOf(ref: string): string | undefined {
    return this.#column('select parent from passages where ref = ?', ref)[0];
  }

  linked(kind: LinkKind, key: string): string[] {
    return this.#column('select parent from links where kind = ? and key = ?', kind, key);
  }

  /** The paths that pull requests changed or were reviewed on. */
  paths(): { key: string; parent: string }[] {
    return this.#rows("select key, parent from links where kind in ('path', 'thread')");
  }

  /** The passages that hold this word, in any inflection. A higher rank is better. */
  find(word: string): Found[] {
    return this.#rows(`select ref, parent, -bm25(words, 3, 1) as rank ${MATCHING}`, phrase(word));
  }

  /** Counts the discussions that contain this phrase, up to `most`. */
  uses(text: string, most: number): number {
    return this.#column(`select distinct parent ${MATCHING} limit ?`, phrase(text), most).length;
  }

  counts(): Record<'discussions' | 'passages' | 'pending', number> {
    const of = (table: string): number => Number(this.#column(`select count(*) from ${table}`)[0]);
    return { discussions: of('discussions'), passages: of('passages'), pending: of('pending') };
  }

  /** How many discussions have changed since this was opened. */
  changes(): Record<'added' | 'updated' | 'removed', number> {
    const counts = { added: 0, updated: 0, removed: 0 };
    for (const change of this.#changes.values()) counts[change]++;
    return counts;
  }

  put(discussion: Discussion, fetchedAt: string | null): void {
    const ref = refOf(discussion);
    this.atomically(() => {
      if (this.isPurged(ref)) return;
      const before = this.get(ref);
      const data = JSON.stringify(discussion);
      const upsert = `insert into discussions values (?, ?, ?, ?) on conflict do update
        set changed_at = excluded.changed_at, fetched_at = excluded.fetched_at, data = excluded.data`;
      this.#rows(upsert, ref, lastChange(discussion), fetchedAt, data);
      if (fetchedAt) this.#rows('delete from pending where ref = ?', ref);
      if (isDeepStrictEqual(before, JSON.parse(data))) return;
      if (!this.#changes.has(ref)) this.#changes.set(ref, before ? 'updated' : 'added');
      for (const table of ['passages', 'links']) this.#rows(`delete from ${table} where parent = ?`, ref);
      for (const { ref: own, comment } of passagesOf(discussion)) {
        this.#rows('delete from passages where ref = ?', own);
        this.#rows('insert into passages (ref, parent) values (?, ?)', own, ref);
        const [title, body] = comment ? ['', comment.body] : [discussion.title, discussion.body];
        const sql = 'insert into words (rowid, title, body) values (last_insert_rowid(), ?, ?)';
        this.#rows(sql, indexed(title), indexed(body));
      }
      for (const [kind, key] of linksOf(discussion))
        if (key) this.#rows('insert or ignore into links values (?, ?, ?)', kind, key, ref);
    });
  }

  remove(ref: string): void {
    this.atomically(() => {
      if (this.freshness(ref)) this.#changes.set(ref, 'removed');
      for (const table of ['discussions', 'pending']) this.#rows(`delete from ${table} where ref = ?`, ref);
    });
  }

  digest(ref: string): Digest | undefined {
    return this.#json('select data from digests where ref = ?', ref);
  }

  setDigest(ref: string, digest: Digest): void {
    this.#rows('replace into digests select ref, ? from discussions where ref = ?', JSON.stringify(digest), ref);
  }

  /** Notes that a discussion has to be fetched. */
  queue(ref: string, changedAt: string): void {
    if (!this.isPurged(ref))
      this.#rows('insert into pending (ref, changed_at) values (?, ?) on conflict do nothing', ref, changedAt);
  }

  /** Queues every discussion, and starts every feed again. */
  queueAll(): void {
    this.#rows('insert or ignore into pending (ref, changed_at) select ref, changed_at from discussions');
    this.#rows("delete from state where key like 'feed:%'");
  }

  /** A discussion that keeps failing goes last, so that it does not block the others. */
  queued(): string[] {
    return this.#column('select ref from pending order by failures, changed_at desc');
  }

  noteFailure(ref: string): void {
    this.#rows('update pending set failures = failures + 1 where ref = ?', ref);
  }

  isPurged(ref: string): boolean {
    return this.#column('select ref from purged where ref = ?', ref).length > 0;
  }

  purged(): string[] {
    return this.#column('select ref from purged order by ref');
  }

  /** Removes the discussions and prevents them from being stored again. Call `scrub` afterwards. */
  removePermanently(refs: readonly string[]): void {
    this.atomically(() => {
      for (const ref of refs) {
        this.remove(ref);
        this.#rows('replace into purged values (?)', ref);
      }
    });
  }

  /** Call `scrub` afterwards. */
  clear(tables: readonly ('discussions' | 'pending' | 'state' | 'purged')[]): void {
    this.atomically(() => {
      for (const table of tables) this.#rows(`delete from ${table}`);
    });
  }

  scrub(): void {
    scrub(this.#database);
  }

  #rows<Row>(sql: string, ...values: Value[]): Row[] {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement.all(...values) as Row[];
  }

  #column(sql: string, ...values: Value[]): string[] {
    return this.#rows<Record<string, string>>(sql, ...values).flatMap((row) => Object.values(row));
  }

  #json<Parsed>(sql: string, key: string): Parsed | undefined {
    const [text] = this.#column(sql, key);
    return text === undefined ? undefined : JSON.parse(text);
  }
}
