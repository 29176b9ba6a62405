// The actions of `session` that only read.
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { pageOf } from '../../../core/pages.ts';
import { count } from '../../../core/phrases.ts';
import { type Checkpoint, emptyState, type LogState, type Session } from '../../../platform/store/checkpoint-log.ts';
import { hiddenPaths } from '../../../platform/workspace/access.ts';
import { readEntry, sameContent } from '../../../platform/workspace/entries.ts';
import type { Project } from '../../../project/project.ts';
import { netChanges } from '../checkpoints/revert.ts';
import { findStore, loadChanges } from '../checkpoints/store.ts';
import { diffOf, summarise } from '../diff.ts';
import { type FileChange, isFolderChange } from '../draft.ts';
import { REVIEW_BELOW, type SessionRequest, type SessionResult, type SessionSummary } from '../result.ts';
import { checkpointNumbered } from './actions.ts';
import { editsOf, sessionNamed, undoneBy } from './state.ts';

const needsReview = ({ score = 1 }: Checkpoint): boolean => score < REVIEW_BELOW;

function stateOf({ id, ended, parkedBy }: Session, { active }: LogState): SessionSummary['state'] {
  return ended?.how ?? (id === active ? 'active' : parkedBy === undefined ? 'open' : 'parked');
}

function differsOnDisk(root: string, { path, after }: FileChange): boolean {
  try {
    return !sameContent(readEntry(root, path), after);
  } catch (error) {
    if (error instanceof LoreError) return true;
    throw error;
  }
}

function filesOf({ root }: Project, changes: readonly FileChange[], isInFiles: boolean): SessionResult['files'] {
  const latest = new Map(changes.map((change) => [change.path, change]));
  const files = new Map<string, NonNullable<SessionResult['files']>[number]>();
  for (const { hash: _, ...file } of summarise(changes)) {
    const { added = 0, removed = 0, status = file.status } = files.get(file.path) ?? {};
    files.set(file.path, {
      ...file,
      status: file.status === 'deleted' ? file.status : status,
      added: added + file.added,
      removed: removed + file.removed,
      ...(isInFiles && differsOnDisk(root, latest.get(file.path) ?? file) && { changedSince: true }),
    });
  }
  return [...files.values()];
}

export async function viewSessions(project: Project, request: SessionRequest): Promise<SessionResult> {
  const { action, cursor, limit = 30 } = request;
  const store = await findStore(project);
  const [state, all] = [store?.log.state() ?? emptyState(), store?.log.checkpoints() ?? []];
  const [undone, hidden] = [undoneBy(all), hiddenPaths(project)];
  const summaryOf = (session: Session): SessionSummary => {
    const own = all.filter((checkpoint) => checkpoint.session === session.id);
    const toReview = own.filter((checkpoint) => needsReview(checkpoint) && !undone.has(checkpoint.id)).length;
    return { name: session.name, state: stateOf(session, state), checkpoints: own.length, toReview };
  };
  if (action === 'list') {
    const { items, total } = pageOf(state.sessions.toReversed().map(summaryOf), cursor, limit);
    return { summary: total > 0 ? 'Sessions, newest first' : 'No sessions yet.', sessions: items, total, gaps: [] };
  }

  const session = sessionNamed(state, request.name);
  const about = summaryOf(session);
  const own = all.filter((checkpoint) => checkpoint.session === session.id);
  const review = about.toReview > 0 ? `, ${about.toReview} marked for review` : '';
  const summary = `Session ${about.name} (${about.state}): ${count(own.length, 'checkpoint')}${review}`;
  if (action === 'log') {
    const { items, total } = pageOf(own.toReversed(), cursor, limit);
    const checkpoints = items.map((checkpoint) => {
      const { id, kind, purpose, time, files, score } = checkpoint;
      const paths = files.filter((file) => !isFolderChange(file) && !hidden(file.path)).map(({ path }) => path);
      return {
        id,
        kind,
        purpose,
        time: new Date(time).toISOString(),
        paths,
        score,
        review: needsReview(checkpoint),
        undoneBy: undone.get(id),
      };
    });
    return { summary, checkpoints, total, gaps: [] };
  }

  const one = request.checkpoint === undefined ? undefined : checkpointNumbered(all, request.checkpoint);
  const net = netChanges(one ? [one] : editsOf(own).filter(({ kind }) => kind !== 'discard'));
  const shown = net.filter(({ path, movedFrom = path }) => !hidden(path) && !hidden(movedFrom));
  const changes = store ? await loadChanges(store, shown) : [];
  const message = `${count(net.length - shown.length, 'path')} left out: now withheld or excluded.`;
  const gaps: Gap[] = shown.length < net.length ? [{ code: 'withheld', message }] : [];
  return {
    summary: one ? `Checkpoint ${one.id}` : summary,
    files: filesOf(project, changes, !one && session.parkedBy === undefined && about.state !== 'discarded'),
    ...(action === 'diff' && { diff: diffOf(changes) }),
    gaps,
  };
}
