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
import { writeNotes } from './notes.ts';
import { treeWithVersion } from './objects.ts';
import { gitLine, localRefs, mainBranchAmong, type Refs, readTag, type Tag, versionTags } from './refs.ts';
import { statedVersion, versionFiles } from './version-files.ts';

interface Branch {
  name: string;
  commit: string;
}

export interface ReleaseState {
  remote?: GitRemote;
  tracker?: Tracker;
  /** The remote's, or this repository's if it has none. */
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

export async function workBranch({ root }: Project, { local, main }: ReleaseState): Promise<Branch> {
  const name = readProjectSettings(root).release.workBranch;
  const commit = local.get(`refs/heads/${name}`);
  const other = 'or set release.workBranch in codelore.json.';
  if (name === main.name) throw refusal(`${name} is both the work branch and the main one. Correct codelore.json.`);
  if (!commit) throw refusal(`There is no work branch ${name}. Run \`git switch -c ${name}\`, ${other}`);
  const head = (await tryGit(root, ['symbolic-ref', '--quiet', 'HEAD'])).stdout.toString().trim();
  if (head !== `refs/heads/${name}`)
    throw refusal(`The gates test the checkout, which is not on ${name}. Run \`git switch ${name}\`, ${other}`);
  return { name, commit };
}

/** The merge then holds exactly the files that the gates tested, and cannot conflict. */
async function refuseUntested(project: Project, work: Branch, { main, last, remote }: ReleaseState): Promise<void> {
  const treeOf = (commit: string): Promise<string> => gitLine(project.root, ['rev-parse', `${commit}^{tree}`]);
  const base = await mergeBase(project.root, main.commit, work.commit);
  const tree = await treeOf(main.commit);
  if (base && tree === (await treeOf(base))) return;
  if (base && last && tree === (await treeWithVersion(project, base, last.name.replace(/^v/, '')))) return;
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
  // Someone has raised it by hand since the last release.
  if (!asked && isAhead && released) return stated;
  const step = asked ?? (hasFeature || present === '0.0.0' ? 'minor' : 'patch');
  return semver.inc(present, step as semver.ReleaseType) ?? present;
}

export async function planRelease(project: Project, state: ReleaseState, work: Branch, asked?: string): Promise<Plan> {
  const { main, last, tracker, local, published } = state;
  await refuseUntested(project, work, state);
  const range = `${last?.commit ?? main.commit}..${work.commit}`;
  const { notes, until, hasFeature } = await writeNotes(project.root, tracker, last, range);
  const files = await versionFiles(project.root, work.commit);
  const version = nextVersion(asked, semver.valid(last?.name) ?? undefined, statedVersion(files), hasFeature);
  const tag = last && !last.name.startsWith('v') ? version : `v${version}`;
  if (local.has(`refs/tags/${tag}`) || published.has(`refs/tags/${tag}`))
    throw refusal(`The tag ${tag} exists already. Give another version.`);
  return { work, main, version, tag, files: files.map(({ path }) => path), notes, until };
}
