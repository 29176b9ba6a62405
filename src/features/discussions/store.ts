// Opens a project's store of discussions, and reports what it lacks.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LoreError, messageOf } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { isOutOfSpace } from '../../platform/files/write.ts';
import { forgeRemote } from '../../platform/forge/remote.ts';
import { DiscussionStore } from '../../platform/store/discussions-store.ts';
import { dataFolder, findDataFolder } from '../../project/data-folder.ts';
import type { Project } from '../../project/project.ts';

const FILE = 'discussions.sqlite';

/** Kept under the state key `sync`. */
export interface SyncState {
  at: string;
  /** Why the last sync did not reach the end. */
  cutShort?: string;
}

/** Each use opens the file again, so no process holds on to one that was purged or replaced. */
async function withStore<Result>(file: string, work: (store: DiscussionStore) => Result): Promise<Awaited<Result>> {
  const store = new DiscussionStore(file);
  try {
    return await work(store);
  } catch (cause) {
    if (cause instanceof LoreError || !isOutOfSpace(cause)) throw cause;
    const message = `${file} is intact, but the change to it is not complete (${messageOf(cause)}). Free some space and try again.`;
    throw new LoreError('write-failed', message, { cause });
  } finally {
    store.close();
  }
}

/** Returns undefined if there is no store, and does not create one. */
export async function readStore<Result>(
  project: Project,
  work: (store: DiscussionStore) => Result,
): Promise<Awaited<Result> | undefined> {
  const folder = await findDataFolder(project);
  return folder && existsSync(join(folder, FILE)) ? await withStore(join(folder, FILE), work) : undefined;
}

export async function writeStore<Result>(
  project: Project,
  work: (store: DiscussionStore) => Result,
): Promise<Awaited<Result>> {
  return await withStore(join(await dataFolder(project), FILE), work);
}

export function cutShortGaps(store: DiscussionStore): Gap[] {
  const state = store.state<SyncState>('sync');
  if (!state?.cutShort) return [];
  const message = `The sync of ${state.at.slice(0, 10)} was cut short (${state.cutShort}), so discussions may be missing. To continue it, the user runs \`codelore sync\`.`;
  return [{ code: 'sync-cut-short', message }];
}

async function neverSynced(project: Project): Promise<Gap[]> {
  const remote = await forgeRemote(project.root, project.settings.forges);
  const message = `Issues and pull requests of ${remote?.path} were never synced. To fetch them, the user runs \`codelore sync\`.`;
  return remote ? [{ code: 'never-synced', message }] : [];
}

/** For answers that work without discussions: a missing or unreadable store becomes a gap instead of an error. */
export async function readStoreOrGap<Result>(
  project: Project,
  work: (store: DiscussionStore) => Result,
): Promise<{ found?: Awaited<Result>; gaps: Gap[] }> {
  try {
    const answer = await readStore(project, async (store) =>
      store.state('origin') ? { found: await work(store), gaps: cutShortGaps(store) } : undefined,
    );
    return answer ?? { gaps: await neverSynced(project) };
  } catch (error) {
    if (!(error instanceof LoreError) || !['bad-data', 'write-failed'].includes(error.code)) throw error;
    return { gaps: [{ code: 'discussions-unreadable', message: error.message }] };
  }
}
