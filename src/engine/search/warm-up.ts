// Builds the index in the background when a server starts, so that the first question need not wait.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../core/call.ts';
import { wordsOf } from '../../core/words.ts';
import type { Project } from '../../project/project.ts';
import { indexOf } from '../indexer/index.ts';
import { modelOf } from '../indexer/model.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { BACKGROUND_SHARE, vectorsOf } from '../indexer/vectors.ts';
import { searchCode } from './search.ts';

const REHEARSALS = 10;
const PAUSE_MS = 20;

/** The first searches of a process load the model, start the watch and compile the ranking, so they are made ahead. */
async function rehearse(project: Project, { files }: Snapshot, call: Call): Promise<void> {
  const sources = files.filter(({ purpose }) => purpose === 'source');
  for (let round = 0; round < Math.min(REHEARSALS, sources.length); round++) {
    const definitions = sources[Math.floor((round * sources.length) / REHEARSALS)]?.facts.definitions ?? [];
    const query = wordsOf(definitions.map(({ name }) => name).join(' '))
      .slice(0, 8)
      .join(' ');
    if (query) await searchCode(project, { query, mode: 'auto' }, call);
    await sleep(PAUSE_MS, undefined, { signal: call.signal, ref: false });
  }
}

export async function warmUp(project: Project): Promise<void> {
  const call: Call = { via: 'mcp', signal: project.signal, maxWaitMs: Number.POSITIVE_INFINITY, progress: () => {} };
  const model = modelOf(project);
  // A provider is paid for and sees the code, so it is called only once someone searches.
  const local = model.folder !== undefined;
  model.request();
  const snapshot = await indexOf(project).snapshot(call);
  await model.download?.finished;
  if (!local || model.unavailableReason()) return;
  const vectors = vectorsOf(project);
  const backlog = vectors.backlog(snapshot);
  if (backlog.length > 0) await vectors.fill(snapshot, backlog, BACKGROUND_SHARE).finished;
  await rehearse(project, snapshot, call);
}
