// Opens a commit: its message and its changes below the root.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import type { RecordReference } from '../../core/references.ts';
import type { ReadResult } from '../../engine/reading/item.ts';
import { diffCommits } from '../../platform/git/diff.ts';
import type { Project } from '../../project/project.ts';
import { missingObjects, noHistory, SHALLOW, shallowBoundary } from './checkout.ts';
import { type Commit, commitNamed } from './commits.ts';
import { commitHeading, diffLines } from './diff-text.ts';
import { type ShownFile, shownDiff } from './shown-diff.ts';

export async function openCommit(
  project: Project,
  revision: string,
  paths: readonly string[],
  { signal }: Call,
): Promise<{ commit: Commit; files?: ShownFile[]; gaps: Gap[] }> {
  const { root } = project;
  const commit = await commitNamed(root, revision, signal);
  // At the end of a shallow history, git would show every file as added by this commit.
  if (shallowBoundary(project).includes(commit.hash)) return { commit, gaps: [SHALLOW] };
  try {
    const diff = await diffCommits(root, commit.parents[0], commit.hash, { paths, signal });
    return { commit, ...(await shownDiff(project, diff, false)) };
  } catch (error) {
    return { commit, gaps: [missingObjects(error)] };
  }
}

export async function readCommit(project: Project, { id }: RecordReference, call: Call): Promise<ReadResult> {
  if (!project.repository) throw new LoreError('not-found', noHistory(project).message);
  const { commit, files, gaps } = await openCommit(project, id, [], call).catch((error: unknown) => {
    const isAbsent = error instanceof LoreError && error.code === 'bad-revision' && /^\w/.test(id);
    throw isAbsent ? new LoreError('not-found', error.message) : error;
  });
  const text = [commitHeading(commit), '', commit.message, ''].concat(files ? diffLines(files) : []).join('\n');
  return { items: [{ ref: commit.ref, kind: 'record', text: text.trimEnd() }], gaps };
}
