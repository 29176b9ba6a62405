// Runs the git commands that write to the user's repository. Unlike all others, they run its hooks and filters.
import { LoreError } from '../../../core/errors.ts';
import { clip } from '../../../core/text.ts';
import { toolchainEnvironment } from '../../../ecosystems/toolchains.ts';
import { tryGit } from '../../../platform/git/git.ts';
import { gitRefusal } from '../../../platform/git/repository.ts';
import type { ProgramOptions } from '../../../platform/process/program.ts';
import { maskSecrets } from '../../../platform/secrets/mask.ts';
import type { Project } from '../../../project/project.ts';

export function requireGit({ root, repository }: Project): void {
  if (!repository)
    throw new LoreError('refused', gitRefusal(root) ?? 'This folder is not in git. Ask the user to run `git init`.');
}

/** Hooks are project code, so they get no tokens. Signing still needs its agent, and git its own settings. */
export function hookEnvironment(): NodeJS.ProcessEnv {
  const unset = Object.keys(process.env).filter((name) => !/^GIT_/i.test(name));
  const kept = toolchainEnvironment(['SSH_AUTH_SOCK', 'GNUPGHOME', 'GPG_TTY', 'EMAIL']);
  return { ...Object.fromEntries(unset.map((name) => [name, undefined])), ...kept, GIT_LITERAL_PATHSPECS: '0' };
}

export async function gitWithHooks(root: string, args: readonly string[], options: ProgramOptions): Promise<void> {
  const { status, stdout, stderr } = await tryGit(root, args, { ...options, env: hookEnvironment() });
  if (status === 0) return;
  const why = clip(maskSecrets(`${stderr}${stdout}`.trim()), 1500);
  // When a ref or the index cannot be written, git does not always say why.
  const advice = /(?:couldn't|could not|unable to) write/i.test(stderr)
    ? 'See that the disk has free space'
    : 'Remove the cause';
  throw new LoreError('program-failed', `git did not ${args[0]}. ${advice}, and try again: ${why}`);
}
