// Makes text safe for a person to review: it masks secrets, and escapes characters that move the cursor, reorder or
// hide text.
import { count } from '../../core/phrases.ts';
import { clip } from '../../core/text.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';

const INVISIBLE_CHARACTERS = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\u{e0000}-\u{e007f}]/gu;

export function visible(text: string): string {
  return maskSecrets(text.replaceAll('\r\n', '\n')).replace(
    INVISIBLE_CHARACTERS,
    (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`,
  );
}

export function oneVisibleLine(text: string, width: number): string {
  return clip(visible(text).replace(/\s+/g, ' '), width);
}

/** The start of a long text, and how much is missing. `next` says how to see that. */
export function truncated(text: string, lines: number, characters: number, next: string): string {
  const whole = text.trimEnd();
  const shown = whole.slice(0, characters).split('\n', lines).join('\n');
  if (shown === whole) return whole;
  const rest = whole.slice(shown.length).replace(/^\n/, '').split('\n').length;
  return `${shown}\n... ${count(rest, 'more line')} not shown; ${next}`;
}
