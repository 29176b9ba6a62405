// Stores facts by file content, and the content that each root's files last had.
import { CacheFile } from './cache-file.ts';
import { transaction } from './database.ts';

export interface LoadedRow {
  key: string;
  summary: string;
  terms: Int32Array;
  chunks: Int32Array;
  outline: string;
}

/** These columns stay on disk until they are asked for. */
export interface FactsRow extends LoadedRow {
  cards: string;
  links: string;
}

export interface Stamped {
  stamp: string;
  key: string;
}

const SCHEMA = `
create table if not exists facts (key text not null unique, summary text, terms blob, chunks blob, outline text, cards text, links text);
create table if not exists files (root text, path text, stamp text, key text, primary key (root, path)) without rowid;`;

const AMONG = 'key in (select value from json_each(?))';
/** Facts that no root uses are kept for other branches and revisions, up to this many plus twice the number in use. */
const SPARE_FACTS = 2000;

const bytesOf = (numbers: Int32Array): Uint8Array =>
  new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
const numbersOf = (bytes: Uint8Array): Int32Array => new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);

export class FactsStore {
  readonly #cache: CacheFile;
  readonly #root: string;

  constructor(file: string, root: string) {
    this.#cache = new CacheFile(file, SCHEMA);
    this.#root = root;
  }

  load(keys: readonly string[]): LoadedRow[] {
    if (keys.length === 0) return [];
    const sql = `select key, summary, terms, chunks, outline from facts where ${AMONG}`;
    return this.#cache
      .use((database) => database.prepare(sql).all(JSON.stringify(keys)))
      .map((row) => ({ ...row, terms: numbersOf(row.terms), chunks: numbersOf(row.chunks) }));
  }

  detail(key: string, column: Exclude<keyof FactsRow, keyof LoadedRow>): string | undefined {
    return this.#cache.use(
      (database) => database.prepare(`select ${column} from facts where key = ?`).get(key)?.[column],
    );
  }

  save(rows: readonly FactsRow[]): void {
    this.#cache.use((database) => {
      const insert = database.prepare('insert or ignore into facts values (?, ?, ?, ?, ?, ?, ?)');
      transaction(database, () => {
        for (const { key, summary, terms, chunks, outline, cards, links } of rows) {
          insert.run(key, summary, bytesOf(terms), bytesOf(chunks), outline, cards, links);
        }
      });
    });
  }

  loadStamps(): Map<string, Stamped> {
    const sql = 'select path, stamp, key from files where root = ?';
    const rows: (Stamped & { path: string })[] = this.#cache.use((database) => database.prepare(sql).all(this.#root));
    return new Map(rows.map(({ path, stamp, key }) => [path, { stamp, key }]));
  }

  /** A path without a stamp was deleted. */
  saveStamps(changes: ReadonlyMap<string, Stamped | undefined>): void {
    if (changes.size === 0) return;
    this.#cache.use((database) => {
      const put = database.prepare('insert or replace into files values (?, ?, ?, ?)');
      const drop = database.prepare('delete from files where root = ? and path = ?');
      transaction(database, () => {
        for (const [path, stamped] of changes) {
          if (stamped) put.run(this.#root, path, stamped.stamp, stamped.key);
          else drop.run(this.#root, path);
        }
      });
    });
  }

  /**
   * Forgets roots that no longer exist and the oldest unused facts. The `held` facts, such as a revision's, are kept.
   */
  prune(exists: (root: string) => boolean, held: readonly string[]): void {
    this.#cache.use((database) => {
      for (const { root } of database.prepare('select distinct root from files').all()) {
        if (!exists(root)) database.prepare('delete from files where root = ?').run(root);
      }
      const spare = `select rowid from facts where key not in (select key from files)
        order by rowid desc limit -1 offset ${SPARE_FACTS} + 2 * (select count(*) from files)`;
      database.prepare(`delete from facts where rowid in (${spare}) and not ${AMONG}`).run(JSON.stringify(held));
      database.exec('pragma incremental_vacuum');
    });
  }

  clear(): void {
    this.#cache.use((database) => transaction(database, () => database.exec('delete from facts; delete from files')));
  }

  close(): void {
    this.#cache.close();
  }
}
