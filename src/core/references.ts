// The strings by which answers point at things, and which `read` opens.
import type { Span } from './definitions.ts';
import { LoreError } from './errors.ts';

/**
 * A file or folder, optionally with lines or a symbol. If it has neither, `path` may turn out to be a symbol's name.
 */
export interface CodeReference {
  path: string;
  span?: Span;
  symbol?: string;
}

export function parseCodeReference(text: string): CodeReference {
  // `path:10:5` comes from compilers and `path#L10-L20` from forges.
  const lines = /(?::(\d{1,9})(?:-(\d{1,9})|:\d{1,9})?|#L(\d{1,9})(?:-L?(\d{1,9}))?)$/.exec(text);
  if (lines && lines.index > 0) {
    const startLine = Number(lines[1] ?? lines[3]);
    const endLine = Number(lines[2] ?? lines[4] ?? startLine);
    if (startLine < 1 || endLine < startLine) {
      throw new LoreError('invalid-input', `Lines count from 1 and run upwards, as in src/a.ts:10-40; got ${text}.`);
    }
    return { path: text.slice(0, lines.index), span: { startLine, endLine } };
  }
  // A private name keeps its own `#`, as in `Cache.#flush`.
  const hash = text.search(/(?<=[^./])#./);
  return hash < 0 ? { path: text } : { path: text.slice(0, hash), symbol: text.slice(hash + 1) };
}

const MAX_HASHES = 8;

/** Each way to split the text into a path and a symbol, since a path may hold a `#` too. The shortest path is first. */
export function symbolReadings(text: string): { path: string; symbol: string }[] {
  return [...text.matchAll(/(?<=[^/])#(?=.)/g)]
    .slice(0, MAX_HASHES)
    .map(({ index }) => ({ path: text.slice(0, index), symbol: text.slice(index + 1) }));
}

const RECORD_KINDS = ['commit', 'pr', 'issue', 'comment', 'memory'] as const;

/** Something that is not a file, as in `commit:1a2b3c4` or `pr:12`. */
export interface RecordReference {
  kind: (typeof RECORD_KINDS)[number];
  id: string;
}

export function parseRecordReference(text: string): RecordReference | undefined {
  const kind = RECORD_KINDS.find((known) => text.startsWith(`${known}:`));
  return kind && { kind, id: text.slice(kind.length + 1) };
}

/** A request, as in `GET /api/orders/42`, or a route's pattern, as in `/api/orders/:id`. */
export interface RouteReference {
  method?: string;
  url: string;
}

/** Without a method, the text may be an absolute file path too. */
export function parseRouteReference(text: string): RouteReference | undefined {
  const [, method, url] =
    /^(?:(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ANY)\s+)?((?:https?:\/)?\/\S{0,1000})$/i.exec(text.trim()) ?? [];
  return url === undefined ? undefined : { method: method?.toUpperCase(), url };
}

/** A table or an environment variable, as in `table:orders` and `env:DATABASE_URL`. */
export interface DataReference {
  kind: 'table' | 'env';
  name: string;
}

export function parseDataReference(text: string): DataReference | undefined {
  const [, kind, name] = /^(table|env):([A-Za-z_]\w{0,200})$/.exec(text) ?? [];
  return name ? { kind: kind as DataReference['kind'], name } : undefined;
}

export function spanText({ startLine, endLine }: Span): string {
  return startLine === endLine ? String(startLine) : `${startLine}-${endLine}`;
}

export function spanReference(path: string, span: Span): string {
  return `${path}:${spanText(span)}`;
}

/** The symbol name in a reference, or the whole reference if it names no symbol. */
export const nameIn = (ref: string): string => ref.slice(ref.indexOf('#') + 1);
