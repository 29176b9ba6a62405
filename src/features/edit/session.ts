// `session`: groups edits, shows them, and undoes them.
import type { Call } from '../../core/call.ts';
import type { LogState } from '../../platform/store/checkpoint-log.ts';
import { audited } from '../../project/policy/audited.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import { applyUpdate, recoverEdits } from './checkpoints/apply.ts';
import { openStore } from './checkpoints/store.ts';
import { inTurn } from './checkpoints/turns.ts';
import { summarise } from './diff.ts';
import { Draft } from './draft.ts';
import { proposalFor } from './proposal.ts';
import type { SessionRequest, SessionResult } from './result.ts';
import { PLANS, type Planning } from './sessions/actions.ts';
import { viewSessions } from './sessions/views.ts';

async function change(
  project: Project,
  state: LogState,
  action: keyof typeof PLANS,
  request: SessionRequest,
  call: Call,
): Promise<SessionResult> {
  const store = await openStore(project);
  const planning: Planning = { store, state, request, draft: new Draft(project), checkpoints: [] };
  const { title, summary, destructive, drops } = await PLANS[action](planning);
  const files = planning.draft.changes();
  const checkpoint = await audited(project, call, proposalFor(project, title, files, { destructive }), () =>
    applyUpdate(project, call, {
      files,
      seen: state.revision,
      strict: true,
      drops,
      record(next, add) {
        Object.assign(next, { sessions: state.sessions, active: state.active, lastSession: state.lastSession });
        return planning.checkpoints.map(add).at(-1);
      },
    }),
  );
  return { summary, checkpoint, files: summarise(files), gaps: [] };
}

export async function runSession(project: Project, request: SessionRequest, call: Call): Promise<SessionResult> {
  const { action } = request;
  if (action === 'status' || action === 'list' || action === 'log' || action === 'diff') {
    const gaps = await recoverEdits(project, call);
    const result = await viewSessions(project, request);
    return { ...result, gaps: [...gaps, ...result.gaps] };
  }
  refuseIfReadOnly(project, call, `session ${action}`);
  return inTurn(project, call, async (state, turn) =>
    action === 'commit'
      ? (await import('./sessions/commit.ts')).commitSession(project, state, request, turn)
      : change(project, state, action, request, turn),
  );
}
