// Git hooks that keep commits and pushes off the main branch, so that only `release` reaches it. They are plain shell,
// so they are quick and outlive this installation. Where a hook manager or `core.hooksPath` takes the place of the clone's
// own hooks, the guard is a file in the git folder that those hooks load. Other clones lack it, and are not affected.
import { accessSync, constants, existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { LoreError } from '../../../core/errors.ts';
import { PUSHED_BY_RELEASE } from '../../../platform/git/remote.ts';
import type { Repository } from '../../../platform/git/repository.ts';
import { readProjectSettings } from '../../../platform/workspace/access.ts';
import { relativeInside } from '../../../platform/workspace/paths.ts';
import { type Draft, openDraft, realFile, unusable } from '../draft.ts';
import type { Edit, Step } from '../step.ts';

const [START, END] = ['# codelore: guard the main branch', '# codelore: end of the guard'];
const BLOCK = new RegExp(`${START}\\n.*?${END}\\n`, 's');
const HOOKS = ['pre-commit', 'pre-push'] as const;
const GUARD_FILE = 'codelore-guard.sh';
const LOAD_GUARD = `codelore_guard="$(git rev-parse --git-common-dir)/${GUARD_FILE}"; [ ! -f "$codelore_guard" ] || . "$codelore_guard"`;
/** Lefthook's hooks load `rc` first. It writes a hook only for a name that has settings. */
const FOR_LEFTHOOK = `rc: '"$(git rev-parse --git-common-dir)/${GUARD_FILE}"'\npre-commit:\n  jobs: []\npre-push:\n  jobs: []`;
const WHAT = 'guard of the main branch';
const NEW_HOOK = '#!/bin/sh\n';
const SHELL_SHEBANG = /^#!.*\b(?:ba|da|z)?sh(?: -\w+)?\n/;

/** By the hook's name. The settings allow only letters, digits and `_./-` in a branch's name, so none needs quoting. */
function scriptsFor(root: string): Record<(typeof HOOKS)[number], string> {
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

/**
 * The guard comes first, since a hook may end in `exec` or `exit`. Husky runs its hooks with a shell, whatever their
 * shebang says.
 */
function hookEdit(file: string, script: string, detail: string, isHusky = false): Edit {
  return {
    file,
    what: WHAT,
    add(draft) {
      if (!draft.bytes) {
        Object.assign(draft, { text: NEW_HOOK, mode: 0o755 });
        draft.traces.hook = null;
      } else if (!isHusky && (!SHELL_SHEBANG.test(draft.text) || !isExecutable(draft)))
        throw unusable(draft.file, 'it is not an executable shell script, so the guard cannot be added to it.');
      draft.text = draft.text
        .replace(BLOCK, '')
        .replace(/^(?:#!.*\n)?/, (line) => `${line}${START}\n${script}\n${END}\n`);
      return detail;
    },
    remove(draft) {
      draft.text = draft.text.replace(BLOCK, '');
      if (draft.traces.hook === null && draft.text === NEW_HOOK) draft.text = '';
    },
  };
}

function guardFileEdit({ commonFolder }: Repository, root: string): Edit {
  const scripts = scriptsFor(root);
  const cases = HOOKS.map((name) => `${name})\n${scripts[name]}\n;;`);
  return {
    file: join(commonFolder, GUARD_FILE),
    what: WHAT,
    add(draft) {
      draft.text = [START, 'case "$(basename "$0")" in', ...cases, 'esac\n'].join('\n');
      return 'Refuses a commit or a push to the main branch, except by codelore release.';
    },
    remove(draft) {
      draft.text = '';
    },
  };
}

/** Lefthook writes its hooks anew whenever its settings change. */
const lefthookFiles = ({ top }: Repository): string[] =>
  readdirSync(top).filter((name) => /^\.?lefthook(?:-local)?\.(?:ya?ml|toml|jsonc?)$/.test(name));

/** The folder that `core.hooksPath` leads to, if that is not the usual one. */
function otherHooks(
  { top, commonFolder }: Repository,
  hooksPath?: string,
): { folder: string; isHusky: boolean } | undefined {
  const named = hooksPath && realFile(resolve(top, hooksPath));
  if (!named || named === realFile(join(commonFolder, 'hooks'))) return undefined;
  // Husky rewrites `_` on each install. The hooks there start those of the same name one folder up.
  const isHusky = basename(named) === '_' && existsSync(join(named, 'h'));
  return { folder: isHusky ? dirname(named) : named, isHusky };
}

export const guardMain: Step = (_client, { root, repository }, { mode, guardMain: isWanted, hooksPath }) => {
  if (!repository || (mode === 'add' && !isWanted)) return [];
  const scripts = scriptsFor(root);
  const inOwnHooks = HOOKS.map((name) =>
    hookEdit(
      join(repository.commonFolder, 'hooks', name),
      scripts[name],
      `Refuses a ${name.replace('pre-', '')} to the main branch, except by codelore release.`,
    ),
  );
  if (mode !== 'add') return [...inOwnHooks, guardFileEdit(repository, root)];
  const isManaged = otherHooks(repository, hooksPath) || lefthookFiles(repository).length > 0;
  return isManaged ? [guardFileEdit(repository, root)] : inOwnHooks;
};

const notGuardedUntil = (step: string): LoreError =>
  new LoreError('bad-config', `The main branch is not guarded until you ${step}`);

/** Makes the hooks that git really runs load the guard's file, or says what the user must add to them. */
export const loadGuard: Step = (_client, { repository }, { mode, guardMain: isWanted, hooksPath }) => {
  if (!repository || (mode === 'add' && !isWanted)) return [];
  const mentionsGuard = (file: string): boolean => existsSync(file) && openDraft(file).text.includes(GUARD_FILE);
  const lefthook = lefthookFiles(repository).map((name) => join(repository.top, name));
  if (mode === 'add' && lefthook.length > 0) {
    if (lefthook.some(mentionsGuard)) return [];
    throw notGuardedUntil(`add this to lefthook-local.yml and run \`lefthook install\`:\n${FOR_LEFTHOOK}`);
  }
  const other = otherHooks(repository, hooksPath);
  if (!other) return [];
  const files = HOOKS.map((name) => join(other.folder, name));
  // A folder outside the checkout serves other repositories too.
  if (files.every((file) => relativeInside(repository.top, realFile(file)) !== undefined)) {
    const detail =
      'Loads the guard in clones that have one. Commit this, since it holds only on branches that have it.';
    return files.map((file) => hookEdit(file, LOAD_GUARD, detail, other.isHusky));
  }
  if (mode !== 'add' || files.every(mentionsGuard)) return [];
  throw notGuardedUntil(
    `start the executable shell scripts ${files.join(' and ')} with this line, which does nothing in other repositories:\n${LOAD_GUARD}`,
  );
};
