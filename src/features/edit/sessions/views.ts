// The actions of `session` that only read.
import type { Call } from '../../../core/call.ts';
import type { Gap } from '../../../core/gaps.ts';
import { pageOf } from '../../../core/pages.ts';
import { count, someOf } from '../../../core/phrases.ts';
import { type Checkpoint, emptyState, type LogState, type Session } from '../../../platform/store/checkpoint-log.ts';
import { hiddenPaths } from '../../../platform/workspace/access.ts';
import { sameContent } from '../../../platform/workspace/entries.ts';
import type { Project } from '../../../project/project.ts';
import { type Author, authorOf } from '../checkpoints/author.ts';
import { presentEntry } from '../checkpoints/history.ts';
import { netChanges, type UndoChain, undoChains, withoutUndone } from '../checkpoints/net.ts';
import { findStore, loadChanges, parkedElsewhere, type Store } from '../checkpoints/store.ts';
import { diffOf, summarise } from '../diff.ts';
import { type FileChange, isFolderChange } from '../draft.ts';
import {
  type CheckpointSummary,
  REVIEW_BELOW,
  type SessionRequest,
  type SessionResult,
  type SessionSummary,
  STATE_WORDS,
} from '../result.ts';
import { checkpointNumbered } from './planning.ts';
import { presentStates, type Subject } from './present-state.ts';
import { editsOf, findActiveSession, isAddressed, sessionFor, sessionWithId } from './state.ts';

interface View {
  project: Project;
  store: Store | undefined;
  state: LogState;
  author: Author;
  all: Checkpoint[];
  chains: Map<number, UndoChain>;
}

const needsReview = ({ score = 1 }: Checkpoint): boolean => score < REVIEW_BELOW;
const checkpointsOf = ({ all }: View, { id }: Session): Checkpoint[] => all.filter(({ session }) => session === id);
const distinct = (values: readonly (string | undefined)[]): string[] => [
  ...new Set(values.flatMap((value) => value ?? [])),
];

/** A discarded session still shows what it had done. */
function workOf(view: View, session: Session): Checkpoint[] {
  const isDiscarded = session.ended?.how === 'discarded';
  return withoutUndone(editsOf(checkpointsOf(view, session)).filter(({ kind }) => !isDiscarded || kind !== 'discard'));
}

function takenOutBy(session: Session | undefined): Subject['takenOut'] {
  if (session?.ended) return session.ended.how === 'discarded' ? 'undone' : undefined;
  return session?.parkedBy === undefined ? undefined : 'parked';
}

function lifecycleOf({ state, author }: View, session: Session): SessionSummary['state'] {
  if (session.ended) return session.ended.how;
  return session.parkedBy !== undefined ? 'parked' : session === findActiveSession(state, author) ? 'active' : 'open';
}

const countToReview = ({ chains }: View, own: readonly Checkpoint[]): number =>
  own.filter((checkpoint) => needsReview(checkpoint) && !chains.get(checkpoint.id)?.undoneBy).length;

/** An undone edit is not part of a session's work, yet a stash or an editor may have put it back. */
async function hasStrayEdits(view: View, session: Session): Promise<boolean> {
  const undone = checkpointsOf(view, session).filter(
    ({ id, kind }) => kind === 'edit' && view.chains.get(id)?.undoneBy,
  );
  const subjects = undone.map((checkpoint): Subject => ({ checkpoints: [checkpoint], takenOut: 'undone' }));
  return (await presentStates(view.project, view.store, subjects)).some(
    ({ state }) => state !== 'undone' && state !== 'unknown',
  );
}

async function summariseSessions(view: View, sessions: readonly Session[]): Promise<SessionSummary[]> {
  const subjects = sessions.map((session) => ({ checkpoints: workOf(view, session), takenOut: takenOutBy(session) }));
  const states = await presentStates(view.project, view.store, subjects);
  for (const [at, present] of states.entries()) {
    const isOut = present.state === 'undone' || present.state === 'parked' || present.state === 'absent';
    if (isOut && (await hasStrayEdits(view, sessions[at] as Session))) present.state = 'changed';
  }
  return sessions.map((session, at) => {
    const own = checkpointsOf(view, session);
    const last = own.at(-1);
    return {
      id: session.id,
      name: session.name,
      state: lifecycleOf(view, session),
      edits: states[at]?.state,
      agents: distinct([session.agent, ...editsOf(own).map(({ agent }) => agent)]),
      branches: distinct(own.map(({ branch }) => branch)),
      time: last && new Date(last.time).toISOString(),
      checkpoints: own.length,
      toReview: countToReview(view, own),
    };
  });
}

