// The latest tool calls of all of a repository's servers. Losing them does no harm, so they are kept with the cache.
import { CacheFile } from './cache-file.ts';

const KEPT = 1000;

export class CallLog<Entry extends object> {
  readonly #file: CacheFile;

  constructor(file: string) {
    this.#file = new CacheFile(file, 'create table if not exists calls (number integer primary key, json text)');
  }

  /** Returns the entry's number. */
  add(entry: Entry): number {
    return this.#file.use((database) => {
      const { lastInsertRowid } = database.prepare('insert into calls (json) values (?)').run(JSON.stringify(entry));
      const number = Number(lastInsertRowid);
      database.prepare('delete from calls where number <= ?').run(number - KEPT);
      return number;
    });
  }

  /**
   * Returns the later entries, oldest first. A number beyond the last one predates a cleared cache, so all entries are
   * returned.
   */
  after(number: number): (Entry & { number: number })[] {
    const query = 'select * from calls where number > ? or ? > (select max(number) from calls) order by number';
    const rows = this.#file.use((database) => database.prepare(query).all(number, number));
    return rows.map((row) => ({ number: row.number, ...JSON.parse(row.json) }));
  }

  close(): void {
    this.#file.close();
  }
}
