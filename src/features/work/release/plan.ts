// Works out what a release would be, from the state of the remote and the forge. It changes no ref.

import semver from 'semver';
import type { Call } from '../../../core/call.ts';
import { LoreError } from '../../../core/errors.ts';
import { toolchainVariables } from '../../../ecosystems/toolchains.ts';
import { forgeRemote } from '../../../platform/forge/remote.ts';
import type { Tracker } from '../../../platform/forge/tracker.ts';
import { tryGit } from '../../../platform/git/git.ts';
import { type GitRemote, openGitRemote } from '../../../platform/git/remote.ts';
import { gitRefusal } from '../../../platform/git/repository.ts';
import { isAncestor, mergeBase } from '../../../platform/git/revisions.ts';
import { readProjectSettings } from '../../../platform/workspace/access.ts';
import type { Project } from '../../../project/project.ts';
import { openTracker } from '../forge.ts';
import { blockingBugs } from './gates.ts';
import { writeNotes } from './notes.ts';
import { treeWithVersion } from './objects.ts';
import { releaseBranch } from './pull-request.ts';
import { gitLine, localRefs, mainBranchAmong, type Refs, readTag, type Tag, versionTags } from './refs.ts';
import { statedVersion, versionFiles } from './version-files.ts';

interface Branch {
  name: string;
  commit: string;
}

export interface ReleaseState {
  remote?: GitRemote;
  tracker?: Tracker;
  /** The remote's refs, or this repository's if it has no remote. */
  published: Refs;
  local: Refs;
  main: Branch;
  /** The highest published version on the main branch. */
  last?: Tag;
}

export interface Plan {
  work: Branch;
  main: Branch;
  version: string;
  tag: string;
  files: string[];
  notes: string;
  until: string;
  /** Whether a pull request has brought exactly this into the main branch already, so that only the tag is missing. */
  isMerged: boolean;
}

const refusal = (message: string): LoreError => new LoreError('refused', `${message} Nothing was released.`);

export async function readReleaseState(project: Project, call: Call): Promise<ReleaseState> {
  const { root, settings } = project;
  if (!project.repository) throw refusal(gitRefusal(root) ?? 'This folder is not in git. Run `git init`.');
  const forge = await forgeRemote(root, settings.forges);
  const remoteName = forge?.name ?? (await gitLine(root, ['remote'])).split('\n').find((name) => name === 'origin');
  if (remoteName && project.offline) throw refusal(`Reaching ${remoteName} needs the network. Turn off offline mode.`);
  const passed = [...toolchainVariables(), ...settings.commands.env];
  const remote = remoteName ? await openGitRemote(root, remoteName, passed, call.signal) : undefined;
  const local = await localRefs(root);
  const published = (await remote?.refs()) ?? local;
  const name = mainBranchAmong(readProjectSettings(root).release.mainBranch, new Map([...local, ...published]));
  const ref = `refs/heads/${name}`;
  const commit = published.get(ref) ?? local.get(ref);
  if (!commit) throw refusal(`There is no branch ${name}. Create it, or set release.mainBranch in codelore.json.`);
  const fetched = new Set(local.values());
  const wanted = [
    ref,
    ...versionTags(published)
      .slice(0, 50)
      .map((tag) => `refs/tags/${tag}`),
  ];
  await remote?.download(wanted.filter((one) => published.has(one) && !fetched.has(published.get(one) ?? '')));
  const state = {
    remote,
    tracker: forge && (await openTracker(project, forge, call)),
    published,
    local,
    main: { name, commit },
  };
  for (const tag of wanted.slice(1)) {
    const hash = published.get(tag) ?? '';
    if (await isAncestor(root, hash, commit))
      return { ...state, last: await readTag(root, tag.slice('refs/tags/'.length), hash) };
  }
  return state;
}

export async function workBranch(
  { root }: Project,
  { local, main, tracker }: ReleaseState,
  call: Call,
): Promise<Branch> {
  const name = readProjectSettings(root).release.workBranch;
  const commit = local.get(`refs/heads/${name}`);
  if (name === main.name) throw refusal(`${name} is both the work branch and the main one. Correct codelore.json.`);
  const head = (await tryGit(root, ['symbolic-ref', '--quiet', 'HEAD'])).stdout.toString().trim();
  if (commit && head === `refs/heads/${name}`) return { name, commit };

  const cause = commit ? `The gates test the checkout, which is not on ${name}.` : `There is no work branch ${name}.`;
  const advice =
    call.via === 'mcp' ? 'Call `session {"action": "branch"}`' : `Run \`git switch ${commit ? '' : '-c '}${name}\``;
  // If blocking bugs are open, switching branches would not be enough. If the forge fails, the gate reports that later.
  const bugs = tracker && (await blockingBugs(tracker).catch(() => undefined));
  const also = bugs ? ` The bugs gate is red too (${bugs}).` : '';
  throw refusal(`${cause} ${advice}, or set release.workBranch in codelore.json.${also}`);
}

