// The two states between which a change lies: the checkout and a commit, two commits, or the ends of a pull request.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { type Diff, diffCommits } from '../../platform/git/diff.ts';
import { gitRefusal, resolveCommit } from '../../platform/git/repository.ts';
import { mergeBase } from '../../platform/git/revisions.ts';
import type { Project } from '../../project/project.ts';
import { completeDiff } from './complete-diff.ts';
import type { Scope } from './result.ts';

export interface Comparison {
  subject: string;
  /** Absent before the first commit. */
  from?: string;
  /** Absent for the files on disk. */
  to?: string;
  /** Returns the diff with `context` unchanged lines around each change. */
  diff(context: number): Promise<Diff>;
  gaps: Gap[];
}

/** Stands in for a comparison whose commits are not in the clone. */
export interface ChangedPaths {
  subject: string;
  paths: string[];
  gaps: Gap[];
}

const commitIfAny = (root: string, revision: string | undefined): Promise<string | undefined> =>
  revision ? resolveCommit(root, revision).catch(() => undefined) : Promise.resolve(undefined);

async function commonBase(root: string, a: string | undefined, b: string | undefined): Promise<string | undefined> {
  return a && b ? mergeBase(root, a, b) : undefined;
}

async function betweenCommits(
  project: Project,
  subject: string,
  [from, to]: [string | undefined, string],
  { signal }: Call,
): Promise<Comparison> {
  const message = `Lines and tests are those of commit:${to.slice(0, 10)}, which is not checked out.`;
  const gaps = to === (await commitIfAny(project.root, 'HEAD')) ? [] : [{ code: 'other-revision', message }];
  return { subject, from, to, diff: (context) => completeDiff(project, from, to, { context, signal }), gaps };
}

/** A merge is compared with its first parent. */
export async function commitComparison(project: Project, revision: string, call: Call): Promise<Comparison> {
  const to = await resolveCommit(project.root, revision);
  const from = await commitIfAny(project.root, `${to}^`);
  const subject = `commit:${to.slice(0, 10)}`;
  // At the edge of a shallow clone, a commit seems to add every file.
  const edges = join(project.repository?.commonFolder ?? '', 'shallow');
  if (!from && existsSync(edges) && readFileSync(edges, 'utf8').includes(to))
    throw new LoreError(
      'not-found',
      `This shallow clone lacks the parent of ${subject}. Run \`git fetch --deepen=1\`.`,
    );
  return betweenCommits(project, subject, [from, to], call);
}

/** The combined change of the commits of `A..B`. As in git, an omitted side is HEAD. */
async function rangeComparison(project: Project, range: string, call: Call): Promise<Comparison> {
  const { root } = project;
  const sides = range.split(/\.{2,3}/).map((side) => side.replace(/^commit:/, '') || 'HEAD');
  if (sides.length > 2) throw new LoreError('bad-revision', `"${range}" is not a range. Write it as A..B.`);
  const [start = '', end = ''] = await Promise.all(sides.map((side) => resolveCommit(root, side)));
  const from = (await mergeBase(root, start, end)) ?? start;
  return betweenCommits(project, `the commits of ${range}`, [from, end], call);
}

async function pullComparison(project: Project, number: number, call: Call): Promise<Comparison | ChangedPaths> {
  const { root } = project;
  const pull = await (await import('../discussions/pull.ts')).syncedPull(project, number);
  if (!pull) throw new LoreError('not-found', `pr:${number} is not synced. Run \`codelore sync\`, or give \`base\`.`);
  const subject = `pr:${number}`;
  const merge = pull.state === 'merged' ? pull.mergeCommit : undefined;
  const [base, head, merged] = await Promise.all([pull.base, pull.head, merge].map((name) => commitIfAny(root, name)));
  const fork = await commonBase(root, base, head);
  const isForked = fork !== undefined && fork !== head;
  const [from, to] = isForked ? [fork, head] : [await commitIfAny(root, merged && `${merged}^`), merged];
  if (!from || !to) {
    const missing = `The commits of ${subject} are not in this clone`;
    if (!pull.paths?.length) throw new LoreError('not-found', `${missing}. Fetch its branch, then ask again.`);
    const message = `${missing}, so its files count whole, as they are now. Fetch its branch for the exact change.`;
    return { subject, paths: pull.paths, gaps: [{ code: 'missing-objects', message }] };
  }
  const comparison = await betweenCommits(project, subject, [from, to], call);
  // After a rebase, the last commit is only part of the pull request.
  if (!isForked && pull.paths) {
    const { files } = await diffCommits(root, from, to, { context: 0, signal: call.signal });
    const seen = new Set(files.map(({ path }) => path));
    const message = `Only the last commit of ${subject} was compared. Fetch its branch for the whole change.`;
    if (pull.paths.some((path) => !seen.has(path))) comparison.gaps.push({ code: 'missing-objects', message });
  }
  return comparison;
}

export async function comparisonOf(
  project: Project,
  { base, pr }: Scope,
  call: Call,
): Promise<Comparison | ChangedPaths> {
  const { root, repository } = project;
  if (pr !== undefined) return pullComparison(project, pr, call);
  if (!repository)
    throw new LoreError('invalid-input', gitRefusal(root) ?? 'This folder is not in git, so name `targets`.');
  if (base?.includes('..')) return rangeComparison(project, base, call);
  const head = await commitIfAny(root, 'HEAD');
  const named = base === undefined ? head : await resolveCommit(root, base.replace(/^commit:/, ''));
  // Commits that the base has gained since the branch left it are not part of the change.
  const from = base === undefined ? head : ((await commonBase(root, named, head)) ?? named);
  return {
    subject: base === undefined ? 'the uncommitted changes' : `the changes since ${base}`,
    from,
    diff: (context) => completeDiff(project, from, undefined, { context, signal: call.signal }),
    gaps: [],
  };
}
