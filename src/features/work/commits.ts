// The commits that a comment on an issue cites.
import { clip } from '../../core/text.ts';
import { commitsByHash, logCommits } from '../../platform/git/log.ts';
import { resolveCommit } from '../../platform/git/repository.ts';
import type { Project } from '../../project/project.ts';
import { postableLine } from './post-text.ts';

/** A line for each named commit, or else for the latest 50 on this branch whose message mentions the issue. */
export async function commitsToLink(
  { root }: Project,
  number: number,
  named: readonly string[] = [],
): Promise<string[]> {
  const hashes = new Set<string>();
  for (const name of named) hashes.add(await resolveCommit(root, name.replace(/^commit:/, '')));
  const mentions = ['--extended-regexp', `--grep=(^|[^[:alnum:]_/-])(#|GH-)${number}([^[:alnum:]]|$)`];
  const commits =
    hashes.size > 0
      ? await commitsByHash(root, [...hashes])
      : await logCommits(root, [...mentions, '--max-count=50', '--reverse', '--ignore-missing', 'HEAD', '--'], {});
  return commits.map(({ hash, message }) => `- ${hash} ${clip(postableLine(message.split('\n', 1)[0] ?? ''), 200)}`);
}
