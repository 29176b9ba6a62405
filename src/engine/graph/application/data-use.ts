// A line that declares, uses or mentions a table or an environment variable.
import type { IndexedFile } from '../../indexer/snapshot.ts';

export const ROLES = {
  model: 'Model',
  writes: 'Writes',
  reads: 'Reads',
  uses: 'Other uses',
  sets: 'Set in',
  migration: 'Migrations and schema',
  documents: 'Documented in',
  mentions: 'Also named in',
  test: 'Tests',
} as const;

export interface DataUse {
  role: keyof typeof ROLES;
  file: IndexedFile;
  line: number;
  /** With secrets masked. */
  text: string;
}

/**
 * Keeps one use for each line, the one whose role comes first in `ROLES`. Uses are sorted by role, and otherwise keep
 * their order.
 */
export function orderedUses(uses: readonly DataUse[]): DataUse[] {
  const [roles, seen] = [Object.keys(ROLES), new Set<string>()];
  return uses
    .toSorted((a, b) => roles.indexOf(a.role) - roles.indexOf(b.role))
    .filter(({ file, line }) => seen.size < seen.add(`${line} ${file.path}`).size);
}

/** The line on which each match of a global pattern starts. */
export function matchedLines(text: string, pattern: RegExp): { line: number; match: RegExpExecArray }[] {
  let [line, position] = [1, 0];
  return Array.from(text.matchAll(pattern), (match) => {
    for (; position < match.index; position++) if (text[position] === '\n') line++;
    return { line, match };
  });
}

export const isCommentLine = (text: string): boolean => /^\s*(?:\/\/|#(?![[!])|\/?\*|--|<!--)/.test(text);
