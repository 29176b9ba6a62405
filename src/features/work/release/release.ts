// Carries out `release`. Nothing is visible before one atomic push, and all after it follows from the pushed tag,
// so a run that fails at any point leaves either nothing or a release that the next run finishes.
// pull-request.ts takes over where the main branch refuses that push.

import semver from 'semver';
import type { Call } from '../../../core/call.ts';
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { ForgeError } from '../../../platform/forge/failure.ts';
import { git, tryGit } from '../../../platform/git/git.ts';
import { isAncestor } from '../../../platform/git/revisions.ts';
import { audited } from '../../../project/policy/audited.ts';
import { agentOf, refuseIfReadOnly } from '../../../project/policy/authorise.ts';
import type { Project } from '../../../project/project.ts';
import { planTests } from '../../run/plan-tests.ts';
import { placeOf } from '../forge.ts';
import { checkGates } from './gates.ts';
import { makeTag } from './objects.ts';
import { otherVersionGaps } from './other-versions.ts';
import { type Plan, planRelease, type ReleaseState, readReleaseState, workBranch } from './plan.ts';
import { proposeRelease, releaseBranch, wantsPullRequest } from './pull-request.ts';
import { gitLine, type Tag } from './refs.ts';
import type { ReleaseResult } from './result.ts';

const publishing = ({ tracker }: ReleaseState): string[] =>
  tracker ? [`publish the notes on ${placeOf(tracker.connection.remote)}`] : [];

function stepsOf({ work, main, version, tag, files, isMerged }: Plan, state: ReleaseState): string[] {
  if (isMerged)
    return [`tag ${main.name} (${main.commit.slice(0, 12)}) as ${tag}, and push the tag`, ...publishing(state)];
  return [
    ...(files.length > 0 ? [`set the version to ${version} in ${files.join(', ')}`] : []),
    `merge ${work.name} (${work.commit.slice(0, 12)}) into ${main.name} (${main.commit.slice(0, 12)}), and tag it ${tag}`,
    ...(state.remote ? [`push ${main.name} and ${tag} to ${state.remote.name}`] : []),
    ...publishing(state),
  ];
}

/** Moves the local main branch and sets the tag, both or neither. A branch that is checked out is never moved. */
async function updateLocal({ root }: Project, { local, main, remote }: ReleaseState, tag: Tag): Promise<Gap[]> {
  const ref = `refs/heads/${main.name}`;
  const old = local.get(ref);
  const isCheckedOut = (await gitLine(root, ['worktree', 'list', '--porcelain'])).split('\n').includes(`branch ${ref}`);
  const moves = !!old && !isCheckedOut && (await isAncestor(root, old, tag.commit));
  if (!remote && !moves)
    throw new LoreError('refused', `${main.name} is checked out in another worktree. Switch that away from it.`);
  const input = [
    moves && `update ${ref} ${tag.commit} ${old}\n`,
    !local.has(`refs/tags/${tag.name}`) && `create refs/tags/${tag.name} ${tag.hash}\n`,
  ]
    .filter(Boolean)
    .join('');
  const args = ['-c', 'core.hooksPath=/dev/null', 'update-ref', '-m', `release ${tag.name}`, '--stdin'];
  if (!remote) return git(root, args, { input }).then(() => []);
  const isDone =
    (await tryGit(root, args, { input })).status === 0 && (moves || !old || (await isAncestor(root, tag.commit, old)));
  return isDone
    ? []
    : [{ code: 'local-behind', message: `The local ${main.name} was left as it is. Pull it from ${remote.name}.` }];
}

async function finish(project: Project, state: ReleaseState, tag: Tag): Promise<{ url?: string; gaps: Gap[] }> {
  const gaps = await updateLocal(project, state, tag);
  const { name, commit, notes = '' } = tag;
  const url = await state.tracker
    ?.publish({ tag: name, commit, notes, prerelease: !!semver.prerelease(name) })
    .catch((error: unknown) => {
      if (error instanceof ForgeError) error.message += ` ${name} is pushed; run release again to publish its notes.`;
      throw error;
    });
  return { url, gaps };
}