async function summariseCheckpoints(view: View, checkpoints: readonly Checkpoint[]): Promise<CheckpointSummary[]> {
  const { project, store, state, chains } = view;
  const hidden = hiddenPaths(project);
  const subjects = checkpoints.map((checkpoint): Subject => {
    const { removes, isRecovery, undoneBy } = chains.get(checkpoint.id) ?? {};
    const takenOut = undoneBy ? 'undone' : removes ? undefined : takenOutBy(sessionWithId(state, checkpoint.session));
    return { checkpoints: [checkpoint], removes: removes && !isRecovery, takenOut };
  });
  const states = await presentStates(project, store, subjects);
  return checkpoints.map((checkpoint, at) => {
    const { id, kind, purpose, time, files, score, agent, branch } = checkpoint;
    const { state: present = 'absent', canBeUndone } = states[at] ?? {};
    const { removes, undoneBy } = chains.get(id) ?? {};
    const { ended, parkedBy } = sessionWithId(state, checkpoint.session) ?? {};
    const isSwitch = kind === 'park' || kind === 'resume';
    const isAllowed = ended ? !isSwitch || parkedBy === id : !isSwitch && parkedBy === undefined;
    return {
      id,
      kind,
      purpose,
      time: new Date(time).toISOString(),
      paths: files.filter((file) => !isFolderChange(file) && !hidden(file.path)).map(({ path }) => path),
      agent,
      branch,
      state: present,
      action: canBeUndone && isAllowed ? (removes ? 'redo' : 'undo') : undefined,
      score,
      review: needsReview(checkpoint),
      undoneBy: present === 'undone' ? undoneBy : undefined,
    };
  });
}

/** One entry for each path, even where others changed it between two of the changes. */
function filesOf({ root }: Project, changes: readonly FileChange[], isInFiles: boolean): SessionResult['files'] {
  const latest = new Map(changes.map((change) => [change.path, change.after]));
  const files = new Map<string, NonNullable<SessionResult['files']>[number]>();
  for (const { hash: _, ...file } of summarise(changes)) {
    const { added = 0, removed = 0, status = file.status } = files.get(file.path) ?? {};
    files.set(file.path, {
      ...file,
      status: file.status === 'deleted' ? file.status : status,
      added: added + file.added,
      removed: removed + file.removed,
      ...(isInFiles && !sameContent(presentEntry(root, file.path), latest.get(file.path)) && { changedSince: true }),
    });
  }
  return [...files.values()];
}

async function list(view: View, { cursor, limit = 30 }: SessionRequest): Promise<SessionResult> {
  const { items, total } = pageOf(view.state.sessions.toReversed(), cursor, limit);
  const elsewhere = await parkedElsewhere(view.project);
  const message = `Parked in a subfolder or another worktree of this repository: ${someOf(elsewhere)}. Use that folder as the root to reach them.`;
  return {
    summary: total > 0 ? 'Sessions, newest first' : 'No sessions yet.',
    sessions: await summariseSessions(view, items),
    total,
    gaps: elsewhere.length > 0 ? [{ code: 'other-root', message }] : [],
  };
}

async function changesOf(
  view: View,
  checkpoints: readonly Checkpoint[],
): Promise<{ changes: FileChange[]; gaps: Gap[] }> {
  const hidden = hiddenPaths(view.project);
  const net = netChanges(checkpoints);
  const shown = net.filter(({ path, movedFrom = path }) => !hidden(path) && !hidden(movedFrom));
  const message = `${count(net.length - shown.length, 'path')} left out: now withheld or excluded.`;
  return {
    changes: view.store ? await loadChanges(view.store, shown) : [],
    gaps: shown.length < net.length ? [{ code: 'withheld', message }] : [],
  };
}

/** A caller who does not name a session should learn that other sessions are in use. */
function otherSessionsGap(view: View, shown: Session): Gap[] {
  const others = view.state.sessions.filter(
    (other) =>
      other !== shown && other.agent && other.agent !== view.author.agent && lifecycleOf(view, other) === 'open',
  );
  const names = others.map(({ name, agent }) => `${name} (${agent})`);
  return names.length > 0 ? [{ code: 'other-sessions', message: `Others have open sessions: ${someOf(names)}.` }] : [];
}

export async function viewSessions(project: Project, request: SessionRequest, call: Call): Promise<SessionResult> {
  const { action, cursor, limit = 30 } = request;
  const store = await findStore(project);
  const [state, all] = [store?.log.state() ?? emptyState(), store?.log.checkpoints() ?? []];
  const view = { project, store, state, author: authorOf(project, call), all, chains: undoChains(all) };
  if (action === 'list') return list(view, request);

  const session = sessionFor(state, view.author, request);
  const own = checkpointsOf(view, session);
  const toReview = countToReview(view, own);
  const review = toReview > 0 ? `, ${toReview} marked for review` : '';
  const summary = `Session ${session.name} (${lifecycleOf(view, session)}): ${count(own.length, 'checkpoint')}${review}`;
  const about = { session: { id: session.id, name: session.name } };
  const others = isAddressed(request) ? [] : otherSessionsGap(view, session);
  if (action === 'log') {
    const { items, total } = pageOf(own.toReversed(), cursor, limit);
    return { summary, ...about, checkpoints: await summariseCheckpoints(view, items), total, gaps: others };
  }

  const one = request.checkpoint === undefined ? undefined : checkpointNumbered(all, request.checkpoint);
  const { changes, gaps } = await changesOf(view, one ? [one] : workOf(view, session));
  const files = filesOf(project, changes, !one && !takenOutBy(session));
  const diff = action === 'diff' && { diff: diffOf(changes) };
  if (one) return { summary: `Checkpoint ${one.id}`, files, ...diff, gaps };
  const edits = (await summariseSessions(view, [session]))[0]?.edits;
  const where = edits && edits !== 'applied' && edits !== 'parked' ? `; its edits are ${STATE_WORDS[edits]}` : '';
  return { summary: summary + where, ...about, files, ...diff, gaps: [...gaps, ...others] };
}
