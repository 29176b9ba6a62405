// What the actions on sessions share while they are planned. Each alters a copy of the log's state and a draft of the files.
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import type { Checkpoint, LogState, Session } from '../../../platform/store/checkpoint-log.ts';
import type { Author } from '../checkpoints/author.ts';
import { type Reverted, revert } from '../checkpoints/revert.ts';
import type { NewCheckpoint, Store } from '../checkpoints/store.ts';
import { Draft } from '../draft.ts';
import type { SessionRequest } from '../result.ts';

export interface Planning {
  store: Store;
  state: LogState;
  author: Author;
  request: SessionRequest;
  /** Collects the change to the files. */
  draft: Draft;
  /** New checkpoints, to be numbered after `state.lastCheckpoint`. */
  checkpoints: NewCheckpoint[];
  /** By path, the entries of git's HEAD that the plan relies on. */
  heads: Map<string, string>;
  gaps: Gap[];
}

export interface Planned {
  title: string;
  summary: string;
  session?: Session;
  destructive?: boolean;
  /** The session whose checkpoints are deleted. */
  drops?: number;
}

/**
 * Takes checkpoints out of the draft. `id` is the number of the checkpoint that will record that, and is absent if no
 * file changes. `restoring` is for checkpoints that themselves took work out.
 */
export async function takeOut(
  planning: Planning,
  sources: readonly Checkpoint[],
  { restoring = false, ...made }: Omit<NewCheckpoint, 'files'> & { restoring?: boolean },
): Promise<Reverted & { id?: number }> {
  const { store, state, draft, checkpoints, heads } = planning;
  const step = new Draft(draft.project, draft);
  const reverted = await revert(store, step, sources, restoring);
  const files = step.changes();
  if (files.length === 0) return reverted;
  for (const { path, after } of files) draft.set(path, after);
  for (const [path, entry] of reverted.heads) heads.set(path, entry);
  const partial = made.kind === 'undo' && reverted.committed.length + reverted.absent.length > 0;
  return { ...reverted, id: state.lastCheckpoint + checkpoints.push({ ...made, files, ...(partial && { partial }) }) };
}

export function refuseParked({ name, parkedBy }: Session, next: string): void {
  if (parkedBy !== undefined)
    throw new LoreError('refused', `The edits of session ${name} are not in the files. ${next}`);
}

export function checkpointNumbered(all: readonly Checkpoint[], number: number): Checkpoint {
  const found = all.find(({ id }) => id === number);
  if (found) return found;
  throw new LoreError('not-found', `There is no checkpoint ${number} for this root. See the action "log".`);
}
