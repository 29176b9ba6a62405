// The types of a memory, and which memories are current.
//
// In this folder, store.ts finds and writes the files, whose format is in format.ts. remember.ts plans a change and
// change.ts has it approved. code-link.ts links a memory to code, and follow.ts finds that code again. list.ts,
// search.ts, read.ts and notes.ts return memories, and pending.ts keeps those that were saved in a sandbox.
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

/** Relative to the root. */
export const TEAM_FOLDER = '.codelore/memory';
export const MAX_TEXT = 20_000;

export type Category = (typeof CATEGORIES)[number];
export type Scope = (typeof SCOPES)[number];

/** Enough to recognise a piece of code, without holding its text. */
export interface Fingerprint {
  /** A hash of its tokens. Comments, formatting and its own name do not count. */
  hash: string;
  /** A sample of its runs of three tokens, and how many there are in all. */
  sample: string;
  size: number;
  /** Its longest identifiers, which lead to the files that it may have moved to. */
  words: string[];
}

/** A memory's link to code, as that code was when the memory was saved. A hand-written one may have only a path. */
export interface CodeLink {
  /** Relative to the root. A folder's path ends in `/`. */
  path: string;
  symbol?: string;
  /** Set for lines that are not inside a single definition. */
  lines?: Span;
  commit?: string;
  print?: Fingerprint;
}

export interface Memory {
  id: string;
  scope: Scope;
  /** Its file: relative to the root for a team memory, else absolute. Absent until it is saved. */
  path?: string;
  /** With secrets masked. */
  text: string;
  category: Category;
  importance: number;
  tags: string[];
  codeLinks: CodeLink[];
  /** References to commits, pull requests, issues, comments and other memories. */
  links: string[];
  supersedes: string[];
  /** The branch of a plan or a handoff. Without it, the memory applies to every branch that has none of its own. */
  branch?: string;
  /** Set if `branch` is not the one that is checked out. */
  otherBranch?: boolean;
  /** ISO times; empty if the file gives none. */
  created: string;
  updated: string;
}

/** Where a memory's code is now, and whether it has changed. */
export interface LinkStatus {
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
export interface Recalled extends Omit<Memory, 'codeLinks' | 'path'> {
  ref: string;
  /** For `remember`'s `expect`. */
  revision: string;
  about: LinkStatus[];
  /** Whether some of its code has changed substantially or was deleted. */
  stale: boolean;
  supersededBy?: string;
}

/** Each branch has one current plan and one current handoff. */
export function isOnePerBranch(category: Category): boolean {
  return category === 'plan' || category === 'handoff';
}

/** The most important first, then the newest. */
export function byImportance(a: Memory, b: Memory): number {
  return b.importance - a.importance || b.updated.localeCompare(a.updated) || a.id.localeCompare(b.id);
}

/** Maps each superseded memory's id to that of its successor. */
export function successorsOf(memories: readonly Memory[]): Map<string, string> {
  const successors = new Map<string, string>();
  for (const { id, supersedes } of memories) for (const old of supersedes) if (old !== id) successors.set(old, id);
  const newest = new Map<string, string>();
  const candidates = memories.filter(({ id, category }) => isOnePerBranch(category) && !successors.has(id));
  candidates.sort((a, b) => Number(!a.branch) - Number(!b.branch) || b.updated.localeCompare(a.updated));
  for (const { id, category, branch, otherBranch } of candidates) {
    const place = `${category} ${otherBranch ? branch : ''}`;
    const newer = newest.get(place);
    if (newer) successors.set(id, newer);
    else newest.set(place, id);
  }
  return successors;
}

/** The memories that are not superseded, on any branch. */
export function notSuperseded(memories: readonly Memory[]): Memory[] {
  const successors = successorsOf(memories);
  return memories.filter(({ id }) => !successors.has(id));
}

/** The memories that apply to the branch that is checked out. */
export function currentOf(memories: readonly Memory[]): Memory[] {
  return notSuperseded(memories).filter(({ otherBranch }) => !otherBranch);
}
