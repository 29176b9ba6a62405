// Which issue comes next.

import { LoreError } from '../../core/errors.ts';
import { hasStatus } from '../../platform/forge/failure.ts';
import type { Ticket } from '../../platform/forge/tracker.ts';
import type { CachedTracker } from './cached.ts';
import { hasWriteAccess, whoAmI } from './forge.ts';
import { blockOf, byUrgency, isClaimed, isNotATask } from './labels.ts';

export interface Task extends Ticket {
  standing: 'ready' | 'claimed' | 'blocked';
  /** Why it is blocked, or what is wrong with a pull request. */
  problem?: string;
}

/** Checking one candidate costs up to a few requests. */
const MAX_CHECKED = 60;

/** The open issues that count as tasks, most urgent first. */
export function tasksAmong(issues: readonly Ticket[]): Task[] {
  const open = new Set(issues.map(({ number }) => number));
  return issues
    .filter((issue) => !isNotATask(issue))
    .sort(byUrgency)
    .map((issue) => {
      const problem = blockOf(issue, open);
      return { ...issue, standing: problem ? 'blocked' : isClaimed(issue) ? 'claimed' : 'ready', problem };
    });
}

/** A label alone proves nothing, since an issue form adds labels in its author's name. */
async function isTrustedIssue(tracker: CachedTracker, { author, labels, number }: Ticket): Promise<boolean> {
  if (await hasWriteAccess(tracker, author)) return true;
  for (const { label, by } of labels.length > 0 ? await tracker.labellings(number) : [])
    if (labels.includes(label) && (await hasWriteAccess(tracker, by))) return true;
  return false;
}

interface Vetting {
  vetted: Task[];
  unvouched: number;
  unchecked: number;
  /** Ready tasks of other people, if the token may not ask who has write access. */
  unknown: Task[];
}

/** The first `wanted` ready tasks that someone with write access wrote or labelled. */
export async function trustedTasks(tracker: CachedTracker, tasks: readonly Task[], wanted: number): Promise<Vetting> {
  const ready = tasks.filter(({ standing }) => standing === 'ready');
  const vetted: Task[] = [];
  let unvouched = 0;
  for (const task of ready.slice(0, MAX_CHECKED)) {
    if (vetted.length === wanted) break;
    try {
      if (await isTrustedIssue(tracker, task)) vetted.push(task);
      else unvouched++;
    } catch (error) {
      if (hasStatus(error, 403)) {
        const me = await whoAmI(tracker);
        const unknown = ready.filter(({ author }) => author !== me);
        const own = ready.filter(({ author }) => author === me).slice(0, wanted);
        return { vetted: own, unvouched: 0, unchecked: 0, unknown };
      }
      if (!(tracker.stale && error instanceof LoreError)) throw error;
    }
  }
  return { vetted, unvouched, unchecked: vetted.length > 0 ? 0 : ready.length - unvouched, unknown: [] };
}
