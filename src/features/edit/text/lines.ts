// Lines that keep their ends, and the stretches in which two lists of them differ.
import { diffArrays } from 'diff';

/** Lines `start` up to `end`, counted from 0, give way to `lines`. */
export interface Splice {
  start: number;
  end: number;
  lines: string[];
}

/** Past this many differing lines, the rest counts as one stretch. That bounds the cost and needs no clock. */
const MOST_EDITS = 1500;

export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';

/** In order, and never touching each other. */
export function splicesBetween(before: readonly string[], after: readonly string[]): Splice[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [old, fresh] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  if (old.length + fresh.length === 0) return [];
  const parts = old.length * fresh.length > 1 && diffArrays(old, fresh, { maxEditLength: MOST_EDITS });
  if (!parts) return [{ start: head, end: head + old.length, lines: fresh }];
  const splices: Splice[] = [];
  let position = head;
  for (const { added, removed, value } of parts) {
    const end = added ? position : position + value.length;
    const last = splices.at(-1);
    if (added || removed) {
      const lines = added ? value : [];
      if (last?.end === position) Object.assign(last, { end, lines: last.lines.concat(lines) });
      else splices.push({ start: position, end, lines });
    }
    position = end;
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

/** Where a line stands afterwards, or nothing if it was replaced. */
export function positionAfter(splices: readonly Splice[], index: number): number | undefined {
  let position = index;
  for (const { start, end, lines } of splices) {
    if (start > index) break;
    if (index < end) return undefined;
    position += lines.length - (end - start);
  }
  return position;
}

/** Every place from `from` on where the lines stand in a row. Linear, however much the lines repeat. */
export function placesOfRun(lines: readonly string[], run: readonly string[], from = 0): number[] {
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
