// Writes a set of changes to the working tree, and takes back a set that was written in part.
import { LoreError } from '../../../core/errors.ts';
import { type Entry, putEntry, readEntry, removeLeftover, sameEntry } from '../../../platform/workspace/entries.ts';
import { type FileChange, isFolderChange } from '../draft.ts';

export function changedMeanwhile(path: string): LoreError {
  return new LoreError('conflict', `${path} changed in the meantime, so nothing was done. Read it, and try again.`);
}

const changesKind = ({ before, after }: FileChange): boolean =>
  !!before && !!after && (before.kind === 'folder') !== (after.kind === 'folder');

/** The changes are ordered by path. Each file is compared once more just before it is replaced. */
export function writeChanges(root: string, changes: readonly FileChange[]): void {
  const put = (path: string, from: Entry | undefined, to: Entry | undefined): void =>
    putEntry(root, path, to, () => {
      if (!sameEntry(readEntry(root, path), from)) throw changedMeanwhile(path);
    });
  const remove = (): void => {
    for (const change of changes.toReversed())
      if (!change.after || changesKind(change)) put(change.path, change.before, undefined);
  };
  // A moved file is written before it is removed, unless something has to make way.
  const mustMakeWay = changes.some(changesKind);
  if (mustMakeWay) remove();
  for (const change of changes)
    if (change.after) put(change.path, changesKind(change) ? undefined : change.before, change.after);
  if (!mustMakeWay) remove();
}

/** Gives the changes whose files someone has altered since. Those are left as they are. */
export function takeBack(root: string, changes: readonly FileChange[]): FileChange[] {
  const reversed: FileChange[] = [];
  const altered: FileChange[] = [];
  for (const change of changes) {
    const { path, before, after } = change;
    try {
      removeLeftover(root, path);
      const present = readEntry(root, path);
      if (sameEntry(present, before)) continue;
      if (sameEntry(present, after) || (!present && changesKind(change)))
        reversed.push({ path, before: present, after: before });
      else if (!isFolderChange(change)) altered.push(change);
    } catch (error) {
      if (!(error instanceof LoreError)) throw error;
      altered.push(change);
    }
  }
  writeChanges(root, reversed);
  return altered;
}
