// What an open dashboard polls for. A stream would take one of the browser's six connections per tab.
import { basename } from 'node:path';
import { type Action, onAction, recentActions } from '../../../project/policy/activity.ts';
import { autoApproveEnd } from '../../../project/policy/auto-approve-window.ts';
import { pendingRequests } from '../../../project/policy/requests.ts';
import type { Project } from '../../../project/project.ts';

export interface Pulse {
  name: string;
  root: string;
  readOnly: boolean;
  actions: Action[];
  /** Ids of the requests that wait for the user. */
  pending: string[];
  /** Until then, agents need no approval. */
  approvedUntil?: string;
}

/** Other processes' requests and calls raise no event here, so a long poll ends after this time. */
const LONGEST_WAIT_MS = 2000;

export async function nextAction(project: Project, after: number): Promise<void> {
  if ((await recentActions(project, after)).length > 0) return;
  let stop = (): void => {};
  await new Promise((done) => {
    setTimeout(done, LONGEST_WAIT_MS).unref();
    stop = onAction(project, done);
  });
  stop();
}

export async function pulseOf(project: Project, after: number): Promise<Pulse> {
  return {
    name: basename(project.root),
    root: project.root,
    readOnly: project.readOnly,
    actions: await recentActions(project, after),
    pending: (await pendingRequests(project)).map(({ id }) => id),
    approvedUntil: await autoApproveEnd(project),
  };
}
