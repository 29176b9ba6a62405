// Where one root's checkpoints are kept: a bare git repository with the touched files, and the log beside them.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, rmSync, type Stats, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { LoreError } from '../../../core/errors.ts';
import {
  type GitFile,
  initRepository,
  keepOnly,
  ObjectWriter,
  readBlob,
  setRef,
} from '../../../platform/git/private-repository.ts';
import {
  type Checkpoint,
  CheckpointLog,
  type LogState,
  type StoredChange,
  type StoredEntry,
} from '../../../platform/store/checkpoint-log.ts';
import { withLock } from '../../../platform/store/lock.ts';
import type { Entry } from '../../../platform/workspace/entries.ts';
import { readRegularFile } from '../../../platform/workspace/working-tree.ts';
import { dataFolder, findDataFolder } from '../../../project/data-folder.ts';
import { memoizeWeak, type Project } from '../../../project/project.ts';
import { rootKey } from '../../../project/subfolder-roots.ts';
import { linkedWorktree } from '../../../project/worktree.ts';
import type { FileChange } from '../draft.ts';

export interface Store {
  folder: string;
  log: CheckpointLog;
  /** Shared by all roots of the repository, since they may hold the same files. */
  lockFile: string;
}

/** By folder, each with the inode of its log, since a purge may replace a damaged log under a running server. */
const opened = memoizeWeak((_: Project) => new Map<string, { store: Store; inode?: number }>());

const logStats = (folder: string): Stats | undefined => statSync(join(folder, 'log.db'), { throwIfNoEntry: false });

/** Stays the same when the repository, a worktree or the root moves. A new worktree with a removed one's name gets another. */
function storeFolder(project: Project, data: string, create: boolean): string {
  const { repository } = project;
  const key = rootKey(project, data, { save: create });
  const folderFor = (checkout: string): string => {
    const place = `${checkout}/${key}`;
    const name = place === '/' ? 'main' : createHash('sha256').update(place).digest('hex').slice(0, 16);
    return join(data, 'checkpoints', name);
  };
  const gitLink = repository && readRegularFile(join(repository.top, '.git'))?.toString().trim();
  const byName = folderFor(gitLink ? basename(gitLink) : '');
  const worktree = linkedWorktree(project, { save: create });
  // Format 1 identified a worktree only by its name. Such a store belongs to this worktree if it was written after the
  // worktree was created.
  return !worktree || (logStats(byName)?.mtimeMs ?? 0) > worktree.created ? byName : folderFor(worktree.id);
}

function storeIn(project: Project, data: string, folder: string): Store {
  const known = opened(project).get(folder);
  if (known && known.inode === logStats(folder)?.ino) return known.store;
  const store = { folder, log: new CheckpointLog(join(folder, 'log.db')), lockFile: join(data, 'edit.lock') };
  opened(project).set(folder, { store, inode: logStats(folder)?.ino });
  project.onClose(() => store.log.close());
  return store;
}

function allStoreFolders(data: string): string[] {
  const parent = join(data, 'checkpoints');
  return (existsSync(parent) ? readdirSync(parent) : []).map((name) => join(parent, name)).filter(logStats);
}

export function existingStoreFolder(project: Project, data: string): string | undefined {
  const folder = storeFolder(project, data, false);
  return logStats(folder) && folder;
}

/** Returns undefined before the first edit or session, and creates nothing. */
export async function findStore(project: Project): Promise<Store | undefined> {
  const data = await findDataFolder(project);
  const folder = data && existingStoreFolder(project, data);
  return data && folder ? storeIn(project, data, folder) : undefined;
}

export async function openStore(project: Project): Promise<Store> {
  const data = await dataFolder(project);
  return storeIn(project, data, storeFolder(project, data, true));
}

/** The names of the sessions that are parked in the repository's other roots: its subfolders and other worktrees. */
export async function parkedElsewhere(project: Project): Promise<string[]> {
  const data = await findDataFolder(project);
  if (data === undefined) return [];
  const own = storeFolder(project, data, false);
  return allStoreFolders(data).flatMap((folder) => {
    try {
      const sessions = folder === own ? [] : storeIn(project, data, folder).log.state().sessions;
      return sessions.filter(({ parkedBy, ended }) => parkedBy && !ended).map(({ name }) => name);
    } catch {
      // A damaged log is reported in its own root.
      return [];
    }
  });
}

export function writerFor({ folder }: Store): ObjectWriter {
  initRepository(folder);
  return new ObjectWriter(folder);
}

export function saveChanges(writer: ObjectWriter, changes: readonly FileChange[]): StoredChange[] {
  const save = (entry: Entry | undefined): StoredEntry | undefined =>
    entry && { kind: entry.kind, mode: entry.mode, oid: writer.blob(entry.bytes) };
  return changes.map(({ before, after, ...rest }) => ({
    ...rest,
    before: save(before),
    after: save(after),
  }));
}

