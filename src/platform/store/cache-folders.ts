// One cache folder per repository, under a cap on their total size.
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LoreError, messageOf, systemCode } from '../../core/errors.ts';
import { ownFolders } from '../config/folders.ts';
import { copyCacheFolder, isPrivateFolder, temporaryCache } from './temporary-cache.ts';

const OLD_FACTS_MS = 7 * 24 * 3_600_000;

type Scope = 'own' | 'shared';

function placesOf(home: string, scope: Scope): { usual: string; temporary: string } {
  const project = basename(basename(home) === '.git' ? dirname(home) : home)
    .replace(/[^\w.-]/g, '_')
    .slice(0, 40);
  const name = `${project}-${scope === 'own' ? createHash('sha256').update(home).digest('hex').slice(0, 16) : scope}`;
  return { usual: join(ownFolders().cache, 'indexes', name), temporary: join(temporaryCache(), name) };
}

/** Every cache folder that may hold data of this repository. */
export function cacheFoldersOf(home: string): string[] {
  const places = [placesOf(home, 'own'), placesOf(home, 'shared')];
  return places.flatMap(({ usual, temporary }) => (isPrivateFolder(temporaryCache()) ? [usual, temporary] : usual));
}

/** Does not create the folder, which may not exist. */
export const cacheFolderToRead = (home: string): string => placesOf(home, 'own').usual;

function markAsUsed(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Some sandboxes refuse only the opening of a file for writing, and report the folder as writable.
  appendFileSync(join(folder, 'writable'), '');
  utimesSync(folder, new Date(), new Date());
  return folder;
}

/**
 * Creates the folder if needed, and marks it as just used. `home` is the shared `.git` folder, or the root. A `shared`
 * folder serves every repository of that name, so it may hold only data that is keyed by content.
 */
export function claimCacheFolder(home: string, scope: Scope = 'own'): string {
  const { usual, temporary } = placesOf(home, scope);
  const failure = (...errors: unknown[]): LoreError => {
    const next = 'Set CODELORE_HOME to a folder that you can write to.';
    return new LoreError(
      'cache-failed',
      `The cache folder cannot be made: ${errors.map(messageOf).join('; ')}. ${next}`,
    );
  };
  try {
    return markAsUsed(usual);
  } catch (error) {
    // On a read-only disk, Node reports a folder that it cannot make as missing.
    if (!/^(?:EROFS|EACCES|EPERM|ENOENT)$/.test(systemCode(error) ?? '')) throw failure(error);
    try {
      copyCacheFolder(usual, temporary);
      return markAsUsed(temporary);
    } catch (second) {
      throw failure(error, second);
    }
  }
}

export function folderBytes(folder: string): number {
  const sizeOf = (name: string): number => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  // The user may clear the cache at any time.
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.reduce((sum, name) => sum + sizeOf(name), 0);
}

/**
 * Each release may use a new name for its facts database. Databases in recent use are kept, so two releases can run
 * side by side.
 */
function dropOldFacts(folder: string): void {
  const names = readdirSync(folder).filter((name) => /^facts-\w+\.db/.test(name));
  const versionOf = (name: string): string => name.slice(0, name.indexOf('.'));
  const isRecent = (name: string): boolean => Date.now() - statSync(join(folder, name)).mtimeMs < OLD_FACTS_MS;
  const inUse = new Set(names.filter(isRecent).map(versionOf));
  for (const name of names) if (!inUse.has(versionOf(name))) rmSync(join(folder, name));
}

/** Drops the least recently used of the other folders until all fit. */
export function trimCache(kept: string, maxBytes: number): void {
  try {
    dropOldFacts(kept);
    const others = readdirSync(dirname(kept), { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && entry.name !== basename(kept))
      .map(({ name }) => join(dirname(kept), name))
      .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    let bytes = folderBytes(kept);
    for (const folder of others) {
      bytes += folderBytes(folder);
      if (bytes > maxBytes) rmSync(folder, { recursive: true, force: true });
    }
  } catch {
    // Another process is trimming too, or Windows holds a file open. The next build tries again.
  }
}
