// The actions of the `git` operation. Revisions become hashes and paths are confined before git sees them.

import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { offsetOf, pageAt, pageOf } from '../../core/pages.ts';
import { someOf } from '../../core/phrases.ts';
import { parseCodeReference } from '../../core/references.ts';
import { blame } from '../../platform/git/blame.ts';
import { listBranches } from '../../platform/git/branches.ts';
import { diffCommits, diffStaged } from '../../platform/git/diff.ts';
import { git } from '../../platform/git/git.ts';
import { commitsByHash, LOG } from '../../platform/git/log.ts';
import { gitRefusal, resolveCommit } from '../../platform/git/repository.ts';
import { mergeBase, objectType } from '../../platform/git/revisions.ts';
import { changedSubmodules, statusWithSubmodules } from '../../platform/git/submodules.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { checkReadable, hiddenPaths } from '../../platform/workspace/access.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import { diffWorkTree } from '../../platform/workspace/diff.ts';
import type { Project } from '../../project/project.ts';
import { headOf, ignoredRevisions, noHistory, SHALLOW, shallowBoundary } from './checkout.ts';
import { shownCommit } from './commits.ts';
import type { GitRequest, GitResult } from './git-result.ts';
import { linesAt } from './lineage/present.ts';
import { openCommit } from './read.ts';
import { shownDiff } from './shown-diff.ts';
import { subjectsAt } from './subject.ts';

type View = (project: Project, request: GitRequest, call: Call) => Promise<GitResult>;

/** For lines or a symbol, this returns their file. */
function pathsOf(project: Project, { path }: GitRequest): string[] {
  if (!path) return [];
  const literal = checkReadable(project, path);
  const file = literal.exists ? literal : checkReadable(project, parseCodeReference(path).path);
  const inside = (file.exists ? file : literal).path;
  return inside ? [inside] : [];
}

/** Git's `-L` arguments for the lines or symbol that the path names in that commit. Empty for a plain path. */
async function followedLines(project: Project, { path }: GitRequest, commit: string, call: Call): Promise<string[]> {
  if (!path || checkReadable(project, path).exists) return [];
  const isPlain = parseCodeReference(path).path === path;
  if (isPlain && path.includes('/')) return [];
  const subjects = await subjectsAt(project, path, call, await treeAt(project, commit)).catch((error: unknown) =>
    // It may be a file that was deleted.
    isPlain && error instanceof LoreError && error.code === 'not-found' ? [] : Promise.reject(error),
  );
  return subjects.flatMap(({ path, span }) => (span ? `-L${span.startLine},${span.endLine}:${path}` : []));
}

/** `a..b` and `a...b` as hashes. A side that is left out is HEAD. */
async function rangeOf(
  root: string,
  revision: string,
): Promise<{ from: string; dots: string; to: string } | undefined> {
  const [, from, dots, to] = /^(.*?)(\.{2,3})(.*)$/s.exec(revision) ?? [];
  if (!dots) return undefined;
  return { from: await resolveCommit(root, from || 'HEAD'), dots, to: await resolveCommit(root, to || 'HEAD') };
}

const topOf = ({ root, repository }: Project): string => repository?.top ?? root;

const status: View = async (project, request, { signal }) => {
  const hidden = hiddenPaths(project);
  const [under] = pathsOf(project, request);
  const { changes, ...state } = await statusWithSubmodules(project.root, topOf(project), signal);
  const shown = changes
    .filter(({ path }) => hidden(path) !== 'ignored' && (!under || `${path}/`.startsWith(`${under}/`)))
    .map(({ oldPath, ...change }) => (oldPath && hidden(oldPath) !== 'ignored' ? { ...change, oldPath } : change));
  const { items, ...page } = pageOf(shown, request.cursor, request.limit ?? 200);
  return { action: 'status', ...state, changes: items, ...page, gaps: [] };
};

const log: View = async (project, request, call) => {
  const { signal } = call;
  const { root, repository } = project;
  const { revision, cursor, limit = 20 } = request;
  const range = revision && (await rangeOf(root, revision));
  const tip = range
    ? range.from + range.dots + range.to
    : revision
      ? await resolveCommit(root, revision)
      : await headOf(project);
  if (!tip) return { action: 'log', commits: [], ...pageAt(0, 0, 0), gaps: [noHistory(project)] };
  const [path = repository?.prefix && '.'] = pathsOf(project, request);
  const isFile = path && (await objectType(root, `${range ? range.to : tip}:./${path}`)) === 'blob';
  const hashesOf = async (...selection: string[]): Promise<string[]> =>
    (await git(root, [...LOG, '--format=%H', ...selection], { signal })).toString().match(/^\w+$/gm) ?? [];
  const isPart = request.path !== undefined && parseCodeReference(request.path).path !== request.path;
  const ofPath = await hashesOf(...(isFile ? ['--follow'] : []), tip, '--', ...(path ? [path] : []));
  // A bare name is tried as a symbol only if no file ever had it, so that a deleted file's log need not wait for an
  // index.
  const lines =
    isPart || ofPath.length === 0 ? await followedLines(project, request, range ? range.to : tip, call) : [];
  const hashes = lines.length > 0 ? await hashesOf('--no-patch', ...lines, tip) : ofPath;
  const offset = offsetOf(cursor);
  const commits = (await commitsByHash(root, hashes.slice(offset, offset + limit), signal)).map(shownCommit);
  const gaps = shallowBoundary(project).length > 0 ? [SHALLOW] : [];
  return { action: 'log', commits, ...pageAt(offset, limit, hashes.length), gaps };
};

