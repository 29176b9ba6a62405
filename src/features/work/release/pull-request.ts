// A main branch that takes only pull requests gets the release as one. The run after it is merged tags the result.
import { LoreError } from '../../../core/errors.ts';
import type { Tracker } from '../../../platform/forge/tracker.ts';
import type { GitRemote } from '../../../platform/git/remote.ts';
import type { Refs, Tag } from './refs.ts';

/**
 * GitHub's and GitLab's messages for that refusal. Their APIs show the rules only to some tokens, and not who may
 * bypass them.
 */
const ONLY_PULL_REQUESTS =
  /through (?:a pull request|the merge queue)|required status check|not allowed to push code to protected branches/i;

export const wantsPullRequest = (error: unknown): boolean =>
  error instanceof LoreError && ONLY_PULL_REQUESTS.test(error.message);

/**
 * The name includes the tested commit, so the forge alone shows later whether that was merged, and no push needs force.
 */
export const releaseBranch = (tag: string, work: string): string => `codelore-release-${tag}-${work.slice(0, 12)}`;

/** Safe to repeat. Returns the pull request's URL. */
export async function proposeRelease(
  { remote, tracker, published }: { remote: GitRemote; tracker: Tracker; published: Refs },
  tag: Tag,
  head: string,
  base: string,
): Promise<string> {
  if (!published.has(`refs/heads/${head}`)) await remote.push({ [`refs/heads/${head}`]: tag.commit });
  const open = (await tracker.pullsFrom(head)).find(({ state }) => state === 'open');
  const body = `${tag.notes}\n\nOnce this is merged, \`codelore release --version ${tag.name}\` tags and publishes it.`;
  return (open ?? (await tracker.openPull({ head, base, title: `Release ${tag.name}`, body }))).url;
}
