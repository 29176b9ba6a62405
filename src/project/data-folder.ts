// Where a repository's user data lives. Its worktrees and the roots inside it share one folder, which follows a rename.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ownFolders } from '../platform/config/folders.ts';
import {
  type DataRecord,
  identityPath,
  inodeOf,
  newRecord,
  readRecords,
  recordOf,
  relocated,
  repositoriesFolder,
  writeRecord,
} from './identity.ts';
import { memoizeWeak, type Project } from './project.ts';

const found = memoizeWeak((_: Project): { record?: DataRecord; inode?: string; isRefreshed?: boolean } => ({}));

/** Returns undefined if nothing was ever stored for this repository. It creates nothing. */
export async function findDataFolder(project: Project): Promise<string | undefined> {
  const state = found(project);
  // Another checkout may take this one's place while a server runs.
  const inode = inodeOf(identityPath(project));
  if (state.record && state.inode === inode && existsSync(state.record.folder)) return state.record.folder;
  const known = await recordOf(project, readRecords());
  const record = known && relocated(known, project);
  Object.assign(state, { record, inode, isRefreshed: false });
  try {
    if (record && record !== known) writeRecord(record);
  } catch {
    // Reading must work on a full or read-only disk, so the new location is recorded another time.
  }
  return record?.folder;
}

/** Ensures that only one process at a time decides which checkout a data folder belongs to. */
export async function withIdentityLock<Result>(work: () => Promise<Result>): Promise<Result> {
  // Loaded late, as finding the folder should not cost loading SQLite.
  const { withLock } = await import('../platform/store/lock.ts');
  return withLock(join(ownFolders().data, 'repositories.lock'), work);
}

/**
 * Returns the owner-only data folder, and creates it on first use. Roots in one repository share it, so paths in it are
 * relative to the repository's top.
 */
export async function dataFolder(project: Project): Promise<string> {
  const state = found(project);
  const known = await findDataFolder(project);
  if (known && state.isRefreshed) return known;
  return withIdentityLock(async () => {
    const folder = (await findDataFolder(project)) ?? join(repositoriesFolder(), randomBytes(8).toString('hex'));
    const before = state.record;
    const record = { ...before, ...(await newRecord(project, folder)) };
    if (!before || record.id !== before.id || record.remotes !== before.remotes) writeRecord(record);
    Object.assign(state, { record, isRefreshed: true });
    return folder;
  });
}
