// What the checked-out commit holds at some paths, and the branch that it is on.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { LoreError } from '../../core/errors.ts';
import { recordsOf, tryGit } from './git.ts';
import type { Repository } from './repository.ts';

/** With more paths than this the whole tree is listed, since a command line has a limit. */
const MAX_PATH_CHARACTERS = 8000;
const MAX_PAST_COMMITS = 10_000;

/** Groups paths by the folder of the repository that holds them: a submodule, a nested clone, or `.` for the root's. */
export function groupByRepository(root: string, paths: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of new Set(paths)) {
    let folder = posix.dirname(path);
    while (folder !== '.' && !existsSync(join(root, folder, '.git'))) folder = posix.dirname(folder);
    if (!groups.get(folder)?.push(path)) groups.set(folder, [path]);
  }
  return groups;
}

/** Maps each path that HEAD has to "mode oid". The map is empty outside git and before the first commit. */
export async function headEntries(
  root: string,
  isInGit: boolean,
  paths: Iterable<string>,
  revision = 'HEAD',
): Promise<Map<string, string>> {
  const entries = new Map<string, string>();
  for (const [folder, inside] of groupByRepository(root, paths)) {
    if (folder === '.' && !isInGit) continue;
    const wanted = new Set(inside.map((path) => posix.relative(folder, path)));
    const named = inside.join(' ').length > MAX_PATH_CHARACTERS ? ['-r', revision] : [revision, '--', ...wanted];
    const { status, stdout, stderr } = await tryGit(join(root, folder), ['ls-tree', '-z', ...named]);
    if (status !== 0 && !/not a valid object name|not a git repository/i.test(stderr))
      throw new LoreError('program-failed', `git could not say what is committed: ${stderr.trim().split('\n')[0]}`);
    for (const record of recordsOf(stdout)) {
      const [, mode, oid, path = ''] = /^(\d+) blob (\w+)\t(.*)$/s.exec(record) ?? [];
      if (wanted.has(path)) entries.set(posix.join(folder, path), `${mode} ${oid}`);
    }
  }
  return entries;
}

/**
 * Returns a function that finds the commit HEAD was at before a time in milliseconds, if that is known. The reflog
 * answers this even after a rebase. If it has expired, commit dates are used.
 */
export async function pastHeads(folder: string): Promise<(time: number) => string | undefined> {
  const logged = async (...args: string[]): Promise<{ hash: string; second: number }[]> => {
    const { stdout } = await tryGit(folder, ['log', '--no-show-signature', '--date=unix', ...args, 'HEAD', '--']);
    const lines = [...stdout.toString().matchAll(/^(\w+) \D*(\d+)/gm)];
    return lines.map(([, hash = '', second]) => ({ hash, second: Number(second) }));
  };
  const heads = [
    ...(await logged('--walk-reflogs', '--format=%H %gd')),
    ...(await logged('--first-parent', `--max-count=${MAX_PAST_COMMITS}`, '--format=%H %cd')),
  ];
  // A commit of the same second counts as later, so that in doubt a change counts as committed.
  return (time) => heads.find(({ second }) => second < Math.floor(time / 1000))?.hash;
}

/** The branch name for labels, read without starting git. Undefined if HEAD is detached or is not a plain file. */
export function checkedOutBranch({ top }: Repository): string | undefined {
  try {
    const dotGit = join(top, '.git');
    const folder = statSync(dotGit).isFile() ? readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim() : dotGit;
    return /^ref: refs\/heads\/([^.].*)/.exec(readFileSync(resolve(top, folder, 'HEAD'), 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}
