// Finds the new path of a file that was moved or renamed.
import { diffCommits, type FileDiff } from '../../../platform/git/diff.ts';
import { git } from '../../../platform/git/git.ts';
import { LOG } from '../../../platform/git/log.ts';
import { checkReadable } from '../../../platform/workspace/access.ts';
import { treeAt } from '../../../platform/workspace/commit-tree.ts';
import { diffWorkTree } from '../../../platform/workspace/diff.ts';
import { fileName } from '../../../platform/workspace/paths.ts';
import type { Project } from '../../../project/project.ts';

const MAX_OFFERED = 5;

const linesOf = (file: FileDiff | undefined): string[] =>
  (file?.hunks ?? []).flatMap(({ lines }) => lines.map((line) => line.slice(1).trim())).filter(Boolean);

/** Git sees a rename only once it is staged, so a new file with most of the old one's lines counts too. */
function successorsIn(files: readonly FileDiff[], path: string): string[] {
  const old = new Set(linesOf(files.find((file) => file.path === path && file.status === 'deleted')));
  const isCopy = (file: FileDiff): boolean =>
    file.status === 'added' && new Set(linesOf(file).filter((line) => old.has(line))).size > old.size / 2;
  return files.filter((file) => file.oldPath === path || isCopy(file)).map((file) => file.path);
}

async function renamedByGit({ root }: Project, path: string): Promise<string[]> {
  const uncommitted = successorsIn((await diffWorkTree(root)).files, path);
  if (uncommitted.length > 0) return uncommitted;
  const last = await git(root, [...LOG, '-1', '--diff-filter=D', '--no-patch', '--format=%H %P', '--', path]);
  const [commit, parent] = last.toString().match(/[0-9a-f]{40,64}/g) ?? [];
  return commit && parent ? successorsIn((await diffCommits(root, parent, commit)).files, path) : [];
}

/** What it was renamed to, or else the files of the same name. */
export async function movedTo(project: Project, wanted: string): Promise<string[]> {
  const { path } = checkReadable(project, wanted);
  const present = (await treeAt(project)).files.map((file) => file.path);
  // Before the first commit, and outside git, only the name is left to go by.
  const renamed = (await renamedByGit(project, path).catch(() => [])).filter((other) => present.includes(other));
  const found = renamed.length > 0 ? renamed : present.filter((other) => fileName(other) === fileName(path));
  return found.slice(0, MAX_OFFERED);
}
