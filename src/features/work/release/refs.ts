// The branches and version tags that a release starts from.
import semver from 'semver';
import { git } from '../../../platform/git/git.ts';
import type { ProgramOptions } from '../../../platform/process/program.ts';

export type Refs = ReadonlyMap<string, string>;

export const gitLine = async (root: string, args: readonly string[], options?: ProgramOptions): Promise<string> =>
  (await git(root, args, options)).toString().trim();

export async function localRefs(root: string): Promise<Refs> {
  const listing = await gitLine(root, ['for-each-ref', '--format=%(refname) %(objectname)']);
  return new Map([...listing.matchAll(/^(\S+) (\w+)$/gm)].map(([, ref = '', hash = '']) => [ref, hash]));
}

export function mainBranchAmong(named: string | undefined, refs: Refs): string {
  const exists = (name: string): boolean => refs.has(`refs/heads/${name}`) || refs.has(`refs/remotes/origin/${name}`);
  return named ?? ['main', 'master'].find(exists) ?? 'main';
}

/** Returns the highest version first. */
export function versionTags(refs: Refs): string[] {
  const tags = [...refs.keys()].flatMap((ref) => /^refs\/tags\/(.+)/.exec(ref)?.[1] ?? []);
  return tags.filter((tag) => semver.valid(tag)).sort(semver.rcompare);
}

export interface Tag {
  name: string;
  hash: string;
  commit: string;
  /** Issues closed up to this time belong to it, or to an earlier release. */
  until: string;
  /** Set only if `release` made the tag. */
  notes?: string;
  /** The released commit of the work branch, if a pull request brought it in. After a squash it is not an ancestor. */
  work?: string;
}

const TRAILER = 'Codelore-Issues-Until';
const WORK_TRAILER = 'Codelore-Work-Commit';

/** The tag carries the notes, so that any clone can finish its release. */
export const tagMessage = (name: string, notes: string, until: string, work?: string): string =>
  `${name}\n\n${notes}\n\n${TRAILER}: ${until}\n${work ? `${WORK_TRAILER}: ${work}\n` : ''}`;

export async function readTag(root: string, name: string, hash: string): Promise<Tag> {
  const [object, commit] = [
    await gitLine(root, ['cat-file', '-p', hash]),
    await gitLine(root, ['rev-parse', `${hash}^{commit}`]),
  ];
  const seconds = /^(?:tagger|committer) .* (\d+) [+-]\d{4}$/m.exec(object)?.[1] ?? 0;
  const trailers = `${TRAILER}: ([\\d:.TZ-]+)(?:\n${WORK_TRAILER}: ([0-9a-f]+))?`;
  const [, notes, until, work] = new RegExp(`\n\n[^\n]+\n\n(.*)\n\n${trailers}$`, 's').exec(object) ?? [];
  return { name, hash, commit, notes, work, until: until ?? new Date(Number(seconds) * 1000).toISOString() };
}
