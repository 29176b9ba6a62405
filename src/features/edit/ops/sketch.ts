// Merges a sketch: changed parts, each between unchanged lines, with `// ... existing code ...` for the rest.
// It never guesses. A part is placed only if the lines at both of its ends fit one place in the file.

import { someOf } from '../../../core/phrases.ts';
import { clip } from '../../../core/text.ts';
import { maskSecrets } from '../../../platform/secrets/mask.ts';
import { indentOf, linesOf, type Splice, withLf } from '../text/lines.ts';

/** Why the sketch cannot be merged by its anchors. */
export interface Ambiguity {
  why: string;
}

const MARKER =
  /^(?:\/\/|#|--|;|%|\{?\/\*|<!--)?\s{0,9}(?:(?:\.{3}|…)\s{1,9}\(?(?:keep |the )?(?:existing|rest|remaining|unchanged|previous|other|same)\b|(?:\.{3}|…)existing code|(?:existing code|rest of)[\w ]{0,40}(?:\.{3}|…))/i;
/** Only so many lines at each end of a part are compared, which keeps the cost linear. */
const ANCHOR_LINES = 30;

const hasWord = (line: string): boolean => /[\p{L}\p{N}]/u.test(line);
const depthOf = (line: string): number => indentOf(line).length;
const show = (line = ''): string => `"${clip(maskSecrets(line.trim()), 60)}"`;

export function isMarker(line: string): boolean {
  return MARKER.test(line.trim());
}

/** Finds the positions from `from` on where most lines of `part` match in a row, reading in the direction of `step`. */
function anchors(
  file: readonly string[],
  part: readonly string[],
  from: number,
  step: 1 | -1,
): { places: number[]; run: string[] } {
  const wanted = (step === 1 ? part : part.toReversed()).slice(0, ANCHOR_LINES);
  let [places, longest] = [[] as number[], 1];
  for (let place = from; place < file.length; place++) {
    let length = 0;
    while (length < wanted.length && place + step * length >= from && file[place + step * length] === wanted[length])
      length++;
    if (length > longest) [places, longest] = [[], length];
    if (length === longest) places.push(place);
  }
  return { places, run: places.length > 0 ? wanted.slice(0, longest) : [] };
}

/** For a part that is one whole block, such as a function: the line after the same block in the file. */
function blockEnd(file: readonly string[], part: readonly string[], start: number): number | undefined {
  const depth = depthOf(part[0] ?? '');
  const closerAfter = (lines: readonly string[], first: number): number => {
    for (let index = first + 1; index < lines.length; index++) {
      const line = lines[index] ?? '';
      if (line && depthOf(line) <= depth && !/[{:([]$/.test(line)) return hasWord(line) ? -1 : index;
      if (line && depthOf(line) <= depth && !/^[)}\]]/.test(line.trim())) return -1;
    }
    return -1;
  };
  const closer = closerAfter(part, 0) === part.length - 1 ? closerAfter(file, start) : -1;
  return closer >= 0 && file[closer] === part.at(-1) ? closer + 1 : undefined;
}

function unplaced(line: string | undefined, side: string, places: readonly number[]): Ambiguity {
  const lines = someOf(
    places.map((place) => String(place + 1)),
    6,
  );
  const found =
    places.length > 1
      ? `matches lines ${lines}`
      : places.length > 0
        ? 'does not tell the place'
        : 'is not in the file there';
  return { why: `a part ${side} with ${show(line)}, which ${found}` };
}

function locate(
  file: readonly string[],
  part: readonly string[],
  from: number,
  isTop: boolean,
  isBottom: boolean,
): { start: number; end: number } | Ambiguity {
  const head = anchors(file, part, from, 1);
  const isHeadSure = head.places.length === 1 && head.run.some(hasWord);
  // New lines may come before the file's first line, or after its last.
  const opensFile = isTop && head.places.length === 0 && hasWord(file[0] ?? '') && part.includes(file[0] ?? '');
  const start = isHeadSure ? head.places[0] : opensFile ? 0 : undefined;
  if (start === undefined) return unplaced(part[0], 'starts', head.places);
  let same = 0;
  while (same < part.length && file[start + same] === part[same]) same++;
  if (same === part.length || (isBottom && file.slice(start + same).every((line) => !line)))
    return { start, end: start + same };
  const block = blockEnd(file, part, start);
  if (block !== undefined) return { start, end: block };

  const tail = anchors(file, part.slice(same), start + same, -1);
  const [last] = tail.places;
  if (last === undefined || tail.places.length > 1 || !tail.run.some(hasWord))
    return unplaced(part.at(-1), 'ends', tail.places);
  // A new last line may also occur in some later block by chance, and everything up to there would be removed.
  const depth = Math.min(...tail.run.filter(hasWord).map(depthOf));
  const kept = new Set(part);
  const crossed = file
    .slice(start + same, last)
    .find((line) => hasWord(line) && depthOf(line) < depth && !kept.has(line));
  return crossed
    ? { why: `the part that ends with ${show(part.at(-1))} would remove ${show(crossed)}` }
    : { start, end: last + 1 };
}

export function sketchSplices(lines: readonly string[], sketch: string): Splice[] | Ambiguity {
  const file = lines.map((line) => line.trimEnd());
  const present = new Set(file);
  const parts: string[][] = [[]];
  for (const line of linesOf(withLf(sketch))) {
    if (!isMarker(line)) parts.at(-1)?.push(line.replace(/\n$/, ''));
    else if (present.has(line.trimEnd())) return { why: `the file itself has the line ${show(line)}` };
    else parts.push([]);
  }
  const splices: Splice[] = [];
  for (const [index, padded] of parts.entries()) {
    const part = padded.slice(
      padded.findIndex((line) => line.trim()),
      padded.findLastIndex((line) => line.trim()) + 1,
    );
    if (part.length === 0) continue;
    const keys = part.map((line) => line.trimEnd());
    const range = locate(file, keys, splices.at(-1)?.end ?? 0, index === 0, index === parts.length - 1);
    if ('why' in range) return range;
    // Models drop trailing spaces, so their absence is not treated as a change.
    const old = new Map(lines.slice(range.start, range.end).map((line) => [line.trimEnd(), line.replace(/\n$/, '')]));
    const text = part.map((line) => (line.trim() && old.get(line)) || line).join('\n');
    splices.push({ ...range, lines: linesOf(lines[range.end - 1]?.endsWith('\n') ? `${text}\n` : text) });
  }
  return splices.length > 0 ? splices : { why: 'it holds nothing but markers' };
}
