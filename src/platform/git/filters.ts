// Git passes work-tree files through the clean filters that its configuration names. This turns them all off.
import { LoreError } from '../../core/errors.ts';
import type { ProgramOptions } from '../process/program.ts';
import { recordsOf, tryGit } from './git.ts';

const shellQuoted = (text: string): string => `'${text.replace(/['!]/g, "'\\$&'")}'`;

/** Git before 2.31 knows only the first form and refuses the second, which a name with `=` needs. */
function setting(key: string, value: string): string {
  return key.includes('=') ? `${shellQuoted(key)}=${shellQuoted(value)}` : shellQuoted(`${key}=${value}`);
}

/** Options for any git command that reads the work tree. The command must also skip the work trees of submodules. */
export async function withoutFilters(
  root: string,
  signal?: AbortSignal,
): Promise<ProgramOptions & { usesLfs: boolean }> {
  const { stdout } = await tryGit(root, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.'], { signal });
  const drivers = new Set(recordsOf(stdout).map((key) => key.slice(0, key.lastIndexOf('.'))));
  // A name that is not UTF-8 cannot be passed back to git, so its filter would stay on.
  if ([...drivers].some((driver) => driver.includes('\uFFFD'))) {
    throw new LoreError('bad-config', 'The name of a filter in the git configuration is not UTF-8. Rename it.');
  }
  const settings = [...drivers].flatMap((driver) => [
    ...['clean', 'smudge', 'process'].map((key) => setting(`${driver}.${key}`, '')),
    setting(`${driver}.required`, 'false'),
  ]);
  // `git status` would open this file even outside the repository, and has no flag to prevent that.
  settings.push(setting('diff.orderFile', '/dev/null'));
  return { signal, env: { GIT_CONFIG_PARAMETERS: settings.join(' ') }, usesLfs: drivers.has('filter.lfs') };
}