async function forkPoint(root: string, from: string, to: string): Promise<string> {
  const base = await mergeBase(root, from, to);
  if (!base)
    throw new LoreError(
      'bad-revision',
      'These two have no common ancestor in this clone. Use a..b, or fetch more history.',
    );
  return base;
}

async function submoduleGaps(project: Project, [under]: readonly string[], signal: AbortSignal): Promise<Gap[]> {
  const hidden = hiddenPaths(project);
  const isAsked = (path: string): boolean =>
    !under || `${path}/`.startsWith(`${under}/`) || under.startsWith(`${path}/`);
  const changed = await changedSubmodules(project.root, topOf(project), signal);
  const paths = changed.filter((path) => !hidden(path) && isAsked(path));
  const message = `The uncommitted changes inside ${someOf(paths)} are not shown. To see a submodule's, name it as \`repository\`.`;
  return paths.length > 0 ? [{ code: 'submodule-changes', message }] : [];
}

const diff: View = async (project, request, { signal }) => {
  const { root } = project;
  const { revision = 'HEAD', staged } = request;
  const options = { paths: pathsOf(project, request), signal };
  const range = await rangeOf(root, revision);
  if (range && staged)
    throw new LoreError('invalid-input', 'staged compares with one revision, not a range. Leave one out.');
  const compared = range
    ? await diffCommits(
        root,
        range.dots === '..' ? range.from : await forkPoint(root, range.from, range.to),
        range.to,
        options,
      )
    : await (staged ? diffStaged : diffWorkTree)(root, revision, options);
  const isWorkTree = !range && !staged;
  const { files, gaps } = await shownDiff(project, compared, isWorkTree);
  if (isWorkTree) gaps.push(...(await submoduleGaps(project, options.paths, signal)));
  return { action: 'diff', files, gaps };
};

const show: View = async (project, request, call) => ({
  action: 'show',
  ...(await openCommit(project, request.revision ?? 'HEAD', pathsOf(project, request), call)),
});

const blamed: View = async (project, { path: target, revision, cursor, limit = 200 }, call) => {
  const { top = project.root, prefix = '' } = project.repository ?? {};
  const { signal } = call;
  const tree = revision ? await treeAt(project, revision) : undefined;
  const [subject] = target ? await subjectsAt(project, target, call, tree) : [];
  if (!subject?.file)
    throw new LoreError('invalid-input', 'blame needs a file as its path, such as src/a.ts or src/a.ts:10-40.');
  const { bytes, source } = subject.file;
  const { startLine = 1, endLine = source.lines.length } = subject.span ?? {};
  const all = Array.from({ length: endLine - startLine + 1 }, (_, index) => startLine + index);
  const { items, ...page } = pageOf(all, cursor, limit);
  const path = prefix + subject.path;
  const commit = tree?.commit ?? (await headOf(project));
  const mapped = !commit
    ? []
    : tree
      ? items.map((line) => ({ line, before: { path, line }, differs: false }))
      : await linesAt(top, commit, { path, bytes }, items, signal);
  const ignored = (
    await commitsByHash(
      top,
      ignoredRevisions(top).filter(({ length }) => length >= 40),
      signal,
    )
  ).map(({ hash }) => hash);
  const places = mapped.flatMap(({ line, before, differs }) => (before && !differs ? { ...before, now: line } : []));
  const hashAt = new Map<number, string | undefined>();
  for (const file of new Set(places.map((place) => place.path))) {
    const own = places.filter((place) => place.path === file);
    const entries = await blame(
      top,
      commit ?? 'HEAD',
      file,
      own.map(({ line }) => line),
      { ignored, signal },
    );
    const byLine = new Map(entries.map((entry) => [entry.line, entry.commit]));
    for (const { line, now } of own) hashAt.set(now, byLine.get(line));
  }
  const hashes = [...new Set(hashAt.values())].filter((hash) => hash !== undefined);
  const commits = (await commitsByHash(top, hashes, signal)).map(shownCommit);
  const refs = new Map(commits.map(({ hash, ref }) => [hash, ref]));
  const lines = items.map((line) => ({
    line,
    text: source.lines[line - 1] ?? '',
    ref: refs.get(hashAt.get(line) ?? ''),
  }));
  const gaps = shallowBoundary(project).some((hash) => refs.has(hash)) ? [SHALLOW] : [];
  return { action: 'blame', path: subject.path, lines, commits, ...page, gaps };
};

const branches: View = async ({ root }, { cursor, limit = 50 }, { signal }) => {
  const { items, ...page } = pageOf(await listBranches(root, signal), cursor, limit);
  const shown = items.map((branch) => ({ ...branch, subject: maskSecrets(branch.subject) }));
  return { action: 'branches', branches: shown, ...page, gaps: [] };
};

export function viewGit(project: Project, request: GitRequest, call: Call): Promise<GitResult> {
  if (!project.repository)
    throw new LoreError(
      'not-found',
      gitRefusal(project.root) ?? 'This folder is not in git. Run `git init`, or name another root.',
    );
  const views = { status, log, diff, show, blame: blamed, branches };
  const revision = request.revision?.replace(/(^|\.\.)commit:/g, '$1');
  return views[request.action](project, { ...request, revision }, call);
}
