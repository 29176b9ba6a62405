// How well a piece of prose matches a question, and which passage of it does so best.
import { IDENTIFIER, isStopWord, wordsOf } from '../../core/words.ts';
import { identifierTerm, termsOf } from '../../engine/indexer/terms.ts';
import { parseQuery } from '../../engine/search/query.ts';

interface Word {
  text: string;
  weight: number;
  /** Its own term, and that of the name it is part of: "Elasticache" has both words of "ElastiCache". */
  terms: number[];
}

export type Wanted = readonly Word[];

/** Words that a question about history uses to ask, and that its answer need not repeat. */
const ASKING = /\b(?:reasons?|rationale|decided?|cho(?:se|sen|ose)|use[sd]?|using|code|commits?)\b/gi;

function withoutAsking(question: string): string {
  const rest = question.replace(ASKING, '');
  return rest.match(IDENTIFIER)?.some((word) => !isStopWord(word.toLowerCase())) ? rest : question;
}

export function wantedBy(question = ''): Wanted {
  const asked = withoutAsking(question);
  const names = new Map(
    asked.match(IDENTIFIER)?.flatMap((name) => wordsOf(name).map((word) => [word, identifierTerm(name)])),
  );
  return parseQuery(asked)
    .terms.filter(({ joined }) => !joined)
    .map(({ text, weight, hash }) => ({ text, weight, terms: [hash, names.get(text) ?? hash] }));
}

export function wordsIn(text: string, wanted: Wanted): Wanted {
  const own = new Set(text.match(IDENTIFIER)?.flatMap(termsOf));
  return wanted.filter(({ terms }) => terms.some((term) => own.has(term)));
}

export function weightOf(words: Wanted): number {
  return words.reduce((sum, { weight }) => sum + weight, 0);
}

/** The share of the wanted weight that the text has, from 0 to 1. */
export function coverage(text: string, wanted: Wanted): number {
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
export function bestPassage(text: string, wanted: Wanted, width: number): string {
  let best = passageAt(text, 0, width);
  if (text.length <= width) return best;
  let most = coverage(best, wanted) * 1.3;
  for (const { index, 0: gap } of text.slice(0, 50_000).matchAll(/\n\n+|\n(?=[-*|] )/g)) {
    const passage = passageAt(text, index + gap.length, width);
    // A passage should open with what it was chosen for.
    const share = (coverage(passage, wanted) + coverage(passage.split('\n\n', 1)[0] ?? '', wanted)) / 2;
    if (share > most) [best, most] = [passage, share];
  }
  return best;
}
