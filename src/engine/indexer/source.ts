// A file's bytes as the text that codelore indexes and shows.
import { decodeText, splitLines } from '../../core/text.ts';
import type { Language } from '../../languages/language.ts';
import { languageOf } from '../../languages/registry.ts';
import { blobId } from '../../platform/git/objects.ts';
import { dialectOf } from '../../platform/secrets/dialect.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import type { Facts } from './facts.ts';

export interface Source {
  /** With LF line ends and secrets masked, and in its language's view if it has one. */
  text: string;
  lines: string[];
  /** The masked text without the view. Its lines match those that git sees. */
  storedText: string;
  /** Determined by the file's name or, for a script, by its shebang line. */
  language: Language;
  masked: boolean;
  /** Whether these are the bytes that the given facts were made from. */
  isIndexed: boolean;
}

/** As for git, a NUL near the start makes a file binary. Source code may still have a few, in its strings. */
function isBinary(head: string, { role }: Language): boolean {
  if (!head.includes('\0')) return false;
  return role !== 'code' || head.includes('\uFFFD') || head.split('\0').length > head.length / 10;
}

/** The text before masking, which must never be shown. Returns undefined for a binary file. */
export function unmaskedText(bytes: Uint8Array, path: string): { text: string; language: Language } | undefined {
  const head = decodeText(bytes.subarray(0, 8000));
  const language = languageOf(path, head);
  return isBinary(head, language) ? undefined : { text: bytes.length > 8000 ? decodeText(bytes) : head, language };
}

/** Returns undefined for a binary file. */
export function sourceOf(bytes: Uint8Array, path: string, facts?: Facts): Source | undefined {
  const raw = unmaskedText(bytes, path);
  if (!raw) return undefined;
  const { language } = raw;
  // The facts apply only if they were made from these bytes.
  const isIndexed = !!facts?.key.startsWith(blobId(bytes));
  const isClean = isIndexed && !facts?.summary.masked;
  const storedText = isClean ? raw.text : maskSecrets(raw.text, dialectOf(path, language.role));
  const text = language.view?.show(storedText) ?? storedText;
  return { text, lines: splitLines(text), storedText, language, masked: storedText !== raw.text, isIndexed };
}
