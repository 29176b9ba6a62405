// Where the checkout stands in history, and a cache for what git has worked out from there.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { VERSION } from '../config/version.ts';
import { LoreError } from '../core/errors.ts';
import type { Gap } from '../core/gaps.ts';
import { splitLines } from '../core/text.ts';
import { resolveCommit } from '../git/repository.ts';
import { type Project, perOwner } from '../project/project.ts';
import { AnswerCache } from '../store/answer-cache.ts';
import { claimCacheFolder } from '../store/cache-folders.ts';

export const answersOf = perOwner((project: Project) => {
  const folder = claimCacheFolder(project.repository?.commonFolder ?? project.root);
  const cache = new AnswerCache(join(folder, `history-${VERSION}.db`));
  project.onClose(() => cache.close());
  return cache;
});

/** Nothing outside git, and before the first commit. */
export async function headOf({ root, repository }: Project): Promise<string | undefined> {
  if (!repository) return undefined;
  return resolveCommit(root, 'HEAD').catch((error: unknown) =>
    error instanceof LoreError && error.code === 'bad-revision' ? undefined : Promise.reject(error),
  );
}

/** The commits at which a shallow clone's history ends. */
export function shallowEnds({ repository }: Project): string[] {
  const file = repository && join(repository.commonFolder, 'shallow');
  return file && existsSync(file) ? splitLines(readFileSync(file, 'utf8')) : [];
}

export const SHALLOW: Gap = {
  code: 'shallow-clone',
  message: 'This is a shallow clone, so older commits are missing. `git fetch --unshallow` brings them.',
};

export function noHistory({ repository }: Project): Gap {
  return {
    code: 'no-history',
    message: repository ? 'This repository has no commits yet.' : 'This folder is not in git, so it has no history.',
  };
}
