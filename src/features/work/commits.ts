// The commits that a comment on an issue cites.
import { clip } from '../../core/text.ts';
import type { Tracker } from '../../platform/forge/tracker.ts';
import { commitsByHash, logCommits } from '../../platform/git/log.ts';
import { resolveCommit } from '../../platform/git/repository.ts';
import type { Project } from '../../project/project.ts';
import { postableLine } from './post-text.ts';

/** Allows for a clock that is wrong, or set to the wrong zone. */
const CLOCK_SLACK_MS = 86_400_000;

/** A line for each named commit, or else for the latest 50 on this branch whose message mentions the issue. */
export async function commitsToLink(
  { root }: Project,
  tracker: Tracker,
  number: number,
  named: readonly string[] = [],
): Promise<string[]> {
  const hashes = new Set<string>();
  for (const name of named) hashes.add(await resolveCommit(root, name.replace(/^commit:/, '')));
  const mentions = ['--extended-regexp', `--grep=(^|[^[:alnum:]_/-])(#|GH-)${number}([^[:alnum:]]|$)`];
  // In a fork or an imported project, a commit that is older than the issue means another tracker's number.
  const opened = hashes.size > 0 ? undefined : (await tracker.issue(number)).createdAt;
  if (opened) mentions.push(`--since=${new Date(Date.parse(opened) - CLOCK_SLACK_MS).toISOString()}`);
  const commits =
    hashes.size > 0
      ? await commitsByHash(root, [...hashes])
      : await logCommits(root, [...mentions, '--max-count=50', '--reverse', '--ignore-missing', 'HEAD', '--'], {});
  return commits.map(({ hash, message }) => `- ${hash} ${clip(postableLine(message.split('\n', 1)[0] ?? ''), 200)}`);
}
