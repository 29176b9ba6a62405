// The commits behind a subject of `why`. Results are cached by the commit that they start from.

import { createHash } from 'node:crypto';
import type { Gap } from '../../../core/gaps.ts';
import { groupBy } from '../../../core/group-by.ts';
import { count } from '../../../core/phrases.ts';
import { languageOf } from '../../../languages/registry.ts';
import { blame } from '../../../platform/git/blame.ts';
import { git } from '../../../platform/git/git.ts';
import { LOG } from '../../../platform/git/log.ts';
import { isAncestor } from '../../../platform/git/revisions.ts';
import type { Project } from '../../../project/project.ts';
import type { AsOf } from '../as-of.ts';
import { headOf, historyCacheOf, ignoredRevisions, missingObjects, shallowBoundary } from '../checkout.ts';
import type { Subject } from '../subject.ts';
import { type BlameContext, follow, type Lineage, type LineChange, type TrackedLine } from './follow.ts';
import { linesAt } from './present.ts';

interface SubjectHistory extends Lineage {
  /** How many lines were asked about; 0 for a folder. */
  lines: number;
}

const MAX_LINES = 3000;
const MAX_LOGGED = 40;

/** Blank lines and lone brackets are not followed, unless they are all that was asked about. */
function meaningfulLines({ file, span }: Subject): number[] {
  const texts = file?.source.lines ?? [];
  const { startLine = 1, endLine = texts.length } = span ?? {};
  const all = Array.from({ length: endLine - startLine + 1 }, (_, index) => startLine + index);
  const meaningful = all.filter((line) => /[\p{L}\p{N}]/u.test(texts[line - 1] ?? ''));
  return meaningful.length > 0 ? meaningful : all;
}

/** Blame cannot see a commit that only removed lines, such as the revert of an attempt. */
async function removals(
  { top, signal }: BlameContext,
  commit: string,
  trackedLines: readonly TrackedLine[],
): Promise<LineChange[]> {
  const path = trackedLines[0]?.path ?? '';
  const lines = trackedLines.filter((tracked) => tracked.path === path).map(({ line }) => line);
  const range = `-L${Math.min(...lines)},${Math.max(...lines)}:${path}`;
  const output = await git(top, [...LOG, range, '--no-merges', `-n${MAX_LOGGED}`, '--format=%x00%H', commit], {
    signal,
  });
  return output
    .toString()
    .split('\0')
    .slice(1)
    .flatMap((entry): LineChange | [] => {
      const patch = entry.slice(entry.indexOf('\n@@'));
      const removed = patch.match(/\n-[^\n\w]*\w/g)?.length ?? 0;
      if (removed === 0 || /\n\+[^\n\w]*\w/.test(patch)) return [];
      return { commit: entry.slice(0, entry.indexOf('\n')), action: 'removed', depth: 0, lines: removed, path };
    });
}

/**
 * Finds the origin that git's own move and copy detection reports. The reason for the original may apply to the copy.
 */
async function copyOrigin(
  { top, signal }: BlameContext,
  start: string,
  [tracked]: readonly TrackedLine[],
): Promise<LineChange[]> {
  const found = tracked
    ? await blame(top, start, tracked.path, [tracked.line], { copies: 'across files', signal })
    : [];
  return found.map(({ commit, path }) => ({ commit, action: 'copied', depth: 1, lines: 1, path }));
}

/** Following a line ignores white space, and so would miss the commit that moved it into or out of a block. */
async function lastRespacings(
  { top, ignored, signal }: BlameContext,
  start: string,
  trackedLines: readonly TrackedLine[],
): Promise<LineChange[]> {
  const path = trackedLines[0]?.path;
  if (!path || !languageOf(path).hasSignificantIndentation) return [];
  const lines = trackedLines.filter((tracked) => tracked.path === path).map(({ line }) => line);
  const [withSpace = [], withoutSpace = []] = await Promise.all(
    [true, false].map((keepSpace) => blame(top, start, path, lines, { keepSpace, signal })),
  );
  const writers = new Map(withoutSpace.map(({ line, commit }) => [line, commit]));
  const respaced = withSpace.filter(
    ({ line, commit }) => commit !== writers.get(line) && !ignored.some((hash) => commit.startsWith(hash)),
  );
  return [...groupBy(respaced, ({ commit }) => commit)].map(([commit, own]) => ({
    commit,
    action: 'respaced',
    depth: 1,
    lines: own.length,
    path: own[0]?.path ?? path,
  }));
}

/** These steps come from a second blame, and are dropped if following the line found their commit too. */
const isExtra = ({ action }: LineChange): boolean => action === 'copied' || action === 'respaced';

