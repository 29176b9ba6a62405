// Recovers from a change whose process was killed. Only calls that change files do this, never a read. A complete
// change is recorded. An incomplete one is rolled back in the files that nobody has touched or committed since.
import { lstatSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../../core/call.ts';
import { LoreError, messageOf } from '../../../core/errors.ts';
import { count, someOf } from '../../../core/phrases.ts';
import type { Checkpoint } from '../../../platform/store/checkpoint-log.ts';
import { withLock } from '../../../platform/store/lock.ts';
import { hiddenPaths } from '../../../platform/workspace/access.ts';
import { removeLeftovers, sameEntry } from '../../../platform/workspace/entries.ts';
import type { Project } from '../../../project/project.ts';
import { type FileChange, isFolderChange } from '../draft.ts';
import { activeSession } from '../sessions/state.ts';
import { authorOf } from './author.ts';
import { changeFailure, changesKind, writeChanges } from './files.ts';
import { baseFiller, loadHistory, presentEntry } from './history.ts';
import { assessAll } from './presence.ts';
import { findStore, loadChanges, type NewCheckpoint, type Store, writeCheckpoint } from './store.ts';

export interface Recovery {
  message: string;
  /** Whether the change was complete, so that it only had to be recorded. */
  isComplete: boolean;
  /** The files that were put back, and the checkpoint of that. */
  files: FileChange[];
  checkpoint?: number;
}

/** Rewritten before each file of a change is replaced. A file that is newer than this was written by someone else. */
const progressFile = ({ folder }: Store): string => join(folder, 'progress');

export function markProgress(store: Store): void {
  writeFileSync(progressFile(store), '.', { mode: 0o600 });
}

export function clearProgress(store: Store): void {
  rmSync(progressFile(store), { force: true });
}

/** Sorts the files into those to put back, as reversed changes, and those that hold a part of the change and stay. */
async function sortFiles(
  project: Project,
  changes: readonly FileChange[],
  lastWrite: number,
): Promise<{ reversed: FileChange[]; left: FileChange[] }> {
  const { root } = project;
  const history = await loadHistory(project, changes);
  const [reversed, left]: [FileChange[], FileChange[]] = [[], []];
  const { assessed } = assessAll(changes, (path) => presentEntry(root, path), history);
  for (const { change, parts, result } of assessed.toReversed()) {
    const { path, before, after } = change;
    const present = presentEntry(root, path);
    if (sameEntry(present, before)) continue;
    const isTouched = present?.kind === 'file' && lstatSync(join(root, path)).mtimeMs > lastWrite;
    const isAsWritten = sameEntry(present, after) && sameEntry(result, before) && !isTouched;
    if (isAsWritten || (!present && changesKind(change)))
      reversed.push({ path, before: present, after: before, base: history(change).entry });
    else if (parts.some(({ presence }) => presence !== 'out')) left.push(change);
  }
  return { reversed, left };
}

async function finishOrRollBack(project: Project, call: Call, store: Store): Promise<Recovery | undefined> {
  const { root } = project;
  const { pending, ...state } = store.log.state();
  if (!pending) return undefined;
  const { outcome } = pending;
  // A journal of format 1 has no time of its own, and was written after the last checkpoint.
  const [journal = pending] = await baseFiller(project)([{ time: state.lastTime, files: pending.files }]);
  const changes = await loadChanges(store, journal.files);
  for (const { path } of changes) {
    try {
      removeLeftovers(root, path);
    } catch (error) {
      if (!(error instanceof LoreError)) throw error;
    }
  }
  const hidden = hiddenPaths(project);
  const pathsOf = (some: readonly FileChange[]): string[] =>
    some.filter((change) => !isFolderChange(change) && !hidden(change.path)).map(({ path }) => path);
  const isWritten = (change: FileChange): boolean =>
    isFolderChange(change) || sameEntry(presentEntry(root, change.path), change.after);
  if (outcome && changes.every(isWritten)) {
    store.log.save({ ...state, ...outcome.state }, { added: outcome.checkpoints, flush: true });
    const last = outcome.checkpoints.at(-1)?.id;
    const message = `An interrupted change of ${someOf(pathsOf(changes))} is complete, and is now checkpoint ${last}.`;
    return { message, isComplete: true, files: [] };
  }

  // Format 1 kept no progress file.
  const lastWrite =
    statSync(progressFile(store), { throwIfNoEntry: false })?.mtimeMs ?? (outcome ? 0 : Number.POSITIVE_INFINITY);
  const { reversed, left } = await sortFiles(project, changes, lastWrite);
  const author = authorOf(project, call);
  const added: Checkpoint[] = [];
  const record = (made: Omit<NewCheckpoint, 'session'>): number | undefined => {
    if (made.files.every(isFolderChange)) return undefined;
    added.push(writeCheckpoint(store, state, { ...made, session: sessionId() }));
    return state.lastCheckpoint;
  };
  // The part that stays is recorded for the change's author, in the author's session if that is still open.
  const { connection, agent, branch, session } = outcome?.checkpoints.at(-1) ?? {};
  const sessionId = (): number =>
    (
      state.sessions.find(({ id, ended, parkedBy }) => id === session && !ended && !parkedBy) ??
      activeSession(state, author)
    ).id;
  const purpose = 'What an interrupted change left';
  const kept = record({ kind: 'edit', purpose, files: left, score: 0, connection, agent, branch });
  const checkpoint = record({
    kind: 'recovery',
    purpose: 'Take back an interrupted change',
    files: reversed,
    connection: author.connection,
    agent: author.agent,
  });
  writeChanges(root, reversed);
  try {
    store.log.save(state, { added, flush: true });
  } catch (error) {
    if (!checkpoint) throw error;
    const done = `An interrupted change was taken back in ${someOf(pathsOf(reversed))}`;
    throw new LoreError('bad-data', `${done}, but that could not be recorded. ${messageOf(error)}`);
  }
  const named = (some: readonly FileChange[]): string =>
    `${count(pathsOf(some).length, 'file')} (${someOf(pathsOf(some), 5)})`;
  const sentences = [
    checkpoint && `An interrupted change was taken back in ${named(reversed)}; undo ${checkpoint} brings it back.`,
    kept && `An interrupted change stays in ${named(left)}, committed or changed since; see checkpoint ${kept}.`,
  ].filter(Boolean);
  return sentences.length > 0
    ? { message: sentences.join(' '), isComplete: false, files: reversed, checkpoint }
    : undefined;
}

/** Returns undefined if there was no interrupted change, or it had touched no file. */
export async function recover(project: Project, call: Call): Promise<Recovery | undefined> {
  const store = await findStore(project);
  if (!store?.log.state().pending) return undefined;
  const work = (): Promise<Recovery | undefined> =>
    finishOrRollBack(project, call, store).catch((error: unknown) =>
      Promise.reject(changeFailure(project.root, error)),
    );
  return withLock(store.lockFile, work, call.signal);
}
