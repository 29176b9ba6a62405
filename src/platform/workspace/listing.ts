// Lists the paths of a working tree. Git stops at a submodule or a nested clone, so each is listed in turn.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { git, recordsOf } from '../git/git.ts';
import { ripgrep } from '../process/ripgrep.ts';

export async function listPaths(folder: string, isInGit: boolean): Promise<string[]> {
  if (isInGit) return recordsOf(await git(folder, ['ls-files', '-z', '-co', '--exclude-standard']));
  const honourGitignore = ['--no-require-git', '--no-ignore-parent', '--no-ignore-dot'];
  const notProject = ['.git', 'node_modules', '.venv', '__pycache__'].map((name) => `--glob=!${name}`);
  const args = ['--files', '--null', '--hidden', ...honourGitignore, ...notProject];
  return recordsOf((await ripgrep(args, { cwd: folder })).stdout);
}

/** The contents of a folder that git listed as a single entry. */
export type Inside =
  | { kind: 'repository' | 'folder'; paths: string[] }
  /** A worktree repeats files that are listed elsewhere. */
  | { kind: 'worktree' | 'empty' | 'unreadable' };

export async function listInside(folder: string): Promise<Inside> {
  try {
    const marker = statSync(`${folder}/.git`, { throwIfNoEntry: false });
    if (marker?.isFile() && /\/worktrees\/[^/]+\s*$/.test(readFileSync(`${folder}/.git`, 'utf8')))
      return { kind: 'worktree' };
    if (readdirSync(folder).length === 0) return { kind: 'empty' };
    const paths = await listPaths(folder, !!marker);
    // With a damaged .git, git answers for the repository around the folder.
    return paths.includes('./') ? { kind: 'unreadable' } : { kind: marker ? 'repository' : 'folder', paths };
  } catch {
    return { kind: 'unreadable' };
  }
}
