// The one way to write a file that is not a cache. The new content goes to a temporary file in the same folder, is
// flushed to the disk, and then takes the old file's place by a rename, so a reader sees either all of it or none.
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { LoreError, messageOf, systemCode } from '../../core/errors.ts';

export interface WriteOptions {
  /** The permission bits to set. By default an existing file keeps its own, and a new one gets the usual ones. */
  mode?: number;
  /** Replace a symbolic link itself. By default the file that it points to is written. */
  replaceLink?: boolean;
  /** Runs just before the file is replaced. If it throws, nothing is changed. */
  beforeReplace?: () => void;
}

/** The name holds the writer's process id, which tells a write in progress from one that was killed. */
const TEMPORARY_NAME = /^\.codelore-(\d+)-[0-9a-f]{8}\.tmp$/;
const RENAME_WAITS_MS = [10, 20, 50, 100, 200, 400, 800];
const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space and try again.',
  EDQUOT: 'the disk quota is used up. Free some space and try again.',
  EFBIG: 'it would exceed the limit on the size of a file. Raise the limit and try again.',
  EROFS: 'the file system is read-only. In a sandbox, call the MCP tool instead, or run this outside it.',
  EACCES: 'permission was denied. Check who may write to its folder.',
};

const cleanedFolders = new Set<string>();

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}

/**
 * Deletes the temporary files that killed processes left in a folder. Each process calls this before its first write
 * there.
 */
export function removeAbandonedFiles(folder: string): void {
  try {
    for (const name of fs.readdirSync(folder)) {
      const pid = Number(TEMPORARY_NAME.exec(name)?.[1]);
      // Writing is synchronous, so a file with this process's id is from an earlier process that had the same id.
      if (pid && (pid === process.pid || !isRunning(pid))) fs.rmSync(join(folder, name), { force: true });
    }
  } catch {
    // A folder that is missing or cannot be changed has nothing that could be removed.
  }
}

/** On Windows a rename fails for a moment while a virus scanner or an editor has either file open. */
export function renameWithRetry(from: string, to: string): void {
  for (const waitMs of process.platform === 'win32' ? RENAME_WAITS_MS : []) {
    try {
      fs.renameSync(from, to);
      return;
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(systemCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    }
  }
  fs.renameSync(from, to);
}

/** Also follows a link to a file that does not exist yet. */
function followLinks(file: string): string {
  if (fs.statSync(file, { throwIfNoEntry: false })) return fs.realpathSync.native(file);
  const folder = fs.realpathSync.native(dirname(file));
  const isLink = fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(resolve(folder, fs.readlinkSync(file))) : join(folder, basename(file));
}

function writeTemporary(file: string, content: string | Uint8Array, mode?: number, owner?: fs.Stats): void {
  const descriptor = fs.openSync(file, 'wx', mode === undefined ? 0o666 : 0o600);
  try {
    // Unlike `writeSync`, this goes on after a short write, and so gets the error that caused it.
    fs.writeFileSync(descriptor, typeof content === 'string' ? Buffer.from(content) : content);
    try {
      if (owner) fs.fchownSync(descriptor, owner.uid, owner.gid);
    } catch {
      // Only root may give a file to another owner.
    }
    if (mode !== undefined && (fs.fstatSync(descriptor).mode & 0o7777) !== mode) fs.fchmodSync(descriptor, mode);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Makes a rename survive a loss of power. */
function flushFolder(folder: string): void {
  try {
    const descriptor = fs.openSync(folder, 'r');
    try {
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  } catch {
    // Windows and some network file systems cannot flush a folder. The file is in place all the same.
  }
}

/** The error for a file that could not be written and still has its old content. */
export function writeFailure(file: string, cause: unknown): LoreError {
  const reason =
    CAUSES[systemCode(cause) ?? ''] ??
    `${messageOf(cause)}. ${isOutOfSpace(cause) ? 'Free some space' : 'Correct that'} and try again.`;
  return new LoreError('write-failed', `${file} could not be written, and was left as it was: ${reason}`, { cause });
}

/** Whether a system call or SQLite failed for lack of space. SQLite reports a quota or a size limit as an I/O error. */
export function isOutOfSpace(error: unknown): boolean {
  return (
    /^(?:ENOSPC|EDQUOT|EFBIG)$/.test(systemCode(error) ?? '') || /disk is full|disk I\/O error/.test(messageOf(error))
  );
}

/** Writes all of the content, or throws and leaves the old file whole. The folder must exist. */
export function writeFileDurably(file: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  let temporary: string | undefined;
  try {
    const target = options.replaceLink ? file : followLinks(file);
    const folder = dirname(target);
    const stats = fs.lstatSync(target, { throwIfNoEntry: false });
    const old = stats?.isSymbolicLink() ? undefined : stats;
    if (old && !old.isFile()) throw new Error('it is not a regular file');
    if (!cleanedFolders.has(folder)) removeAbandonedFiles(folder);
    cleanedFolders.add(folder);

    temporary = join(folder, `.codelore-${process.pid}-${randomBytes(4).toString('hex')}.tmp`);
    writeTemporary(temporary, content, options.mode ?? (old && old.mode & 0o7777), old);
    options.beforeReplace?.();
    renameWithRetry(temporary, target);
    flushFolder(folder);
  } catch (error) {
    if (temporary && fs.existsSync(temporary)) fs.unlinkSync(temporary);
    throw error instanceof LoreError ? error : writeFailure(file, error);
  }
}
