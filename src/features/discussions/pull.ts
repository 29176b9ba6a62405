// The commits and files of a synced pull request.
import type { Discussion } from '../../core/discussion.ts';
import type { Project } from '../../project/project.ts';
import { readStore } from './store.ts';
import { belowRoot } from './view.ts';

export interface SyncedPull {
  title: string;
  state: Discussion['state'];
  /** A commit of the target branch. The change runs from its merge base with `head`. */
  base?: string;
  head?: string;
  /** The merge or squash commit, or the last of a rebase. */
  mergeCommit?: string;
  /** Relative to the root. Paths outside it are left out. */
  paths?: string[];
}

/** Returns undefined if the pull request has not been synced. Its commits may be missing from this clone. */
export async function syncedPull(project: Project, number: number): Promise<SyncedPull | undefined> {
  const discussion = await readStore(project, (store) => store.get(`pr:${number}`));
  if (!discussion) return undefined;
  const { base, head, mergeCommit, squashCommit, paths } = discussion.pull ?? {};
  return {
    title: discussion.title,
    state: discussion.state,
    base,
    head,
    mergeCommit: mergeCommit ?? squashCommit,
    paths: paths?.flatMap((path) => belowRoot(project, path) ?? []),
  };
}
