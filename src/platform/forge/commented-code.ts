// The code that a review comment is on.
import { clip } from '../../core/text.ts';
import { maskSecrets } from '../secrets/mask.ts';

const MIN_LINES = 4;
const MAX_LINES = 20;

/** `text` ends with the commented line. It is masked before it is cut, since half a key is not recognised. */
export function commentedCode(text: string, span = 1): string {
  const lines = maskSecrets(text.replaceAll('\r\n', '\n')).split('\n');
  return lines
    .slice(-Math.min(MAX_LINES, Math.max(MIN_LINES, span)))
    .map((line) => clip(line, 300))
    .join('\n');
}

/** The side of a diff hunk that its last line is on, as plain code. */
export function codeInHunk(hunk: string, span?: number): string {
  const lines = hunk.split('\n').filter((line) => /^[ +-]/.test(line));
  const other = lines.at(-1)?.startsWith('-') ? '+' : '-';
  return commentedCode(lines.flatMap((line) => (line.startsWith(other) ? [] : line.slice(1))).join('\n'), span);
}
