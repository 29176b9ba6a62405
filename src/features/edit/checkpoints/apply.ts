// The last steps of every change: confirm that nothing has changed since the plan, apply, and record.
// The log names the files before the first is touched, so a process that dies midway is put right by the next.
import type { Call } from '../../../core/call.ts';
import { LoreError, messageOf } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { someOf } from '../../../core/phrases.ts';
import type { Checkpoint, LogState } from '../../../platform/store/checkpoint-log.ts';
import { withLock } from '../../../platform/store/lock.ts';
import { readEntry, sameEntry } from '../../../platform/workspace/entries.ts';
import type { Project } from '../../../project/project.ts';
import type { FileChange } from '../draft.ts';
import { activeSession } from '../sessions/state.ts';
import { changedMeanwhile, takeBack, writeChanges } from './files.ts';
import {
  dropSessions,
  findStore,
  loadChanges,
  openStore,
  type Store,
  saveChanges,
  writeCommits,
  writerFor,
} from './store.ts';

type NewCheckpoint = Pick<Checkpoint, 'session' | 'kind' | 'purpose' | 'undoes' | 'score'> & {
  files: readonly FileChange[];
};

export interface Update<Result> {
  files: readonly FileChange[];
  /** The revision of the log that the plan was made at. */
  seen: number;
  /** Whether the plan holds only for that revision, as one about sessions does. */
  strict?: boolean;
  /** A session to remove, with its checkpoints. */
  drops?: number;
  /** Alters the state, and adds checkpoints; `add` gives the number of each. */
  record(state: LogState, add: (checkpoint: NewCheckpoint) => number): Result;
}

/** Another codelore got there first, so the plan is made again. */
export class Overtaken extends LoreError {}

const DAY_MS = 86_400_000;

function recorder(store: Store, state: LogState, added: Checkpoint[]): (checkpoint: NewCheckpoint) => number {
  return ({ files, ...rest }) => {
    const writer = writerFor(store);
    state.lastTime = Date.now();
    const checkpoint = { ...rest, id: ++state.lastCheckpoint, time: state.lastTime, files: saveChanges(writer, files) };
    added.push(writeCommits(store, writer, checkpoint));
    state.bytes += writer.addedBytes;
    return checkpoint.id;
  };
}

/** Only under the lock. */
async function finishPending({ root }: Project, store: Store): Promise<Gap[]> {
  const { pending, ...state } = store.log.state();
  if (!pending) return [];
  const files = takeBack(root, await loadChanges(store, pending));
  const added: Checkpoint[] = [];
  const purpose = 'What an interrupted change may have left';
  if (files.length > 0)
    recorder(store, state, added)({ session: activeSession(state).id, kind: 'edit', purpose, files, score: 0 });
  store.log.save(state, { added, flush: true });
  const left = `, except in ${someOf(files.map(({ path }) => path))}, changed since; see checkpoint ${state.lastCheckpoint}`;
  return [{ code: 'recovered', message: `An interrupted change was taken back${files.length > 0 ? left : ''}.` }];
}

/** Takes back a change that a killed process left half done. Costs one small read if there is none. */
export async function recoverEdits(project: Project, { signal }: Call): Promise<Gap[]> {
  const store = await findStore(project);
  if (!store?.log.state().pending) return [];
  if (!project.readOnly) return withLock(store.lockFile, () => finishPending(project, store), signal);
  return [
    {
      code: 'interrupted',
      message: 'A change is under way or was interrupted. `codelore session status` puts that right.',
    },
  ];
}

/** Drops ended sessions that are past their time, then more of them, oldest first, while the cap is exceeded. */
function makeRoom({ settings }: Project, store: Store, added: readonly Checkpoint[], addedBytes: number): LogState {
  const state = store.log.state();
  const spared = added.flatMap(({ objects }) => objects);
  const cap = settings.checkpointMegabytes * 1e6;
  const ended = state.sessions
    .flatMap(({ id, ended }) => (ended ? { id, time: ended.time } : []))
    .sort((a, b) => a.time - b.time);
  const expired = ended.filter(({ time }) => time < Date.now() - settings.checkpointDays * DAY_MS);
  state.bytes += addedBytes;
  if (expired.length > 0)
    dropSessions(
      store,
      state,
      expired.map(({ id }) => id),
      spared,
    );
  for (const { id } of addedBytes <= cap ? ended.slice(expired.length) : [])
    if (state.bytes > cap) dropSessions(store, state, [id], spared);
  if (state.bytes <= cap) return state;
  dropSessions(store, state, []);
  throw new LoreError(
    'refused',
    `With this edit the checkpoints would pass ${settings.checkpointMegabytes} MB, so it was not made. End or delete a session, or raise checkpointMegabytes.`,
  );
}

export async function applyUpdate<Result>(project: Project, call: Call, update: Update<Result>): Promise<Result> {
  const { files, seen, strict } = update;
  const store = await openStore(project);
  const work = async (): Promise<Result> => {
    await finishPending(project, store);
    call.signal.throwIfAborted();
    let state = store.log.state();
    const stale = files.find(({ path, before }) => !sameEntry(readEntry(project.root, path), before));
    if (state.revision !== seen && (stale || strict))
      throw new Overtaken('conflict', 'Other edits kept changing the same files. Try again.');
    if (stale) throw changedMeanwhile(stale.path);

    let [next, added] = [structuredClone(state), [] as Checkpoint[]];
    let result = update.record(next, recorder(store, next, added));
    // Only a new edit is held to the cap: undoing must always work.
    if (!strict) {
      const roomy = makeRoom(project, store, added, next.bytes - state.bytes);
      if (roomy.revision !== state.revision) {
        [state, next, added] = [roomy, structuredClone(roomy), []];
        result = update.record(next, recorder(store, next, added));
      }
    }
    const writer = writerFor(store);
    const only = added.length === 1 && added[0]?.files.length === files.length ? added[0].files : undefined;
    store.log.save({ ...state, pending: only ?? saveChanges(writer, files) }, { flush: true });
    try {
      writeChanges(project.root, files);
      store.log.save(
        { ...next, bytes: next.bytes + writer.addedBytes, revision: state.revision + 1 },
        { added, flush: true },
      );
    } catch (error) {
      await finishPending(project, store);
      if (error instanceof LoreError) throw error;
      const why = messageOf(error).replaceAll(project.root, '.');
      throw new LoreError(
        'refused',
        `Writing failed, so nothing was changed: ${why}. Remove the cause, and try again.`,
      );
    }
    if (update.drops !== undefined) dropSessions(store, store.log.state(), [update.drops]);
    return result;
  };
  return withLock(store.lockFile, work, call.signal);
}
