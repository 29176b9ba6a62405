// Commits the files that a session changed, or those that are named, and no others.

import type { Call } from '../../../core/call.ts';
import { LoreError } from '../../../core/errors.ts';
import { count, someOf } from '../../../core/phrases.ts';
import { git, tryGit } from '../../../platform/git/git.ts';
import { listTree, readBlobs } from '../../../platform/git/objects.ts';
import { workingStatus } from '../../../platform/git/status.ts';
import { maskSecrets } from '../../../platform/secrets/mask.ts';
import type { Checkpoint, LogState } from '../../../platform/store/checkpoint-log.ts';
import { checkReadable, hiddenPaths } from '../../../platform/workspace/access.ts';
import { NO_BYTES, readEntry, sameEntry } from '../../../platform/workspace/entries.ts';
import { audited } from '../../../project/policy/audited.ts';
import type { Project } from '../../../project/project.ts';
import { authorOf } from '../checkpoints/author.ts';
import { changedMeanwhile } from '../checkpoints/files.ts';
import { baseFiller, loadHistory } from '../checkpoints/history.ts';
import { netChanges, withoutUndone } from '../checkpoints/net.ts';
import { type Assessed, assessAll } from '../checkpoints/presence.ts';
import { findStore, loadChanges, type Store } from '../checkpoints/store.ts';
import { summarise } from '../diff.ts';
import type { FileChange } from '../draft.ts';
import { proposalFor } from '../proposal.ts';
import type { SessionRequest, SessionResult } from '../result.ts';
import { editsFor, sessionFor } from './state.ts';
import { gitWithHooks, hookEnvironment, requireGit } from './user-git.ts';

/** Compares the last commit with the files as they are, which includes the user's own changes to them. */
async function againstHead(root: string, head: string | undefined, paths: readonly string[]): Promise<FileChange[]> {
  const committed = head ? (await listTree(root, head)).filter(({ path }) => paths.includes(path)) : [];
  const blobs = await readBlobs(
    root,
    committed.map(({ oid }) => oid),
  );
  return paths.map((path) => {
    const [at, after] = [committed.findIndex((entry) => entry.path === path), readEntry(root, path)];
    return {
      path,
      after,
      ...(at >= 0 && { before: { kind: 'file', mode: after?.mode ?? 0, bytes: blobs[at] ?? NO_BYTES } }),
    };
  });
}

async function commitOnly(
  root: string,
  paths: readonly string[],
  fresh: readonly string[],
  message: string,
  signal: AbortSignal,
): Promise<string> {
  const on = (some: readonly string[], ...args: string[]): Parameters<typeof git> => [
    root,
    [...args, '--pathspec-from-file=-', '--pathspec-file-nul'],
    { input: some.map((path) => `:(literal)${path}`).join('\0'), env: hookEnvironment() },
  ];
  if (fresh.length > 0) await git(...on(fresh, 'add', '--intent-to-add'));
  try {
    const [, args, options] = on(paths, 'commit', '--quiet', '--only', `--message=${message}`);
    await gitWithHooks(root, args, { ...options, signal });
  } catch (error) {
    if (fresh.length > 0) await tryGit(...on(fresh, 'rm', '--cached', '--quiet', '--force'));
    throw error;
  }
  return (await git(root, ['rev-parse', 'HEAD'])).toString().trim();
}

/** The files in which the edits have left something that is not committed yet. */
async function uncommittedPaths(project: Project, store: Store, edits: readonly Checkpoint[]): Promise<Set<string>> {
  const hidden = hiddenPaths(project);
  const live = await baseFiller(project)(withoutUndone(edits));
  const net = netChanges(live, true).filter(({ path }) => !hidden(path));
  const changes = await loadChanges(store, net);
  const history = await loadHistory(project, changes);
  const { assessed } = assessAll(changes, (path) => readEntry(project.root, path), history);
  // Once a file was committed, only lines that are still as the edit wrote them count as the session's.
  const isOpen = ({ change, parts }: Assessed): boolean =>
    parts.some(
      ({ presence, isCommitted }) =>
        !isCommitted && (presence === 'in' || (presence === 'changed' && !history(change).hasMoved)),
    );
  return new Set(assessed.filter(isOpen).map(({ change }) => change.path));
}

export async function commitSession(
  project: Project,
  state: LogState,
  request: SessionRequest,
  call: Call,
): Promise<SessionResult> {
  const { root } = project;
  const { message } = request;
  requireGit(project);
  if (!message) throw new LoreError('invalid-input', 'commit needs a message.');
  const author = authorOf(project, call);
  const session = sessionFor(state, author, request);
  if (session.parkedBy !== undefined)
    throw new LoreError('refused', `The edits of session ${session.name} are not in the files. Switch to it first.`);
  const store = await findStore(project);
  const edits = store ? editsFor(state, author, request, store.log.checkpoints(session.id)) : [];
  const edited = store ? await uncommittedPaths(project, store, edits) : new Set<string>();
  const touched = request.paths ? new Set(request.paths.map((path) => checkReadable(project, path).path)) : edited;
  const status = await workingStatus(root, call.signal);
  const listed = status.changes.filter(({ path }) => touched.has(path));
  const blocked = listed.filter(({ staged, unstaged, conflicted }) => conflicted || (staged && unstaged));
  if (blocked.length > 0) {
    const which = someOf(blocked.map(({ path }) => path));
    throw new LoreError(
      'conflict',
      `Git's index holds another version of ${which}, which a commit would replace. Ask the user to commit or unstage it.`,
    );
  }
  const paths = [
    ...new Set(listed.flatMap(({ path, oldPath = '' }) => (touched.has(oldPath) ? [path, oldPath] : path))),
  ];
  if (paths.length === 0)
    throw new LoreError(
      'not-found',
      request.paths
        ? `Git has no change to commit in ${someOf([...touched])}. Name files, not folders; git status lists them.`
        : `Session ${session.name} has no edit of yours that git could commit. Edit first, or name a session or paths.`,
    );
  const files = await againstHead(root, status.head, paths);
  const what = `${count(paths.length, 'file')} on ${status.branch ?? 'a detached HEAD'}`;
  const note = `git commit, with the repository's hooks. Message:\n${maskSecrets(message)}\n`;
  const commit = await audited(
    project,
    call,
    proposalFor(project, `Commit ${what}`, files, { note, destructive: true }),
    async () => {
      const stale = files.find(({ path, after }) => !sameEntry(readEntry(root, path), after));
      if (stale) throw changedMeanwhile(stale.path);
      call.signal.throwIfAborted();
      const fresh = listed.filter(({ untracked }) => untracked).map(({ path }) => path);
      return commitOnly(root, paths, fresh, message, call.signal);
    },
  );
  const left = [...touched].filter((path) => !paths.includes(path));
  const why = `Not in this commit (unchanged for git, ignored by it, or in another repository): ${someOf(left)}.`;
  const gaps = left.length > 0 ? [{ code: 'not-committed', message: why }] : [];
  const unnamed = [...edited].filter((path) => !touched.has(path));
  if (unnamed.length > 0)
    gaps.push({ code: 'not-committed', message: `Edited in this session, and not among paths: ${someOf(unnamed)}.` });
  return { summary: `Committed ${what} as commit:${commit.slice(0, 8)}.`, commit, files: summarise(files), gaps };
}
