// Copies a forge's issues and pull requests into a local store, from which everything else in this folder answers.
// A sync reads the lists of what changed (listing.ts), then fetches each discussion that the lists gave only in part.
// deletions.ts finds the issues that have gone.
// save.ts masks and stores one, and view.ts hides what may not be shown. read.ts, search.ts and evidence.ts serve `read`,
// `search` and `why`; links.ts finds the pull request of a commit, and portable.ts exports and imports.
import { join } from 'node:path';
import type { Call } from '../../core/call.ts';
import { isSameOrigin, type Key, type Origin } from '../../core/discussion.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { count } from '../../core/phrases.ts';
import { type Connection, connect } from '../../platform/forge/connection.ts';
import { ForgeError, hasStatus } from '../../platform/forge/failure.ts';
import { type ForgeRemote, forgeRemote, namedRemote } from '../../platform/forge/remote.ts';
import type { Source } from '../../platform/forge/source.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';
import { tryLock } from '../../platform/store/lock.ts';
import { dataFolder } from '../../project/data-folder.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import { queueMissingIssues } from './deletions.ts';
import { readFeeds } from './listing.ts';
import { saveDiscussion } from './save.ts';
import { cutShortGaps, readStore, type SyncState, writeStore } from './store.ts';

export interface SyncRequest {
  github?: string;
  gitlab?: string;
  maxSeconds?: number;
  maxRequests?: number;
  full?: boolean;
  replace?: boolean;
}

export interface SyncResult {
  /** Such as `github.com/pallets/flask`. */
  project: string;
  /** `limited` means that a time, request or rate limit was reached. After it or `failed`, the next sync continues. */
  outcome: 'complete' | 'limited' | 'failed' | 'offline';
  /** Where the token came from. */
  token?: string;
  requests: number;
  added: number;
  updated: number;
  removed: number;
  /** The totals that the store now holds. */
  discussions: number;
  comments: number;
  /** Known to have changed, and still to be fetched. */
  pending: number;
  gaps: Gap[];
}

/** An agent's client gives up on a call that takes much longer. */
const TOOL_SECONDS = 45;
const DEFAULT_SECONDS = 600;

async function chooseRemote(project: Project, { github, gitlab }: SyncRequest): Promise<ForgeRemote> {
  const { forges } = project.settings;
  if (github && gitlab) throw new LoreError('invalid-input', 'Give --github or --gitlab, not both.');
  if (github || gitlab) return namedRemote(github ? 'github' : 'gitlab', github ?? gitlab ?? '', forges);
  const named = await readStore(project, (store) => store.state<{ kind: Origin['kind']; url: string }>('named'));
  const remote = named ? namedRemote(named.kind, named.url, forges) : await forgeRemote(project.root, forges);
  if (remote) return remote;
  const next = 'Name the project with --github or --gitlab, or list its host under "forges" in your settings.';
  throw new LoreError('not-found', `Neither the upstream nor the origin remote is on GitHub or GitLab. ${next}`);
}

/** A store holds only one project's discussions, since numbers differ between projects. */
function setOrigin(store: DiscussionStore, origin: Origin, { replace }: SyncRequest): void {
  const held = store.state<Origin>('origin');
  if (held && !isSameOrigin(held, origin)) {
    if (store.counts().discussions > 0 && !replace) {
      const holds = `The store holds the discussions of ${held.host}/${held.path}, not of ${origin.host}/${origin.path}.`;
      throw new LoreError('conflict', `${holds} \`codelore sync --replace\` discards them and their claims.`);
    }
    store.clear(['discussions', 'pending', 'state', 'purged']);
  }
  store.setState('origin', origin);
}

/** Whether the failure concerns this request alone, so that others are worth sending. */
function affectsOneRequest(error: unknown): error is ForgeError {
  return error instanceof ForgeError && !['limited', 'paused'].includes(error.kind) && !hasStatus(error, 401);
}

/** A `catch` handler for a request that a sync can do without, such as when the project has turned issues off. */
function ignoreOptionalFailure(error: unknown): undefined {
  if (!affectsOneRequest(error) || error.kind === 'down') throw error;
}

async function readChanges(store: DiscussionStore, source: Source, connection: Connection, call: Call): Promise<void> {
  const onPage = (): void =>
    call.progress({ label: `Listing: ${count(store.counts().discussions, 'discussion')}`, done: 0, total: 0 });
  for (const feeds of source.routes) {
    try {
      await readFeeds(store, feeds, { now: () => connection.now, onPage });
      break;
    } catch (error) {
      if (!affectsOneRequest(error) || feeds === source.routes.at(-1)) throw error;
    }
  }
}

async function fetchQueued(store: DiscussionStore, source: Source, connection: Connection, call: Call): Promise<void> {
  const queued = store.queued();
  let failure: ForgeError | undefined;
  for (const [done, ref] of queued.entries()) {
    call.progress({ label: 'Fetching comments', done, total: queued.length });
    const [kind, number] = ref.split(':');
    const asked = connection.now;
    try {
      const discussion = await source.fetch({ kind, number: Number(number) } as Key);
      if (discussion) saveDiscussion(store, discussion, asked);
      else store.remove(ref);
    } catch (error) {
      if (!affectsOneRequest(error)) throw error;
      store.noteFailure(ref);
      failure ??= new ForgeError(error.kind, `${error.reason} for ${ref}`, 'The next sync tries it again.');
    }
  }
  if (failure) throw failure;
}

