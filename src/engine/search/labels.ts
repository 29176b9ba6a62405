// Leads from a text that users see, through its key in a translation file, to the code and templates that show it.
import { IDENTIFIER, wordsOf } from '../../core/words.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { postingsOf, termsOf } from '../indexer/terms.ts';
import { type Entry, pathParts } from './corpus.ts';
import type { Exact } from './exact.ts';
import { type Label, LONGEST_LINE, labelAt, spellingsOf } from './label-keys.ts';
import type { Lexical } from './lexical.ts';
import type { Query } from './query.ts';

interface Found extends Label {
  entry: Entry;
  line: number;
  bonus: number;
}

const CHUNKS_READ = 8;
const MAX_LABELS = 3;
const FILES_READ = 40;
const MAX_USES = 5;
/** For a query that someone copied from the screen, and for one that only mentions a label. */
const BONUS = { copied: 4, mentioned: 0.3 };
const QUOTED = /(?<!\w)["'“‘«]([^"'“”‘’«»\n]{3,200})["'”’»](?!\w)/g;
const PLACEHOLDER = /[%$]?\{+[^{}]*\}+|%(?:\d\$|\(\w+\))?[sd@]|%\w+%|(?<!\w):[a-z_]+/;

const plain = (text: string): string => ` ${wordsOf(text).join(' ')} `;

/** Whether the phrase is the label, most of it, or the label with its placeholders filled in. */
function isLabel(phrase: string, label: string): boolean {
  const [asked, whole] = [plain(phrase), plain(label)];
  if (whole.includes(asked)) return asked.length >= 0.6 * whole.length || wordsOf(phrase).length >= 4;
  const fixed = label.split(PLACEHOLDER).map(plain);
  const length = fixed.join('').length;
  return (
    fixed.length > 1 && length >= 0.6 * asked.length && fixed.every((part) => !part.trim() || asked.includes(part))
  );
}

async function labelsIn(
  snapshot: Snapshot,
  entries: readonly Entry[],
  lexical: Lexical,
  query: Query,
): Promise<Found[]> {
  const quoted = Array.from(query.text.matchAll(QUOTED), ([, phrase = '']) => phrase).slice(0, MAX_LABELS);
  const chunks = entries
    .filter(({ file, index }) => file.purpose === 'translation' && lexical.words[index])
    .flatMap((entry) =>
      Array.from({ length: entry.file.facts.chunkCount }, (_, chunk) => ({
        entry,
        chunk,
        coverage: lexical.coverage[entry.first + chunk] ?? 0,
      })),
    )
    .filter(({ coverage }) => coverage > (quoted.length > 0 ? 0 : 0.4))
    .sort((a, b) => b.coverage - a.coverage)
    .slice(0, CHUNKS_READ);
  const sources = await snapshot.sources(chunks.map(({ entry }) => entry.file));
  const whole = query.text.length < LONGEST_LINE ? query.text : undefined;
  // "delete account" may ask for the feature; "Delete account" was read off a button.
  const looksCopied =
    wordsOf(whole ?? '').length >= (/^[a-z]/.test(query.text) ? 4 : 2) && !query.identifiers.includes(query.text);
  const found: Found[] = [];
  for (const { entry, chunk } of chunks) {
    const lines = sources.get(entry.file)?.lines ?? [];
    const { startLine, endLine } = entry.file.facts.chunk(chunk);
    for (let line = startLine; line <= endLine; line++) {
      const terms = lines[line - 1]?.slice(0, LONGEST_LINE).match(IDENTIFIER)?.flatMap(termsOf) ?? [];
      const label = terms.some((term) => lexical.rarity.has(term)) ? labelAt(lines, line) : undefined;
      if (!label) continue;
      const isWhole = whole !== undefined && isLabel(whole, label.text);
      if (isWhole || quoted.some((phrase) => isLabel(phrase, label.text)))
        found.push({ ...label, entry, line, bonus: isWhole && looksCopied ? BONUS.copied : BONUS.mentioned });
    }
  }
  return found.sort((a, b) => a.text.length - b.text.length).slice(0, MAX_LABELS);
}

async function usesOf(snapshot: Snapshot, entries: readonly Entry[], label: Found): Promise<Exact[]> {
  const termsIn = (keys: string[]): number[] => keys.join(' ').match(IDENTIFIER)?.flatMap(termsOf) ?? [];
  const [own, all] = [termsIn(label.keys.slice(-1)), termsIn(label.keys)];
  const countIn = ({ file }: Entry, terms: number[]): number =>
    terms.filter((term) => postingsOf(file.facts.terms, term)).length;
  const possible = entries
    .filter((entry) => ['source', 'template'].includes(entry.file.purpose) && countIn(entry, own) === own.length)
    .map((entry) => ({ entry, count: countIn(entry, all) }))
    .sort((a, b) => b.count - a.count)
    .slice(0, own.length > 0 ? FILES_READ : 0);
  const sources = await snapshot.sources(possible.map(({ entry }) => entry.file));
  const { path } = label.entry.file;
  const note = `shows the label at ${path}:${label.line}`;
  for (const { pattern, needs } of spellingsOf(label, pathParts(path).at(-1) ?? '')) {
    const uses = possible.flatMap(({ entry }) => {
      const { text = '', lines = [] } = sources.get(entry.file) ?? {};
      const fits = pattern.test(text) && (entry.file.path.includes(needs) || text.includes(needs));
      const line = fits ? lines.findIndex((one) => pattern.test(one)) + 1 : 0;
      return line > 0 ? [{ entry, line, rule: 'shows the label', bonus: label.bonus, note }] : [];
    });
    if (uses.length > 0) return uses.slice(0, MAX_USES);
  }
  return [];
}

/** Labels are looked for in `translations`, and their uses in `entries`. */
export async function labelUses(
  snapshot: Snapshot,
  translations: readonly Entry[],
  entries: readonly Entry[],
  lexical: Lexical,
  query: Query,
): Promise<Exact[]> {
  const labels = await labelsIn(snapshot, translations, lexical, query);
  return (await Promise.all(labels.map((label) => usesOf(snapshot, entries, label)))).flat();
}
