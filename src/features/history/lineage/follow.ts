// Follows lines back through history. Blame finds each commit that touched them; the commit's diff then shows
// whether it changed their meaning, and where they stood before, from where blame goes on.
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
  | 'reordered'
  | 'unexamined'
  | 'created'
  | 'touched'
  | 'oldest';

export interface Step {
  commit: string;
  action: Action;
  /** How many later commits changed the meaning: 0 for the one that gave the present meaning. */
  depth: number;
  /** How many of the lines asked about. */
  lines: number;
  /** The file at that commit, from the top of the repository. */
  path: string;
}

/** A line at some commit, standing for `lines` of those asked about. */
export interface Strand {
  path: string;
  line: number;
  lines: number;
  depth: number;
}

export interface Walk {
  top: string;
  ignored: readonly string[];
  shallowEnds: readonly string[];
  signal: AbortSignal;
}

export interface Lineage {
  steps: Step[];
  gaps: Gap[];
}

const MAX_DEPTH = 2;
const MAX_BLAMES = 14;
const MAX_DIFFS = 24;
const JUDGED_PER_COMMIT = 10;
/**
 * Git takes any older look-alike of a short piece for its origin, so only longer ones are left to its search for
 * moves. Searching other files for a very long one takes it many seconds.
 */
function copiesFor(lines: number): BlameOptions['copies'] {
  return lines <= 40 ? undefined : lines <= 300 ? 'across files' : 'in the file';
}

const linesOf = (strands: readonly Strand[]): number => strands.reduce((sum, { lines }) => sum + lines, 0);

function groups<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const grouped = new Map<string, Item[]>();
  for (const item of items) grouped.get(keyOf(item))?.push(item) ?? grouped.set(keyOf(item), [item]);
  return grouped;
}

/** Evenly spaced strands that stand for all of them. */
function sample(strands: readonly Strand[]): Strand[] {
  const every = Math.ceil(strands.length / JUDGED_PER_COMMIT);
  return strands.flatMap((strand, at) =>
    at % every === 0 ? { ...strand, lines: linesOf(strands.slice(at, at + every)) } : [],
  );
}

async function changesOf({ top, signal }: Walk, commit: LoggedCommit, paths: string[]): Promise<Changes> {
  const diff = (only: string[]) =>
    diffCommits(top, commit.parents[0], commit.hash, { paths: only, context: 0, ignoreSpace: true, signal });
  // A partial clone may lack some other file of the commit.
  const whole = await diff([]).catch(() => undefined);
  return new Changes((whole && !whole.cut ? whole : await diff(paths)).files);
}

function judge(
  walk: Walk,
  commit: LoggedCommit,
  changes: Changes,
  strand: Strand,
): { action: Action; before?: Strand } {
  const found = changes.predecessor(strand.path, strand.line);
  const listed = walk.ignored.some((hash) => commit.hash.startsWith(hash));
  const isRevert = revertedBy(commit) !== undefined;
  if (!found) {
    // Git's two diffs can differ on which of two equal lines is the new one.
    const same = changes.untouched(strand.path, strand.line);
    if (same) return { action: 'moved', before: { ...strand, ...same } };
    return { action: isRevert ? 'restored' : 'added' };
  }
  const before = { ...strand, path: found.path, line: found.line };
  const kind = mechanicalKind(changes, found, isRevert ? '' : commit.message, listed);
  if (kind) return { action: kind, before };
  const isSame = found.added.length + found.removed.length === 0;
  return {
    action: isRevert ? 'restored' : isSame ? 'reordered' : 'changed',
    before: { ...before, depth: strand.depth + 1 },
  };
}

/** The lines that a revert put back, as they stood before the commit that it undid. */
async function beforeUndone(
  walk: Walk,
  revert: LoggedCommit,
  strands: Strand[],
): Promise<[string, Strand[]] | undefined> {
  const undone = revertedBy(revert);
  if (!undone) return undefined;
  const { top, signal } = walk;
  const parent = await resolveCommit(top, `${undone}^`).catch(() => undefined);
  if (!parent) return undefined;
  const paths = strands.map(({ path }) => path);
  const changes = new Changes(
    (await diffCommits(top, parent, revert.hash, { paths, context: 0, ignoreSpace: true, signal })).files,
  );
  const same = strands.flatMap((strand) => {
    const place = changes.untouched(strand.path, strand.line);
    return place ? { ...strand, ...place, depth: strand.depth + 1 } : [];
  });
  return same.length > 0 ? [parent, same] : undefined;
}

