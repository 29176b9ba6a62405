// Where one root's checkpoints are kept: a bare git repository with the touched files, and the log beside them.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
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
import type { FileChange } from '../draft.ts';

export interface Store {
  folder: string;
  log: CheckpointLog;
  /** Shared by all roots of the repository, since they may hold the same files. */
  lockFile: string;
}

const opened = memoizeWeak((_: Project) => new Map<string, Store>());

/** Stays the same when the repository or a worktree moves. */
function nameOf({ repository }: Project): string {
  const link = repository && readRegularFile(join(repository.top, '.git'))?.toString().trim();
  const place = `${link ? basename(link) : ''}/${repository?.prefix ?? ''}`;
  return place === '/' ? 'main' : createHash('sha256').update(place).digest('hex').slice(0, 16);
}

function storeIn(project: Project, data: string, create: boolean, name = nameOf(project)): Store | undefined {
  const folder = join(data, 'checkpoints', name);
  const known = opened(project).get(folder);
  if (known || !(create || existsSync(join(folder, 'log.db')))) return known;
  const store = { folder, log: new CheckpointLog(join(folder, 'log.db')), lockFile: join(data, 'edit.lock') };
  opened(project).set(folder, store);
  project.onClose(() => store.log.close());
  return store;
}

/** Gives nothing before the first edit or session, and creates nothing. */
export async function findStore(project: Project): Promise<Store | undefined> {
  const data = await findDataFolder(project);
  return data === undefined ? undefined : storeIn(project, data, false);
}

export async function openStore(project: Project): Promise<Store> {
  return storeIn(project, await dataFolder(project), true) as Store;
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
export function writeCommits(store: Store, writer: ObjectWriter, checkpoint: Omit<Checkpoint, 'objects'>): Checkpoint {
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

/** Removes sessions with their checkpoints, and then every object that neither another one nor `spared` has. */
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

/** For every root of the repository. The logs are emptied and not deleted, since a running server has its own open. */
export async function dropAllCheckpoints(project: Project, signal: AbortSignal): Promise<void> {
  const data = await dataFolder(project);
  const folder = join(data, 'checkpoints');
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const store = storeIn(project, data, false, name);
    if (!store) continue;
    const drop = async (): Promise<void> => {
      const state = store.log.state();
      // An interrupted change must still be taken back.
      const needed = state.pending?.flatMap(({ before, after }) => [before?.oid ?? [], after?.oid ?? []].flat());
      dropSessions(
        store,
        state,
        state.sessions.map(({ id }) => id),
        needed,
      );
      store.log.scrub();
    };
    await withLock(store.lockFile, drop, signal);
  }
}
