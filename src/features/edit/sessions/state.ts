// Sessions within the log's state. They branch as git's branches do: each builds on the one that it was started in.
// Every connection has its own active session.
import { LoreError } from '../../../core/errors.ts';
import { didYouMean, nearest } from '../../../core/nearest.ts';
import type { Checkpoint, LogState, Session } from '../../../platform/store/checkpoint-log.ts';
import { type Author, activeSessionId, DAY_MS, otherOpenConnections, setActiveSession } from '../checkpoints/author.ts';
import { DEFAULT_SESSION, type SessionRequest } from '../result.ts';

type Address = Pick<SessionRequest, 'id' | 'name'>;

export const isAddressed = ({ id, name }: Address): boolean => id !== undefined || name !== undefined;

export function addSession(state: LogState, name: string, more?: Pick<Session, 'base' | 'agent'>): Session {
  const session = { id: ++state.lastSession, name, ...more };
  state.sessions.push(session);
  return session;
}

export function sessionWithId(state: LogState, id: number | undefined): Session | undefined {
  return state.sessions.find((session) => session.id === id);
}

export function openNamed(state: LogState, name: string): Session | undefined {
  return state.sessions.find((session) => session.name === name && !session.ended);
}

/** The session and those that it builds on, nearest first, without the ended ones. */
export function withBases(state: LogState, session: Session | undefined): Session[] {
  if (!session) return [];
  const bases = withBases(state, sessionWithId(state, session.base));
  return session.ended ? bases : [session, ...bases];
}

/**
 * If the author's session was ended or parked, the nearest session that it builds on is active. Returns undefined
 * before `main` is started.
 */
export function findActiveSession(state: LogState, author: Author): Session | undefined {
  const chosen = withBases(state, sessionWithId(state, activeSessionId(state, author)));
  return chosen.find(({ parkedBy }) => parkedBy === undefined) ?? openNamed(state, DEFAULT_SESSION);
}

/** Starts the default session if necessary, and records the author's connection in the state. */
export function activeSession(state: LogState, author: Author): Session {
  const session = findActiveSession(state, author) ?? addSession(state, DEFAULT_SESSION);
  setActiveSession(state, author, session.id);
  return session;
}

/** After a day without edits the default session begins anew, so that old checkpoints can expire. */
export function sessionForEdit(state: LogState, author: Author): Session {
  const session = activeSession(state, author);
  const isAlone = session.name === DEFAULT_SESSION && state.sessions.every((other) => other === session || other.ended);
  if (isAlone && state.lastTime > 0 && state.lastTime < Date.now() - DAY_MS)
    session.ended = { how: 'kept', time: Date.now() };
  return activeSession(state, author);
}

/**
 * Without an id or a name, returns the author's active session. Of several ended sessions with one name, it returns the
 * latest.
 */
export function sessionFor(state: LogState, author: Author, { id, name }: Address): Session {
  if (id !== undefined) {
    const found = sessionWithId(state, id);
    if (found && found.name === (name ?? found.name)) return found;
    throw new LoreError(
      'not-found',
      `There is no session ${name ? `${name} ` : ''}with id ${id}. See the action "list".`,
    );
  }
  if (name === undefined) return activeSession(state, author);
  const found = openNamed(state, name) ?? state.sessions.findLast((session) => session.name === name);
  if (found || name === DEFAULT_SESSION) return found ?? addSession(state, name);
  const names = state.sessions.map((session) => session.name);
  throw new LoreError(
    'not-found',
    `There is no session ${name}.${didYouMean(nearest(name, names)) || ' See the action "list".'}`,
  );
}

/** Leaves out the checkpoints of switches, which cancel out, and of recoveries, which undo what was never recorded. */
export function editsOf(checkpoints: readonly Checkpoint[]): Checkpoint[] {
  return checkpoints.filter(({ kind }) => kind !== 'park' && kind !== 'resume' && kind !== 'recovery');
}

/**
 * The edits that a discard or a commit covers. Unless an agent names the session, that leaves out the edits of other
 * connections that are still open. An undo counts with the edit that it undid.
 */
export function editsFor(
  state: LogState,
  author: Author,
  address: Address,
  checkpoints: readonly Checkpoint[],
): Checkpoint[] {
  if (author.kind !== 'agent' || isAddressed(address)) return editsOf(checkpoints);
  const others = new Set<string | undefined>(otherOpenConnections(state, author).map(({ id }) => id));
  const isForeign = new Map<number | undefined, boolean>();
  for (const { id, undoes, connection } of checkpoints)
    isForeign.set(id, isForeign.get(undoes) ?? others.has(connection));
  return editsOf(checkpoints).filter(({ id }) => !isForeign.get(id));
}
