// What a memory is.
import type { Span } from '../../core/definitions.ts';

export const CATEGORIES = [
  'progress',
  'learning',
  'preference',
  'mistake',
  'solution',
  'architecture',
  'integration',
  'debug',
  'plan',
  'handoff',
] as const;

export const SCOPES = ['personal', 'team'] as const;

/** From the root. */
export const TEAM_FOLDER = '.codelore/memory';
export const MAX_TEXT = 20_000;

export type Category = (typeof CATEGORIES)[number];
export type Scope = (typeof SCOPES)[number];

/** Enough to know a piece of code again, without holding its text. */
export interface Fingerprint {
  /** Of its tokens: comments, formatting and its own name do not count. */
  hash: string;
  /** A sample of its runs of three tokens, and how many there are in all. */
  sample: string;
  size: number;
  /** Its longest identifiers, which lead to the files that it may have moved to. */
  words: string[];
}

/** The code as it was when the memory was saved. One that a person wrote may have no more than a path. */
export interface Tie {
  /** From the root. A folder's ends in `/`. */
  path: string;
  symbol?: string;
  /** Set for lines that lie in no one definition. */
  lines?: Span;
  commit?: string;
  print?: Fingerprint;
}

export interface Memory {
  id: string;
  scope: Scope;
  text: string;
  category: Category;
  importance: number;
  tags: string[];
  ties: Tie[];
  /** References to commits, pull requests, issues, comments and other memories. */
  links: string[];
  supersedes: string[];
  /** ISO times; empty if the file gives none. */
  created: string;
  updated: string;
}

/** Where a tie's code is now. */
export interface Standing {
  /** `missing`: not where it was, and not looked for elsewhere. `unchecked`: hidden, unreadable or outside the root. */
  state: 'unchanged' | 'changed' | 'gone' | 'missing' | 'unchecked';
  /** The present place, or else the last known one. */
  ref: string;
  path: string;
  span?: Span;
  /** The earlier reference, if it was moved or renamed. */
  was?: string;
}

/** A memory as answers give it. */
export interface Recalled extends Omit<Memory, 'ties'> {
  ref: string;
  about: Standing[];
  /** Whether some of its code has changed in substance or gone. */
  stale: boolean;
  supersededBy?: string;
}

/** There is one current plan and one current handoff. */
export function isSingular(category: Category): boolean {
  return category === 'plan' || category === 'handoff';
}

/** The most important first, then the newest. */
export function byWorth(a: Memory, b: Memory): number {
  return b.importance - a.importance || b.updated.localeCompare(a.updated) || a.id.localeCompare(b.id);
}

/** For each superseded memory's id, that of the one that took its place. */
export function successorsOf(memories: readonly Memory[]): Map<string, string> {
  const successors = new Map<string, string>();
  for (const { id, supersedes } of memories) for (const old of supersedes) if (old !== id) successors.set(old, id);
  const newest = new Map<Category, string>();
  for (const { id, category } of memories.toSorted((a, b) => b.updated.localeCompare(a.updated))) {
    if (!isSingular(category) || successors.has(id)) continue;
    const newer = newest.get(category);
    if (newer) successors.set(id, newer);
    else newest.set(category, id);
  }
  return successors;
}

export function currentOf(memories: readonly Memory[]): Memory[] {
  const successors = successorsOf(memories);
  return memories.filter(({ id }) => !successors.has(id));
}
