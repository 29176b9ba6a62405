// Decides which stored data belongs to a checkout. That requires proof that this checkout saved the data. A shared
// history is not proof, since projects made from one template share it. Nor is the old path being empty, since that
// checkout may have moved elsewhere. Without proof, the user must run `codelore attach`.
import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../core/parse-json.ts';
import { ownFolders } from '../platform/config/folders.ts';
import { writeFileDurably } from '../platform/files/write.ts';
import { tryGit } from '../platform/git/git.ts';
import { readRegularFile } from '../platform/workspace/working-tree.ts';
import { readId, saveId } from './id-file.ts';
import type { Project } from './project.ts';

const identity = z.object({
  version: z.literal(1),
  /** The shared `.git` folder, or the root if it is not in git. */
  path: z.string(),
  /** The paths that it had before. Caches and logs are named by path, so `purge` needs these to find them. */
  earlierPaths: z.array(z.string()).optional(),
  /** That folder's device, inode and birth time. A rename keeps the last two, and a copy does not. */
  inode: z.string().optional(),
  /** The inode before the checkout was last replaced by a copy of itself. The original can still claim the data. */
  earlierInode: z.string().optional(),
  /** The id in the git folder, which a copy keeps and a clone does not. */
  id: z.string().optional(),
  /** A hash of the remotes' addresses. */
  remotes: z.string().optional(),
  /** A root commit. Only records written before ids existed have it. */
  origin: z.string().optional(),
});

export type DataRecord = z.output<typeof identity> & { folder: string };
export type Checkout = Pick<Project, 'root' | 'repository'>;

const IDENTITY_FILE = 'identity.json';
export const repositoriesFolder = (): string => join(ownFolders().data, 'repositories');
export const identityPath = ({ root, repository }: Checkout): string => repository?.commonFolder ?? root;

/** The checkout's folder as the user knows it, without `.git`. */
export const checkoutPath = ({ path }: Pick<DataRecord, 'path'>): string =>
  basename(path) === '.git' ? dirname(path) : path;

export function inodeOf(path: string): string | undefined {
  try {
    const { dev, ino, birthtimeNs } = statSync(path, { bigint: true });
    // Without a birth time, a reused inode number could be mistaken for the old one.
    return birthtimeNs > 0 ? `${dev} ${ino} ${birthtimeNs}` : undefined;
  } catch {
    return undefined;
  }
}

/** The device is left out, because its number can change with each restart. */
export function isSameInode(a: string | undefined, b: string | undefined): boolean {
  return !!a && !!b && a.slice(a.indexOf(' ')) === b.slice(b.indexOf(' '));
}

export function readRecords(): DataRecord[] {
  const names = existsSync(repositoriesFolder()) ? readdirSync(repositoriesFolder()) : [];
  return names.flatMap((name) => {
    const folder = join(repositoriesFolder(), name);
    const { data } = identity.safeParse(parseJson(readRegularFile(join(folder, IDENTITY_FILE))?.toString() ?? ''));
    return data ? { ...data, folder } : [];
  });
}

export function writeRecord({ folder, ...fields }: DataRecord): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileDurably(join(folder, IDENTITY_FILE), JSON.stringify(fields), { mode: 0o600 });
}

async function remotesOf(root: string): Promise<string> {
  const { stdout } = await tryGit(root, ['config', '--local', '--get-regexp', '^remote\\..*\\.url$']);
  return createHash('sha256').update(stdout).digest('hex').slice(0, 16);
}

/** Describes the checkout as it is now, and gives its git folder an id if it has none. */
export async function newRecord(checkout: Checkout, folder: string): Promise<DataRecord> {
  const path = identityPath(checkout);
  const record: DataRecord = { version: 1, path, inode: inodeOf(path), folder };
  if (!checkout.repository) return record;
  saveId(path, randomBytes(8).toString('hex'));
  return { ...record, id: readId(path), remotes: await remotesOf(checkout.root) };
}

/** Whether the checkout was renamed within its parent folder, as by `mv app app-old`. */
export function wasRenamedNearby(record: DataRecord): boolean {
  const checkout = checkoutPath(record);
  const [parent, inner] = [dirname(checkout), record.path.slice(checkout.length)];
  try {
    const others = readdirSync(parent).filter((name) => name !== basename(checkout));
    return others.some((name) => isSameInode(record.inode, inodeOf(join(parent, name, inner))));
  } catch {
    return false;
  }
}

/** A copy was created after the record, but its reflog starts before it. A new clone's reflog starts after it. */
function isCopyOfRecorded({ path, folder }: DataRecord): boolean {
  const reflog = join(path, 'logs', 'HEAD');
  const firstEntry = Number(existsSync(reflog) && /> (\d+) /.exec(readFileSync(reflog, 'utf8'))?.[1]) || Infinity;
  const recorded = statSync(join(folder, IDENTITY_FILE)).mtimeMs;
  return (firstEntry + 1) * 1000 <= recorded && recorded < statSync(path).birthtimeMs;
}

/**
 * Decides for a record with this checkout's path but another inode, as after a restore from a backup or a new mount.
 */
async function isSameCheckout(record: DataRecord, { root, repository }: Checkout): Promise<boolean> {
  const hasInodes = record.inode && inodeOf(record.path);
  if (!repository) return !hasInodes;
  if (wasRenamedNearby(record)) return false;
  if (record.id) return record.id === readId(record.path) && record.remotes === (await remotesOf(root));
  if (hasInodes && !isCopyOfRecorded(record)) return false;
  return record.origin ? (await tryGit(root, ['cat-file', '-e', record.origin])).status === 0 : !hasInodes;
}

export async function recordOf(checkout: Checkout, records: readonly DataRecord[]): Promise<DataRecord | undefined> {
  const withInodeOf = (path: string): DataRecord | undefined => {
    const inode = inodeOf(path);
    return records.find((record) => isSameInode(record.inode, inode) || isSameInode(record.earlierInode, inode));
  };
  const path = identityPath(checkout);
  const same = withInodeOf(path);
  if (same) return same;
  for (const record of records) if (record.path === path && (await isSameCheckout(record, checkout))) return record;
  // The data may have been saved before `git init`.
  const top = checkout.repository?.top;
  return top ? (withInodeOf(top) ?? records.find((record) => record.path === top && !record.inode)) : undefined;
}

/** Adds the places of another record of the same checkout to the record's earlier paths. */
export function withPathsOf(earlier: DataRecord, record: DataRecord): DataRecord {
  const paths = new Set([...(record.earlierPaths ?? []), ...(earlier.earlierPaths ?? []), earlier.path]);
  paths.delete(record.path);
  return paths.size > 0 ? { ...record, earlierPaths: [...paths] } : record;
}

/** Updates the record to the checkout's current location. Returns the same object if that has not changed. */
export function relocated(record: DataRecord, checkout: Checkout): DataRecord {
  const path = identityPath(checkout);
  const inode = inodeOf(path);
  const isSameFolder = record.inode === inode || isSameInode(record.inode, inode);
  if (isSameFolder) return path === record.path ? record : withPathsOf(record, { ...record, path });
  const wasInGit = record.id ?? record.origin;
  return withPathsOf(record, { ...record, path, inode, earlierInode: wasInGit && record.inode });
}
