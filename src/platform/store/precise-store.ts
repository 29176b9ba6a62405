// The references that were imported from a compiler's index, by the path and content of the file that makes them.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { CacheFile } from './cache-file.ts';
import { transaction } from './database.ts';

export interface PreciseRow {
  path: string;
  /** A hash of the file's content. */
  key: string;
  json: string;
}

/** Older contents of a file are kept, for other branches and worktrees. */
const KEPT_PER_PATH = 4;
const SCHEMA = `create table if not exists files (path text, key text, json text, unique (path, key));
  create table if not exists state (version text)`;

export class PreciseStore {
  readonly #file: CacheFile;

  constructor(file: string) {
    this.#file = new CacheFile(file, SCHEMA);
  }

  /** Changes with every import, whichever process makes it. Absent if nothing is imported. */
  version(): string | undefined {
    if (!existsSync(this.#file.file)) return undefined;
    return this.#file.use((database) => database.prepare('select version from state').get()?.version);
  }

  get(path: string, key: string): string | undefined {
    return this.#file.use(
      (database) => database.prepare('select json from files where path = ? and key = ?').get(path, key)?.json,
    );
  }

  save(rows: readonly PreciseRow[]): void {
    this.#file.use((database) =>
      transaction(database, () => {
        const put = database.prepare('replace into files values (?, ?, ?)');
        const trim = database.prepare(
          'delete from files where rowid in (select rowid from files where path = ? order by rowid desc limit -1 offset ?)',
        );
        for (const { path, key, json } of rows) {
          put.run(path, key, json);
          trim.run(path, KEPT_PER_PATH);
        }
        database.exec('delete from state');
        database.prepare('insert into state values (?)').run(randomUUID());
      }),
    );
  }

  clear(): void {
    this.#file.use((database) => transaction(database, () => database.exec('delete from files; delete from state')));
  }

  close(): void {
    this.#file.close();
  }
}
