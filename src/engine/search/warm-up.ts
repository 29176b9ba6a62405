// Builds the index in the background when a server starts, so that the first question need not wait.

import type { Call } from '../../core/call.ts';
import type { Project } from '../../project/project.ts';
import { indexOf } from '../indexer/index.ts';
import { modelOf } from '../indexer/model.ts';
import { staticVectorsOf } from '../indexer/static-vectors.ts';
import { BACKGROUND_SHARE, vectorsOf } from '../indexer/vectors.ts';
import { hasSearched } from './ranked.ts';
import { searchCode } from './search.ts';

export async function warmUp(project: Project, call: Call): Promise<void> {
  const model = modelOf(project);
  // A provider is paid for and sees the code, so it is called only once someone searches.
  const local = model.folder !== undefined;
  model.request();
  const snapshot = await indexOf(project).snapshot(call);
  await model.download?.finished;
  if (!local || model.unavailableReason()) return;
  await staticVectorsOf(project).complete(snapshot, call, call.maxWaitMs);
  const vectors = vectorsOf(project);
  const backlog = vectors.backlog(snapshot);
  if (backlog.length > 0) await vectors.fill(snapshot, backlog, BACKGROUND_SHARE).finished;
  // The first search loads the model and compiles the ranking, at about four times the cost of the second.
  if (!hasSearched(project)) await searchCode(project, { query: 'read the settings from a file', mode: 'auto' }, call);
}
