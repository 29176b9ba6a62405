// Writes a set of changes to the working tree: all of them, or none.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { LoreError, messageOf } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { someOf } from '../../../core/phrases.ts';
import { type Entry, existsInOtherCase, putEntry, readEntry, sameEntry } from '../../../platform/workspace/entries.ts';
import type { FileChange } from '../draft.ts';

interface Write {
  path: string;
  from?: Entry;
  to?: Entry;
}

/** A write failed, and some files that were written before it could not be put back. */
export class PartlyWritten extends Error {
  readonly paths: string[];

  constructor(paths: string[], cause: unknown) {
    super('Some files were written.', { cause });
    this.paths = paths;
  }
}

export function changedMeanwhile(path: string): LoreError {
  return new LoreError('conflict', `${path} changed in the meantime, so nothing was done. Read it, and try again.`);
}

/** Wraps any failure in an error that says what state the files are in. */
export function changeFailure(root: string, error: unknown): LoreError {
  const reason = (cause: unknown): string => messageOf(cause).replaceAll(`${root}/`, '').replace(/\.?$/, '.');
  if (error instanceof PartlyWritten) {
    const state = `${someOf(error.paths)} could not be put back. Each file is whole. Remove the cause, then use \`session recover\`.`;
    return new LoreError('write-failed', `The change stopped midway. ${reason(error.cause)} ${state}`);
  }
  if (error instanceof LoreError && error.code !== 'write-failed') return error;
  return new LoreError('write-failed', `No file was changed. ${reason(error)}`, { cause: error });
}

export const changesKind = ({ before, after }: FileChange): boolean =>
  !!before && !!after && (before.kind === 'folder') !== (after.kind === 'folder');

/** A moved file is written before it is removed, unless the old path is in the way of the new one. */
function writesFor(root: string, changes: readonly FileChange[]): Write[] {
  const removals = changes
    .filter((change) => !change.after || changesKind(change))
    .map(({ path, before }) => ({ path, from: before }))
    .reverse();
  const additions = changes
    .filter(({ after }) => after)
    .map((change) => ({ path: change.path, from: changesKind(change) ? undefined : change.before, to: change.after }));
  const isInTheWay = changes.some((change) => changesKind(change) || existsInOtherCase(root, change.path));
  return isInTheWay ? [...removals, ...additions] : [...additions, ...removals];
}

/**
 * The changes are ordered by path. Each file is compared once more just before it is replaced, and then `onWrite` runs.
 * After a failure the writes are undone in reverse order, which never needs more disk space than they did.
 */
export function writeChanges(root: string, changes: readonly FileChange[], onWrite?: () => void): void {
  const put = ({ path, from, to }: Write, notify?: () => void): void =>
    putEntry(root, path, to, () => {
      if (!sameEntry(readEntry(root, path), from) || existsInOtherCase(root, path)) throw changedMeanwhile(path);
      notify?.();
    });
  const done: Write[] = [];
  try {
    for (const write of writesFor(root, changes)) {
      put(write, onWrite);
      done.push(write);
    }
  } catch (error) {
    const stuck: string[] = [];
    for (const { path, from, to } of done.reverse()) {
      try {
        put({ path, from: to, to: from });
      } catch {
        stuck.push(path);
      }
    }
    throw stuck.length > 0 ? new PartlyWritten(stuck.reverse(), error) : error;
  }
}

/** A file is replaced and never written in place, since it may be hard-linked into a package store or a backup. */
export function hardLinkGaps(root: string, changes: readonly FileChange[]): Gap[] {
  const linked = changes
    .filter(({ path, before, after }) => before?.kind === 'file' && after && lstatSync(join(root, path)).nlink > 1)
    .map(({ path }) => path);
  if (linked.length === 0) return [];
  const message = `${someOf(linked)} had other hard links. They keep the old content and are now separate files.`;
  return [{ code: 'hard-link', message }];
}
