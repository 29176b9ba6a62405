// Where the edits of checkpoints and sessions are now, by the files and by git.
import { LoreError } from '../../../core/errors.ts';
import type { Checkpoint, StoredChange } from '../../../platform/store/checkpoint-log.ts';
import { hiddenPaths } from '../../../platform/workspace/access.ts';
import type { Entry } from '../../../platform/workspace/entries.ts';
import type { Project } from '../../../project/project.ts';
import { baseFiller, loadHistory, presentEntry } from '../checkpoints/history.ts';
import { netChanges } from '../checkpoints/net.ts';
import { assessAll, canBeTakenOut, type Part } from '../checkpoints/presence.ts';
import { loadChanges, type Store } from '../checkpoints/store.ts';
import type { ChangeState } from '../result.ts';

export interface Subject {
  checkpoints: readonly Checkpoint[];
  /** Whether the checkpoint took work out. A commit does not make such a checkpoint final. */
  removes?: boolean;
  /** How the log says that the work was taken out. This is believed only if none of it is in the files. */
  takenOut?: 'undone' | 'parked';
}

export interface PresentState {
  /** Absent if the checkpoints add up to no change. */
  state?: ChangeState;
  canBeUndone: boolean;
}

function stateOf(parts: readonly Part[], takenOut: Subject['takenOut']): ChangeState {
  if (parts.every(({ presence }) => presence === 'in'))
    return parts.every(({ isCommitted }) => isCommitted) ? 'committed' : 'applied';
  if (takenOut && parts.every(({ presence, hasRemains }) => presence !== 'in' && !hasRemains)) return takenOut;
  return parts.every(({ presence }) => presence === 'out') ? 'absent' : 'changed';
}

function orNothing(error: unknown): undefined {
  if (error instanceof LoreError) return undefined;
  throw error;
}

export async function presentStates(
  project: Project,
  store: Store | undefined,
  subjects: readonly Subject[],
): Promise<PresentState[]> {
  const hidden = hiddenPaths(project);
  const withBases = baseFiller(project);
  const nets: StoredChange[][] = [];
  for (const { checkpoints } of subjects)
    nets.push(netChanges((await withBases(checkpoints).catch(orNothing)) ?? checkpoints, true));
  const loaded = await Promise.all(
    nets.map(
      (net) =>
        store &&
        loadChanges(
          store,
          net.filter(({ path }) => !hidden(path)),
        ).catch(orNothing),
    ),
  );
  const history = await loadHistory(
    project,
    loaded.flatMap((changes) => changes ?? []),
  ).catch(orNothing);
  const files = new Map<string, Entry | undefined>();
  const read = (path: string): Entry | undefined => {
    if (!files.has(path)) files.set(path, presentEntry(project.root, path));
    return files.get(path);
  };
  return subjects.map(({ removes, takenOut }, at) => {
    const changes = loaded[at];
    if (nets[at]?.length === 0) return { canBeUndone: false };
    if (!changes?.length || !history) return { state: 'unknown', canBeUndone: false };
    const { assessed } = assessAll(changes, read, removes ? undefined : history);
    const parts = assessed.flatMap((each) => each.parts);
    const canBeUndone = parts.some(canBeTakenOut) && !assessed.some(({ conflict }) => conflict);
    return { state: stateOf(parts, takenOut), canBeUndone };
  });
}
