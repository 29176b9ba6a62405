// The last steps of every change: confirm that nothing has changed since the plan, apply, and record. The log names the
// files before the first is touched, so that `recovery.ts` can finish or roll back a change that was killed midway.
import type { Call } from '../../../core/call.ts';
import { LoreError, messageOf } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { checkedOutBranch } from '../../../platform/git/head.ts';
import type { Checkpoint, LogState } from '../../../platform/store/checkpoint-log.ts';
import { withLock } from '../../../platform/store/lock.ts';
import { readEntry, sameEntry } from '../../../platform/workspace/entries.ts';
import type { Project } from '../../../project/project.ts';
import type { FileChange } from '../draft.ts';
import { authorOf, DAY_MS } from './author.ts';
import { changedMeanwhile, changeFailure, hardLinkGaps, PartlyWritten, writeChanges } from './files.ts';
import { committedEntries } from './history.ts';
import { clearProgress, markProgress } from './recovery.ts';
import {
  dropSessions,
  type NewCheckpoint,
  openStore,
  removeUnrecorded,
  type Store,
  saveChanges,
  writeCheckpoint,
  writerFor,
} from './store.ts';

export interface Update<Result> {
  files: readonly FileChange[];
  /** The revision of the log that the plan was made at. */
  seen: number;
  /** For an action on sessions, whose plan holds only for that revision of the log. */
  action?: {
    /** The individual changes of its checkpoints. They may touch more files than the combined change does. */
    steps: readonly FileChange[];
    /** By path, the entries of git's HEAD that the plan relies on. */
    heads: ReadonlyMap<string, string>;
    /** A session to remove, with its checkpoints. */
    drops?: number;
  };
  /** Updates the state and adds checkpoints. `add` returns the number of each. */
  record(state: LogState, add: (checkpoint: NewCheckpoint) => number): Result;
}

/** Another process changed the log first, so the plan must be made again. */
export class StalePlanError extends LoreError {
  constructor() {
    super('conflict', 'Other edits kept changing the same files. Try again.');
  }
}

/** Drops ended sessions that have expired, and then more of them, oldest first, while the size limit is exceeded. */
function makeRoom({ settings }: Project, store: Store, added: readonly Checkpoint[], addedBytes: number): LogState {
  const state = store.log.state();
  const spared = added.flatMap(({ objects }) => objects);
  const cap = settings.checkpointMegabytes * 1e6;
  const ended = state.sessions
    .flatMap(({ id, ended }) => (ended ? { id, time: ended.time } : []))
    .sort((a, b) => a.time - b.time);
  const expired = ended.filter(({ time }) => time < Date.now() - settings.checkpointDays * DAY_MS).map(({ id }) => id);
  state.bytes += addedBytes;
  if (expired.length > 0) dropSessions(store, state, expired, spared);
  for (const { id } of addedBytes <= cap ? ended.slice(expired.length) : [])
    if (state.bytes > cap) dropSessions(store, state, [id], spared);
  if (state.bytes <= cap) return state;
  dropSessions(store, state, []);
  throw new LoreError(
    'refused',
    `With this edit the checkpoints would pass ${settings.checkpointMegabytes} MB, so it was not made. End or delete a session, or raise checkpointMegabytes.`,
  );
}

/** Journals the change, writes the files and records it. Returns a note if only the recording failed. */
function commitChange(
  root: string,
  store: Store,
  state: LogState,
  next: LogState,
  added: Checkpoint[],
  files: FileChange[],
): Gap[] {
  if (files.length === 0) {
    store.log.save(next, { added, flush: true });
    return [];
  }
  const writer = writerFor(store);
  const stored =
    added.length === 1 && added[0]?.files.length === files.length ? added[0].files : saveChanges(writer, files);
  const bytes = next.bytes + writer.addedBytes;
  const pending = { files: stored, outcome: { state: next, checkpoints: added } };
  clearProgress(store);
  store.log.save({ ...state, bytes, pending }, { flush: true });
  const revision = state.revision + 1;
  try {
    writeChanges(root, files, () => markProgress(store));
  } catch (error) {
    try {
      if (!(error instanceof PartlyWritten)) store.log.save({ ...state, revision }, { flush: true });
    } catch {
      // The journal stays, and recovery finds that it has nothing to put back.
    }
    throw error;
  }
  try {
    store.log.save({ ...next, bytes, revision }, { added, flush: true });
    return [];
  } catch (error) {
    const message = `The files are changed, and the next edit or undo will list the checkpoint. ${messageOf(error)}`;
    return [{ code: 'not-recorded', message }];
  }
}

async function applyLocked<Result>(
  project: Project,
  call: Call,
  store: Store,
  { files, seen, action, record }: Update<Result>,
): Promise<{ result: Result; gaps: Gap[] }> {
  const { root, repository } = project;
  const lookup = committedEntries(project, action?.steps ?? files);
  // An edit does not need git. If git fails here, whatever HEAD holds later counts as committed after this change.
  const heads = action ? await lookup : await lookup.catch(() => undefined);
  call.signal.throwIfAborted();
  let state = store.log.state();
  const stale = files.find(({ path, before }) => !sameEntry(readEntry(root, path), before));
  const wasCommitted = action?.steps.some(
    ({ path }) => action.heads.has(path) && action.heads.get(path) !== (heads?.get(path) ?? ''),
  );
  if (state.pending || wasCommitted || (state.revision !== seen && (stale || action))) throw new StalePlanError();
  if (stale) throw changedMeanwhile(stale.path);

  const { connection, agent } = authorOf(project, call);
  const branch = repository && checkedOutBranch(repository);
  const withBases = (changes: readonly FileChange[]): FileChange[] =>
    changes.map((change) => ({ ...change, base: heads && (heads.get(change.path) ?? '') }));
  const recordOn = (from: LogState): { next: LogState; added: Checkpoint[]; result: Result } => {
    const [next, added] = [structuredClone(from), [] as Checkpoint[]];
    const result = record(next, (made) => {
      added.push(writeCheckpoint(store, next, { ...made, files: withBases(made.files), connection, agent, branch }));
      return next.lastCheckpoint;
    });
    return { next, added, result };
  };
  let recorded = recordOn(state);
  // The size limit applies only to new edits, since undoing must always work.
  if (!action) {
    const roomy = makeRoom(project, store, recorded.added, recorded.next.bytes - state.bytes);
    if (roomy.revision !== state.revision) [state, recorded] = [roomy, recordOn(roomy)];
  }
  const links = hardLinkGaps(root, files);
  const gaps = commitChange(root, store, state, recorded.next, recorded.added, withBases(files));
  if (action?.drops !== undefined) dropSessions(store, store.log.state(), [action.drops]);
  return { result: recorded.result, gaps: [...links, ...gaps] };
}

export async function applyUpdate<Result>(
  project: Project,
  call: Call,
  update: Update<Result>,
): Promise<{ result: Result; gaps: Gap[] }> {
  try {
    const store = await openStore(project);
    const work = (): Promise<{ result: Result; gaps: Gap[] }> =>
      applyLocked(project, call, store, update).catch((error: unknown) => {
        if (changeFailure(project.root, error).code === 'write-failed') removeUnrecorded(store);
        throw error;
      });
    return await withLock(store.lockFile, work, call.signal);
  } catch (error) {
    call.signal.throwIfAborted();
    throw changeFailure(project.root, error);
  }
}
