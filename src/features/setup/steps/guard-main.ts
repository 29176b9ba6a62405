// Git hooks that keep commits and pushes off the main branch, so that only `release` reaches it. They are plain shell,
// so they are quick and outlive this installation.
import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { PUSHED_BY_RELEASE } from '../../../platform/git/remote.ts';
import { readProjectSettings } from '../../../platform/workspace/access.ts';
import { type Draft, unusable } from '../draft.ts';
import type { Step } from '../step.ts';

const [START, END] = ['# codelore: guard the main branch', '# codelore: end of the guard'];
const BLOCK = new RegExp(`${START}\\n.*?${END}\\n`, 's');
const NEW_HOOK = '#!/bin/sh\n';
const SHELL_SHEBANG = /^#!.*\b(?:ba|da|z)?sh(?: -\w+)?\n/;

/** By the hook's name. The settings allow only letters, digits and `_./-` in a branch's name, so none needs quoting. */
function scriptsFor(root: string): Record<string, string> {
  const { mainBranch, workBranch } = readProjectSettings(root).release;
  const names = mainBranch ? [mainBranch] : ['main', 'master'].filter((name) => name !== workBranch);
  const refs = names.map((name) => `refs/heads/${name}`);
  const refuse = `echo "The main branch takes only releases. Commit to ${workBranch}, then run: codelore release" >&2; exit 1`;
  const push = [
    'codelore_updates=$(cat) || exit 1',
    `if [ -z "\${${PUSHED_BY_RELEASE}:-}" ]; then`,
    `  case "$codelore_updates" in ${refs.map((ref) => `*" ${ref} "*`).join('|')}) ${refuse};; esac`,
    'fi',
    '# The rest of this hook reads the same input.',
    '[ -z "$codelore_updates" ] || exec <<EOF',
    '$codelore_updates',
    'EOF',
  ];
  return {
    'pre-commit': `case "$(git symbolic-ref --quiet HEAD)" in ${refs.join('|')}) ${refuse};; esac`,
    'pre-push': push.join('\n'),
  };
}

function isExecutable({ file }: Draft): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The guard comes first, since a hook may end in `exec` or `exit`. */
function addGuard(draft: Draft, script: string): void {
  if (!draft.bytes) {
    Object.assign(draft, { text: NEW_HOOK, mode: 0o755 });
    draft.traces.hook = null;
  } else if (!SHELL_SHEBANG.test(draft.text) || !isExecutable(draft))
    throw unusable(draft.file, 'it is not an executable shell script, so the guard cannot be added to it.');
  draft.text = draft.text.replace(BLOCK, '').replace(SHELL_SHEBANG, (line) => `${line}${START}\n${script}\n${END}\n`);
}

export const guardMain: Step = (_client, { root, repository }, { mode, guardMain: isWanted, hooksPath }) => {
  if (!repository || (mode === 'add' && !isWanted)) return [];
  // That folder is committed or serves other repositories too, and git runs no hook from the usual one.
  if (mode === 'add' && hooksPath)
    throw unusable(hooksPath, 'core.hooksPath names it, so the main branch is not guarded.');
  return Object.entries(scriptsFor(root)).map(([name, script]) => ({
    file: join(repository.commonFolder, 'hooks', name),
    what: 'guard of the main branch',
    add(draft) {
      addGuard(draft, script);
      return `Refuses a ${name.replace('pre-', '')} to the main branch, except by codelore release.`;
    },
    remove(draft) {
      draft.text = draft.text.replace(BLOCK, '');
      if (draft.traces.hook === null && draft.text === NEW_HOOK) draft.text = '';
    },
  }));
};
