// Converts bytes to lines and back without losing the encoding, the byte-order mark or any line ending.
import { isUtf8 } from 'node:buffer';
import { linesOf } from './lines.ts';

export interface Encoded {
  /** `bytes` is any 8-bit encoding: each character stands for one byte. */
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be' | 'bytes';
  mark: Buffer;
  lines: string[];
}

const MARKS = [
  ['utf-8', Buffer.from([0xef, 0xbb, 0xbf])],
  ['utf-16le', Buffer.from([0xff, 0xfe])],
  ['utf-16be', Buffer.from([0xfe, 0xff])],
] as const;
const NODE_NAMES = { 'utf-8': 'utf8', 'utf-16le': 'utf16le', 'utf-16be': 'utf16le', bytes: 'latin1' } as const;

/** Returns undefined for binary content, and for UTF-16 that ends in half a character. */
export function decode(bytes: Buffer): Encoded | undefined {
  const [marked, mark] = MARKS.find(([, known]) => known.equals(bytes.subarray(0, known.length))) ?? [
    'utf-8',
    Buffer.alloc(0),
  ];
  const body = bytes.subarray(mark.length);
  if (marked !== 'utf-8' && body.length % 2 === 1) return undefined;
  const encoding = marked === 'utf-8' && !isUtf8(body) ? 'bytes' : marked;
  const text = (encoding === 'utf-16be' ? Buffer.from(body).swap16() : body).toString(NODE_NAMES[encoding]);
  return text.slice(0, 8000).includes('\0') ? undefined : { encoding, mark, lines: linesOf(text) };
}

export function encode({ encoding, mark, lines }: Encoded): Buffer {
  const body = Buffer.from(lines.join(''), NODE_NAMES[encoding]);
  return Buffer.concat([mark, encoding === 'utf-16be' ? body.swap16() : body]);
}
