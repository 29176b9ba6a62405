// Plans the actions that start, switch, merge, end and delete sessions.

import { LoreError } from '../../../core/errors.ts';
import { count, someOf } from '../../../core/phrases.ts';
import { checkedOutBranch } from '../../../platform/git/head.ts';
import type { Checkpoint, Session } from '../../../platform/store/checkpoint-log.ts';
import { otherOpenConnections, setActiveSession } from '../checkpoints/author.ts';
import { withoutUndone } from '../checkpoints/net.ts';
import { DEFAULT_SESSION } from '../result.ts';
import { type Planned, type Planning, refuseParked, takeOut } from './planning.ts';
import {
  activeSession,
  addSession,
  editsFor,
  editsOf,
  findActiveSession,
  isAddressed,
  openNamed,
  sessionFor,
  sessionWithId,
  withBases,
} from './state.ts';
import { undo } from './undo.ts';

function requireAddress({ request }: Planning): void {
  if (!isAddressed(request))
    throw new LoreError('invalid-input', `${request.action} needs the name or id of a session.`);
}

function openSession({ state, author, request }: Planning): Session {
  const session = sessionFor(state, author, request);
  if (!session.ended) return session;
  if (session.name === DEFAULT_SESSION && request.id === undefined) return addSession(state, DEFAULT_SESSION);
  throw new LoreError('refused', `Session ${session.name} has ended. Start another, or undo one of its checkpoints.`);
}

function close(session: Session, how: NonNullable<Session['ended']>['how']): void {
  session.ended ??= { how, time: Date.now() };
}

/**
 * Takes a session's uncommitted edits out of the files. Returns the checkpoint that records this, if there were any.
 */
async function takeOutEdits(
  planning: Planning,
  session: Session,
  edits: readonly Checkpoint[],
  kind: 'park' | 'discard',
  purpose: string,
): Promise<number | undefined> {
  const { id, committed } = await takeOut(planning, withoutUndone(edits), { session: session.id, kind, purpose });
  const message = `The committed edits of session ${session.name} stay in ${someOf(committed)}.`;
  if (committed.length > 0) planning.gaps.push({ code: 'committed', message });
  return id;
}

async function bringBack(
  planning: Planning,
  parked: Session,
  into: Session,
  kind: 'resume' | 'merge',
  purpose: string,
): Promise<void> {
  const parking = planning.store.log.checkpoints(parked.id).filter(({ id }) => id === parked.parkedBy);
  await takeOut(planning, parking, { session: into.id, kind, purpose, restoring: true });
  const { repository } = planning.draft.project;
  const [then, now] = [parking[0]?.branch, repository && checkedOutBranch(repository)];
  const message = `Session ${parked.name} was parked on branch ${then}. Its edits are now in the files of ${now}.`;
  if (then && now && then !== now) planning.gaps.push({ code: 'other-branch', message });
}

function start({ state, author, request: { name = `session-${state.lastSession + 1}` } }: Planning): Planned {
  if (openNamed(state, name) || name === DEFAULT_SESSION)
    throw new LoreError('conflict', `Session ${name} is open already. Switch to it, or choose another name.`);
  const session = addSession(state, name, { base: findActiveSession(state, author)?.id, agent: author.agent });
  setActiveSession(state, author, session.id);
  return { title: `Start session ${name}`, summary: `Started session ${name} from the files as they are.`, session };
}

/**
 * An agent parks only the sessions that it leaves, and the user parks all. Nobody parks one that another connection is
 * using.
 */
function sessionsToPark({ state, author, gaps }: Planning, wanted: readonly Session[]): Session[] {
  const candidates =
    author.kind === 'agent' ? withBases(state, findActiveSession(state, author)) : state.sessions.toReversed();
  const others = otherOpenConnections(state, author);
  return candidates.filter((session) => {
    if (session.ended || session.parkedBy !== undefined || session.name === DEFAULT_SESSION || wanted.includes(session))
      return false;
    const user = others.find((other) => withBases(state, sessionWithId(state, other.session)).includes(session));
    if (user)
      gaps.push({
        code: 'in-use',
        message: `Session ${session.name} stays in the files, since ${user.agent} works in it.`,
      });
    return !user;
  });
}

async function switchTo(planning: Planning): Promise<Planned> {
  const { store, state, author } = planning;
  requireAddress(planning);
  const target = openSession(planning);
  const wanted = withBases(state, target);
  const title = `Switch to session ${target.name}`;
  for (const session of sessionsToPark(planning, wanted))
    session.parkedBy = await takeOutEdits(planning, session, editsOf(store.log.checkpoints(session.id)), 'park', title);
  for (const session of wanted.toReversed().filter(({ parkedBy }) => parkedBy !== undefined)) {
    await bringBack(planning, session, session, 'resume', title);
    session.parkedBy = undefined;
  }
  setActiveSession(state, author, target.id);
  return { title, summary: `Switched to session ${target.name}.`, session: target };
}

async function merge(planning: Planning): Promise<Planned> {
  requireAddress(planning);
  const [source, active] = [openSession(planning), activeSession(planning.state, planning.author)];
  if (source.parkedBy === undefined)
    throw new LoreError(
      'refused',
      `Session ${source.name} is not parked, so it has nothing to bring in. End it to keep its edits.`,
    );
  const title = `Merge session ${source.name} into ${active.name}`;
  await bringBack(planning, source, active, 'merge', title);
  close(source, 'merged');
  return { title, summary: `Merged session ${source.name} into ${active.name}.` };
}

async function end(planning: Planning): Promise<Planned> {
  const { store, state, author, request } = planning;
  const session = openSession(planning);
  if (!request.discard) {
    refuseParked(session, 'Switch to it or merge it, or end it with discard.');
    close(session, 'kept');
    return { title: `End session ${session.name}`, summary: `Ended session ${session.name}; its edits stay.` };
  }
  const title = `Discard session ${session.name}`;
  const all = store.log.checkpoints(session.id);
  const edits = editsFor(state, author, request, all);
  const id = session.parkedBy ?? (await takeOutEdits(planning, session, edits, 'discard', title));
  const isShared = edits.length < editsOf(all).length;
  if (!isShared) close(session, 'discarded');
  const what = isShared
    ? `your edits in session ${session.name}, which stays open for the others`
    : `session ${session.name}`;
  const outcome = id ? `undo ${id} brings the edits back` : 'no uncommitted edit was in the files, so none changed';
  return { title, summary: `Discarded ${what}; ${outcome}.`, destructive: true };
}

function remove(planning: Planning): Planned {
  const { store, state, author, request } = planning;
  requireAddress(planning);
  const session = sessionFor(state, author, request);
  if (!session.ended) refuseParked(session, 'Deleting would lose them. Merge it, or end it with discard first.');
  close(session, 'kept');
  for (const connection of state.connections) if (connection.session === session.id) connection.session = session.base;
  const what = `session ${session.name} and its ${count(store.log.checkpoints(session.id).length, 'checkpoint')}`;
  return {
    title: `Delete ${what} for good`,
    summary: `Deleted ${what}. The files are as they were.`,
    destructive: true,
    drops: session.id,
  };
}

export const PLANS = { start, undo, switch: switchTo, merge, end, delete: remove };
