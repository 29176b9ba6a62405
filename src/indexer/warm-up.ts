// Builds the index in the background when a server starts, so that the first question need not wait.
import type { Call } from '../core/call.ts';
import type { Project } from '../project/project.ts';
import { indexOf } from './index.ts';
import { modelOf } from './model.ts';
import { BACKGROUND_SHARE, vectorsOf } from './vectors.ts';

export async function warmUp(project: Project): Promise<void> {
  const call: Call = { via: 'mcp', signal: project.signal, patience: Number.POSITIVE_INFINITY, progress: () => {} };
  const model = modelOf(project);
  // A provider is paid for and sees the code, so it is called only once someone searches.
  const local = model.folder !== undefined;
  model.request();
  const snapshot = await indexOf(project).snapshot(call);
  await model.download?.finished;
  if (!local || model.lack()) return;
  const vectors = vectorsOf(project);
  const backlog = vectors.backlog(snapshot);
  if (backlog.length > 0) await vectors.fill(snapshot, backlog, BACKGROUND_SHARE).finished;
}
