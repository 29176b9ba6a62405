// Files that state the version where `release` cannot be sure that it is the project's, and so leaves it.
import type { Gap } from '../../../core/gaps.ts';
import { someOf } from '../../../core/phrases.ts';
import { recordsOf, tryGit } from '../../../platform/git/git.ts';
import { hiddenPaths } from '../../../platform/workspace/access.ts';
import { classifierOf } from '../../../project/classifier.ts';
import type { Project } from '../../../project/project.ts';
import type { Plan } from './plan.ts';

/** `lastTag` names the old version, which those files would still state. */
export async function otherVersionGaps(
  project: Project,
  { work, files, version }: Plan,
  lastTag?: string,
): Promise<Gap[]> {
  if (!lastTag) return [];
  const old = lastTag.replace(/^v/, '');
  const pattern = `version_*["']? *[:=] *["']?v?${old.replace(/[.+]/g, '[$&]')}(["' ,;]|[[:space:]]*$)`;
  const { stdout } = await tryGit(project.root, ['grep', '-IlizE', '-e', pattern, work.commit, '--']);
  const [hidden, classifier] = [hiddenPaths(project), classifierOf(project)];
  const paths = recordsOf(stdout)
    .map((record) => record.slice(work.commit.length + 1))
    .filter((path) => !files.includes(path) && !hidden(path) && !path.endsWith('.lock'))
    .filter((path) => classifier.purposeOf(path, { role: 'code' }) === 'source');
  if (paths.length === 0) return [];
  const message = `Version ${old} also appears in ${someOf(paths)}, which release does not change. If that is this project's version, set it to ${version} there, commit that on ${work.name}, and release with version ${version}. Otherwise do nothing.`;
  return [{ code: 'version-left', message }];
}
