// Bytes to text, and text to lines.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Honours a byte-order mark and drops CR before LF, so that every way of saving a file gives one text. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8').replaceAll('\r\n', '\n');
}

/** A final newline ends the last line; it does not start another. */
export function splitLines(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The text's UTF-16 code units. A loop over every character of a file is faster on these than on the string. */
export function codeUnitsOf(text: string): Uint16Array {
  const { buffer, byteOffset } = Buffer.from(text, 'utf16le');
  return new Uint16Array(buffer, byteOffset, text.length);
}

/** The offset at which each line starts. */
export function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
  return starts;
}

/** Shortens a line to about `width` characters, keeping the part around `column`. */
export function clip(line: string, width: number, column = 0): string {
  if (line.length <= width) return line;
  const start = Math.max(0, Math.min(column - Math.floor(width / 3), line.length - width));
  const kept = line.slice(start, start + width).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '');
  return `${start > 0 ? '…' : ''}${kept}${start + width < line.length ? '…' : ''}`;
}