export async function loadChanges({ folder }: Store, changes: readonly StoredChange[]): Promise<FileChange[]> {
  const load = async (path: string, entry: StoredEntry | undefined): Promise<Entry | undefined> => {
    if (!entry) return undefined;
    const bytes = await readBlob(folder, entry.oid);
    if (bytes) return { kind: entry.kind, mode: entry.mode, bytes };
    throw new LoreError(
      'bad-data',
      `The saved copy of ${path} in ${folder} is missing or damaged. Restore that folder.`,
    );
  };
  const loaded: FileChange[] = [];
  for (const { before, after, ...rest } of changes)
    loaded.push({ ...rest, before: await load(rest.path, before), after: await load(rest.path, after) });
  return loaded;
}

const refOf = (id: number): string => `refs/checkpoints/${id}`;

/** Two commits, of the files before and after, so that plain `git show checkpoints/7` shows the change. */
function writeCommits(store: Store, writer: ObjectWriter, checkpoint: Omit<Checkpoint, 'objects'>): Checkpoint {
  const { id, files, purpose, time } = checkpoint;
  const side = (name: 'before' | 'after'): GitFile[] =>
    files.flatMap(({ path, [name]: entry }) => {
      if (!entry || entry.kind === 'folder') return [];
      return {
        path,
        oid: entry.oid,
        mode: entry.kind === 'link' ? '120000' : entry.mode & 0o100 ? '100755' : '100644',
      };
    });
  const before = writer.commit(side('before'), `Before checkpoint ${id}`, time);
  setRef(store.folder, refOf(id), writer.commit(side('after'), purpose || `Checkpoint ${id}`, time, before));
  return { ...checkpoint, objects: [...writer.oids] };
}

export type NewCheckpoint = Omit<Checkpoint, 'id' | 'time' | 'files' | 'objects'> & { files: readonly FileChange[] };

/** Stores a checkpoint's files and counts it in `state`. It exists only once the log is saved with it. */
export function writeCheckpoint(store: Store, state: LogState, { files, ...rest }: NewCheckpoint): Checkpoint {
  const writer = writerFor(store);
  state.lastTime = Date.now();
  const checkpoint = { ...rest, id: ++state.lastCheckpoint, time: state.lastTime, files: saveChanges(writer, files) };
  const written = writeCommits(store, writer, checkpoint);
  state.bytes += writer.addedBytes;
  return written;
}

/** Frees the space that a failed change took. That needs no write, so it works on a full disk. */
export function removeUnrecorded({ folder, log }: Store): void {
  try {
    const { pending, lastCheckpoint } = log.state();
    if (pending) return;
    setRef(folder, refOf(lastCheckpoint + 1));
    keepOnly(folder, new Set(log.checkpoints().flatMap(({ objects }) => objects)));
  } catch {
    // The failure that led here is the one to report.
  }
}

/**
 * Removes sessions with their checkpoints, and then every object that no other checkpoint uses and `spared` does not
 * list.
 */
export function dropSessions(
  store: Store,
  state: LogState,
  ids: readonly number[],
  spared: Iterable<string> = [],
): void {
  const all = store.log.checkpoints();
  const removed = all.filter(({ session }) => ids.includes(session));
  for (const session of state.sessions) {
    const baseOf = (): number | undefined => state.sessions.find(({ id }) => id === session.base)?.base;
    while (session.base !== undefined && ids.includes(session.base)) session.base = baseOf();
  }
  state.sessions = state.sessions.filter(({ id }) => !ids.includes(id));
  store.log.save(state, { removed, flush: true });
  for (const { id } of removed) setRef(store.folder, refOf(id));
  initRepository(store.folder);
  const kept = all.flatMap(({ session, objects }) => (ids.includes(session) ? [] : objects));
  state.bytes = keepOnly(store.folder, new Set([...kept, ...spared]));
  store.log.save(state);
}

/**
 * Deletes the checkpoints of every root of the repository. A log is emptied rather than deleted, since a running server
 * has it open. One that is damaged or cannot be written is deleted with its folder.
 */
export async function dropAllCheckpoints(project: Project, signal: AbortSignal): Promise<void> {
  const data = await dataFolder(project);
  const drop = async (folder: string): Promise<void> => {
    try {
      const store = storeIn(project, data, folder);
      const { pending, ...state } = store.log.state();
      // The objects of an interrupted change are kept, since it must still be rolled back.
      const needed = pending?.files.flatMap(({ before, after }) => [before?.oid ?? [], after?.oid ?? []].flat());
      const sessions = state.sessions.map(({ id }) => id);
      dropSessions(
        store,
        { ...state, connections: [], pending: pending && { files: pending.files } },
        sessions,
        needed,
      );
      store.log.scrub();
    } catch {
      opened(project).delete(folder);
      rmSync(folder, { recursive: true, force: true });
    }
  };
  for (const folder of allStoreFolders(data)) await withLock(join(data, 'edit.lock'), () => drop(folder), signal);
}
