// What a server prepares in the background when it starts.
import type { Call } from '../core/call.ts';
import { warmUp as warmUpSearch } from '../engine/search/warm-up.ts';
import { saveFindings } from '../features/brief/save-findings.ts';
import type { Project } from '../project/project.ts';

export async function warmUp(project: Project): Promise<void> {
  const call: Call = { via: 'mcp', signal: project.signal, maxWaitMs: Number.POSITIVE_INFINITY, progress: () => {} };
  await Promise.all([warmUpSearch(project, call), saveFindings(project, call)]);
}
