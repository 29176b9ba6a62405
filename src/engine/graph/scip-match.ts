// Checks that a document of a SCIP index still matches its file. An index holds no hash, so each range is compared with
// the name that should be there.
import { decodeText } from '../../core/text.ts';
import { ENCODINGS, type Encoding, nameInSymbol, type Occurrence, type ScipDocument } from './scip-format.ts';

export interface Spelled extends Occurrence {
  name: string;
}

const WORD_END = /[\p{L}\p{N}_$]$/u;
const WORD_START = /^[\p{L}\p{N}_$]/u;
const TOKEN = /^\S(?:.*\S)?$/s;

/** Returns a function that slices the line by that encoding's columns. */
function cutter(line: string, encoding: Encoding): (start: number, end: number) => string {
  if (encoding === 'utf16' || Buffer.byteLength(line) === line.length) return (start, end) => line.slice(start, end);
  const units = encoding === 'utf8' ? Buffer.from(line) : [...line];
  return (start, end) => (Array.isArray(units) ? units.slice(start, end).join('') : units.toString('utf8', start, end));
}

function matchIn(
  lines: readonly string[],
  occurrences: readonly Occurrence[],
  encoding: Encoding,
): Spelled[] | undefined {
  const cutters: ReturnType<typeof cutter>[] = [];
  const spelled: Spelled[] = [];
  for (const occurrence of occurrences) {
    const { line, start, end, symbol } = occurrence;
    const name = nameInSymbol(symbol);
    if (!name || start === end) continue;
    cutters[line] ??= cutter(lines[line] ?? '', encoding);
    const cut = cutters[line];
    const text = cut(start, end);
    const isWhole =
      TOKEN.test(text) &&
      !(WORD_START.test(text) && WORD_END.test(cut(Math.max(0, start - 1), start))) &&
      !(WORD_END.test(text) && WORD_START.test(cut(end, end + 1)));
    if (!isWhole) return undefined;
    // Another whole word is an alias, which inference follows by itself.
    if (text === name) spelled.push({ ...occurrence, name });
  }
  return spelled;
}

/**
 * The occurrences whose text is their symbol's name. Returns undefined if the file differs from the one that was
 * indexed.
 */
export function matchDocument({ occurrences, encoding, text }: ScipDocument, bytes: Uint8Array): Spelled[] | undefined {
  const own = decodeText(bytes);
  if (text && decodeText(Buffer.from(text)) !== own) return undefined;
  // Some indexers count a byte-order mark as a column.
  const texts = bytes[0] === 0xef ? [own, `\ufeff${own}`] : [own];
  for (const lines of texts.map((whole) => whole.split('\n'))) {
    for (const counted of encoding ? [encoding] : ENCODINGS) {
      const spelled = matchIn(lines, occurrences, counted);
      if (spelled) return spelled;
    }
  }
  return undefined;
}
