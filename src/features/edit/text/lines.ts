// Lines that keep their endings, and the ranges in which two lists of them differ.

import { diffArrays } from 'diff';
import { partitionPoint } from '../../../core/binary-search.ts';

/** Replaces the lines from `start` up to `end`, counted from 0, with `lines`. */
export interface Splice {
  start: number;
  end: number;
  lines: string[];
}

/** Myers's diff costs the square of this. Lists that differ by more are first split at their unique lines. */
const MAX_EDITS = 1000;

export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';

/** A line's position before and after. */
type Match = readonly [number, number];

function shortestEdit(old: readonly string[], fresh: readonly string[]): Match[] | undefined {
  // A line that only one side has cannot match, and most lines of a large change are of that kind.
  const shared = (lines: readonly string[], others: ReadonlySet<string>): number[] =>
    [...lines.keys()].filter((index) => others.has(lines[index] ?? ''));
  const [left, right] = [shared(old, new Set(fresh)), shared(fresh, new Set(old))];
  const parts = diffArrays(
    left.map((at) => old[at]),
    right.map((at) => fresh[at]),
    { maxEditLength: MAX_EDITS },
  );
  if (!parts) return undefined;
  const matches: Match[] = [];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of parts) {
    for (let step = 0; !added && !removed && step < count; step++)
      matches.push([left[from + step] ?? 0, right[to + step] ?? 0]);
    from += added ? 0 : count;
    to += removed ? 0 : count;
  }
  return matches;
}

/** The longest run, in one order on both sides, of lines that each side has once. This is the patience diff's first step. */
function uniqueMatches(old: readonly string[], fresh: readonly string[]): Match[] {
  const placesIn = (lines: readonly string[]): Map<string, number> => {
    const places = new Map<string, number>();
    for (const [index, line] of lines.entries()) places.set(line, places.has(line) ? -1 : index);
    return places;
  };
  type Run = { match: Match; previous?: Run };
  const [freshPlaces, runs] = [placesIn(fresh), [] as Run[]];
  for (const [line, from] of placesIn(old)) {
    const to = freshPlaces.get(line) ?? -1;
    if (from < 0 || to < 0) continue;
    const length = partitionPoint(runs, ({ match }) => match[1] < to);
    runs[length] = { match: [from, to], previous: runs[length - 1] };
  }
  const matches: Match[] = [];
  for (let run = runs.at(-1); run; run = run.previous) matches.push(run.match);
  return matches.reverse();
}

/** Returns the splices in order. No two are adjacent. */
export function splicesBetween(before: readonly string[], after: readonly string[], maySplit = true): Splice[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [old, fresh] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  if (old.length + fresh.length === 0) return [];
  const exact = old.length * fresh.length > 1 ? shortestEdit(old, fresh) : [];
  const unique = exact || !maySplit ? [] : uniqueMatches(old, fresh);
  // Without any unique line, lists of equal length are compared line by line.
  const inPlace = (): Match[] =>
    old.length === fresh.length ? [...old.keys()].filter((at) => old[at] === fresh[at]).map((at) => [at, at]) : [];
  const matches = exact ?? (unique.length > 0 ? unique : inPlace());
  const splices: Splice[] = [];
  let [from, to] = [0, 0];
  for (const [oldAt, freshAt] of [...matches, [old.length, fresh.length] as const]) {
    if (oldAt > from || freshAt > to) {
      const lines = fresh.slice(to, freshAt);
      const parts =
        unique.length > 0
          ? splicesBetween(old.slice(from, oldAt), lines, false)
          : [{ start: 0, end: oldAt - from, lines }];
      for (const part of parts) splices.push({ ...part, start: head + from + part.start, end: head + from + part.end });
    }
    [from, to] = [oldAt + 1, freshAt + 1];
  }
  return splices;
}

export function spliced(lines: readonly string[], splices: readonly Splice[]): string[] {
  const parts = splices.flatMap((splice, index) => [
    lines.slice(splices[index - 1]?.end ?? 0, splice.start),
    splice.lines,
  ]);
  return [...parts, lines.slice(splices.at(-1)?.end ?? 0)].flat();
}

/** A line's position after the splices, or undefined if it was replaced. */
export function positionAfter(splices: readonly Splice[], index: number): number | undefined {
  let position = index;
  for (const { start, end, lines } of splices) {
    if (start > index) break;
    if (index < end) return undefined;
    position += lines.length - (end - start);
  }
  return position;
}

/**
 * Finds every position from `from` on where the lines occur in a row. The cost is linear, however much the lines
 * repeat.
 */
export function positionsOfLines(lines: readonly string[], run: readonly string[], from = 0): number[] {
  const fallback = [0];
  const advance = (matched: number, line: string | undefined): number => {
    let length = matched;
    while (length > 0 && line !== run[length]) length = fallback[length - 1] ?? 0;
    return line === run[length] ? length + 1 : 0;
  };
  for (let index = 1; index < run.length; index++) fallback.push(advance(fallback[index - 1] ?? 0, run[index]));
  const places: number[] = [];
  for (let index = from, matched = 0; index < lines.length; index++) {
    matched = advance(matched, lines[index]);
    if (matched === run.length) places.push(index + 1 - matched);
  }
  return places;
}
