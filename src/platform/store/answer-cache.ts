// Caches recent answers that never change, such as those about a commit.
import { CacheFile } from './cache-file.ts';

const KEPT = 2000;

export class AnswerCache {
  readonly #file: CacheFile;

  constructor(file: string) {
    this.#file = new CacheFile(file, 'create table if not exists answers (key text unique, json text)');
  }

  get(key: string): unknown {
    const row = this.#file.use((database) => database.prepare('select json from answers where key = ?').get(key));
    return row && JSON.parse(row.json);
  }

  /** If `replaces` is given, the answers whose key starts with it are dropped. */
  set(key: string, answer: unknown, replaces?: string): void {
    this.#file.use((database) => {
      if (replaces) database.prepare('delete from answers where instr(key, ?) = 1').run(replaces);
      database.prepare('replace into answers values (?, ?)').run(key, JSON.stringify(answer));
      database.prepare('delete from answers where rowid <= (select max(rowid) from answers) - ?').run(KEPT);
    });
  }

  close(): void {
    this.#file.close();
  }
}
