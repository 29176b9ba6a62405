// `session`: groups edits, shows them, and undoes them. `sessions/` plans each action on a copy of the log's state and
// a draft of the files. `checkpoints/` finds out where recorded changes are now, applies a plan under the lock, and
// recovers from a change that was killed.

import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { LogState } from '../../platform/store/checkpoint-log.ts';
import { audited } from '../../project/policy/audited.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import { applyUpdate } from './checkpoints/apply.ts';
import { authorOf } from './checkpoints/author.ts';
import { interruptionGaps } from './checkpoints/pending.ts';
import { openStore } from './checkpoints/store.ts';
import { inTurn } from './checkpoints/turns.ts';
import { summarise } from './diff.ts';
import { Draft } from './draft.ts';
import { proposalFor } from './proposal.ts';
import type { SessionRequest, SessionResult } from './result.ts';
import { PLANS } from './sessions/actions.ts';
import type { Planning } from './sessions/planning.ts';
import { viewSessions } from './sessions/views.ts';

async function change(
  project: Project,
  state: LogState,
  action: keyof typeof PLANS,
  request: SessionRequest,
  call: Call,
): Promise<SessionResult> {
  const [store, author, draft] = [await openStore(project), authorOf(project, call), new Draft(project)];
  const planning: Planning = { store, state, author, request, draft, checkpoints: [], heads: new Map(), gaps: [] };
  const { title, summary, session, destructive, drops } = await PLANS[action](planning);
  const { checkpoints, heads } = planning;
  const files = draft.changes();
  const { result, gaps } = await audited(project, call, proposalFor(project, title, files, { destructive }), () =>
    applyUpdate(project, call, {
      files,
      seen: state.revision,
      action: { steps: checkpoints.flatMap((checkpoint) => checkpoint.files), heads, drops },
      record(next, add) {
        Object.assign(next, {
          sessions: state.sessions,
          connections: state.connections,
          lastSession: state.lastSession,
        });
        return checkpoints.map(add).at(-1);
      },
    }),
  );
  return {
    summary,
    checkpoint: result,
    ...(session && { session: { id: session.id, name: session.name } }),
    files: summarise(files),
    gaps: [...planning.gaps, ...gaps],
  };
}

export async function runSession(project: Project, request: SessionRequest, call: Call): Promise<SessionResult> {
  const { action } = request;
  if (request.paths && action !== 'commit') throw new LoreError('invalid-input', 'Only commit takes paths.');
  if (action === 'status' || action === 'list' || action === 'log' || action === 'diff') {
    const result = await viewSessions(project, request, call);
    return { ...result, gaps: [...(await interruptionGaps(project)), ...result.gaps] };
  }
  refuseIfReadOnly(project, call, `session ${action}`);
  return inTurn(project, call, async (state, turn, recovery) => {
    // After a kill, "the last edit" is the interrupted one, which recovery has just undone. Continuing would undo the
    // one before it too.
    const isUndone = action === 'undo' && request.checkpoint === undefined && recovery && !recovery.isComplete;
    if (action === 'recover' || isUndone) {
      const summary = recovery ? 'Settled an interrupted change.' : 'No interrupted change is in the files.';
      return { summary, checkpoint: recovery?.checkpoint, files: summarise(recovery?.files ?? []), gaps: [] };
    }
    if (action === 'commit') return (await import('./sessions/commit.ts')).commitSession(project, state, request, turn);
    if (action === 'branch') return (await import('./sessions/branch.ts')).switchBranch(project, request, turn);
    return change(project, state, action, request, turn);
  });
}
