// Follows lines back through history. Blame finds each commit that touched them. That commit's diff shows whether it
// changed their meaning, and where they were before, and blame continues from there.
import type { Gap } from '../../../core/gaps.ts';
import { type Blamed, type BlameOptions, blame } from '../../../platform/git/blame.ts';
import { diffCommits } from '../../../platform/git/diff.ts';
import { commitsByHash, type LoggedCommit } from '../../../platform/git/log.ts';
import { resolveCommit } from '../../../platform/git/repository.ts';
import { missingObjects, SHALLOW } from '../checkout.ts';
import { revertedBy } from '../commits.ts';
import { type Mechanical, mechanicalKind } from './mechanical.ts';
import { Changes } from './predecessor.ts';

/** What a commit did to a line. `oldest` is where the available history ends, so what it did is unknown. */
export type Action =
  | Mechanical
  | 'added'
  | 'changed'
  | 'restored'
  | 'removed'
  | 'copied'
  | 'respaced'
  | 'reordered'
  | 'unexamined'
  | 'created'
  | 'touched'
  | 'oldest';

export interface LineChange {
  commit: string;
  action: Action;
  /** The number of later commits that changed the meaning. It is 0 for the commit that gave the current meaning. */
  depth: number;
  /** How many of the requested lines this concerns. */
  lines: number;
  /** The file's path at that commit, relative to the top of the repository. */
  path: string;
}

/** A line at some commit, which represents `lines` of the requested lines. */
export interface TrackedLine {
  path: string;
  line: number;
  lines: number;
  depth: number;
}

export interface BlameContext {
  top: string;
  ignored: readonly string[];
  shallowBoundary: readonly string[];
  signal: AbortSignal;
}

export interface Lineage {
  steps: LineChange[];
  gaps: Gap[];
}

const MAX_DEPTH = 2;
const MAX_BLAMES = 14;
const MAX_DIFFS = 24;
const COMPARED_PER_COMMIT = 10;
/**
 * Git's move detection mistakes any similar older text for the origin of a short range, so it is used only for longer
 * ones. For a very long range, searching other files takes many seconds.
 */
function copiesFor(lines: number): BlameOptions['copies'] {
  return lines <= 40 ? undefined : lines <= 300 ? 'across files' : 'in the file';
}

const countLines = (trackedLines: readonly TrackedLine[]): number =>
  trackedLines.reduce((sum, { lines }) => sum + lines, 0);

function groups<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const grouped = new Map<string, Item[]>();
  for (const item of items) grouped.get(keyOf(item))?.push(item) ?? grouped.set(keyOf(item), [item]);
  return grouped;
}

/** An evenly spaced sample that represents all the lines. */
function sample(trackedLines: readonly TrackedLine[]): TrackedLine[] {
  const every = Math.ceil(trackedLines.length / COMPARED_PER_COMMIT);
  return trackedLines.flatMap((tracked, at) =>
    at % every === 0 ? { ...tracked, lines: countLines(trackedLines.slice(at, at + every)) } : [],
  );
}

async function changesOf({ top, signal }: BlameContext, commit: LoggedCommit, paths: string[]): Promise<Changes> {
  const diff = (only: string[]) =>
    diffCommits(top, commit.parents[0], commit.hash, { paths: only, context: 0, ignoreSpace: true, signal });
  // A partial clone may lack some other file of the commit.
  const whole = await diff([]).catch(() => undefined);
  return new Changes((whole && !whole.cut ? whole : await diff(paths)).files);
}

function classifyChanges(
  walk: BlameContext,
  commit: LoggedCommit,
  changes: Changes,
  tracked: TrackedLine,
): { action: Action; before?: TrackedLine } {
  const found = changes.predecessor(tracked.path, tracked.line);
  const listed = walk.ignored.some((hash) => commit.hash.startsWith(hash));
  const isRevert = revertedBy(commit) !== undefined;
  if (!found) {
    // Git's two diffs can differ on which of two equal lines is the new one.
    const same = changes.untouched(tracked.path, tracked.line);
    if (same) return { action: 'moved', before: { ...tracked, ...same } };
    return { action: isRevert ? 'restored' : 'added' };
  }
  const before = { ...tracked, path: found.path, line: found.line };
  const kind = mechanicalKind(changes, found, isRevert ? '' : commit.message, listed);
  if (kind) return { action: kind, before };
  const isSame = found.added.length + found.removed.length === 0;
  return {
    action: isRevert ? 'restored' : isSame ? 'reordered' : 'changed',
    before: { ...before, depth: tracked.depth + 1 },
  };
}

