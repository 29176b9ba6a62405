// Finds out, hunk by hunk, whether a recorded change is still in a file and whether it has been committed, and what the
// file would be without the rest. The log is never trusted for this, since git and editors change files behind its back.
import { type Entry, sameContent } from '../../../platform/workspace/entries.ts';
import { type FileChange, isFolderChange } from '../draft.ts';
import { decode, type Encoded, encode } from '../text/encoding.ts';
import { positionAfter, positionsOfLines, type Splice, spliced, splicesBetween, withLf } from '../text/lines.ts';
import { mergeBytes } from '../text/merge.ts';
import type { FileHistory, History } from './history.ts';

/** One hunk of a text file, a change of mode, or the whole of any other change. */
export interface Part {
  /** `changed` means that it overlaps with uncommitted work that was done since. */
  presence: 'in' | 'out' | 'changed';
  isCommitted: boolean;
  /** For a `changed` part, whether any line that it wrote is still there. */
  hasRemains?: boolean;
}

interface Assessment {
  parts: Part[];
  /** The file after its uncommitted parts are taken out. */
  result: Entry | undefined;
  /** Why an uncommitted part cannot be taken out. */
  conflict?: string;
}

export type Assessed = Assessment & { change: FileChange };

export const canBeTakenOut = ({ presence, isCommitted }: Part): boolean => presence === 'in' && !isCommitted;

/** Git may store other line ends than the file has. Of a file in LFS it stores only a pointer. */
function committedLines(bytes: Buffer | undefined): string[] | undefined {
  const lines = bytes && decode(bytes)?.lines.map(withLf);
  return lines?.[0]?.startsWith('version https://git-lfs.') ? undefined : lines;
}

/** Whether the file has no uncommitted change. */
function isClean(present: Entry | undefined, { entry, head }: FileHistory): boolean {
  if (!present || !head) return !present && !entry;
  return withLf(head.toString('latin1')) === withLf(present.bytes.toString('latin1'));
}

const hasWord = (line = ''): boolean => /[\p{L}\p{N}]/u.test(line);

function hasAnyOf(lines: readonly string[], written: readonly string[]): boolean {
  const known = new Set(written.map(withLf));
  return lines.some((line) => hasWord(line) && known.has(withLf(line)));
}

function assessWhole({ before, after }: FileChange, present: Entry | undefined, git?: FileHistory): Assessment {
  // A file that equals HEAD holds nothing of the change, unless a later version of it was committed.
  const isOut = sameContent(present, before) || (git && isClean(present, git) && !(present && git.hasMoved));
  const presence = sameContent(present, after) ? 'in' : isOut ? 'out' : 'changed';
  // A commit of other content does not commit a deletion.
  const isCommitted = !!git?.hasMoved && (!!after || !git.entry);
  const linesOf = (entry: Entry | undefined): string[] => (entry && decode(entry.bytes)?.lines) || [];
  const hasRemains = presence === 'changed' && hasAnyOf(linesOf(present), linesOf(after));
  const parts: Part[] = [{ presence, isCommitted, hasRemains }];
  if (isCommitted || presence === 'out') return { parts, result: present };
  if (presence === 'in') return { parts, result: before };
  return { parts, result: present, conflict: `${!present ? 'deleted' : after ? 'changed' : 'created again'} since` };
}

/** Returns a hunk's lines that contain words. A blank line or a lone bracket could belong to any change nearby. */
function significantLines(lines: readonly string[], start: number, end: number): number[] {
  const all = Array.from({ length: end - start }, (_, offset) => start + offset);
  const worded = all.filter((index) => hasWord(lines[index]));
  return worded.length > 0 ? worded : all;
}

/** For each hunk, whether the commits since then add a line that it added, or remove one that it removed. */
function committedHunks(before: Encoded, after: Encoded, hunks: readonly Splice[], git: FileHistory): boolean[] {
  const [old, fresh] = [before.lines.map(withLf), after.lines.map(withLf)];
  const [head, base] = [committedLines(git.head), git.base ? committedLines(git.base) : old];
  if (!head || !base) return hunks.map(() => true);
  /** Whether a line of `side` is also in `has`, and is not in `lacks`. */
  const only = (side: string[], has: string[], lacks: string[]): ((index: number) => boolean) => {
    const [toHas, toLacks] = [splicesBetween(side, has), splicesBetween(has, lacks)];
    return (index) => {
      const position = positionAfter(toHas, index);
      return position !== undefined && positionAfter(toLacks, position) === undefined;
    };
  };
  const [isAdded, isRemoved] = [only(fresh, head, base), git.base ? only(old, base, head) : () => false];
  let shift = 0;
  return hunks.map(({ start, end, lines }) => {
    const oldStart = start + shift;
    shift += lines.length - (end - start);
    return (
      significantLines(fresh, start, end).some(isAdded) ||
      significantLines(old, oldStart, oldStart + lines.length).some(isRemoved)
    );
  });
}

/** `hunk` turns the edit's result back into the original, and `since` turns that result into the current file. */
function presenceOf(hunk: Splice, since: readonly Splice[], isInHead: (splice: Splice) => boolean): Part['presence'] {
  const restores = ({ start, end, lines }: Splice): boolean =>
    start <= hunk.start &&
    end >= hunk.end &&
    (hunk.lines.length > 0 ? positionsOfLines(lines, hunk.lines).length > 0 : lines.length === 0);
  if (since.some(restores)) return 'out';
  const overlapping = since.filter(
    ({ start, end }) => (start < hunk.end && hunk.start < end) || (start === hunk.start && end === hunk.end),
  );
  if (overlapping.length === 0) return 'in';
  // Where the file equals HEAD, nothing uncommitted is left to take out.
  return overlapping.every(isInHead) ? 'out' : 'changed';
}

