// Takes checkpoints' changes out of the files as they are now, and keeps whatever else was done to them.
import { LoreError } from '../../../core/errors.ts';
import { someOf } from '../../../core/phrases.ts';
import type { Checkpoint, StoredChange, StoredEntry } from '../../../platform/store/checkpoint-log.ts';
import { type Entry, sameContent } from '../../../platform/workspace/entries.ts';
import { byPath } from '../../../platform/workspace/tree.ts';
import { type Draft, type FileChange, isFolderChange } from '../draft.ts';
import { mergeBytes } from '../text/merge.ts';
import { loadChanges, type Store } from './store.ts';

const isSame = (a: StoredEntry | undefined, b: StoredEntry | undefined): boolean =>
  a?.oid === b?.oid && a?.kind === b?.kind && a?.mode === b?.mode;

/** What the checkpoints did together, by path. A path has several changes where something else came between. */
export function netChanges(checkpoints: readonly Checkpoint[]): StoredChange[] {
  const chains = new Map<string, StoredChange[]>();
  for (const change of checkpoints.flatMap(({ files }) => files)) {
    const chain = chains.get(change.path) ?? [];
    const last = chain.at(-1);
    const joined =
      last && isSame(last.after, change.before) ? { ...(chain.pop() ?? last), after: change.after } : change;
    chains.set(change.path, isSame(joined.before, joined.after) ? chain : [...chain, joined]);
  }
  const isGone = (path: string): boolean => chains.get(path)?.length === 1 && !chains.get(path)?.[0]?.after;
  return [...chains.values()]
    .flat()
    .map(({ movedFrom, ...change }) =>
      movedFrom && change.after && isGone(movedFrom) ? { ...change, movedFrom } : change,
    )
    .sort(byPath);
}

/** Gives the reason as text if the change cannot be taken out of `present`. */
function reverted(present: Entry | undefined, change: FileChange): Entry | undefined | string {
  const { path, before, after } = change;
  const withMode = (entry: Entry | undefined): Entry | undefined =>
    entry && present && after && present.kind === entry.kind && present.mode !== after.mode
      ? { ...entry, mode: present.mode }
      : entry;
  if (sameContent(present, after)) return withMode(before);
  if (sameContent(present, before) || isFolderChange(change)) return present;
  if (!present) return `${path} (deleted since)`;
  if (present.kind !== 'file' || before?.kind !== 'file' || after?.kind !== 'file')
    return `${path} (${after ? 'changed' : 'created again'} since)`;
  if (sameContent(before, after)) return withMode({ ...present, mode: before.mode });
  const merged = mergeBytes(after.bytes, present.bytes, before.bytes);
  if (Buffer.isBuffer(merged)) return withMode({ ...before, bytes: merged });
  return `${path} (${merged.line ? `near line ${merged.line}` : 'changed since'})`;
}

export async function revert(store: Store, draft: Draft, checkpoints: readonly Checkpoint[]): Promise<void> {
  const results = new Map<string, Entry | undefined>();
  const conflicts = new Map<string, string>();
  for (const change of (await loadChanges(store, netChanges(checkpoints))).toReversed()) {
    const { path } = change;
    draft.refuseHidden(path);
    const result = reverted(results.has(path) ? results.get(path) : draft.get(path), change);
    if (typeof result === 'string') conflicts.set(path, result);
    else results.set(path, result);
  }
  if (conflicts.size > 0) {
    const where = someOf([...conflicts.values()].reverse(), 6);
    throw new LoreError(
      'conflict',
      `Other changes overlap in ${where}, so nothing was done. Undo those first, or see \`session diff\` and edit by hand.`,
    );
  }
  // Each folder comes before what it holds.
  for (const [path, entry] of [...results].reverse()) draft.set(path, entry);
}
