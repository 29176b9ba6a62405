// Tells the user of a request that no client could ask them about, since the agent may be running unwatched.
import { basename } from 'node:path';
import { notify } from '../../platform/process/notification.ts';
import { memoizeWeak, type Project } from '../project.ts';

/** An agent that retries, or tries one change after another, must not flood the desktop. */
const QUIET_MS = 60_000;

const lastNotice = memoizeWeak((_: Project): { id?: string; time: number } => ({ time: 0 }));

/** It shows nothing that the agent wrote, since a notification can appear on a locked screen. */
export function notifyOfRequest(project: Project, id: string): void {
  const last = lastNotice(project);
  if (!project.settings.notifications || id === last.id || Date.now() - last.time < QUIET_MS) return;
  Object.assign(last, { id, time: Date.now() });
  void notify(`An agent in ${basename(project.root)} waits for approval`, `Run there: codelore approve ${id}`);
}
