// How well a piece of prose matches a question, and which passage of it does so best.
import { clip } from '../../core/text.ts';
import { IDENTIFIER, wordsOf } from '../../core/words.ts';
import { identifierTerm, termsOf } from '../indexer/terms.ts';
import { parseQuery } from './query.ts';

interface Word {
  text: string;
  weight: number;
  /** Its own term, and that of the name it is part of: "Elasticache" has both words of "ElastiCache". */
  terms: number[];
}

export type QueryWords = readonly Word[];

export function queryWords(query: string): QueryWords {
  const names = new Map(
    query.match(IDENTIFIER)?.flatMap((name) => wordsOf(name).map((word) => [word, identifierTerm(name)])),
  );
  return parseQuery(query)
    .terms.filter(({ joined }) => !joined)
    .map(({ text, weight, hash }) => ({ text, weight, terms: [hash, names.get(text) ?? hash] }));
}

export function wordsIn(text: string, wanted: QueryWords): QueryWords {
  const own = new Set(text.match(IDENTIFIER)?.flatMap(termsOf));
  return wanted.filter(({ terms }) => terms.some((term) => own.has(term)));
}

export function weightOf(words: QueryWords): number {
  return words.reduce((sum, { weight }) => sum + weight, 0);
}

/** The share of the wanted weight that the text has, from 0 to 1. */
export function coverage(text: string, wanted: QueryWords): number {
  return wanted.length > 0 ? weightOf(wordsIn(text, wanted)) / weightOf(wanted) : 0;
}

/** At most `width` characters from `start`, ending with a paragraph, a sentence or a word if it can. */
function passageAt(text: string, start: number, width: number): string {
  const room = text.slice(start, start + width + 1);
  if (room.length <= width) return room.trim();
  const ends = [
    room.lastIndexOf('\n\n'),
    Math.max(room.lastIndexOf('. '), room.lastIndexOf('.\n')) + 1,
    room.search(/\s\S*$/),
  ];
  return room
    .slice(0, ends.find((end) => end > width / 3) ?? width)
    .replace(/\p{Surrogate}$/u, '')
    .trim();
}

/** A verbatim part of the text: its opening, unless a later passage matches clearly better. */
export function bestPassage(text: string, wanted: QueryWords, width: number): string {
  let best = passageAt(text, 0, width);
  if (text.length <= width) return best;
  let most = coverage(best, wanted) * 1.3;
  for (const { index, 0: gap } of text.slice(0, 50_000).matchAll(/\n\n+|\n(?=[-*|] )/g)) {
    const passage = passageAt(text, index + gap.length, width);
    // A passage should open with what it was chosen for.
    const share = (coverage(passage, wanted) + coverage(passage.split('\n\n', 1)[0] ?? '', wanted)) / 2;
    if (share > most) [best, most] = [passage, share];
  }
  if (most > 0) return best;
  // The match lies deep in one long paragraph.
  const lower = text.toLowerCase();
  const offsets = wanted.map((word) => lower.indexOf(word.text)).filter((offset) => offset >= 0);
  return offsets.length > 0 && coverage(text, wanted) > 0 ? excerptAt(text, Math.min(...offsets), width) : best;
}

/** The part of a line around an offset in the text. It has no mark where it is cut, so that it stays verbatim. */
export function excerptAt(text: string, offset: number, width: number): string {
  const start = text.slice(0, offset).lastIndexOf('\n') + 1;
  const [line = ''] = text.slice(start).split('\n', 1);
  return clip(line, width, offset - start)
    .replace(/^…|…$/g, '')
    .trim();
}