export async function follow(walk: Walk, start: string, first: readonly Strand[]): Promise<Lineage> {
  const { top, signal } = walk;
  const steps: Step[] = [];
  const gaps = new Map<string, Gap>();
  const queue: { commit: string; path: string; strands: Strand[] }[] = [];
  const enqueue = (commit: string, strands: readonly Strand[]): void => {
    const wanted = strands.filter(({ depth }) => depth <= (first.length > 1 ? 1 : MAX_DEPTH));
    for (const [path, some] of groups(wanted, (strand) => strand.path)) queue.push({ commit, path, strands: some });
  };
  const record = (commit: string, action: Action, { depth, lines, path }: Strand): void => {
    const known = steps.find((step) => step.commit === commit && step.action === action && step.depth === depth);
    if (known) known.lines += lines;
    else steps.push({ commit, action, depth, lines, path });
  };
  let diffs = 0;

  const examine = async (commit: LoggedCommit, strands: Strand[]): Promise<void> => {
    const [parent] = commit.parents;
    const atEnd = walk.shallowEnds.includes(commit.hash);
    if (atEnd) gaps.set(SHALLOW.code, SHALLOW);
    const changes =
      parent && diffs++ < MAX_DIFFS
        ? await changesOf(walk, commit, [...new Set(strands.map(({ path }) => path))]).catch((error: unknown) => {
            gaps.set('missing-objects', missingObjects(error));
          })
        : undefined;
    if (!parent || !changes) {
      const listed = walk.ignored.some((hash) => commit.hash.startsWith(hash));
      for (const strand of strands)
        record(commit.hash, atEnd ? 'oldest' : !parent ? 'added' : listed ? 'listed' : 'unexamined', strand);
      return;
    }
    const verdicts = sample(strands).map((strand) => ({ strand, ...judge(walk, commit, changes, strand) }));
    for (const { strand, action } of verdicts) record(commit.hash, action, strand);
    const restored = verdicts.filter(({ action }) => action === 'restored').map(({ strand }) => strand);
    const earlier = restored.length > 0 ? await beforeUndone(walk, commit, restored) : undefined;
    if (earlier) enqueue(...earlier);
    enqueue(
      parent,
      verdicts.flatMap(({ action, before }) => (before && !(earlier && action === 'restored') ? before : [])),
    );
  };

  enqueue(start, first);
  const urgency = (strands: Strand[]): number => strands.reduce((sum, { lines, depth }) => sum + lines / 8 ** depth, 0);
  for (let blames = 0; blames < MAX_BLAMES; blames++) {
    const next = queue.sort((a, b) => urgency(a.strands) - urgency(b.strands)).pop();
    if (!next) break;
    const lines = next.strands.map(({ line }) => line);
    const blamed = await blame(top, next.commit, next.path, lines, { copies: copiesFor(lines.length), signal })
      .catch(() => blame(top, next.commit, next.path, lines, { signal }))
      .catch((error: unknown): Blamed[] => {
        gaps.set('missing-objects', missingObjects(error));
        return [];
      });
    const byLine = new Map(blamed.map((entry) => [entry.line, entry]));
    const placed = next.strands.flatMap((strand) => {
      const entry = byLine.get(strand.line);
      return entry ? { ...strand, path: entry.path, line: entry.lineThen, commit: entry.commit } : [];
    });
    const byCommit = groups(placed, ({ commit }) => commit);
    const strandsOf = ({ hash }: LoggedCommit): Strand[] => byCommit.get(hash) ?? [];
    const commits = await commitsByHash(top, [...byCommit.keys()], signal);
    commits.sort((a, b) => urgency(strandsOf(b)) - urgency(strandsOf(a)));
    for (const commit of commits) await examine(commit, strandsOf(commit));
  }
  if (first.length === 1 && queue.some(({ strands }) => strands.some(({ depth }) => depth === 0))) {
    gaps.set('cut', {
      code: 'history-cut',
      message: `The line was followed through ${MAX_BLAMES} mechanical changes and no further. Use asOf to go on.`,
    });
  }
  return { steps, gaps: [...gaps.values()] };
}