async function resume(
  project: Project,
  state: ReleaseState,
  tag: Tag,
  call: Call,
  dryRun?: boolean,
): Promise<ReleaseResult> {
  const summary = { tag: tag.name, notes: tag.notes, steps: publishing(state), gates: [], gaps: [] };
  if (dryRun) return { outcome: 'previewed', ...summary };
  const proposal = {
    title: `Finish the release ${tag.name}`,
    detail: [...summary.steps, tag.notes].join('\n'),
    destructive: true,
  };
  return {
    outcome: 'resumed',
    ...summary,
    ...(await audited(project, call, proposal, () => finish(project, state, tag))),
  };
}

export async function release(
  project: Project,
  { version, dryRun }: { version?: string; dryRun?: boolean },
  call: Call,
): Promise<ReleaseResult> {
  refuseIfReadOnly(project, call, 'Releasing');
  const state = await readReleaseState(project, call);
  const { last, tracker, remote, main, published } = state;
  const isOurs = last?.notes !== undefined;
  const url = isOurs ? await tracker?.release(last.name) : undefined;
  if (isOurs && tracker && !url) return resume(project, state, last, call, dryRun);
  const work = await workBranch(project, state, call);
  if (
    last &&
    (work.commit === last.work || (await isAncestor(project.root, work.commit, last.commit))) &&
    (!version || !semver.valid(version) || semver.eq(version, last.name))
  ) {
    const gaps = isOurs && remote && !dryRun ? await updateLocal(project, state, last) : [];
    return { outcome: 'nothing-new', tag: last.name, url, steps: [], gates: [], gaps };
  }
  const plan = await planRelease(project, state, work, version);
  const summary = { tag: plan.tag, steps: stepsOf(plan, state), notes: plan.notes };
  const versionGaps = await otherVersionGaps(project, plan, last?.name);
  if (dryRun) {
    const { ready, ...checked } = await checkGates(project, call);
    checked.gaps.push(...versionGaps);
    return ready ? { outcome: 'previewed', ...summary, ...checked } : { outcome: 'blocked', steps: [], ...checked };
  }

  // One approval covers the tests too. With two, each retry would use up the first while it asks for the second.
  const tests = await planTests(project, 'all', '.', call).catch(() => undefined);
  const commands = tests?.commands.flatMap(({ line, notes }) => [`$ ${line}`, ...notes]) ?? [];
  const instead = tracker && !plan.isMerged ? [`If ${main.name} takes only pull requests, open one instead.`] : [];
  const detail = [...commands, 'Then, if no gate is red:', ...summary.steps, ...instead, '', plan.notes].join('\n');
  const agent = agentOf(call);
  const approved = agent ? { ...call, caller: { ...agent, approval: 'never' as const } } : call;
  const carryOut = async (): Promise<ReleaseResult> => {
    const refuseIfMoved = async (): Promise<void> => {
      if ((await gitLine(project.root, ['rev-parse', 'HEAD'])) !== work.commit)
        throw new LoreError('conflict', `${work.name} moved in the meantime, so nothing was released. Run this again.`);
    };
    await refuseIfMoved();
    const { ready, ...checked } = await checkGates(project, approved);
    checked.gaps.push(...versionGaps);
    if (!ready) return { outcome: 'blocked', steps: [], ...checked };
    await refuseIfMoved();
    const tag = await makeTag(project, plan);
    call.signal.throwIfAborted();
    try {
      const branch = plan.isMerged ? {} : { [`refs/heads/${main.name}`]: tag.commit };
      await remote?.push({ ...branch, [`refs/tags/${tag.name}`]: tag.hash });
    } catch (error) {
      if (!remote || !tracker || plan.isMerged || !wantsPullRequest(error)) throw error;
      const head = releaseBranch(tag.name, work.commit);
      const url = await proposeRelease({ remote, tracker, published }, tag, head, main.name);
      const steps = [`push ${head} to ${remote.name}`, `open a pull request into ${main.name}`];
      return { outcome: 'pull-request', ...summary, steps, ...checked, url };
    }
    const done = await finish(project, state, tag);
    const gaps = [...checked.gaps, ...done.gaps];
    return { outcome: 'released', ...summary, ...checked, url: done.url, checkout: work.name, gaps };
  };
  return audited(
    project,
    call,
    { title: `Release ${plan.tag}`, detail, destructive: true, paths: plan.files },
    carryOut,
    ({ outcome }) => outcome,
  );
}
