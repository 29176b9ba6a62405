// A file's bytes as the text that codelore indexes and shows.
import { decodeText, splitLines } from '../../core/text.ts';
import type { Language } from '../../languages/language.ts';
import { blobId } from '../../platform/git/objects.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import type { Facts } from './facts.ts';

export interface Source {
  /** With LF line ends and secrets masked. */
  text: string;
  lines: string[];
  masked: boolean;
  /** Whether these are the bytes that the given facts were made from. */
  isIndexed: boolean;
}

/** Gives nothing for a binary file: as for git, one with a NUL near its start. */
export function sourceOf(bytes: Uint8Array, { role }: Language, facts?: Facts): Source | undefined {
  if (decodeText(bytes.subarray(0, 8000)).includes('\0')) return undefined;
  const decoded = decodeText(bytes);
  // What the index knows holds only if these are the bytes that it saw.
  const isIndexed = !!facts?.key.startsWith(blobId(bytes));
  const isClean = isIndexed && !facts?.summary.masked;
  const text = isClean ? decoded : maskSecrets(decoded, role === 'code' || role === 'settings' ? role : 'text');
  return { text, lines: splitLines(text), masked: text !== decoded, isIndexed };
}
