// File changes as people and agents see them: a status, counts and a unified diff, all from masked text.
import { byteSize } from '../../core/phrases.ts';
import { decodeText } from '../../core/text.ts';
import { shortHash } from '../../engine/reading/files.ts';
import { blobId } from '../../platform/git/objects.ts';
import { type Entry, sameContent } from '../../platform/workspace/entries.ts';
import { type FileChange, isFolderChange } from './draft.ts';
import type { ChangedFile } from './result.ts';
import { MASK, shownLines } from './text/document.ts';
import { linesOf, positionAfter, type Splice, splicesBetween } from './text/lines.ts';

/** A move is one change, with `before` from its old path. */
export function visibleChanges(changes: readonly FileChange[]): FileChange[] {
  const befores = new Map(changes.map(({ path, before }) => [path, before]));
  const moved = new Set(changes.map(({ movedFrom }) => movedFrom));
  const asFile = (entry: Entry | undefined): Entry | undefined => (entry?.kind === 'folder' ? undefined : entry);
  return changes
    .filter((change) => !isFolderChange(change) && !moved.has(change.path))
    .map((change) => ({
      ...change,
      before: asFile(change.movedFrom ? befores.get(change.movedFrom) : change.before),
      after: asFile(change.after),
    }));
}

/** Returns undefined unless both sides are text. */
export function lineChanges(change: FileChange): { old: string[]; splices: Splice[] } | undefined {
  const old = change.before ? shownLines(change.movedFrom ?? change.path, change.before.bytes) : [];
  const fresh = change.after ? shownLines(change.path, change.after.bytes) : [];
  return old && fresh && { old, splices: splicesBetween(old, fresh) };
}

const CONTEXT = 3;

function hunksOf(old: readonly string[], splices: readonly Splice[]): string[] {
  const groups: Splice[][] = [];
  splices.forEach((splice, index) => {
    if (splice.start - (splices[index - 1]?.end ?? Number.NEGATIVE_INFINITY) > 2 * CONTEXT) groups.push([]);
    groups.at(-1)?.push(splice);
  });
  const marked = (sign: string, lines: readonly string[]): string[] =>
    lines.map((line) => sign + (line.endsWith('\n') ? line.slice(0, -1) : `${line}\n\\ No newline at end of file`));
  const range = (start: number, length: number): string => `${start + Math.sign(length)},${length}`;
  let shift = 0;
  return groups.flatMap((group) => {
    const from = Math.max(0, (group[0]?.start ?? 0) - CONTEXT);
    const to = Math.min(old.length, (group.at(-1)?.end ?? 0) + CONTEXT);
    const growth = group.reduce((sum, { start, end, lines }) => sum + lines.length - (end - start), 0);
    const header = `@@ -${range(from, to - from)} +${range(from + shift, to - from + growth)} @@`;
    shift += growth;
    const body = group.flatMap(({ start, end, lines }, index) => [
      ...marked(' ', old.slice(group[index - 1]?.end ?? from, start)),
      ...marked('-', old.slice(start, end)),
      ...marked('+', lines),
    ]);
    return [header, ...body, ...marked(' ', old.slice(group.at(-1)?.end, to))];
  });
}

function hidesChange({ before, after }: FileChange, old: readonly string[], splices: readonly Splice[]): boolean {
  if (!before || !after || sameContent(before, after)) return false;
  const masked = old.flatMap((line, index) => (line.includes(MASK) ? index : []));
  const [was, now] = masked.length > 0 ? [before, after].map(({ bytes }) => linesOf(decodeText(bytes))) : [];
  const differs = (index: number, position = positionAfter(splices, index)): boolean =>
    position !== undefined && was?.[index] !== now?.[position];
  return splices.length === 0 || masked.some((index) => differs(index));
}

function fileDiff(change: FileChange, withIds: boolean): string[] {
  const { path, before, after, movedFrom = path } = change;
  const text = lineChanges(change);
  const idOf = (entry: Entry | undefined): string => (entry ? blobId(entry.bytes) : '0'.repeat(40));
  const sizeOf = (entry: Entry | undefined): string => (entry ? byteSize(entry.bytes.length) : 'nothing');
  const isUnseen = text && hidesChange(change, text.old, text.splices);
  const isNewMode = after?.kind === 'file' && (before ? before.mode !== after.mode : (after.mode & 0o111) !== 0);
  return [
    ...(withIds ? [`index ${idOf(before)}..${idOf(after)}`] : []),
    ...(isNewMode ? [`new mode 100${after.mode.toString(8)}`] : []),
    `--- ${before ? `a/${movedFrom}` : '/dev/null'}`,
    `+++ ${after ? `b/${path}` : '/dev/null'}`,
    ...(text ? hunksOf(text.old, text.splices) : [`Binary content: ${sizeOf(before)} to ${sizeOf(after)}`]),
    ...(isUnseen ? ['Not shown: a masked value, line ends or the encoding changed.'] : []),
  ];
}

/** With `withIds` the diff includes hashes of both sides, so an approval of it covers exactly these bytes. */
export function diffOf(changes: readonly FileChange[], withIds = false): string {
  return visibleChanges(changes)
    .flatMap((change) => fileDiff(change, withIds))
    .join('\n');
}

export function summarise(changes: readonly FileChange[]): ChangedFile[] {
  return visibleChanges(changes).map((change) => {
    const { path, before, after, movedFrom } = change;
    const { splices = [] } = lineChanges(change) ?? {};
    return {
      path,
      status: movedFrom ? 'moved' : !before ? 'added' : after ? 'modified' : 'deleted',
      ...(movedFrom && { from: movedFrom }),
      added: splices.reduce((sum, { lines }) => sum + lines.length, 0),
      removed: splices.reduce((sum, { start, end }) => sum + end - start, 0),
      ...(after?.kind === 'file' && { hash: shortHash(after.bytes) }),
    };
  });
}
