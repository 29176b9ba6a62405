// The commits that an evidence comment lists.
import { LoreError } from '../../core/errors.ts';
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
  const mention = `--grep=(^|[^[:alnum:]_/-])(#|GH-)${number}([^[:alnum:]]|$)`;
  const commits =
    hashes.size > 0
      ? await commitsByHash(root, [...hashes])
      : await logCommits(root, ['--extended-regexp', mention, '--max-count=50', '--reverse', 'HEAD', '--'], {});
  if (commits.length === 0)
    throw new LoreError('not-found', `No commit on this branch mentions #${number}. Name them in commits.`);
  return commits.map(({ hash, message }) => `- ${hash} ${clip(postableLine(message.split('\n', 1)[0] ?? ''), 200)}`);
}