/** Returns undefined unless all three sides are text in one encoding, and some lines changed. */
function assessLines(
  { before, after }: FileChange,
  present: Entry | undefined,
  git?: FileHistory,
): Assessment | undefined {
  if (before?.kind !== 'file' || after?.kind !== 'file' || present?.kind !== 'file') return undefined;
  const [old, fresh, now] = [before, after, present].map(({ bytes }) => decode(bytes));
  if (!old || !fresh || !now || old.encoding !== fresh.encoding || now.encoding !== fresh.encoding) return undefined;
  const hunks = splicesBetween(fresh.lines, old.lines);
  if (hunks.length === 0) return undefined;

  const since = splicesBetween(fresh.lines, now.lines);
  const head = since.length > 0 && committedLines(git?.head);
  const keyOf = ({ start, end, lines }: Splice): string => `${start} ${end} ${withLf(lines.join(''))}`;
  const inHead = new Set(head ? splicesBetween(fresh.lines.map(withLf), head).map(keyOf) : []);
  const committed = git?.hasMoved && git.entry ? committedHunks(old, fresh, hunks, git) : [];
  const isFileClean = !!git && isClean(present, git);
  const isRestored = sameContent(present, before);
  const parts = hunks.map((hunk, at): Part => {
    const presence = isRestored ? 'out' : presenceOf(hunk, since, (each) => isFileClean || inHead.has(keyOf(each)));
    const hasRemains =
      presence === 'changed' &&
      significantLines(fresh.lines, hunk.start, hunk.end).some((index) => positionAfter(since, index) !== undefined);
    return { presence, hasRemains, isCommitted: !!committed[at] || (presence === 'in' && isFileClean && git.hasMoved) };
  });

  const blocked = hunks[parts.findIndex(({ presence, isCommitted }) => presence === 'changed' && !isCommitted)];
  if (blocked) return { parts, result: present, conflict: `near line ${blocked.start + 1}` };
  const taken = hunks.filter((_, at) => canBeTakenOut(parts[at] as Part));
  if (taken.length === 0) return { parts, result: present };
  const wanted =
    taken.length === hunks.length ? before.bytes : encode({ ...fresh, lines: spliced(fresh.lines, taken) });
  const merged = sameContent(present, after) ? wanted : mergeBytes(after.bytes, present.bytes, wanted);
  if (Buffer.isBuffer(merged)) return { parts, result: { ...present, bytes: merged } };
  return { parts, result: present, conflict: merged.line ? `near line ${merged.line}` : 'changed since' };
}

function assess(change: FileChange, present: Entry | undefined, git?: FileHistory): Assessment {
  const { before, after } = change;
  const content: Assessment = sameContent(before, after)
    ? { parts: [], result: present }
    : (assessLines(change, present, git) ?? assessWhole(change, present, git));
  if (present?.kind !== 'file' || after?.kind !== 'file') return content;
  if (after.mode & 0o222 && !(present.mode & 0o222) && !sameContent(content.result, present))
    return { ...content, result: present, conflict: 'made read-only since' };
  if (before?.kind !== 'file' || content.result?.kind !== 'file') return content;
  const result = { ...content.result, mode: present.mode };
  if (before.mode === after.mode) return { ...content, result };
  const mode: Part = { presence: present.mode === after.mode ? 'in' : 'out', isCommitted: !!git?.hasModeMoved };
  return {
    ...content,
    parts: [...content.parts, mode],
    result: canBeTakenOut(mode) ? { ...result, mode: before.mode } : result,
  };
}

/**
 * Assesses the changes from the last to the first, each on the result of the previous step. Without `history`, commits
 * are ignored, which is right for restoring work. `results` lists each folder after its contents.
 */
export function assessAll(
  changes: readonly FileChange[],
  read: (path: string) => Entry | undefined,
  history?: History,
): { assessed: Assessed[]; results: Map<string, Entry | undefined> } {
  // `git commit -a` commits a move's deletion and not its new file, which is then the only copy in the folder.
  const isRemovalCommitted = (change: FileChange): boolean =>
    !change.after && !!history?.(change).hasMoved && !history(change).entry;
  const gone = new Set(changes.filter(isRemovalCommitted).map(({ path }) => path));
  const hasFiles = changes.some((change) => !isFolderChange(change));
  const results = new Map<string, Entry | undefined>();
  const assessed = changes.toReversed().map((change): Assessed => {
    const { path, before, after, movedFrom } = change;
    const present = results.has(path) ? results.get(path) : read(path);
    let assessment: Assessment;
    if (isFolderChange(change)) {
      const isIn = sameContent(present, after);
      const parts: Part[] = hasFiles ? [] : [{ presence: isIn ? 'in' : 'out', isCommitted: false }];
      assessment = { parts, result: isIn ? before : present };
    } else assessment = assess(change, present, history?.(change));
    if (movedFrom && gone.has(movedFrom)) assessment = { parts: assessment.parts, result: present };
    results.set(path, assessment.result);
    return { ...assessment, change };
  });
  return { assessed, results };
}
