// Secrets that a release would publish: in tracked files, or in any commit that the main branch does not have yet.

import type { Call } from '../../../core/call.ts';
import type { Gap } from '../../../core/gaps.ts';
import { git } from '../../../platform/git/git.ts';
import { LOG } from '../../../platform/git/log.ts';
import { readProjectSettings } from '../../../platform/workspace/access.ts';
import { pathFilter } from '../../../platform/workspace/path-filter.ts';
import { classifierOf } from '../../../project/classifier.ts';
import type { Project } from '../../../project/project.ts';
import { mayBeMadeUp, secretsReport } from '../../analysis/secrets.ts';
import { type LocatedSecret, secretsInFile } from '../../analysis/secrets-kinds.ts';
import { localRefs, mainBranchAmong } from './refs.ts';

/** Returns the secrets' locations, never their values. */
export async function committedSecrets(project: Project, call: Call, gaps: Gap[]): Promise<string[]> {
  const { root } = project;
  const { sampleSecrets, mainBranch } = readProjectSettings(root).release;
  const samples = sampleSecrets.map((glob) => pathFilter(root, glob));
  const isReal = (path: string): boolean => !samples.some((matches) => matches(path));
  const report = await secretsReport(project, {}, call);
  gaps.push(...report.gaps);
  // A password in a test is nearly always made up. A key of a known shape may not be.
  const tracked = report.findings.filter(
    ({ git: state, repository, byShape, sample, path }) =>
      state === 'tracked' && !repository && (byShape || !sample) && isReal(path),
  );

  const classifier = classifierOf(project);
  const refs = await localRefs(root);
  const main = mainBranchAmong(mainBranch, refs);
  const pushed = [...refs.keys()].filter((ref) => ref.replace(/^refs\/remotes\/(?:origin|upstream)\//, '') === main);
  const known = pushed.length > 0 ? pushed : [`refs/heads/${main}`];
  const patch = ['--patch', '--unified=0', '--relative', '--no-prefix', '--format=%x00%h', '--ignore-missing'];
  const log = (
    await git(root, [...LOG, ...patch, 'HEAD', '--not', ...known, '--'], { signal: call.signal })
  ).toString();
  const earlier = log.split(/^\0/m).flatMap((commit) =>
    commit.split(/^diff --git /m).flatMap((file) => {
      const path = /^\+\+\+ (.+?)\t?$/m.exec(file)?.[1] ?? '';
      const added = (file.match(/(?<=^\+).*/gm) ?? []).join('\n');
      const isListed = tracked.some((finding) => finding.path === path);
      const blocks = ({ byShape }: LocatedSecret): boolean => byShape || !mayBeMadeUp(classifier, path);
      if (isListed || !isReal(path) || !secretsInFile(path, Buffer.from(added)).some(blocks)) return [];
      return `${path} in commit:${commit.slice(0, commit.indexOf('\n'))}`;
    }),
  );
  return [...tracked.map(({ ref }) => ref), ...earlier];
}
