// The request and result types of `trace`.
import type { Gap } from '../../core/gaps.ts';
import type { Page } from '../../core/pages.ts';
import type { OccurrenceKind } from './explanation.ts';
import type { Certainty } from './sites.ts';

export const DIRECTIONS = [
  'callers',
  'callees',
  'references',
  'implementations',
  'imports',
  'importers',
  'tests',
] as const;

export type Direction = (typeof DIRECTIONS)[number];

export interface TraceRequest {
  target: string;
  direction: Direction;
  to?: string;
  depth: number;
  path?: string;
  revision?: string;
  limit?: number;
  cursor?: string;
}

export interface TraceEdge {
  /** Both ends are references. A file means its top level. */
  from: string;
  to: string;
  site: { path: string; line: number; text: string };
  certainty: Certainty;
  kind: 'call' | 'reference' | 'import' | 'implements';
  /** Steps from the target. */
  depth: number;
  /** The member of a base or interface that the call names. */
  through?: string;
  /** The route, job or event by which it crosses the stack. */
  via?: string;
}

/** A line that holds the name, and that no edge or other definition explains. */
export interface Mention {
  path: string;
  line: number;
  text: string;
  reason: string;
}

/** Kinds of line that only `references` lists, after the mentions that may be uses. */
export const LISTED_TEXT: Partial<Record<OccurrenceKind, string>> = { text: 'plain text', comment: 'comment or prose' };

/** The lines that hold a name as a whole word, counted by kind. The counts add up to `total`. */
export interface LineSums {
  name: string;
  total: number;
  counts: Partial<Record<OccurrenceKind, number>>;
  /** The definitions behind the count of `other-definition`, the most used first. */
  others: string[];
}

export interface TraceResult extends Page {
  /** The references that the target resolved to. */
  targets: string[];
  /** Set instead of edges if the target could mean too many things. */
  candidates?: string[];
  edges: TraceEdge[];
  /** How many of all the edges are `possible`. They come last, except among tests. */
  possible: number;
  /** For `callers`: the first of the sure uses that are not calls. */
  otherUses: TraceEdge[];
  /** The likeliest first, at most `limit`. Only `references` adds plain text and comments, at the end. */
  mentions: Mention[];
  /** For the callers or references of a definition: its name, then each alias. */
  sums: LineSums[];
  /** Facts about what was not listed. */
  remarks: string[];
  gaps: Gap[];
}
