// What a server prepares in the background when it starts.
import type { Call } from '../core/call.ts';
import { stackOf } from '../engine/graph/application/stack.ts';
import { openGraph } from '../engine/graph/open.ts';
import { warmUp as warmUpSearch } from '../engine/search/warm-up.ts';
import { saveFindings } from '../features/brief/save-findings.ts';
import { takeInPending } from '../features/memory/change.ts';
import { watchTree } from '../platform/workspace/current-tree.ts';
import type { Project } from '../project/project.ts';

const PENDING_CHECK_MS = 3000;

/** A client runs its server outside the sandbox, so a memory is safe before the agent's worktree is cleaned or removed. */
function watchForPendingMemories(project: Project): void {
  // What cannot be moved stays in use where it is, and the next `remember` reports the cause.
  const timer = setInterval(() => takeInPending(project, project.signal).catch(() => {}), PENDING_CHECK_MS).unref();
  project.onClose(() => clearInterval(timer));
}

/** Counts the routes for the brief, and follows the requests so that the first `trace` or `impact` need not. */
async function warmUpApplication(project: Project, call: Call): Promise<void> {
  const { application } = await saveFindings(project, call, { countsRoutes: true });
  if (application) await stackOf(await openGraph(project, call));
}

export async function warmUp(project: Project): Promise<void> {
  watchForPendingMemories(project);
  watchTree(project);
  const call: Call = { via: 'mcp', signal: project.signal, maxWaitMs: Number.POSITIVE_INFINITY, progress: () => {} };
  await Promise.all([warmUpSearch(project, call), warmUpApplication(project, call)]);
}
