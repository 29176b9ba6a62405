// Search among texts that are not files: commit messages, discussions and memories. Each feature supplies the texts,
// and orders the matches by what else it knows of them.
import { stemmer } from 'stemmer';
import type { RecordQuery } from '../../core/records.ts';
import { rarityOf } from '../../core/words.ts';
import { inSlices } from '../../platform/process/slices.ts';
import { grepTexts } from './grep.ts';
import { type QueryWords, weightOf, wordsIn } from './prose.ts';

export interface LiteralMatch<Item> {
  record: Item;
  /** Of the first match in the record's text, in UTF-16 units. */
  offset: number;
}

export interface WordMatch<Item> {
  record: Item;
  /** From 0 to 1: how much of the query it contains, rare words counting most. */
  share: number;
  /** How many of the query's words it contains. */
  words: number;
}

const MAX_WORDS = 30;
const SEARCHED_CHARACTERS = 20_000;
/** A handful of records says little about which words are rare, so this many unrelated ones are assumed. */
const ASSUMED_RECORDS = 10;

export const isLiteral = ({ mode }: RecordQuery): boolean => mode === 'text' || mode === 'regex';

/** A word that no record contains weighs as much as one that a single record contains. */
export function rarityInRecords(containing: number, all: number): number {
  return rarityOf(Math.max(1, containing), all + ASSUMED_RECORDS);
}

/** The records that match, in the order given. The syntax and the errors are those of a search in files. */
export async function matchLiterally<Item>(
  records: readonly Item[],
  textOf: (record: Item) => string,
  { query, mode, caseSensitive = false }: RecordQuery,
  signal: AbortSignal,
): Promise<LiteralMatch<Item>[]> {
  const texts = new Map(records.map((record, index) => [String(index), textOf(record).split('\n')]));
  const offsets = new Map<number, number>();
  for (const { path, line, column } of await grepTexts(
    texts,
    { query, regex: mode === 'regex', caseSensitive },
    signal,
  )) {
    if (offsets.has(Number(path))) continue;
    const lines = texts.get(path) ?? [];
    // ripgrep counts columns in bytes.
    const before = Buffer.from(lines[line - 1] ?? '').toString('utf8', 0, column);
    offsets.set(Number(path), [...lines.slice(0, line - 1), before].join('\n').length);
  }
  return [...offsets].map(([index, offset]) => ({ record: records[index] as Item, offset }));
}

/** What every form of the word begins with. */
function commonPrefix(word: string): string {
  const stem = stemmer(word);
  return word.startsWith(stem) && !stem.endsWith('e') ? stem : stem.slice(0, Math.max(2, stem.length - 1));
}

/** The records that contain at least `minShare` of the query, in the order given, and its words weighed by rarity. */
export async function matchWords<Item>(
  records: readonly Item[],
  textOf: (record: Item) => string,
  query: QueryWords,
  minShare: number,
): Promise<{ matches: WordMatch<Item>[]; wanted: QueryWords }> {
  const words = query.slice(0, MAX_WORDS);
  const prefixes = words.map(({ text }) => commonPrefix(text));
  const searched = (record: Item): string => textOf(record).slice(0, SEARCHED_CHARACTERS);
  // Looking for substrings is cheap. Only the records that pass are split into words.
  const candidates = await inSlices(records, (record) => {
    const lower = searched(record).toLowerCase();
    const has = prefixes.map((prefix) => lower.includes(prefix));
    return has.includes(true) ? { record, has } : [];
  });
  const wanted = words.map((word, index) => {
    const containing = candidates.reduce((sum, { has }) => sum + Number(has[index]), 0);
    return { ...word, weight: word.weight * rarityInRecords(containing, records.length) };
  });
  const total = weightOf(wanted);
  const matches = await inSlices(candidates, ({ record, has }): WordMatch<Item> | [] => {
    if (weightOf(wanted.filter((_, index) => has[index])) < minShare * total) return [];
    const found = wordsIn(searched(record), wanted);
    const share = weightOf(found) / total;
    return share < minShare ? [] : { record, share, words: found.length };
  });
  return { matches, wanted };
}
