// Picks from a passage the few sentences that give a reason. A quote is always one unbroken slice of the text.
import { stemmer } from 'stemmer';
import { isStopWord, wordsOf } from '../../core/words.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';

export interface Quote {
  text: string;
  /** How much it reads like a reason, from 0 to 1. */
  reason: number;
}

interface Sentence {
  start: number;
  end: number;
  paragraph: number;
  underReasonHeading: boolean;
}

const MAX_CHARACTERS = 280;
const MAX_READ = 30_000;
/** A sentence that this many discussions share comes from a template or a canned reply. */
const TEMPLATE_USES = 4;

const REASON =
  /\b(?:because|since|so that|so (?:we|it|the|this)|otherwise|in order to|to (?:avoid|prevent|allow|keep|ensure|support)|instead|rather than|reason|due to|caus(?:e[sd]?|ing)|leads? to|results? in|prevents?|avoids?|needed|needs? to|requires?|must|breaks?|broke|fails?|crash(?:es)?|leaks?|race|regression|problem|trade-?off|decided|rejected|can(?:no|')t|would)\b/gi;
const REASON_HEADING = /why|motivation|rationale|reason|problem|context|background|cause/i;
const HEADING = /^(?:#{1,6}\s|\*\*[^*]+\*\*:?$)/;
const NOT_PROSE = /^(?:[>|<]|[-*+] \[[ xX]\]|[-=_*]{3,}$|!\[|\/\w+|_No response_|[\w-]+-by:|at \S+ \(|File ")/;
const PLEASANTRY = /^(?:lgtm|looks good|thanks?|thank you|done|fixed|\+1|ping|friendly|nice|great|cc|hi|hello)\b/i;

export function termsOf(text: string): Set<string> {
  return new Set(wordsOf(text).flatMap((word) => (isStopWord(word) ? [] : stemmer(word))));
}

function sentencesOf(whole: string): Sentence[] {
  // Comments and code blocks are blanked in place, so that offsets stay valid.
  const text = whole
    .slice(0, MAX_READ)
    .replace(/<!--[\s\S]*?(?:-->|$)|(```|~~~)[\s\S]*?(?:\1|$)/g, (part) => '\n'.repeat(part.length));
  const paragraphs: Sentence[] = [];
  let underReasonHeading = false;
  for (const { 0: line, index } of text.matchAll(/\S.*/g)) {
    if (HEADING.test(line.trimEnd())) underReasonHeading = REASON_HEADING.test(line);
    else if (!NOT_PROSE.test(line)) {
      const bullet = /^(?:[-*+]|\d+\.) +/.exec(line)?.[0].length ?? 0;
      const [last, end] = [paragraphs.at(-1), index + line.length];
      if (last && !bullet && index - last.end < 9 && /^\n *$/.test(text.slice(last.end, index))) last.end = end;
      else paragraphs.push({ start: index + bullet, end, paragraph: paragraphs.length, underReasonHeading });
    }
  }
  return paragraphs.flatMap((paragraph) =>
    Array.from(
      text.slice(paragraph.start, paragraph.end).matchAll(/\S.*?(?:(?<!\b(?:e\.g|i\.e|vs))[.!?](?=\s)|[。！？]|$)/gs),
      (match) => {
        const start = paragraph.start + match.index;
        return { ...paragraph, start, end: start + match[0].trimEnd().length };
      },
    ),
  );
}

/** Cuts between words and adds no ellipsis, since the quote must appear verbatim in its source. */
export function shorten(text: string): string {
  if (text.length <= MAX_CHARACTERS) return text;
  const space = text.lastIndexOf(' ', MAX_CHARACTERS);
  return text.slice(0, space > MAX_CHARACTERS / 2 ? space : MAX_CHARACTERS).replace(/\p{Surrogate}$/u, '');
}

/** `terms` steer the choice. Returns undefined for a text of only boilerplate, code and pleasantries. */
export function bestQuote(store: DiscussionStore, text: string, terms: ReadonlySet<string>): Quote | undefined {
  const sentences = sentencesOf(text).flatMap((sentence, index) => {
    const own = text.slice(sentence.start, sentence.end);
    const prose = own.replace(/https?:\/\/\S+|[#!@]\w+/g, '');
    const cues = Math.min(2, prose.match(REASON)?.length ?? 0);
    const shared = [...termsOf(own)].filter((term) => terms.has(term)).length;
    const length = wordsOf(prose).length;
    if (length < (cues + shared > 0 ? 3 : 5) || (PLEASANTRY.test(prose) && cues === 0 && length < 12)) return [];
    const reason = Math.min(1, cues * 0.4 + (sentence.underReasonHeading ? 0.4 : 0));
    const score = reason + (1.5 * shared) / Math.max(1, Math.min(terms.size, 6)) + 0.2 / (index + 1);
    return { ...sentence, index, own, reason, score };
  });
  const isOwn = ({ own }: { own: string }): boolean => store.uses(own, TEMPLATE_USES) < TEMPLATE_USES;
  const best = sentences
    .toSorted((a, b) => b.score - a.score)
    .slice(0, 12)
    .find(isOwn);
  if (!best) return undefined;
  // The sentence next to a reason often says what it is the reason for.
  let { start, end } = best;
  const beside = sentences.filter(
    ({ index, paragraph }) => paragraph === best.paragraph && Math.abs(index - best.index) === 1,
  );
  for (const next of beside.sort((a, b) => b.score - a.score)) {
    const [from, to] = [Math.min(start, next.start), Math.max(end, next.end)];
    if (to - from <= MAX_CHARACTERS && isOwn(next)) [start, end] = [from, to];
  }
  return { text: shorten(text.slice(start, end)), reason: best.reason };
}
