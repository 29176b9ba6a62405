// Finds the sessions of a subfolder root whose folder no longer exists, as when a pull renames it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LoreError } from '../../core/errors.ts';
import { relativeInside } from '../../platform/workspace/paths.ts';
import { dataFolder, findDataFolder } from '../../project/data-folder.ts';
import { readAuditLog } from '../../project/policy/audit-log.ts';
import type { Project } from '../../project/project.ts';
import { rootKey, saveRootKey, subfolderRoots, withRoot } from '../../project/subfolder-roots.ts';
import type { UnattachedData } from '../../project/unattached.ts';
import { existingStoreFolder } from '../edit/checkpoints/store.ts';

/** Each one's id is its old path from the top of the repository. */
export async function unattachedSessions(project: Project): Promise<UnattachedData[]> {
  const [data, top] = [await findDataFolder(project), project.repository?.top];
  if (!data || !top) return [];
  // A root that was last used before roots were recorded is known only from the log.
  const logged = new Set((await readAuditLog(project, Number.POSITIVE_INFINITY)).map(({ root }) => root));
  const recorded = subfolderRoots(project, data).map(({ prefix }) => join(top, prefix.slice(0, -1)));
  return [...new Set([...recorded, ...logged])].flatMap((checkout) => {
    const path = !existsSync(checkout) && relativeInside(top, checkout);
    const folder = path && existingStoreFolder(withRoot(project, checkout), data);
    return path && folder ? { id: `${path}/`, checkout, folder, holds: ['edit sessions'] } : [];
  });
}

/** Moves the sessions to this root, or to the folder in which the command was started. */
export async function attachSessions(project: Project, { id, checkout }: UnattachedData, swap: boolean): Promise<void> {
  const data = await dataFolder(project);
  const [old, target] = [withRoot(project, checkout), withRoot(project, project.startFolder ?? project.root)];
  if (!target.repository?.prefix)
    throw new LoreError(
      'invalid-input',
      `These sessions are for a subfolder. Run \`codelore -C NEW_FOLDER attach ${id}\`.`,
    );
  const [oldKey, ownKey] = [rootKey(old, data), rootKey(target, data)];
  const hasOwn = existingStoreFolder(target, data);
  if (hasOwn && !swap)
    throw new LoreError(
      'conflict',
      'This folder has sessions of its own. Add --swap to set them aside and take the others.',
    );
  if (hasOwn) saveRootKey(old, data, ownKey);
  saveRootKey(target, data, oldKey);
}
