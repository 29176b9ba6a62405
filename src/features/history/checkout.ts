// The checkout's HEAD, whether the clone is shallow or partial, and the revisions that blame ignores.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { clip, decodeText, splitLines } from '../../core/text.ts';
import { VERSION } from '../../platform/config/version.ts';
import { gitRefusal, resolveCommit } from '../../platform/git/repository.ts';
import { AnswerCache } from '../../platform/store/answer-cache.ts';
import { claimCacheFolder } from '../../platform/store/cache-folders.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';

export const historyCacheOf = memoizeWeak((project: Project) => {
  const folder = claimCacheFolder(project.repository?.commonFolder ?? project.root);
  const cache = new AnswerCache(join(folder, `history-${VERSION}.db`));
  project.onClose(() => cache.close());
  return cache;
});

/** Returns undefined outside git and before the first commit. */
export async function headOf({ root, repository }: Project): Promise<string | undefined> {
  if (!repository) return undefined;
  return resolveCommit(root, 'HEAD').catch((error: unknown) =>
    error instanceof LoreError && error.code === 'bad-revision' ? undefined : Promise.reject(error),
  );
}

/** The commits at which a shallow clone's history ends. */
export function shallowBoundary({ repository }: Project): string[] {
  const file = repository && join(repository.commonFolder, 'shallow');
  return file && existsSync(file) ? splitLines(readFileSync(file, 'utf8')) : [];
}

export const SHALLOW: Gap = {
  code: 'shallow-clone',
  message: 'This is a shallow clone, so older commits are missing. `git fetch --unshallow` downloads them.',
};

export function noHistory({ root, repository }: Project): Gap {
  return {
    code: 'no-history',
    message: repository
      ? 'This repository has no commits yet.'
      : (gitRefusal(root) ?? 'This folder is not in git, so it has no history.'),
  };
}

/** Turns git's failure to read old contents into a gap, and rethrows any other error. */
export function missingObjects(error: unknown): Gap {
  if (!(error instanceof LoreError) || error.code !== 'program-failed') throw error;
  return {
    code: 'missing-objects',
    message: `Part of the history could not be read, since ${clip(error.message, 300)}`,
  };
}

/** The commits that `.git-blame-ignore-revs` lists. A file that git's configuration names is never opened. */
export function ignoredRevisions(top: string): string[] {
  const bytes = readRegularFile(join(top, '.git-blame-ignore-revs'));
  const lines = bytes ? splitLines(decodeText(bytes)) : [];
  return lines.flatMap((line) => /^[0-9a-f]{7,64}\b/.exec(line.trim().toLowerCase())?.[0] ?? []);
}
