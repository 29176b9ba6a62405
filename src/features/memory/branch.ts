// The branch that a plan or a handoff belongs to.
import { resolve } from 'node:path';
import { tryGit } from '../../platform/git/git.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import type { Project } from '../../project/project.ts';
import { linkedWorktree } from '../../project/worktree.ts';

/**
 * Returns undefined outside git. A detached HEAD is named after its worktree, with a space so that no branch has that
 * name.
 */
export async function currentBranch(project: Project): Promise<string | undefined> {
  const { root, repository } = project;
  if (!repository) return undefined;
  const ask = async (...args: string[]): Promise<string> => (await tryGit(root, args)).stdout.toString().trim();
  let ref = await ask('symbolic-ref', '--quiet', 'HEAD');
  if (!ref) {
    // A rebase detaches HEAD, but the work is still that of the branch.
    const gitFolder = resolve(root, await ask('rev-parse', '--git-dir'));
    const rebased = ['rebase-merge', 'rebase-apply'].map((name) =>
      readRegularFile(resolve(gitFolder, name, 'head-name')),
    );
    ref = rebased.find(Boolean)?.toString().trim() ?? '';
  }
  return /^refs\/heads\/(.+)/.exec(ref)?.[1] ?? `detached HEAD ${linkedWorktree(project)?.id.slice(0, 8) ?? ''}`.trim();
}