/** Finds the lines that a revert restored, as they were before the reverted commit. */
async function linesBeforeRevertedCommit(
  walk: BlameContext,
  revert: LoggedCommit,
  trackedLines: TrackedLine[],
): Promise<[string, TrackedLine[]] | undefined> {
  const undone = revertedBy(revert);
  if (!undone) return undefined;
  const { top, signal } = walk;
  const parent = await resolveCommit(top, `${undone}^`).catch(() => undefined);
  if (!parent) return undefined;
  const paths = trackedLines.map(({ path }) => path);
  const changes = new Changes(
    (await diffCommits(top, parent, revert.hash, { paths, context: 0, ignoreSpace: true, signal })).files,
  );
  const same = trackedLines.flatMap((tracked) => {
    const place = changes.untouched(tracked.path, tracked.line);
    return place ? { ...tracked, ...place, depth: tracked.depth + 1 } : [];
  });
  return same.length > 0 ? [parent, same] : undefined;
}

export async function follow(walk: BlameContext, start: string, first: readonly TrackedLine[]): Promise<Lineage> {
  const { top, signal } = walk;
  const steps: LineChange[] = [];
  const gaps = new Map<string, Gap>();
  const queue: { commit: string; path: string; trackedLines: TrackedLine[] }[] = [];
  const enqueue = (commit: string, trackedLines: readonly TrackedLine[]): void => {
    const wanted = trackedLines.filter(({ depth }) => depth <= (first.length > 1 ? 1 : MAX_DEPTH));
    for (const [path, some] of groups(wanted, (tracked) => tracked.path))
      queue.push({ commit, path, trackedLines: some });
  };
  const record = (commit: string, action: Action, { depth, lines, path }: TrackedLine): void => {
    const known = steps.find((step) => step.commit === commit && step.action === action && step.depth === depth);
    if (known) known.lines += lines;
    else steps.push({ commit, action, depth, lines, path });
  };
  let diffs = 0;

  const examine = async (commit: LoggedCommit, trackedLines: TrackedLine[]): Promise<void> => {
    const [parent] = commit.parents;
    const atEnd = walk.shallowBoundary.includes(commit.hash);
    if (atEnd) gaps.set(SHALLOW.code, SHALLOW);
    const changes =
      parent && diffs++ < MAX_DIFFS
        ? await changesOf(walk, commit, [...new Set(trackedLines.map(({ path }) => path))]).catch((error: unknown) => {
            gaps.set('missing-objects', missingObjects(error));
          })
        : undefined;
    if (!parent || !changes) {
      const listed = walk.ignored.some((hash) => commit.hash.startsWith(hash));
      for (const tracked of trackedLines)
        record(commit.hash, atEnd ? 'oldest' : !parent ? 'added' : listed ? 'listed' : 'unexamined', tracked);
      return;
    }
    const verdicts = sample(trackedLines).map((tracked) => ({
      tracked,
      ...classifyChanges(walk, commit, changes, tracked),
    }));
    for (const { tracked, action } of verdicts) record(commit.hash, action, tracked);
    const restored = verdicts.filter(({ action }) => action === 'restored').map(({ tracked }) => tracked);
    const earlier = restored.length > 0 ? await linesBeforeRevertedCommit(walk, commit, restored) : undefined;
    if (earlier) enqueue(...earlier);
    enqueue(
      parent,
      verdicts.flatMap(({ action, before }) => (before && !(earlier && action === 'restored') ? before : [])),
    );
  };

  enqueue(start, first);
  const urgency = (trackedLines: TrackedLine[]): number =>
    trackedLines.reduce((sum, { lines, depth }) => sum + lines / 8 ** depth, 0);
  for (let blames = 0; blames < MAX_BLAMES; blames++) {
    const next = queue.sort((a, b) => urgency(a.trackedLines) - urgency(b.trackedLines)).pop();
    if (!next) break;
    const lines = next.trackedLines.map(({ line }) => line);
    const blamed = await blame(top, next.commit, next.path, lines, { copies: copiesFor(lines.length), signal })
      .catch(() => blame(top, next.commit, next.path, lines, { signal }))
      .catch((error: unknown): Blamed[] => {
        gaps.set('missing-objects', missingObjects(error));
        return [];
      });
    const byLine = new Map(blamed.map((entry) => [entry.line, entry]));
    const placed = next.trackedLines.flatMap((tracked) => {
      const entry = byLine.get(tracked.line);
      return entry ? { ...tracked, path: entry.path, line: entry.lineThen, commit: entry.commit } : [];
    });
    const byCommit = groups(placed, ({ commit }) => commit);
    const strandsOf = ({ hash }: LoggedCommit): TrackedLine[] => byCommit.get(hash) ?? [];
    const commits = await commitsByHash(top, [...byCommit.keys()], signal);
    commits.sort((a, b) => urgency(strandsOf(b)) - urgency(strandsOf(a)));
    for (const commit of commits) await examine(commit, strandsOf(commit));
  }
  if (first.length === 1 && queue.some(({ trackedLines }) => trackedLines.some(({ depth }) => depth === 0))) {
    gaps.set('cut', {
      code: 'history-cut',
      message: `The line was followed through ${MAX_BLAMES} mechanical changes and no further. Use asOf to go on.`,
    });
  }
  return { steps, gaps: [...gaps.values()] };
}
