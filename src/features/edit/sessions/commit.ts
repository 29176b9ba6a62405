// The one action that writes to the user's git: commits the files that a session changed, and no others.

import type { Call } from '../../../core/call.ts';
import { LoreError } from '../../../core/errors.ts';
import { count, someOf } from '../../../core/phrases.ts';
import { clip } from '../../../core/text.ts';
import { toolchainEnvironment } from '../../../ecosystems/toolchains.ts';
import { git, tryGit } from '../../../platform/git/git.ts';
import { listTree, readBlobs } from '../../../platform/git/objects.ts';
import { gitRefusal } from '../../../platform/git/repository.ts';
import { workingStatus } from '../../../platform/git/status.ts';
import { maskSecrets } from '../../../platform/secrets/mask.ts';
import type { Checkpoint, LogState } from '../../../platform/store/checkpoint-log.ts';
import { hiddenPaths } from '../../../platform/workspace/access.ts';
import { NO_BYTES, readEntry, sameEntry } from '../../../platform/workspace/entries.ts';
import { audited } from '../../../project/policy/audited.ts';
import type { Project } from '../../../project/project.ts';
import { authorOf } from '../checkpoints/author.ts';
import { changedMeanwhile } from '../checkpoints/files.ts';
import { loadHistory } from '../checkpoints/history.ts';
import { netChanges, withoutUndone } from '../checkpoints/net.ts';
import { type Assessed, assessAll } from '../checkpoints/presence.ts';
import { findStore, loadChanges, type Store } from '../checkpoints/store.ts';
import { summarise } from '../diff.ts';
import type { FileChange } from '../draft.ts';
import { proposalFor } from '../proposal.ts';
import type { SessionRequest, SessionResult } from '../result.ts';
import { editsFor, sessionFor } from './state.ts';

/** From the last commit to the files as they are, which takes in what the user did to them too. */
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

/** Hooks are the project's programs, so they get no token. Signing needs its agent, and git its own settings. */
function hookEnvironment(): NodeJS.ProcessEnv {
  const unset = Object.keys(process.env).filter((name) => !/^GIT_/i.test(name));
  const kept = toolchainEnvironment(['SSH_AUTH_SOCK', 'GNUPGHOME', 'GPG_TTY', 'EMAIL']);
  return { ...Object.fromEntries(unset.map((name) => [name, undefined])), ...kept, GIT_LITERAL_PATHSPECS: '0' };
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
    const { status, stdout, stderr } = await tryGit(root, args, { ...options, signal });
    const why = clip(maskSecrets(`${stderr}${stdout}`.trim()), 1500);
    if (status !== 0)
      throw new LoreError('program-failed', `git did not commit. Remove the cause, and try again: ${why}`);
  } catch (error) {
    if (fresh.length > 0) await tryGit(...on(fresh, 'rm', '--cached', '--quiet', '--force'));
    throw error;
  }
  return (await git(root, ['rev-parse', 'HEAD'])).toString().trim();
}

/** The files in which the edits have left something that is not committed yet. */
async function uncommittedPaths(project: Project, store: Store, edits: readonly Checkpoint[]): Promise<Set<string>> {
  const hidden = hiddenPaths(project);
  const net = netChanges(withoutUndone(edits), true).filter(({ path }) => !hidden(path));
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
  if (!project.repository)
    throw new LoreError('refused', gitRefusal(root) ?? 'This folder is not in git. Ask the user to run `git init`.');
  if (!message) throw new LoreError('invalid-input', 'commit needs a message.');
  const author = authorOf(project, call);
  const session = sessionFor(state, author, request);
  if (session.parkedBy !== undefined)
    throw new LoreError('refused', `The edits of session ${session.name} are not in the files. Switch to it first.`);
  const store = await findStore(project);
  const edits = store ? editsFor(state, author, request, store.log.checkpoints(session.id)) : [];
  const touched = store ? await uncommittedPaths(project, store, edits) : new Set<string>();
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
      `Session ${session.name} has no edit of yours that git could commit. Edit first, or name a session.`,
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
  return { summary: `Committed ${what} as commit:${commit.slice(0, 8)}.`, commit, files: summarise(files), gaps };
}
