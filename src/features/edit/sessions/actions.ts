// Plans the actions that change sessions or files. Each alters a copy of the log's state and says what to record.
import { LoreError } from '../../../core/errors.ts';
import { count } from '../../../core/phrases.ts';
import type { Checkpoint, LogState, Session } from '../../../platform/store/checkpoint-log.ts';
import { revert } from '../checkpoints/revert.ts';
import type { Store } from '../checkpoints/store.ts';
import { Draft, type FileChange } from '../draft.ts';
import type { SessionRequest } from '../result.ts';
import {
  activeSession,
  addSession,
  DEFAULT_SESSION,
  editsOf,
  lineOf,
  openNamed,
  sessionNamed,
  undoneBy,
} from './state.ts';

export interface Planning {
  store: Store;
  state: LogState;
  request: SessionRequest;
  /** Collects the change to the files. */
  draft: Draft;
  /** To be numbered on from `state.lastCheckpoint`. */
  checkpoints: (Pick<Checkpoint, 'session' | 'kind' | 'purpose' | 'undoes'> & { files: FileChange[] })[];
}

export interface Planned {
  title: string;
  summary: string;
  destructive?: boolean;
  /** The session whose checkpoints go. */
  drops?: number;
}

/** Takes checkpoints out of the draft, and gives the number of the checkpoint that will record that. */
async function takeOut(
  planning: Planning,
  sources: readonly Checkpoint[],
  made: Omit<Planning['checkpoints'][number], 'files'>,
): Promise<number> {
  const { store, state, draft, checkpoints } = planning;
  const step = new Draft(draft.project, draft);
  await revert(store, step, sources);
  const files = step.changes();
  for (const { path, after } of files) draft.set(path, after);
  return state.lastCheckpoint + checkpoints.push({ ...made, files });
}

const parkingOf = ({ store }: Planning, session: Session): Checkpoint[] =>
  store.log.checkpoints(session.id).filter(({ id }) => id === session.parkedBy);

function openSession({ state, request }: Planning, needsName: boolean): Session {
  if (needsName && !request.name)
    throw new LoreError('invalid-input', `${request.action} needs the name of a session.`);
  const session = sessionNamed(state, request.name);
  if (!session.ended) return session;
  if (session.name === DEFAULT_SESSION) return addSession(state, DEFAULT_SESSION);
  throw new LoreError('refused', `Session ${session.name} has ended. Start another, or undo one of its checkpoints.`);
}

function refuseParked({ name, parkedBy }: Session, next: string): void {
  if (parkedBy !== undefined)
    throw new LoreError('refused', `The edits of session ${name} are not in the files. ${next}`);
}

function close(state: LogState, session: Session, how: NonNullable<Session['ended']>['how']): void {
  session.ended ??= { how, time: Date.now() };
  if (state.active === session.id) state.active = lineOf(state, session)[0]?.id;
}

function start({ state, request: { name = `session-${state.lastSession + 1}` } }: Planning): Planned {
  if (openNamed(state, name) || name === DEFAULT_SESSION)
    throw new LoreError('conflict', `Session ${name} is open already. Switch to it, or choose another name.`);
  const base = state.sessions.find(({ id }) => id === state.active);
  state.active = addSession(state, name, base).id;
  return { title: `Start session ${name}`, summary: `Started session ${name} from the files as they are.` };
}

export function checkpointNumbered(all: readonly Checkpoint[], number: number): Checkpoint {
  const found = all.find(({ id }) => id === number);
  if (found) return found;
  throw new LoreError('not-found', `There is no checkpoint ${number} for this root. See the action "log".`);
}

