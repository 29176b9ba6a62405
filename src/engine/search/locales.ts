// Groups the translation files that hold the same labels in different languages.
import { count } from '../../core/phrases.ts';
import { memoizeWeak } from '../../project/project.ts';
import type { IndexedFile, Snapshot } from '../indexer/snapshot.ts';

/** What may be a locale in a path, with the mark before it: `de/`, `pt-BR.json`, `messages_fr.`, `values-ja/`. */
const LOCALE = /(?:(?<=^|\/)|[._-])[a-z]{2}(?:[-_@][A-Za-z\d]{2,7})*(?=[/.])/g;
const ENGLISH = /^[._-]?en(?:[-_]|$)/;
const MAIN_ENGLISH = /^[._-]?en(?:[-_]US)?$/i;

interface Reading {
  file: IndexedFile;
  /** Empty for a file that others add a locale to, such as `messages.properties`. */
  locale: string;
  /** The path without the locale. */
  rest: string;
}

function readingsOf(file: IndexedFile): Reading[] {
  const { path } = file;
  const readings = Array.from(path.matchAll(LOCALE), ({ 0: locale, index }) => ({
    file,
    locale,
    rest: path.slice(0, index) + path.slice(index + locale.length),
  }));
  const english = readings.filter(({ locale }) => ENGLISH.test(locale));
  return english.length > 0 ? english : [{ file, locale: '', rest: path }, ...readings];
}

const precedence = ({ locale }: Reading): number =>
  locale === '' ? 3 : MAIN_ENGLISH.test(locale) ? 2 : Number(ENGLISH.test(locale));

/** For each translation file, all its locales. The main one is first: the one without a locale, English, or the largest. */
export const localesOf = memoizeWeak(({ files }: Snapshot): ReadonlyMap<IndexedFile, readonly IndexedFile[]> => {
  const all = files.filter(({ purpose }) => purpose === 'translation').map(readingsOf);
  const byRest = (readings: Reading[]): Map<string, Reading[]> => {
    const groups = new Map<string, Reading[]>();
    for (const reading of readings) if (!groups.get(reading.rest)?.push(reading)) groups.set(reading.rest, [reading]);
    return groups;
  };
  // In `de/ui.json` both parts could be the locale. It is the one that most files differ in.
  const possible = byRest(all.flat());
  const sizeOf = ({ rest }: Reading): number => possible.get(rest)?.length ?? 0;
  const groups = byRest(
    all.map((readings) => readings.reduce((best, one) => (sizeOf(one) > sizeOf(best) ? one : best))),
  );
  return new Map(
    [...groups.values()].flatMap((group) => {
      const locales = group
        .sort((a, b) => precedence(b) - precedence(a) || b.file.size - a.file.size)
        .map(({ file }) => file);
      return locales.map((file) => [file, locales]);
    }),
  );
});

/** Keeps each translation's main locale, and the one with most of the query's words if that has more. `words` is by file. */
export function withoutRepeatedLocales<Item extends { file: IndexedFile; index: number }>(
  snapshot: Snapshot,
  entries: readonly Item[],
  words: Uint16Array,
): readonly Item[] {
  const locales = localesOf(snapshot);
  if (locales.size === 0) return entries;
  const counts = new Map(
    entries.filter(({ file }) => locales.has(file)).map(({ file, index }) => [file, words[index]]),
  );
  const kept = new Set<IndexedFile>();
  for (const group of new Set(locales.values())) {
    const [main, ...others] = group.filter((file) => counts.has(file));
    if (!main) continue;
    kept.add(main);
    kept.add(others.reduce((best, file) => ((counts.get(file) ?? 0) > (counts.get(best) ?? 0) ? file : best), main));
  }
  return entries.filter(({ file }) => kept.has(file) || !locales.has(file));
}

export function otherLocalesNote(snapshot: Snapshot, file: IndexedFile): string[] {
  const others = (localesOf(snapshot).get(file)?.length ?? 1) - 1;
  return others > 0 ? [`this file has ${count(others, 'other locale')}; mode "text" searches all`] : [];
}
