// What a search returns.
import { type Definition, definitionAt, type Kind, type Span } from '../../core/definitions.ts';
import type { Gap } from '../../core/gaps.ts';
import type { Page } from '../../core/pages.ts';
import { spanReference } from '../../core/references.ts';
import { clip } from '../../core/text.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { nameOf, referenceTo } from '../indexer/symbols.ts';

export const MODES = ['auto', 'semantic', 'text', 'regex', 'symbol', 'file'] as const;

export const OUTPUTS = ['lines', 'files', 'count'] as const;

export interface SearchRequest {
  query: string;
  mode: (typeof MODES)[number];
  path?: string;
  kind?: string;
  caseSensitive?: boolean;
  /** For `text` and `regex`: a hit for each matching line, or for each file that has one. */
  output?: (typeof OUTPUTS)[number];
  /** For `text` and `regex`: this many lines before and after each match. */
  context?: number;
  explain?: boolean;
  revision?: string;
  limit?: number;
  cursor?: string;
  /** In tokens, if the caller gave one. */
  budget?: number;
}

export interface Hit extends Span {
  path: string;
  /** Opens this hit with `read`. */
  ref: string;
  /** The source of those lines; very long ones are shortened. */
  text: string;
  /** The definition that the hit is, or lies in. */
  symbol?: Span & { name: string; kind: Kind; line: number };
  /** The lines that match best, the best first. */
  matches?: number[];
  /** With an `output` of `files` or `count`: how many lines of the file match. The hit is the first. */
  count?: number;
  /** With `context`: the lines around it. */
  context?: { before: string[]; after: string[] };
  score?: number;
  /** One line each on what else is known about it, such as its callers and memories. */
  notes?: string[];
  /** With `explain`: each signal's share of the score, and the rules that applied. */
  explanation?: Record<string, number | string>;
}

export interface CallStep {
  ref: string;
  /** Where it calls the next one. */
  line?: number;
}

export interface SearchResult<Found = Hit> extends Page {
  hits: Found[];
  /** Words of the query that no indexed file has. */
  absentWords?: string[];
  /** Hits that call each other, each the next. */
  callPath?: CallStep[];
  /** With `moreQueries`: the result of every query, in order. The other fields are those of the first. */
  results?: (SearchResult<Found> & { query: string })[];
  gaps: Gap[];
}

const LINE_WIDTH = 400;
/** A hit below this share of the best score gets no source, however early it comes. */
const WORTH_SOURCE = 0.55;

/**
 * A name is best answered with its source. A description is best answered with many places, since the right one is
 * first only half the time, and one matching line is mostly enough to tell. A budget asks for more source.
 */
export function wantsPlaces({ query, mode, budget }: SearchRequest): boolean {
  return budget === undefined && (mode === 'auto' || mode === 'semantic') && /\S\s+\S/.test(query);
}

/** The hits that get notes on their callers and their file's other matches. */
export function withNotes(hits: readonly Hit[], request: SearchRequest): Hit[] {
  return withSource(hits, wantsPlaces(request) ? 1 : 3);
}

/** The first hits, as far as they are good enough to be shown with their source. */
export function withSource(hits: readonly Hit[], most: number, share = WORTH_SOURCE): Hit[] {
  const least = (hits[0]?.score ?? 0) * share;
  const weak = hits.findIndex(({ score }) => score === undefined || score < least);
  return hits.slice(0, weak < 0 ? most : Math.min(weak, most));
}

export function innermost(file: IndexedFile, line: number): Definition | undefined {
  return definitionAt(file.facts.definitions, line);
}

export function symbolOf(file: IndexedFile, definition: Definition): NonNullable<Hit['symbol']> {
  const { kind, line, startLine, endLine } = definition;
  return { name: nameOf({ file, definition }), kind, line, startLine, endLine };
}

/** `columnIn` says which part of a very long line to keep. */
export function textOf(lines: readonly string[], span: Span, columnIn: (line: string) => number = () => 0): string {
  return lines
    .slice(span.startLine - 1, span.endLine)
    .map((line) => (line.length > LINE_WIDTH ? clip(line, LINE_WIDTH, columnIn(line)) : line))
    .join('\n');
}

export function placeOf(file: IndexedFile, span: Span, definition: Definition | undefined): Omit<Hit, 'text'> {
  const { path } = file;
  const place = { path, startLine: span.startLine, endLine: span.endLine };
  if (!definition) return { ...place, ref: spanReference(path, span) };
  return { ...place, ref: referenceTo({ file, definition }), symbol: symbolOf(file, definition) };
}
