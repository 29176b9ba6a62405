// Switches to a git branch, and starts it if there is none of that name. Uncommitted changes come along.
import type { Call } from '../../../core/call.ts';
import { LoreError } from '../../../core/errors.ts';
import { listBranches } from '../../../platform/git/branches.ts';
import { tryGit } from '../../../platform/git/git.ts';
import { readProjectSettings } from '../../../platform/workspace/access.ts';
import { audited } from '../../../project/policy/audited.ts';
import type { Project } from '../../../project/project.ts';
import type { SessionRequest, SessionResult } from '../result.ts';
import { gitWithHooks, requireGit } from './user-git.ts';

export async function switchBranch(project: Project, request: SessionRequest, call: Call): Promise<SessionResult> {
  const { root } = project;
  const { signal } = call;
  requireGit(project);
  const name = request.name ?? readProjectSettings(root).release.workBranch;
  if (/^[-@]/.test(name) || (await tryGit(root, ['check-ref-format', `refs/heads/${name}`])).status !== 0)
    throw new LoreError('invalid-input', `"${name}" cannot be the name of a branch. Give one such as develop.`);
  const branches = await listBranches(root, signal);
  const current = branches.find((branch) => branch.current);
  if (current?.name === name) return { summary: `Already on branch ${name}.`, gaps: [] };

  const local = branches.find((branch) => !branch.remote && branch.name === name);
  // In a new clone the team's work branch exists only on the remote, and a new one would diverge from it.
  const remote = ['origin', 'upstream']
    .flatMap((place) => branches.filter((branch) => branch.remote && branch.name === `${place}/${name}`))
    .at(0);
  const target = local ? [name] : ['--create', name, ...(remote ? ['--track', `refs/remotes/${remote.name}`] : [])];
  const start = `branch ${name} from ${remote?.name ?? current?.name ?? 'HEAD'}`;
  const proposal = {
    title: local ? `Switch to branch ${name}` : `Start ${start}`,
    detail: `git switch, with the repository's hooks, to commit ${(local ?? remote ?? current)?.commit ?? 'HEAD'}.`,
    destructive: true,
  };
  // By default git would replace an ignored file, such as `.env`, that the other branch tracks.
  const args = ['switch', '--quiet', '--no-overwrite-ignore', ...target];
  await audited(project, call, proposal, () => gitWithHooks(root, args, { signal }));
  return { summary: local ? `Switched to branch ${name}.` : `Started ${start}.`, gaps: [] };
}
