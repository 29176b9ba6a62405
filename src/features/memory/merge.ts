// Decides when two memories are the same, and merges them.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { codeLinkReference, formatMemory } from './format.ts';
import type { CodeLink, Memory, Scope } from './memory.ts';

/** Ignores only spacing, letter case and a closing stop, since one word, such as "not", can reverse a meaning. */
export function normalisedText(text: string): string {
  return text
    .normalize('NFC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[.!。]$/, '');
}

export function isSameText(a: string, b: string): boolean {
  return normalisedText(a) === normalisedText(b);
}

/** The id is derived from the text, so that two branches that save the same memory create the same file name. */
export function newId(text: string, scope: Scope, taken: ReadonlySet<string>): string {
  for (let attempt = 0; ; attempt++) {
    const digest = createHash('sha256')
      .update(`${scope} ${attempt} ${normalisedText(text)}`)
      .digest();
    const id = digest.readUIntBE(0, 6).toString(36).padStart(6, '0').slice(-6);
    if (!taken.has(id)) return id;
  }
}

export const union = (...lists: readonly string[][]): string[] => [...new Set(lists.flat())];

/** A newer link to the same code replaces the older one, unless the code has not changed. */
function mergeCodeLinks(older: readonly CodeLink[], newer: readonly CodeLink[]): CodeLink[] {
  const isSame = (a: CodeLink, b: CodeLink): boolean => codeLinkReference(a) === codeLinkReference(b);
  const fresh = newer.map(
    (codeLink) =>
      older.find((old) => isSame(old, codeLink) && isDeepStrictEqual(old.print, codeLink.print)) ?? codeLink,
  );
  return [
    ...older.filter((old) => fresh.includes(old) || !fresh.some((codeLink) => isSame(old, codeLink))),
    ...fresh.filter((codeLink) => !older.includes(codeLink)),
  ];
}

export function merged(known: Memory, again: Memory): Memory {
  return {
    ...known,
    importance: Math.max(known.importance, again.importance),
    tags: union(known.tags, again.tags),
    codeLinks: mergeCodeLinks(known.codeLinks, again.codeLinks),
    links: union(known.links, again.links),
    supersedes: union(known.supersedes, again.supersedes).filter((id) => id !== known.id),
  };
}

export function differs(a: Memory, b: Memory): boolean {
  return a.scope !== b.scope || formatMemory(a) !== formatMemory(b);
}
