// The branch, the latest commits and the uncommitted work.
import { quoted } from '../../../core/listing.ts';
import { count } from '../../../core/phrases.ts';
import { recordsOf, tryGit } from '../../../platform/git/git.ts';
import type { ChangedPath } from '../../../platform/git/status.ts';
import { oneLine } from '../../../platform/secrets/one-line.ts';
import { defineSection, listLine } from '../section.ts';
import type { Survey } from '../survey.ts';

async function latestCommits(
  { project, call }: Survey,
  most: number,
): Promise<{ ref: string; date: string; subject: string }[]> {
  if (!project.repository) return [];
  const below = project.repository.prefix ? ['.'] : [];
  const args = ['log', '-z', `--max-count=${most}`, '--format=%h %cs %s', '--abbrev=8', 'HEAD', '--', ...below];
  return recordsOf((await tryGit(project.root, args, { signal: call.signal })).stdout).map((record) => {
    const [hash, date = '', ...words] = record.split(' ');
    return { ref: `commit:${hash}`, date, subject: oneLine(words.join(' '), 200) };
  });
}

export function changeText({ path, staged, unstaged, untracked, conflicted }: ChangedPath): string {
  const kind = conflicted ? 'conflict' : untracked ? 'new' : unstaged === 'deleted' ? unstaged : (staged ?? unstaged);
  return kind === 'modified' ? path : `${path} (${kind})`;
}

export const status = defineSection({
  async gather(survey, full) {
    const [working, commits] = await Promise.all([survey.status(), latestCommits(survey, full ? 10 : 1)]);
    return working && { ...working, commits };
  },
  lines(facts, full) {
    if (!facts) return [];
    const { branch, upstream, changes, commits } = facts;
    const distance = [
      upstream?.ahead && `${upstream.ahead} ahead`,
      upstream?.behind && `${upstream.behind} behind`,
    ].filter(Boolean);
    const place = `${branch ? `Branch ${oneLine(branch, 100)}` : 'Detached HEAD'}${distance.length > 0 ? ` (${distance.join(', ')})` : ''}`;
    const [work = 'clean'] = listLine(count(changes.length, 'uncommitted file'), changes.map(changeText), 3, full);
    return [
      `${place}, ${work}`,
      ...commits.map(
        ({ ref, date, subject }, index) =>
          `${index === 0 ? 'Last ' : ''}${ref} ${date} ${quoted(oneLine(subject, full ? 200 : 70))}`,
      ),
    ];
  },
});
