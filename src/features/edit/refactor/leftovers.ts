// Tracks the places that a rename or a move did not change but may have broken. Later changes and the formatter may
// shift them, so their lines are worked out from the edit's final text.
import { groupBy } from '../../../core/group-by.ts';
import { clip } from '../../../core/text.ts';
import { sourceOf } from '../../../engine/indexer/source.ts';
import { escaped } from '../../../languages/check-rules.ts';
import type { TextEdit } from '../../../languages/refactor-rules.ts';
import type { FileChange } from '../draft.ts';
import type { Leftover, Refactoring } from '../result.ts';
import { positionAfter, splicesBetween } from '../text/lines.ts';
import { edited, inOrder, SourceText } from './source-text.ts';

export interface Doubt {
  source: SourceText;
  offset: number;
  reason: string;
  /** For a rename, the word at that place. */
  word?: string;
}

/** A doubt with its position in the text as it is after its own change. */
interface PlacedDoubt extends Omit<Doubt, 'offset'> {
  path: string;
  line: number;
  column: number;
}

export interface Report extends Omit<Refactoring, 'leftovers'> {
  doubts: PlacedDoubt[];
}

const LINE_WIDTH = 140;

export function wordColumns(line: string, word: string): number[] {
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}_])${escaped(word)}(?![\\p{L}\\p{N}_])`, 'gu');
  return Array.from(line.matchAll(pattern), ({ index }) => index);
}

export function placeDoubts(
  doubts: readonly Doubt[],
  editsOf: (source: SourceText) => readonly TextEdit[],
  pathAfter: (path: string) => string,
): PlacedDoubt[] {
  return [...groupBy(doubts, ({ source }) => source)].flatMap(([old, inFile]) => {
    const edits = inOrder(editsOf(old));
    const source = edits.length > 0 ? new SourceText(old.file, edited(old.text, edits)) : old;
    return inFile.map(({ offset, reason, word }) => {
      const shift = edits.reduce(
        (sum, { start, end, text }) => (end <= offset ? sum + text.length - (end - start) : sum),
        0,
      );
      return { source, path: pathAfter(old.file.path), ...source.positionOf(offset + shift), reason, word };
    });
  });
}

/**
 * Returns a function that maps an old line to its new position. A rewritten line is looked for among those that
 * replaced it.
 */
function lineFollower(old: readonly string[], fresh: readonly string[]): (index: number, word?: string) => number {
  const splices = splicesBetween(old, fresh);
  return (index, word = '') => {
    const splice = splices.find(({ start, end }) => start <= index && index < end);
    if (!splice) return positionAfter(splices, index) ?? index;
    const first = splice.start === 0 ? 0 : (positionAfter(splices, splice.start - 1) ?? -1) + 1;
    const holders = (lines: readonly string[]): number[] => [...lines.keys()].filter((at) => lines[at]?.includes(word));
    const rank = holders(old.slice(splice.start, index)).length;
    return first + (holders(splice.lines)[rank] ?? holders(splice.lines).at(-1) ?? 0);
  };
}

function leftoversIn(doubts: readonly PlacedDoubt[], files: readonly FileChange[]): Leftover[] {
  const [{ source, path: written }] = doubts as [PlacedDoubt];
  const change =
    files.find(({ path, after }) => path === written && after) ?? files.find(({ movedFrom }) => movedFrom === written);
  const path = change?.path ?? written;
  const old = source.lines();
  const fresh = (change?.after && sourceOf(change.after.bytes, path)?.text.split('\n')) ?? old;
  const follow = lineFollower(old, fresh);
  return doubts.map(({ line, column, reason, word }) => {
    const index = follow(line - 1, word);
    const text = fresh[index] ?? '';
    const columns = word ? wordColumns(text, word) : [];
    const own = word ? columns[wordColumns(old[line - 1] ?? '', word).indexOf(column)] : undefined;
    const indent = text.length - text.trimStart().length;
    return {
      path,
      line: index + 1,
      ...(columns.length > 1 && own !== undefined && { column: own + 1 }),
      text: clip(text.trim(), LINE_WIDTH, Math.max(0, (own ?? column) - indent)),
      reason,
    };
  });
}

export function finishReports(reports: readonly Report[], files: readonly FileChange[]): Refactoring[] {
  return reports.map(({ doubts, ...report }) => {
    const all = [...groupBy(doubts, ({ source }) => source).values()].flatMap((same) => leftoversIn(same, files));
    const distinct = [...groupBy(all, ({ path, line, column }) => `${path}:${line}:${column}`).values()];
    const leftovers = distinct.map(([first]) => first as Leftover);
    return {
      ...report,
      leftovers: leftovers.sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1)),
    };
  });
}
