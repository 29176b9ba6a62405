// Plans an undo: chooses the checkpoint, and takes out what is in the files and not committed.

import { LoreError } from '../../../core/errors.ts';
import { someOf } from '../../../core/phrases.ts';
import { checkedOutBranch } from '../../../platform/git/head.ts';
import { type Checkpoint, USER_CONNECTION } from '../../../platform/store/checkpoint-log.ts';
import { DAY_MS, otherOpenConnections } from '../checkpoints/author.ts';
import { type UndoChain, undoChains } from '../checkpoints/net.ts';
import { DEFAULT_SESSION } from '../result.ts';
import { checkpointNumbered, type Planned, type Planning, refuseParked, takeOut } from './planning.ts';
import { activeSession, isAddressed, sessionFor, sessionWithId } from './state.ts';

/**
 * Finds the caller's last edit that is not undone. A caller that has made none may undo others': the user may undo
 * anyone's, a library handle those of the user and of closed connections, and an agent those of a session that it
 * names.
 */
function lastEdit(
  { state, author, request }: Planning,
  all: readonly Checkpoint[],
  chains: Map<number, UndoChain>,
): Checkpoint {
  const named = isAddressed(request) ? sessionFor(state, author, request) : undefined;
  if (named && !named.ended) refuseParked(named, 'Switch to it first.');
  const inReach = new Set(
    state.sessions
      .filter(({ parkedBy, ended }) => parkedBy === undefined && (ended?.how ?? 'kept') === 'kept')
      .map(({ id }) => id),
  );
  const edits = all.filter(
    ({ kind, session }) =>
      (kind === 'edit' || kind === 'merge') && (named ? session === named.id : inReach.has(session)),
  );
  // The user's connection never ends, so only its recent edits count as the user's current work.
  const own = edits.filter(
    ({ connection, time }) =>
      connection === author.connection && (author.kind !== 'user' || time > Date.now() - DAY_MS),
  );
  const open = new Set<string | undefined>(otherOpenConnections(state, author).map(({ id }) => id));
  const mayUndo = ({ connection }: Checkpoint): boolean =>
    author.kind === 'user' ||
    (named && named.name !== DEFAULT_SESSION) ||
    (author.kind === 'library' && (connection === USER_CONNECTION || !open.has(connection)));
  const isLive = ({ id }: Checkpoint): boolean => !chains.get(id)?.undoneBy;
  const target = (own.length > 0 ? own : edits.filter(mayUndo)).findLast(isLive);
  if (target) return target;
  const other = edits.findLast(isLive);
  const next = other
    ? `The last edit by another connection is checkpoint ${other.id}${other.agent ? ` (${other.agent})` : ''}; give that checkpoint to undo it.`
    : 'Name a checkpoint from "log".';
  throw new LoreError('not-found', `You have no edit left to undo${named ? ` in session ${named.name}` : ''}. ${next}`);
}

function whyNothing(
  { draft }: Planning,
  target: Checkpoint,
  undoneBy: number | undefined,
  committed: string[],
): string {
  const { repository } = draft.project;
  if (committed.length > 0)
    return `Checkpoint ${target.id} is committed (${someOf(committed)}), so nothing was undone. Make a new edit, or use \`git revert\`.`;
  if (undoneBy) return `Checkpoint ${target.id} is undone already. Undo ${undoneBy} to bring it back.`;
  const isElsewhere = target.branch && repository && target.branch !== checkedOutBranch(repository);
  const cause = isElsewhere
    ? `It was made on branch ${target.branch}.`
    : 'It may be stashed, or was reverted by other means.';
  return `Checkpoint ${target.id} is not in the files, so nothing was undone. ${cause}`;
}

export async function undo(planning: Planning): Promise<Planned> {
  const { store, state, author, request, gaps } = planning;
  const all = store.log.checkpoints();
  const chains = undoChains(all);
  const target =
    request.checkpoint === undefined ? lastEdit(planning, all, chains) : checkpointNumbered(all, request.checkpoint);
  const owner = sessionWithId(state, target.session);
  // The work of a session that was discarded while parked comes back by undoing its parking.
  if (!(owner?.ended && owner.parkedBy === target.id)) {
    if (target.kind === 'park' || target.kind === 'resume')
      throw new LoreError('refused', `Checkpoint ${target.id} is a switch. Switch back instead.`);
    if (owner && !owner.ended) refuseParked(owner, 'Switch to it first.');
  }
  const { original, removes, isRecovery, undoneBy } = chains.get(target.id) as UndoChain;
  const isRedo = removes && original !== target.id;
  const title = isRedo ? `Redo checkpoint ${original}` : `Undo checkpoint ${removes ? target.id : original}`;
  const active = activeSession(state, author);
  // The undo is recorded in its edit's session, so that the two cancel out when that session is parked, discarded or
  // committed.
  const session = owner && !owner.ended ? owner : active;
  const made = {
    session: session.id,
    kind: 'undo',
    purpose: title,
    undoes: target.id,
    restoring: removes && !isRecovery,
  } as const;
  const { id, committed, absent } = await takeOut(planning, [target], made).catch((error: unknown) => {
    if (!undoneBy || !(error instanceof LoreError) || error.code !== 'conflict') throw error;
    return { id: undefined, committed: [], absent: [] };
  });
  if (!id) throw new LoreError('refused', whyNothing(planning, target, undoneBy, committed));
  if (committed.length > 0)
    gaps.push({ code: 'committed', message: `What is committed stays in ${someOf(committed)}.` });
  if (absent.length > 0 && !removes)
    gaps.push({ code: 'not-in-files', message: `A part of it was no longer in ${someOf(absent)}.` });
  const whose = target.agent && target.connection !== author.connection ? ` (by ${target.agent})` : '';
  const summary = removes
    ? `Undid checkpoint ${target.id}, so its edits are back; undo ${id} takes them out again.`
    : `Undid checkpoint ${target.id}${whose}; undo ${id} brings it back.`;
  return { title, summary };
}
