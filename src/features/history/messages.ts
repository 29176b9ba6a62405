// Every commit message below the root, masked and held in memory. They are read from git only when history is first
// searched, so there is no index to build and code search never waits for one.

import { logRecords, parseCommit } from '../../platform/git/log.ts';
import { isAncestor } from '../../platform/git/revisions.ts';
import { inSlices } from '../../platform/process/slices.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { shallowBoundary } from './checkout.ts';
import { type Commit, shownCommit } from './commits.ts';

export const MAX_MESSAGES = 200_000;

const latest = memoizeWeak((_: Project): { tip?: string; ends?: string; commits?: Promise<Commit[]> } => ({}));

/** Returns the commits, newest first. After new commits are made, only those are read. */
export function messagesUpTo(project: Project, tip: string): Promise<Commit[]> {
  const { root, repository, signal } = project;
  const state = latest(project);
  const ends = shallowBoundary(project).join();
  const before = state.ends === ends ? { ...state } : {};
  if (before.tip === tip && before.commits) return before.commits;
  const load = async (): Promise<Commit[]> => {
    const isLater = before.tip && (await isAncestor(root, before.tip, tip));
    const known = isLater ? await before.commits : undefined;
    const selection = [
      `-n${MAX_MESSAGES}`,
      tip,
      ...(known ? [`^${before.tip}`] : []),
      '--',
      ...(repository?.prefix ? ['.'] : []),
    ];
    const records = await logRecords(root, selection, { signal });
    return (await inSlices(records, (record) => shownCommit(parseCommit(record)))).concat(known ?? []);
  };
  const commits = load();
  Object.assign(state, { tip, ends, commits });
  commits.catch(() => {
    state.tip = undefined;
  });
  return commits;
}
