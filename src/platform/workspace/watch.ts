// Watches every folder in which a file of the working tree could appear. It is used only with inotify on a local disk,
// which queues an event before the write returns. Once the queue is drained, every earlier change has been seen.
import { type FSWatcher, lstatSync, readdirSync, readFileSync, statfsSync, statSync, watch } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { git, recordsOf, tryGit } from '../git/git.ts';
import type { Location } from './access.ts';
import { folderOf } from './paths.ts';
import { repositoryOf, SKIP, type Tree } from './tree.ts';

/** ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS. Network and shared folders can change without an event. */
const LOCAL_DISKS = new Set([0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010]);
/** Watches are a limited resource, which editors and build tools need too. */
const WATCHES_SHARE = 0.25;
/** After this many events between two checks, the queue may have overflowed. */
const MAX_EVENTS = 5000;
const RULE_FILES = ['.gitignore', '.mcpignore', 'codelore.json'];

export interface Watch {
  /**
   * The paths that changed since the last call. Undefined once the watch is invalid because the folders or the rules
   * changed.
   */
  changes(): Promise<string[] | undefined>;
  close(): void;
}

/** The files outside the watched folders that decide which files the tree has. Git's index comes first. */
async function rulesOf({ root, repository, outer }: Location): Promise<string[]> {
  const ask = async (...args: string[]): Promise<string[]> =>
    (await tryGit(root, args)).stdout.toString().split('\n').filter(Boolean);
  const configHome = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return [
    ...(await ask('rev-parse', ...['index', 'info/exclude', 'config'].flatMap((name) => ['--git-path', name]))),
    ...(await ask('config', '--path', 'core.excludesFile')),
    ...[join(homedir(), '.gitconfig'), join(configHome, 'git/config'), join(configHome, 'git/ignore')],
    ...(repository?.prefix ?? '')
      .split('/')
      .flatMap((_, depth) => RULE_FILES.map((name) => '../'.repeat(depth) + name)),
    ...(outer ? await rulesOf(outer.location) : []),
  ].map((file) => resolve(root, file));
}

const changedAt = (file: string): bigint | undefined =>
  statSync(file, { throwIfNoEntry: false, bigint: true })?.ctimeNs;

/** Each repository is asked about its own folders. */
async function notIgnored(root: string, nested: readonly string[], folders: readonly string[]): Promise<string[]> {
  const kept: string[] = [];
  for (const repository of new Set(folders.map((folder) => repositoryOf(nested, folder)))) {
    const own = folders.filter((folder) => repositoryOf(nested, folder) === repository);
    const named = (folder: string): string => `./${relative(join(root, repository), join(root, folder))}`;
    const { stdout } = await tryGit(join(root, repository), ['check-ignore', '-z', '--stdin'], {
      input: own.map((folder) => `${named(folder)}\0`).join(''),
      env: { GIT_LITERAL_PATHSPECS: '0' },
    });
    const ignored = new Set(recordsOf(stdout));
    kept.push(...own.filter((folder) => !ignored.has(named(folder))));
  }
  return kept;
}

/** Each folder is watched before it is read, so none can appear unnoticed. `add` throws if one cannot be watched. */
async function watchFolders(root: string, tree: Tree, add: (folder: string) => void): Promise<void> {
  const listed = new Set(['']);
  for (const { path } of [...tree.files, ...tree.skipped]) {
    for (let folder = folderOf(path); !listed.has(folder); folder = folderOf(folder)) listed.add(folder);
  }
  const unlistedRepositories = new Set(
    tree.skipped.filter(({ reason }) => reason === SKIP.nested).map(({ path }) => path),
  );
  for (let level = ['']; level.length > 0; ) {
    const below = level.flatMap((folder) => {
      add(folder);
      const entries = unlistedRepositories.has(folder) ? [] : readdirSync(join(root, folder), { withFileTypes: true });
      return entries
        .filter((entry) => entry.isDirectory() && entry.name !== '.git')
        .map(({ name }) => join(folder, name));
    });
    const unlisted = await notIgnored(
      root,
      tree.nested ?? [],
      below.filter((folder) => !listed.has(folder)),
    );
    level = [...below.filter((folder) => listed.has(folder)), ...unlisted];
  }
}

/** Returns undefined if a watch would be unreliable or use too many inotify watches. */
export async function startWatch(location: Location, scan: () => Promise<Tree>): Promise<Watch | undefined> {
  const { root } = location;
  const watchers = new Map<string, FSWatcher>();
  const changed = new Set<string>();
  let [count, isInvalid] = [0, false];
  const close = (): void => {
    isInvalid = true;
    for (const watcher of watchers.values()) watcher.close();
  };
  const notice = (folder: string, event: string, name: string | null): void => {
    const path = join(folder, name ?? '');
    changed.add(path);
    const isFolder = (): boolean =>
      watchers.has(path) || !!lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory();
    try {
      if (++count > MAX_EVENTS || !name || RULE_FILES.includes(name)) close();
      else if (event === 'rename' && (name === '.git' || isFolder())) close();
    } catch {
      close();
    }
  };
  const add = (folder: string, allowed: number): void => {
    const absolute = join(root, folder);
    if (isInvalid || watchers.size >= allowed || !LOCAL_DISKS.has(statfsSync(absolute).type))
      throw new Error('Not watchable.');
    watchers.set(
      folder,
      watch(absolute, { persistent: false }, (event, name) => notice(folder, event, name)).on('error', close),
    );
  };

  try {
    const [index = '', ...rules] = await rulesOf(location);
    const stamp = (): string => [statSync(root).ino, ...rules.map(changedAt)].join();
    const listTracked = (): Promise<Buffer> => git(root, ['ls-files', '-z']);
    for (const folder of (await scan()).nested ?? [])
      rules.push(...(await rulesOf({ root: join(root, folder), repository: undefined })));
    const before = stamp();
    let indexStamp = changedAt(index);
    const tracked = await listTracked();
    // Git rewrites its index at every commit and most status calls, but only the paths in it matter here.
    const hasSameRules = async (): Promise<boolean> => {
      const last = indexStamp;
      indexStamp = changedAt(index);
      if (stamp() !== before) return false;
      return last === indexStamp || tracked.equals(await listTracked());
    };
    const tree = await scan();
    // A write through a hard link elsewhere raises no event here.
    if (tree.files.some(({ path }) => lstatSync(join(root, path)).nlink > 1)) return undefined;
    const allowed = WATCHES_SHARE * Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8'));
    await watchFolders(root, tree, (folder) => add(folder, allowed));
    return {
      close,
      async changes() {
        if (isInvalid || !(await hasSameRules().catch(() => false))) close();
        // The first turn of the event loop may come before the next poll for events, but the second cannot.
        await nextTurn();
        await nextTurn();
        const paths = [...changed];
        changed.clear();
        count = 0;
        return isInvalid ? undefined : paths;
      },
    };
  } catch {
    close();
    return undefined;
  }
}
