// A card is the short text that stands for a chunk when it is embedded: its name, then what its comments say.
// Forty tokens of these rank as well as 128 tokens of source, at a third of the cost.
import type { Span } from '../../core/definitions.ts';
import { phraseOf } from '../../core/words.ts';

const CARD_WORDS = 36;
const THREE_WORDS = /^\S+ \S+ /;
const SIX_WORDS = /^(?:\S+ ){5}/;
const BOILERPLATE = /^\s*(?:import|from \S+ import|use|using|package|#include)\b/;
const LICENCE = /\b(?:copyright|spdx-license|licensed under)\b/i;

/** `isComment` is indexed by line number. Returns an empty string for a chunk with too few words. */
export function cardOf(name: string, span: Span, lines: readonly string[], isComment: Uint8Array): string {
  let comments = '';
  let code = '';
  for (let line = span.startLine; line <= span.endLine && comments.length < 400; line++) {
    const text = lines[line - 1]?.slice(0, 400).trim() ?? '';
    if (isComment[line]) comments += ` ${text}`;
    else if (code.length < 400 && !BOILERPLATE.test(text)) code += ` ${text}`;
  }
  const commentWords = LICENCE.test(comments) ? '' : phraseOf(comments, CARD_WORDS);
  const phrase = SIX_WORDS.test(commentWords)
    ? commentWords
    : phraseOf(commentWords ? comments + code : code, CARD_WORDS);
  return THREE_WORDS.test(phrase) ? `${phraseOf(name, Number.POSITIVE_INFINITY)}: ${phrase}` : '';
}

/** The end of the path says much about a chunk, but facts must not depend on it, so it is added only when the card is embedded. */
export function cardHeading(path: string): string {
  const parts = path.replace(/\.\w+$/, '').split('/');
  return phraseOf(parts.slice(-2).join(' '), Number.POSITIVE_INFINITY);
}
