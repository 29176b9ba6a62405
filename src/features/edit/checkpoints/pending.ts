// Warns readers if the files hold part of a change whose process was killed. It changes nothing.
import type { Gap } from '../../../core/gaps.ts';
import { someOf } from '../../../core/phrases.ts';
import { blobId } from '../../../platform/git/objects.ts';
import { tryLock } from '../../../platform/store/lock.ts';
import { hiddenPaths } from '../../../platform/workspace/access.ts';
import type { Project } from '../../../project/project.ts';
import { isFolderChange } from '../draft.ts';
import { presentEntry } from './history.ts';
import { findStore } from './store.ts';

/** Costs one small read if there is no such change. */
export async function interruptionGaps(project: Project): Promise<Gap[]> {
  const store = await findStore(project);
  if (!store?.log.state().pending) return [];
  // Whoever holds the lock is still writing.
  const release = tryLock(store.lockFile);
  if (!release) return [];
  release();
  const hidden = hiddenPaths(project);
  const files = store.log.state().pending?.files.filter((file) => !isFolderChange(file) && !hidden(file.path)) ?? [];
  const written = files.filter(({ path, after }) => {
    const present = presentEntry(project.root, path);
    return (present && blobId(present.bytes)) === after?.oid;
  });
  if (written.length === 0 || written.length === files.length) return [];
  const which = `${written.length} of its ${files.length} files (${someOf(written.map(({ path }) => path))})`;
  const message = `A change was interrupted after ${which}. The next edit, or \`session recover\`, takes back what is not committed or changed since.`;
  return [{ code: 'interrupted', message }];
}
