// A card is the short text that stands for a chunk when it is embedded: its name, then what its comments say.
// Forty tokens of these rank as well as 128 tokens of source, at a third of the cost.
import type { Span } from '../core/definitions.ts';
import { wordsOf } from '../core/words.ts';

const CARD_WORDS = 36;
const BOILERPLATE = /^\s*(?:import|from \S+ import|use|using|package|#include)\b/;
const LICENCE = /\b(?:copyright|spdx-license|licensed under)\b/i;

/** `isComment` is indexed by line number. Gives nothing for a chunk that says too little. */
export function cardOf(name: string, span: Span, lines: readonly string[], isComment: Uint8Array): string {
  let comments = '';
  let code = '';
  for (let line = span.startLine; line <= span.endLine && comments.length < 400; line++) {
    const text = lines[line - 1]?.slice(0, 400).trim() ?? '';
    if (isComment[line]) comments += ` ${text}`;
    else if (code.length < 400 && !BOILERPLATE.test(text)) code += ` ${text}`;
  }
  const said = LICENCE.test(comments) ? [] : wordsOf(comments);
  const words = (said.length >= 6 ? said : [...said, ...wordsOf(code)]).slice(0, CARD_WORDS);
  return words.length < 3 ? '' : `${wordsOf(name).join(' ')}: ${words.join(' ')}`;
}

/** The end of the path says much about a chunk, but facts must not depend on it, so it joins the card late. */
export function cardHeading(path: string): string {
  return wordsOf(
    path
      .replace(/\.\w+$/, '')
      .split('/')
      .slice(-2)
      .join(' '),
  ).join(' ');
}