/** The commit that made a file or folder, and a folder's latest ones. */
async function origins(walk: BlameContext, commit: string, path: string, isFile: boolean): Promise<LineChange[]> {
  const selection = [
    ...(isFile ? ['--follow', '--diff-filter=A', '-n1', '-s'] : ['--no-merges']),
    commit,
    '--',
    path || '.',
  ];
  const output = await git(walk.top, [...LOG, '--format=%H', ...selection], { signal: walk.signal });
  const hashes: string[] = output.toString().match(/^\w+$/gm) ?? [];
  const first = hashes.pop();
  const step = (hash: string, action: LineChange['action']): LineChange => ({
    commit: hash,
    action,
    depth: 0,
    lines: 0,
    path,
  });
  if (!first) return [];
  const made = step(first, walk.shallowBoundary.includes(first) ? 'oldest' : 'created');
  return [made, ...hashes.slice(0, 5).map((hash) => step(hash, 'touched'))];
}

function differenceGap({ ref }: Subject, moment: AsOf, differing: number, all: number, followed: number): Gap[] {
  if (differing === 0) return [];
  const which = all === 1 ? ref : `${differing} of the ${count(all, 'line')} of ${ref}`;
  if (moment.until) {
    const message =
      followed === 0 ? `${ref} did not exist then. Give a later asOf.` : `${which} read differently then.`;
    return [{ code: followed === 0 ? 'not-yet' : 'changed-since', message }];
  }
  const rest = followed > 0 ? 'The evidence is about the committed version.' : 'No commit explains it yet.';
  return [
    { code: 'uncommitted', message: `${which} ${differing === 1 ? 'has' : 'have'} uncommitted changes. ${rest}` },
  ];
}

/**
 * For lines that have changed too much to be found in an old commit: the part of their current history up to that
 * commit.
 */
async function stepsBefore(
  project: Project,
  subject: Subject,
  commit: string,
  signal: AbortSignal,
): Promise<LineChange[]> {
  const { steps } = await historyOf(project, subject, { commit: (await headOf(project)) ?? commit }, signal);
  const old: LineChange[] = [];
  for (const step of steps.filter((one) => !isExtra(one))) {
    if (await isAncestor(project.root, step.commit, commit, signal)) old.push(step);
  }
  const latest = Math.min(...old.map(({ depth }) => depth));
  return old.map((step) => ({ ...step, depth: step.depth - latest }));
}

export async function historyOf(
  project: Project,
  subject: Subject,
  moment: AsOf & { commit: string },
  signal: AbortSignal,
): Promise<SubjectHistory> {
  const { top = project.root, prefix = '' } = project.repository ?? {};
  const { commit } = moment;
  const { file, span } = subject;
  const path = prefix + subject.path;
  const asked = meaningfulLines(subject);
  const lines = asked.slice(0, MAX_LINES);
  const mapped =
    file && !subject.committed
      ? await linesAt(top, commit, { path, bytes: file.bytes }, lines, signal)
      : lines.map((line) => ({ before: { path, line }, differs: false }));
  const trackedLines = mapped.flatMap(({ before }): TrackedLine | [] =>
    before ? { ...before, lines: 1, depth: 0 } : [],
  );
  if (moment.until && lines.length > 0 && trackedLines.length === 0) {
    const steps = await stepsBefore(project, subject, commit, signal);
    return {
      steps,
      lines: lines.length,
      gaps: differenceGap(subject, moment, lines.length, lines.length, steps.length),
    };
  }
  const gaps = differenceGap(
    subject,
    moment,
    mapped.filter(({ differs }) => differs).length,
    lines.length,
    trackedLines.length,
  );
  if (asked.length > lines.length)
    gaps.push({
      code: 'long-target',
      message: `Only lines up to ${lines.at(-1)} were followed. Name a range or a symbol for the rest.`,
    });

  const known = { top, ignored: ignoredRevisions(top), shallowBoundary: shallowBoundary(project) };
  const key = createHash('sha256')
    .update(JSON.stringify([known, commit, path, trackedLines, !span]))
    .digest('hex');
  let lineage = historyCacheOf(project).get(key) as Lineage | undefined;
  if (!lineage) {
    const walk = { ...known, signal };
    const failures: Gap[] = [];
    const others = async (): Promise<LineChange[]> => {
      if (!span) return origins(walk, commit, trackedLines[0]?.path ?? path, !!file);
      const searches = [trackedLines.length > 1 ? removals : copyOrigin, lastRespacings];
      return (await Promise.all(searches.map((search) => search(walk, commit, trackedLines)))).flat();
    };
    const [followed, more] = await Promise.all([
      follow(walk, commit, trackedLines),
      others().catch((error: unknown) => void failures.push(missingObjects(error))),
    ]);
    const isNew = (found: LineChange): boolean =>
      !isExtra(found) || followed.steps.every((step) => step.commit !== found.commit);
    lineage = { steps: [...followed.steps, ...(more ?? []).filter(isNew)], gaps: [...followed.gaps, ...failures] };
    // Missing objects may be fetched at any time, so such a result is not cached.
    if (!lineage.gaps.some(({ code }) => code === 'missing-objects')) historyCacheOf(project).set(key, lineage);
  }
  return { steps: lineage.steps, lines: lines.length, gaps: [...gaps, ...lineage.gaps] };
}
