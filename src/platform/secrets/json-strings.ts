// The text inside a JSON document's strings, with the way back to places in the document.
import type { Range } from './values.ts';

const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

export interface JsonStrings {
  /** Each string ends a line, so a notebook's cells and outputs read as they were written. */
  text: string;
  /** One range for each line of a range in `text`. Replacing them leaves the JSON valid. */
  rangesInDocument(range: Range): Range[];
}

export function jsonStrings(json: string): JsonStrings {
  const parts: string[] = [];
  /** For each character of the text, where it starts in the document. */
  const offsets = new Int32Array(json.length + 1);
  let [length, isInString] = [0, false];
  const add = (part: string, offset: number): void => {
    parts.push(part);
    for (let index = 0; index < part.length; index++) offsets[length++] = offset + index;
  };
  for (const { 0: token, index } of json.matchAll(/"|\\u[\da-fA-F]{4}|\\.|[^"\\]+/g)) {
    if (token === '"') {
      if (isInString && parts.at(-1) !== '\n') add('\n', index);
      isInString = !isInString;
    } else if (isInString && token[0] === '\\') {
      const code = token.slice(1);
      add(code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code), index);
    } else if (isInString) add(token, index);
  }
  offsets[length] = json.length;
  const text = parts.join('');
  return {
    text,
    rangesInDocument: ([start, end]) =>
      Array.from(text.slice(start, end).matchAll(/\S.*/g), ({ 0: line, index }) => [
        offsets[start + index] ?? 0,
        offsets[start + index + line.length] ?? 0,
      ]),
  };
}
