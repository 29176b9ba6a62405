// Sessions within the log's state. They branch as git's branches do: each builds on the one that it was started in.
import { LoreError } from '../../../core/errors.ts';
import { didYouMean, nearest } from '../../../core/nearest.ts';
import type { Checkpoint, LogState, Session } from '../../../platform/store/checkpoint-log.ts';

/** The session of edits that are made outside any other. Its edits never leave the files by a switch. */
export const DEFAULT_SESSION = 'main';
const IDLE_MS = 86_400_000;

export function addSession(state: LogState, name: string, base?: Session): Session {
  const session = { id: ++state.lastSession, name, base: base?.id };
  state.sessions.push(session);
  return session;
}

export function openNamed(state: LogState, name: string): Session | undefined {
  return state.sessions.find((session) => session.name === name && !session.ended);
}

/** Starts the default session if none is active. */
export function activeSession(state: LogState): Session {
  const session =
    state.sessions.find(({ id, ended }) => id === state.active && !ended) ??
    openNamed(state, DEFAULT_SESSION) ??
    addSession(state, DEFAULT_SESSION);
  state.active = session.id;
  return session;
}

/** After a day without edits the default session begins anew, so that old checkpoints can expire. */
export function sessionForEdit(state: LogState): Session {
  const session = activeSession(state);
  const isAlone = session.name === DEFAULT_SESSION && state.sessions.every((other) => other === session || other.ended);
  if (isAlone && state.lastTime > 0 && state.lastTime < Date.now() - IDLE_MS)
    session.ended = { how: 'kept', time: Date.now() };
  return activeSession(state);
}

/** Without a name, the active one. Of ended sessions with one name, the latest. */
export function sessionNamed(state: LogState, name?: string): Session {
  if (name === undefined) return activeSession(state);
  const found = openNamed(state, name) ?? state.sessions.findLast((session) => session.name === name);
  if (found || name === DEFAULT_SESSION) return found ?? addSession(state, name);
  const hint = didYouMean(
    nearest(
      name,
      state.sessions.map((session) => session.name),
    ),
  );
  throw new LoreError('not-found', `There is no session ${name}.${hint || ' See the action "list".'}`);
}

/** The session and the open ones that it builds on, nearest first. */
export function lineOf(state: LogState, session: Session | undefined): Session[] {
  if (!session) return [];
  const bases = lineOf(
    state,
    state.sessions.find(({ id }) => id === session.base),
  );
  return session.ended ? bases : [session, ...bases];
}

/** Without the checkpoints of switches, which cancel out. */
export function editsOf(checkpoints: readonly Checkpoint[]): Checkpoint[] {
  return checkpoints.filter(({ kind }) => kind !== 'park' && kind !== 'resume');
}

/** For each checkpoint that is undone, the undo. An undo that is itself undone does not count. */
export function undoneBy(checkpoints: readonly Checkpoint[]): Map<number, number> {
  const undone = new Map<number, number>();
  for (const { id, undoes } of checkpoints.toReversed())
    if (undoes !== undefined && !undone.has(id)) undone.set(undoes, id);
  return undone;
}
