// Removes what codelore keeps of a repository besides its discussions and memories.
import { rmSync } from 'node:fs';
import { messageOf } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { cacheFoldersOf } from '../../platform/store/cache-folders.ts';
import { keepOnlyEntry } from '../../project/policy/audit-log.ts';
import { cancelRequests } from '../../project/policy/requests.ts';
import type { Project } from '../../project/project.ts';
import { serverLogFiles } from '../../project/server-log.ts';
import { dropAllCheckpoints } from '../edit/checkpoints/store.ts';
import { dropLaunches } from '../work/launch/log.ts';
import { promptFiles } from '../work/prompt-log.ts';

export const TRACES =
  'checkpoints (and so the edits of parked sessions), captured prompts, launches, audit log, tracker cache, index and vectors';

/** `entry` is the audit log's record of the purge, which stays. */
export async function removeTraces(project: Project, entry: string, signal: AbortSignal): Promise<Gap[]> {
  const { root, repository } = project;
  await dropAllCheckpoints(project, signal);
  await cancelRequests(project, () => true, 'purged');
  await keepOnlyEntry(project, entry);
  dropLaunches(repository?.top ?? root);
  const caches = cacheFoldersOf(repository?.commonFolder ?? root);
  return [...promptFiles(root), ...serverLogFiles(root), ...caches].flatMap((path) => {
    try {
      rmSync(path, { recursive: true, force: true });
      return [];
    } catch (error) {
      // Windows cannot delete a file that is open.
      const message = `${path} is still there: ${messageOf(error)}. Stop codelore's servers, and purge again.`;
      return { code: 'not-purged', message };
    }
  });
}