async function run(
  project: Project,
  store: DiscussionStore,
  remote: ForgeRemote,
  request: SyncRequest,
  call: Call,
): Promise<{ connection?: Connection; error?: ForgeError }> {
  const isTool = call.via === 'mcp' || call.via === 'rest';
  const { maxSeconds = isTool ? TOOL_SECONDS : DEFAULT_SECONDS, maxRequests = 4000 } = request;
  const deadline = Date.now() + maxSeconds * 1000;
  const timeUp = new AbortController();
  const late = new ForgeError('limited', `The limit of ${maxSeconds} s was reached`, 'Run it again.');
  const timer = setTimeout(() => timeUp.abort(late), maxSeconds * 1000);
  const note = (cutShort?: string): void =>
    store.setState('sync', { at: new Date().toISOString(), cutShort } satisfies SyncState);
  let connection: Connection | undefined;
  let started = false;
  try {
    connection = await connect(remote, {
      signal: AbortSignal.any([call.signal, timeUp.signal]),
      offline: project.offline,
      maxRequests,
      maxWaitMs: () => deadline - Date.now(),
      onWait: (wait) => call.progress({ label: `Rate limit: waiting ${Math.ceil(wait / 1000)} s`, done: 0, total: 0 }),
    });
    const source = await (remote.kind === 'github'
      ? (await import('../../platform/forge/github/source.ts')).githubSource(connection)
      : (await import('../../platform/forge/gitlab/source.ts')).gitlabSource(connection));
    store.atomically(() => {
      setOrigin(store, source.origin, request);
      const named = request.github ?? request.gitlab;
      const url = `${named?.startsWith('http:') ? 'http' : 'https'}://${remote.host}/${remote.path}`;
      if (named) store.setState('named', { kind: remote.kind, url });
      if (request.full) store.queueAll();
      note('it has not finished');
    });
    started = true;
    const mayHoldDeleted = !request.full && store.refs().some((ref) => ref.startsWith('issue:'));
    await readChanges(store, source, connection, call);
    await fetchQueued(store, source, connection, call);
    if (mayHoldDeleted) {
      const total = await source.countIssues().catch(ignoreOptionalFailure);
      await queueMissingIssues(store, source, total).catch(ignoreOptionalFailure);
      await fetchQueued(store, source, connection, call);
    }
    note();
    return { connection };
  } catch (thrown) {
    call.signal.throwIfAborted();
    const error = timeUp.signal.aborted ? late : thrown;
    // With no stored data to fall back on, or a fault that only the user can fix, the error is thrown.
    if (!(error instanceof ForgeError) || (!started && (error.kind === 'rejected' || !store.state('origin'))))
      throw error;
    if (started) note(error.reason);
    return { connection, error };
  } finally {
    clearTimeout(timer);
  }
}

function totalsOf(store: DiscussionStore | undefined): Pick<SyncResult, 'discussions' | 'comments' | 'pending'> {
  const { discussions = 0, passages = 0, pending = 0 } = store?.counts() ?? {};
  return { discussions, comments: passages - discussions, pending };
}

export async function syncDiscussions(project: Project, request: SyncRequest, call: Call): Promise<SyncResult> {
  if ((call.via === 'mcp' || call.via === 'rest') && (request.github || request.gitlab || request.replace))
    throw new LoreError('refused', 'Only the user can choose another project, with `codelore sync` in a terminal.');
  const remote = await chooseRemote(project, request);
  const name = `${remote.host}/${remote.path}`;
  if (project.offline) {
    const held = await readStore(project, (store) => ({ ...totalsOf(store), gaps: cutShortGaps(store) }));
    const gaps = [{ code: 'offline', message: 'Offline mode is on, so nothing was fetched.' }, ...(held?.gaps ?? [])];
    const nothing = { requests: 0, added: 0, updated: 0, removed: 0, ...totalsOf(undefined) };
    return { project: name, outcome: 'offline', ...nothing, ...held, gaps };
  }
  refuseIfReadOnly(project, call, 'Syncing');
  const release = tryLock(join(await dataFolder(project), 'sync.lock'));
  if (!release) throw new LoreError('conflict', 'Another sync of this repository is running. Wait for it to end.');
  return writeStore(project, async (store): Promise<SyncResult> => {
    const { connection, error } = await run(project, store, remote, request, call);
    const outcome = !error ? 'complete' : error.kind === 'limited' ? 'limited' : 'failed';
    const gaps = error ? [{ code: 'sync-cut-short', message: `${error.message} What was fetched is kept.` }] : [];
    const sent = { token: connection?.tokenSource, requests: connection?.requests ?? 0 };
    return { project: name, outcome, ...sent, ...store.changes(), ...totalsOf(store), gaps };
  }).finally(release);
}
