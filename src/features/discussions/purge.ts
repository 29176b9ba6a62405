// Erases discussions from the disk. The caller asks the user first.

import { refOf } from '../../core/discussion.ts';
import { LoreError } from '../../core/errors.ts';
import type { Project } from '../../project/project.ts';
import { readStore } from './store.ts';

export interface Purged {
  /** The issue or pull request; for a comment, the one that it is on. */
  ref: string;
  comments: number;
  claims: number;
}

/**
 * Removes a discussion with its comments, links, search words, claims and summary. No sync or import brings it back. It
 * is safe to repeat, and `dryRun` only reports what would be removed.
 */
export async function purgeDiscussion(project: Project, target: string, { dryRun = false } = {}): Promise<Purged> {
  const purged = await readStore(project, (store) => {
    const discussion = store.get(store.parentOf(target) ?? '');
    const ref = discussion ? refOf(discussion) : store.isPurged(target) && target;
    if (!ref) return undefined;
    const counts = { comments: discussion?.comments.length ?? 0, claims: store.digest(ref)?.claims.length ?? 0 };
    if (!dryRun) {
      store.removePermanently([ref]);
      store.scrub();
    }
    return { ref, ...counts };
  });
  if (purged) return purged;
  throw new LoreError('not-found', `${target} is not among the synced discussions. Name one such as pr:12 or issue:7.`);
}

/** Returns the number removed. A new sync fetches them again, except those that were purged individually. */
export async function purgeAllDiscussions(project: Project): Promise<number> {
  const removed = await readStore(project, (store) => {
    const { discussions } = store.counts();
    store.clear(['discussions', 'pending', 'state']);
    store.scrub();
    return discussions;
  });
  return removed ?? 0;
}
