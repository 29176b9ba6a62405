// One model's vectors, keyed by a hash of the embedded text.
import { CacheFile } from './cache-file.ts';
import { transaction } from './database.ts';

export interface StoredVector {
  key: number;
  vector: Uint8Array;
}

export class VectorStore {
  readonly #cache: CacheFile;

  constructor(file: string) {
    this.#cache = new CacheFile(
      file,
      'create table if not exists vectors (key integer primary key, vector blob not null)',
    );
  }

  load(keys: readonly number[]): StoredVector[] {
    const sql = 'select key, vector from vectors where key in (select value from json_each(?))';
    return keys.length === 0 ? [] : this.#cache.use((database) => database.prepare(sql).all(JSON.stringify(keys)));
  }

  save(vectors: readonly StoredVector[]): void {
    this.#cache.use((database) => {
      const insert = database.prepare('insert or ignore into vectors values (?, ?)');
      transaction(database, () => {
        for (const { key, vector } of vectors) insert.run(key, vector);
      });
    });
  }

  /** Once the file holds `limit` vectors, drops all but the live ones. */
  prune(live: () => readonly number[], limit: number): void {
    this.#cache.use((database) => {
      const { stored } = database.prepare('select count(*) as stored from vectors').get();
      if (stored < limit) return;
      database
        .prepare('delete from vectors where key not in (select value from json_each(?))')
        .run(JSON.stringify(live()));
      database.exec('pragma incremental_vacuum');
    });
  }

  close(): void {
    this.#cache.close();
  }
}
