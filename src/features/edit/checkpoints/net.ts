// Works out from the log alone which checkpoints undo which, and their combined change to each file.
import type { Checkpoint, StoredChange, StoredEntry } from '../../../platform/store/checkpoint-log.ts';
import { byPath } from '../../../platform/workspace/tree.ts';

export interface UndoChain {
  /** The first checkpoint in a chain of undos and redos. It is not an undo itself. */
  original: number;
  /** Whether this checkpoint took work out of the files, so that undoing it brings that work back. */
  removes: boolean;
  /**
   * Whether the chain starts with a recovery. A recovery may also have restored work, so what was committed since must
   * stay.
   */
  isRecovery?: boolean;
  /** The last checkpoint of the chain, if it reverses this one. */
  undoneBy?: number;
}

export function undoChains(checkpoints: readonly Checkpoint[]): Map<number, UndoChain> {
  const chains = new Map<number, UndoChain>();
  const latest = new Map<number, { id: number; removes: boolean }>();
  for (const { id, kind, undoes, files } of checkpoints) {
    // The checkpoint that was undone may have expired.
    const target = undoes === undefined ? undefined : (chains.get(undoes) ?? { original: undoes, removes: false });
    const removes = target ? !target.removes : kind === 'park' || kind === 'discard' || kind === 'recovery';
    const original = target?.original ?? id;
    chains.set(id, { original, removes, isRecovery: kind === 'recovery' || chains.get(original)?.isRecovery });
    // Format 1 also recorded undos that changed nothing.
    if (files.length > 0) latest.set(original, { id, removes });
  }
  for (const chain of chains.values()) {
    const last = latest.get(chain.original);
    if (last && last.removes !== chain.removes) chain.undoneBy = last.id;
  }
  return chains;
}

/** Leaves out each pair of a checkpoint and the undo that took all of it back. */
export function withoutUndone(checkpoints: readonly Checkpoint[]): Checkpoint[] {
  const chains = undoChains(checkpoints);
  const kept = new Set<Checkpoint>();
  const lastKept = new Map<number | undefined, Checkpoint>();
  for (const checkpoint of checkpoints.filter(({ files }) => files.length > 0)) {
    const chain = chains.get(checkpoint.id);
    const last = lastKept.get(chain?.original);
    const cancels = last && !checkpoint.partial && chains.get(last.id)?.removes !== chain?.removes;
    if (cancels && kept.delete(last)) continue;
    kept.add(checkpoint);
    lastKept.set(chain?.original, checkpoint);
  }
  return [...kept];
}

const isSame = (a: StoredEntry | undefined, b: StoredEntry | undefined): boolean =>
  a?.oid === b?.oid && a?.kind === b?.kind && a?.mode === b?.mode;

/**
 * Combines the checkpoints' changes, ordered by path and then by time. A path has several changes if someone else
 * changed it in between, and with `splitAtCommits` also if it was committed in between.
 */
export function netChanges(checkpoints: readonly Checkpoint[], splitAtCommits = false): StoredChange[] {
  const byFile = new Map<string, StoredChange[]>();
  for (const change of checkpoints.flatMap(({ files }) => files)) {
    const earlier = byFile.get(change.path) ?? [];
    const last = earlier.at(-1);
    const follows = last && isSame(last.after, change.before) && (!splitAtCommits || last.base === change.base);
    if (follows) earlier.pop();
    const joined = follows ? { ...last, after: change.after } : change;
    if (!isSame(joined.before, joined.after)) earlier.push(joined);
    byFile.set(change.path, earlier);
  }
  const isGone = (path: string): boolean => byFile.get(path)?.length === 1 && !byFile.get(path)?.[0]?.after;
  return [...byFile.values()]
    .flat()
    .map(({ movedFrom, ...change }) =>
      movedFrom && change.after && isGone(movedFrom) ? { ...change, movedFrom } : change,
    )
    .sort(byPath);
}
