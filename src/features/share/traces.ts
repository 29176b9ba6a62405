// Removes what codelore keeps of a repository besides its discussions and memories.
import { existsSync, rmSync } from 'node:fs';
import { messageOf } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { cacheFoldersOf } from '../../platform/store/cache-folders.ts';
import { checkoutPath, identityPath, readRecords, recordOf } from '../../project/identity.ts';
import { keepOnlyEntry } from '../../project/policy/audit-log.ts';
import { cancelRequests } from '../../project/policy/requests.ts';
import type { Project } from '../../project/project.ts';
import { serverLogFiles } from '../../project/server-log.ts';
import { dropAllCheckpoints } from '../edit/checkpoints/store.ts';
import { dropLaunches } from '../work/launch/log.ts';
import { promptFiles } from '../work/prompt-log.ts';

export const TRACES =
  'checkpoints (and so the edits of parked sessions), captured prompts, launches, audit log, tracker cache, index and vectors';

/** The paths that the checkout had before it was moved, or put in git. One that something else has taken is left out. */
async function earlierHomes(project: Project): Promise<string[]> {
  const { earlierPaths = [] } = (await recordOf(project, readRecords())) ?? {};
  return earlierPaths.filter((path) => path === project.repository?.top || !existsSync(checkoutPath({ path })));
}

/** `entry` is the audit log's record of the purge, which stays. */
export async function removeTraces(project: Project, entry: string, signal: AbortSignal): Promise<Gap[]> {
  const { root, repository } = project;
  await dropAllCheckpoints(project, signal);
  await cancelRequests(project, () => true, 'purged');
  await keepOnlyEntry(project, entry);
  const earlier = await earlierHomes(project);
  const earlierTops = earlier.map((path) => checkoutPath({ path }));
  for (const top of [repository?.top ?? root, ...earlierTops]) dropLaunches(top);
  const caches = [identityPath(project), ...earlier].flatMap(cacheFoldersOf);
  const logs = [root, ...earlierTops].flatMap(serverLogFiles);
  return [...promptFiles(root, earlier), ...logs, ...caches].flatMap((path) => {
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