const treeOf = ({ root }: Project, commit: string): Promise<string> => gitLine(root, ['rev-parse', `${commit}^{tree}`]);

/** The commit of the work branch that the last release was made from, if a pull request brought it in. */
async function lastProposed({ root }: Project, work: Branch, { last }: ReleaseState): Promise<string | undefined> {
  return last?.work && (await isAncestor(root, last.work, work.commit)) ? last.work : undefined;
}

/**
 * Refuses if the main branch has changes of its own. The merge then holds exactly the files that the gates tested, and
 * cannot conflict.
 */
async function refuseUntested(project: Project, work: Branch, state: ReleaseState): Promise<void> {
  const { main, last, remote } = state;
  const tree = await treeOf(project, main.commit);
  for (const base of [
    await mergeBase(project.root, main.commit, work.commit),
    await lastProposed(project, work, state),
  ]) {
    if (base && tree === (await treeOf(project, base))) return;
    if (base && last && tree === (await treeWithVersion(project, base, last.name.replace(/^v/, '')))) return;
  }
  const how = remote ? `git pull --no-rebase ${remote.name} ${main.name}` : `git merge ${main.name}`;
  throw refusal(`${main.name} has changes that ${work.name} lacks, so the gates would not test them. Run \`${how}\`.`);
}

function nextVersion(
  asked: string | undefined,
  released: string | undefined,
  stated: string | undefined,
  hasFeature: boolean,
): string {
  const isAhead = stated && (!released || semver.gt(stated, released));
  const present = (isAhead ? stated : released) ?? '0.0.0';
  if (asked && !/^(?:major|minor|patch)$/.test(asked)) {
    const version = semver.valid(asked);
    if (!version) throw new LoreError('invalid-input', 'version takes major, minor, patch or a version such as 1.4.0.');
    if (released && !semver.gt(version, released))
      throw refusal(`${released} is released already. Give a higher version.`);
    if (stated && semver.lt(semver.coerce(version) ?? version, stated))
      throw refusal(`The manifest is at ${stated} already. Give a higher version.`);
    return version;
  }
  // Someone has raised the version by hand since the last release.
  if (!asked && isAhead && released) return stated;
  const step = asked ?? (hasFeature || present === '0.0.0' ? 'minor' : 'patch');
  return semver.inc(present, step as semver.ReleaseType) ?? present;
}

/** The main branch as it was before the work branch's latest commit was merged, if it has been. */
async function beforeMerge({ root }: Project, main: Branch, work: Branch): Promise<string> {
  const isIn = main.commit !== work.commit && (await isAncestor(root, work.commit, main.commit));
  return isIn ? `${main.commit}^` : main.commit;
}

const tagFor = (version: string, last?: Tag): string => (last && !last.name.startsWith('v') ? version : `v${version}`);

/** The version of a release whose pull request is merged, if the main branch holds just the files that it proposed. */
async function mergedVersion(
  project: Project,
  { main, last, tracker }: ReleaseState,
  work: Branch,
  planned: string,
  asked?: string,
): Promise<string | undefined> {
  if (!tracker) return undefined;
  const version = semver.valid(asked) ?? statedVersion(await versionFiles(project.root, main.commit)) ?? planned;
  if ((await treeOf(project, main.commit)) !== (await treeWithVersion(project, work.commit, version))) return undefined;
  const pulls = await tracker.pullsFrom(releaseBranch(tagFor(version, last), work.commit));
  return pulls.some(({ state }) => state === 'merged') ? version : undefined;
}

export async function planRelease(project: Project, state: ReleaseState, work: Branch, asked?: string): Promise<Plan> {
  const { main, last, tracker, local, published } = state;
  const since = (await lastProposed(project, work, state)) ?? last?.commit ?? (await beforeMerge(project, main, work));
  const { notes, until, hasFeature } = await writeNotes(project.root, tracker, last, `${since}..${work.commit}`);
  const files = await versionFiles(project.root, work.commit);
  const planned = nextVersion(asked, semver.valid(last?.name) ?? undefined, statedVersion(files), hasFeature);
  const merged = await mergedVersion(project, state, work, planned, asked);
  if (!merged) await refuseUntested(project, work, state);
  const version = merged ?? planned;
  const tag = tagFor(version, last);
  if (local.has(`refs/tags/${tag}`) || published.has(`refs/tags/${tag}`))
    throw refusal(`The tag ${tag} exists already. Give another version.`);
  return { work, main, version, tag, files: files.map(({ path }) => path), notes, until, isMerged: !!merged };
}
