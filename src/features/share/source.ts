// Identifies the project that an archive comes from, without a path or an account, and checks that it is this one.

import { z } from 'zod';
import { commitHash, isSameOrigin, type Origin } from '../../core/discussion.ts';
import { forgeRemote } from '../../platform/forge/remote.ts';
import { tryGit } from '../../platform/git/git.ts';
import { isAncestor } from '../../platform/git/revisions.ts';
import type { Project } from '../../project/project.ts';
import { readStore } from '../discussions/store.ts';

const line = z.string().regex(/^\P{Cc}{0,1000}$/u);

export const source = z.object({
  /** The project's root commits, and its latest commit for a clone that is too shallow to have those. */
  commits: z.array(commitHash).max(20),
  /** Such as `github.com/pallets/flask`. */
  remote: line.optional(),
  /** The root's path from the top of the repository. */
  prefix: line,
});

export type Source = z.output<typeof source>;

const nameOf = ({ host, path }: { host: string; path: string }): string => `${host}/${path}`.toLowerCase();

export async function sourceOfProject({ root, repository, settings }: Project): Promise<Source> {
  if (!repository) return { commits: [], prefix: '' };
  const list = async (...args: string[]): Promise<string[]> =>
    (await tryGit(root, ['rev-list', ...args, 'HEAD', '--'])).stdout.toString().split('\n').filter(Boolean);
  // Only first parents are followed, since other root commits belong to projects that were merged in.
  const [first, latest, remote] = await Promise.all([
    list('--max-parents=0', '--first-parent'),
    list('--max-count=1'),
    forgeRemote(root, settings.forges),
  ]);
  return { commits: [...new Set([...first, ...latest])], remote: remote && nameOf(remote), prefix: repository.prefix };
}

/** Returns why an archive is not this project's, or undefined if it is. */
export async function whyOtherProject(project: Project, theirs: Source, origin?: Origin): Promise<string | undefined> {
  const ours = await sourceOfProject(project);
  if (theirs.prefix !== ours.prefix)
    return `it was made for ${theirs.prefix || 'the top'} of its repository, and this is ${ours.prefix || 'the top'}`;
  const held = await readStore(project, (store) => store.state<Origin>('origin'));
  if (held && origin && isSameOrigin(held, origin)) return undefined;
  const names = [theirs.remote, origin && nameOf(origin)].filter(Boolean);
  if (ours.remote && names.includes(ours.remote)) return undefined;
  // A fork or a copy of a template has the same first commit, but its own issue numbers.
  if (ours.remote && names.length > 0) return `it comes from ${JSON.stringify(names[0])}, and this is ${ours.remote}`;
  if (ours.commits.length === 0) return 'this folder has no commit by which to tell that it is the same project';
  for (const commit of theirs.commits) {
    if (await isAncestor(project.root, commit, 'HEAD')) return undefined;
  }
  return 'it comes from a repository that shares no commit with this one';
}