async function undo(planning: Planning): Promise<Planned> {
  const { store, state, request } = planning;
  const all = store.log.checkpoints();
  const undone = undoneBy(all);
  const { id: within, name } = sessionNamed(state, request.name);
  const target =
    request.checkpoint === undefined
      ? editsOf(all).findLast(({ id, session, kind }) => session === within && kind !== 'undo' && !undone.has(id))
      : checkpointNumbered(all, request.checkpoint);
  if (!target)
    throw new LoreError('not-found', `Session ${name} has nothing left to undo. Name a checkpoint from "log".`);
  const owner = state.sessions.find(({ id }) => id === target.session);
  // The work of a session that was discarded while parked comes back by undoing its parking.
  if (!(owner?.ended && owner.parkedBy === target.id)) {
    if (editsOf([target]).length === 0)
      throw new LoreError('refused', `Checkpoint ${target.id} is a switch. Switch back instead.`);
    if (owner && !owner.ended) refuseParked(owner, 'Switch to it first.');
  }
  const by = undone.get(target.id);
  if (by) throw new LoreError('refused', `Checkpoint ${target.id} is undone already. Undo ${by} to bring it back.`);
  const title = `Undo checkpoint ${target.id}`;
  const id = await takeOut(planning, [target], {
    session: activeSession(state).id,
    kind: 'undo',
    purpose: title,
    undoes: target.id,
  });
  return { title, summary: `Undid checkpoint ${target.id}; undo ${id} brings it back.` };
}

async function switchTo(planning: Planning): Promise<Planned> {
  const { store, state } = planning;
  const target = openSession(planning, true);
  const wanted = lineOf(state, target);
  const title = `Switch to session ${target.name}`;
  for (const session of state.sessions.toReversed()) {
    if (session.ended || session.parkedBy !== undefined || session.name === DEFAULT_SESSION || wanted.includes(session))
      continue;
    const edits = editsOf(store.log.checkpoints(session.id));
    session.parkedBy = await takeOut(planning, edits, { session: session.id, kind: 'park', purpose: title });
  }
  for (const session of wanted.toReversed().filter(({ parkedBy }) => parkedBy !== undefined)) {
    await takeOut(planning, parkingOf(planning, session), { session: session.id, kind: 'resume', purpose: title });
    session.parkedBy = undefined;
  }
  state.active = target.id;
  return { title, summary: `Switched to session ${target.name}.` };
}

async function merge(planning: Planning): Promise<Planned> {
  const [source, active] = [openSession(planning, true), activeSession(planning.state)];
  if (source.parkedBy === undefined)
    throw new LoreError(
      'refused',
      `The edits of session ${source.name} are in the files already. End it to keep them.`,
    );
  const title = `Merge session ${source.name} into ${active.name}`;
  await takeOut(planning, parkingOf(planning, source), { session: active.id, kind: 'merge', purpose: title });
  close(planning.state, source, 'merged');
  return { title, summary: `Merged session ${source.name} into ${active.name}.` };
}

async function end(planning: Planning): Promise<Planned> {
  const { store, state, request } = planning;
  const session = openSession(planning, false);
  if (!request.discard) {
    refuseParked(session, 'Switch to it or merge it, or end it with discard.');
    close(state, session, 'kept');
    return { title: `End session ${session.name}`, summary: `Ended session ${session.name}; its edits stay.` };
  }
  const title = `Discard session ${session.name}`;
  const edits = editsOf(store.log.checkpoints(session.id));
  const id =
    session.parkedBy ?? (await takeOut(planning, edits, { session: session.id, kind: 'discard', purpose: title }));
  close(state, session, 'discarded');
  return { title, summary: `Discarded session ${session.name}; undo ${id} brings its edits back.`, destructive: true };
}

function remove({ store, state, request }: Planning): Planned {
  if (!request.name) throw new LoreError('invalid-input', 'delete needs the name of a session.');
  const session = sessionNamed(state, request.name);
  if (!session.ended) refuseParked(session, 'Deleting would lose them. Merge it, or end it with discard first.');
  close(state, session, 'kept');
  const what = `session ${session.name} and its ${count(store.log.checkpoints(session.id).length, 'checkpoint')}`;
  return {
    title: `Delete ${what} for good`,
    summary: `Deleted ${what}. The files are as they were.`,
    destructive: true,
    drops: session.id,
  };
}

export const PLANS = { start, undo, switch: switchTo, merge, end, delete: remove };
