// The git repository that a folder lies in.
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { LoreError } from '../../core/errors.ts';
import { tryGit } from './git.ts';

export interface Repository {
  /** The top of this worktree. */
  top: string;
  /** The `.git` folder that all worktrees share. */
  commonFolder: string;
  /** The root's path from `top`: empty, or ending in `/`. */
  prefix: string;
}

const refusals = new Map<string, string>();

/** After `findRepository` has found none: the reason why git refused to read the repository, if there is one. */
export const gitRefusal = (root: string): string | undefined => refusals.get(root);

function refusalIn(stderr: string): string | undefined {
  if (stderr.includes('dubious ownership'))
    return 'Another user owns this repository, so git refuses to read it. If you trust it, add its path to safe.directory with `git config --global --add`.';
  const complaint = /^fatal: (?!not a git repository|this operation must be run in a work tree)(.+)/m.exec(stderr)?.[1];
  return complaint && `Git cannot read this repository: ${complaint}.`;
}

/** A folder that its enclosing repository ignores, or one that git cannot or will not read, is not in git. */
export async function findRepository(root: string): Promise<Repository | undefined> {
  const args = ['rev-parse', '--show-toplevel', '--git-common-dir', '--show-prefix'];
  const output = await tryGit(root, args).catch(() => undefined);
  const [top, common, prefix = ''] = output?.status === 0 ? output.stdout.toString().split('\n') : [];
  const refusal = output && refusalIn(output.stderr);
  if (refusal) refusals.set(root, refusal);
  else refusals.delete(root);
  if (!top || !common) return undefined;
  const literalOff = { env: { GIT_LITERAL_PATHSPECS: '0' } };
  if (prefix && (await tryGit(root, ['check-ignore', '--quiet', '.'], literalOff)).status === 0) return undefined;
  return { top: resolve(top), commonFolder: realpathSync.native(resolve(root, common)), prefix };
}

/** The full hash of the commit that a revision names. */
export async function resolveCommit(root: string, revision: string): Promise<string> {
  if (/^[-^]|\p{Cc}/u.test(revision)) {
    throw new LoreError('bad-revision', `"${revision}" is not a revision. Name a branch, a tag or a commit.`);
  }
  const { status, stdout, stderr } = await tryGit(root, ['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);
  const commit = stdout.toString().trim();
  if (status === 0 && /^[0-9a-f]{40,64}$/.test(commit)) return commit;
  const next =
    refusalIn(stderr) ??
    (stderr.includes('not a git repository') ? 'This folder is not in git.' : 'Check the name, or fetch it.');
  throw new LoreError('bad-revision', `There is no commit "${revision}". ${next}`);
}
