// Where a repository's user data lives. Nothing is written into the repository to mark it, so its identity is
// recognised: it follows a move, is shared by worktrees, and is never given to another folder of the same name.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ownFolders } from '../platform/config/folders.ts';
import { writeFileDurably } from '../platform/files/write.ts';
import { tryGit } from '../platform/git/git.ts';
import { memoizeWeak, type Project } from './project.ts';

const identity = z.object({
  version: z.literal(1),
  /** The shared `.git` folder, or the root if it is not in git. */
  path: z.string(),
  /** Device, inode and birth time of `.git`, which a rename keeps. */
  inode: z.string().optional(),
  /** A first commit, which a copy or a new clone keeps. */
  origin: z.string().optional(),
});

type Identity = z.output<typeof identity>;

const IDENTITY_FILE = 'identity.json';
const found = memoizeWeak((_: Project): { folder?: string } => ({}));
const repositoriesFolder = (): string => join(ownFolders().data, 'repositories');

function present({ root, repository }: Project): Identity {
  if (!repository) return { version: 1, path: root };
  const { dev, ino, birthtimeNs } = statSync(repository.commonFolder, { bigint: true });
  // Without a birth time, a reused inode would pass for the old one.
  return {
    version: 1,
    path: repository.commonFolder,
    inode: birthtimeNs > 0 ? `${dev} ${ino} ${birthtimeNs}` : undefined,
  };
}

function recorded(): (Identity & { folder: string })[] {
  const names = existsSync(repositoriesFolder()) ? readdirSync(repositoriesFolder()) : [];
  return names.flatMap((name) => {
    const folder = join(repositoriesFolder(), name);
    try {
      return [{ ...identity.parse(JSON.parse(readFileSync(join(folder, IDENTITY_FILE), 'utf8'))), folder }];
    } catch {
      return [];
    }
  });
}

async function record(project: Project, folder: string, origin?: string): Promise<string> {
  const roots =
    project.repository && !origin ? await tryGit(project.root, ['rev-list', '--max-parents=0', 'HEAD']) : undefined;
  const first = origin ?? (roots?.stdout.toString().trim().split('\n').at(-1) || undefined);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileDurably(join(folder, IDENTITY_FILE), JSON.stringify({ ...present(project), origin: first }), {
    mode: 0o600,
  });
  return folder;
}

async function recognise(project: Project): Promise<string | undefined> {
  const now = present(project);
  const all = recorded();
  const same = all.find(({ path, inode }) =>
    now.inode ? inode === now.inode : path === now.path && !project.repository,
  );
  if (same)
    return same.path === now.path && (same.origin || !project.repository)
      ? same.folder
      : record(project, same.folder, same.origin);
  if (!project.repository) return undefined;
  // Two clones that both exist stay apart; one takes over only from a folder that has gone or that it replaced.
  for (const known of all.filter(({ path }) => path === now.path || !existsSync(path))) {
    const holdsOrigin = known.origin && (await tryGit(project.root, ['cat-file', '-e', known.origin])).status === 0;
    const neverCommitted = !known.origin && !known.inode && known.path === now.path;
    if (holdsOrigin || neverCommitted) return record(project, known.folder, known.origin);
  }
  const beforeGit = all.find(({ path }) => path === project.repository?.top);
  return beforeGit && record(project, beforeGit.folder);
}

/** Gives nothing if nothing was ever stored for this repository, and creates nothing. */
export async function findDataFolder(project: Project): Promise<string | undefined> {
  const state = found(project);
  if (!state.folder || !existsSync(state.folder)) state.folder = await recognise(project);
  return state.folder;
}

/** Owner-only, and made on first use. Roots in one repository share it, so paths in it run from the repository's top. */
export async function dataFolder(project: Project): Promise<string> {
  const known = await findDataFolder(project);
  if (known) return known;
  const name = randomBytes(8).toString('hex');
  // Loaded late, as finding the folder should not cost loading SQLite.
  const { withLock } = await import('../platform/store/lock.ts');
  return withLock(join(ownFolders().data, 'repositories.lock'), async () => {
    return (await findDataFolder(project)) ?? record(project, join(repositoriesFolder(), name));
  });
}
