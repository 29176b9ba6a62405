// Uncommitted work inside submodules. Git would run a submodule's own filters to find it, so each is asked separately.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { LoreError } from '../../core/errors.ts';
import { git, recordsOf } from './git.ts';
import { type WorkingStatus, workingStatus } from './status.ts';

/** A submodule that git cannot read is not known to be clean, so it counts as changed. */
async function hasChanges(folder: string, signal?: AbortSignal): Promise<boolean> {
  try {
    return (await statusWithSubmodules(folder, folder, signal)).changes.length > 0;
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof LoreError) return true;
    throw error;
  }
}

/** The submodules below `root` that hold uncommitted changes, at any depth. `top` is the top of the work tree. */
export async function changedSubmodules(root: string, top: string, signal?: AbortSignal): Promise<string[]> {
  if (!existsSync(join(top, '.gitmodules'))) return [];
  const entries = recordsOf(await git(root, ['ls-files', '--stage', '-z'], { signal }));
  const paths = entries.flatMap((entry) => /^160000 \S+ 0\t(.+)/s.exec(entry)?.[1] ?? []);
  const changed: string[] = [];
  for (const path of paths) {
    const folder = join(root, path);
    // A link in a submodule's place could lead out of the root, or back into it without end.
    const isCheckedOut = existsSync(join(folder, '.git')) && realpathSync.native(folder) === folder;
    if (isCheckedOut && (await hasChanges(folder, signal))) changed.push(path);
  }
  return changed;
}

/** Like `workingStatus`, but a submodule with uncommitted changes counts as modified, as it does in `git status`. */
export async function statusWithSubmodules(root: string, top: string, signal?: AbortSignal): Promise<WorkingStatus> {
  const [status, submodules] = await Promise.all([workingStatus(root, signal), changedSubmodules(root, top, signal)]);
  for (const path of submodules) {
    const listed = status.changes.find((change) => change.path === path);
    if (listed) listed.unstaged ??= 'modified';
    else status.changes.push({ path, unstaged: 'modified' });
  }
  return status;
}
