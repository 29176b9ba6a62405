// Reads and replaces the entry at one path exactly: its kind, its mode and its bytes.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { LoreError, systemCode } from '../../core/errors.ts';
import { byteSize } from '../../core/phrases.ts';
import { removeAbandonedFiles, renameWithRetry, writeFileDurably } from '../files/write.ts';
import { confine, folderOf } from './paths.ts';
import { readRegularFile } from './working-tree.ts';

export interface Entry {
  kind: 'file' | 'link' | 'folder';
  /** Permission bits. */
  mode: number;
  /** A link's target; empty for a folder. */
  bytes: Buffer;
}

const MAX_ENTRY_BYTES = 50_000_000;
export const NO_BYTES = Buffer.alloc(0);

function statsAt(absolute: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(absolute, { throwIfNoEntry: false });
  } catch (error) {
    if (systemCode(error) === 'ENOTDIR') return undefined;
    throw new LoreError('unreadable', `That path cannot be used (${systemCode(error)}). Choose another.`);
  }
}

/** A parent folder may have become a link since the path was checked. */
function checkedPath(root: string, path: string): string {
  if (confine(root, folderOf(path)).realPath !== folderOf(path))
    throw new LoreError('conflict', `A folder above ${path} is now a link. Put the folder back first.`);
  return join(root, path);
}

/**
 * `path` is a real path relative to the root. A link at its end is not followed. The match is always case-sensitive.
 */
export function readEntry(root: string, path: string): Entry | undefined {
  if (existsInOtherCase(root, path)) return undefined;
  const absolute = checkedPath(root, path);
  const stats = statsAt(absolute);
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return { kind: 'link', mode: 0o777, bytes: fs.readlinkSync(absolute, 'buffer') };
  const mode = stats.mode & 0o7777;
  if (stats.isDirectory()) return { kind: 'folder', mode, bytes: NO_BYTES };
  const bytes = stats.isFile() && stats.size <= MAX_ENTRY_BYTES ? readRegularFile(absolute) : undefined;
  if (bytes) return { kind: 'file', mode, bytes };
  const limit = `a readable, regular file of up to ${byteSize(MAX_ENTRY_BYTES)}`;
  throw new LoreError('unreadable', `${path} is not ${limit}, so no checkpoint can hold it. Ask the user.`);
}

/** Whether a file system that ignores letter case has the path, but under another spelling. */
export function existsInOtherCase(root: string, path: string): boolean {
  // On a case-sensitive file system, this test avoids listing the folders.
  const ignoresCase = [path.toUpperCase(), path.toLowerCase()].some(
    (other) => other !== path && statsAt(join(root, other)),
  );
  if (!ignoresCase || !statsAt(join(root, path))) return false;
  return path.split('/').some((name, depth, names) => {
    const listed = fs.readdirSync(join(root, ...names.slice(0, depth)));
    return !listed.some((each) => each.normalize() === name.normalize());
  });
}

export function sameContent(a: Entry | undefined, b: Entry | undefined): boolean {
  return a && b ? a.kind === b.kind && a.bytes.equals(b.bytes) : a === b;
}

export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  // Windows keeps only whether a file can be written.
  const kept = process.platform === 'win32' ? 0o200 : 0o7777;
  return sameContent(a, b) && (a?.kind !== 'file' || (a.mode & kept) === ((b?.mode ?? 0) & kept));
}

/** A temporary name for a new link. It is derived from the path, so that a killed process's leftover can be found. */
function temporaryFor(absolute: string, path: string): string {
  return join(dirname(absolute), `.codelore-${createHash('sha1').update(path).digest('hex').slice(0, 12)}.tmp`);
}

/** Removes the temporary files that a killed process left beside the path. */
export function removeLeftovers(root: string, path: string): void {
  const temporary = temporaryFor(checkedPath(root, path), path);
  removeAbandonedFiles(dirname(temporary));
  if (statsAt(temporary)) fs.unlinkSync(temporary);
}

/** Replaces the entry atomically. `check` runs just before that. A folder that is not empty is not removed. */
export function putEntry(root: string, path: string, entry: Entry | undefined, check: () => void): void {
  const absolute = checkedPath(root, path);
  const present = statsAt(absolute);
  if (entry?.kind === 'folder') {
    fs.mkdirSync(absolute, { recursive: true, mode: entry.mode });
    // The umask would narrow the mode of a folder that is being restored.
    if (!present) fs.chmodSync(absolute, entry.mode | (fs.statSync(absolute).mode & 0o2000));
  } else if (entry?.kind === 'file') {
    writeFileDurably(absolute, entry.bytes, { mode: entry.mode, replaceLink: true, beforeReplace: check });
  } else if (entry) {
    const temporary = temporaryFor(absolute, path);
    try {
      fs.rmSync(temporary, { force: true });
      fs.symlinkSync(entry.bytes, temporary);
      check();
      renameWithRetry(temporary, absolute);
    } finally {
      fs.rmSync(temporary, { force: true });
    }
  } else if (present?.isDirectory()) {
    if (fs.readdirSync(absolute).length === 0) fs.rmdirSync(absolute);
  } else if (present) {
    check();
    fs.unlinkSync(absolute);
  }
}
