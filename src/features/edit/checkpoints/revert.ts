// Takes checkpoints' changes out of the files as they are now. What was committed, and what others did, stays.
import { LoreError } from '../../../core/errors.ts';
import { someOf } from '../../../core/phrases.ts';
import type { Checkpoint } from '../../../platform/store/checkpoint-log.ts';
import { sameEntry } from '../../../platform/workspace/entries.ts';
import { type Draft, isFolderChange } from '../draft.ts';
import { baseFiller, loadHistory } from './history.ts';
import { netChanges } from './net.ts';
import { assessAll, type Part } from './presence.ts';
import { loadChanges, type Store } from './store.ts';

export interface Reverted {
  /** The files in which a part stays because it is committed. */
  committed: string[];
  /** The files from which a part was already missing. */
  absent: string[];
  /** The entries of HEAD that this result relies on, by path. */
  heads: Map<string, string>;
}

/** `restoring` is for checkpoints that took work out. Restoring that work is a new edit, whatever git has committed. */
export async function revert(
  store: Store,
  draft: Draft,
  checkpoints: readonly Checkpoint[],
  restoring: boolean,
): Promise<Reverted> {
  const changes = await loadChanges(store, netChanges(await baseFiller(draft.project)(checkpoints), true));
  for (const { path } of changes) draft.refuseHidden(path);
  const history = restoring ? undefined : await loadHistory(draft.project, changes);
  const { assessed, results } = assessAll(changes, (path) => draft.get(path), history);
  const conflicts = new Map(assessed.flatMap(({ change, conflict }) => (conflict ? [[change.path, conflict]] : [])));
  if (conflicts.size > 0) {
    const where = [...conflicts].reverse().map(([path, conflict]) => `${path} (${conflict})`);
    throw new LoreError(
      'conflict',
      `Other changes overlap in ${someOf(where, 6)}, so nothing was done. Undo those first, or see \`session diff\` and edit by hand.`,
    );
  }
  const files = changes.filter((change) => !isFolderChange(change));
  // Folders are created and removed only together with their files.
  if (files.length === 0 || files.some(({ path }) => !sameEntry(results.get(path), draft.get(path))))
    for (const [path, entry] of [...results].reverse()) draft.set(path, entry);
  const pathsWith = (test: (part: Part) => boolean): string[] =>
    [...new Set(assessed.filter(({ parts }) => parts.some(test)).map(({ change }) => change.path))].reverse();
  return {
    committed: pathsWith(({ presence, isCommitted }) => isCommitted && presence !== 'out'),
    absent: pathsWith(({ presence }) => presence === 'out'),
    heads: new Map(history ? files.map((change) => [change.path, history(change).entry]) : []),
  };
}
