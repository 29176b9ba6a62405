// Paths that no edit may write, and files that some program runs or obeys automatically.

import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { LoreError } from '../../core/errors.ts';
import { ECOSYSTEMS } from '../../ecosystems/registry.ts';
import { ownFolders } from '../../platform/config/folders.ts';
import { isInGitFolder, relativeInside } from '../../platform/workspace/paths.ts';
import type { Project } from '../../project/project.ts';

const RULE_FILES = ['codelore.json', '.mcpignore'];

const runsAutomatically = picomatch(
  [
    '**/.{claude,cursor,codex,gemini,windsurf,continue,kiro,roo,zed,vscode,idea,devcontainer}/**',
    '**/.{husky,githooks,github,gitlab,circleci,buildkite}/**',
    '**/.{mcp.json,gitmodules,gitattributes,gitlab-ci.yml,travis.yml}',
    '**/.{pre-commit-config.*,lefthook*,mise.toml,nvim.lua,exrc,dir-locals.el,*rc,*rc.*}',
    '**/{lefthook*,mise.toml,opencode.json*,jenkinsfile}',
    ...ECOSYSTEMS.flatMap(({ selfRunning = [] }) => selfRunning.map((glob) => `**/${glob}`)),
  ],
  { dot: true, nocase: true },
);

/** Normalises a path as file systems do that ignore final dots and spaces, stream names and invisible marks. */
const plain = (path: string): string =>
  path
    .split('/')
    .map((name) => name.replace(/\p{Cf}|:.*/gu, '').replace(/(?<![. ])[. ]+$/, ''))
    .join('/');

export function isRunAutomatically({ repository }: Project, path: string): boolean {
  return runsAutomatically(plain((repository?.prefix ?? '') + path));
}

export function refuseProtected({ root, repository }: Project, path: string): void {
  const real = (known: string): string => (existsSync(known) ? realpathSync.native(known) : known);
  // A rule file may be a link, and git's folder or codelore's own may lie in the root under any name.
  const guarded = [
    ...[root, repository?.top ?? root].flatMap((folder) => RULE_FILES.map((name) => join(folder, name))),
    ...Object.values(ownFolders()),
    ...(repository ? [repository.commonFolder] : []),
  ];
  const names = plain(path).toLowerCase().split('/');
  const isGuarded = guarded.some((known) => relativeInside(real(known), join(root, path)) !== undefined);
  if (!isGuarded && !isInGitFolder(plain(path)) && !names.some((name) => RULE_FILES.includes(name))) return;
  throw new LoreError('refused', `${path} belongs to git or sets what codelore may do. Ask the user to change it.`);
}
