// Reads the tracker through a cache, which answers when the forge cannot. All that it returns and stores is masked.
import { join } from 'node:path';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { count } from '../../core/phrases.ts';
import { ForgeError } from '../../platform/forge/failure.ts';
import type { ForgeRemote } from '../../platform/forge/remote.ts';
import type { Ticket, Tracker, TrackerReads } from '../../platform/forge/tracker.ts';
import { AnswerCache } from '../../platform/store/answer-cache.ts';
import { claimCacheFolder } from '../../platform/store/cache-folders.ts';
import { visible } from '../../project/policy/visible.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { openTracker, placeOf } from './forge.ts';

export interface CachedTracker extends TrackerReads {
  /** Set once the cache has answered: why, and the time of its oldest answer. */
  stale?: { why: string; since: number };
}

interface Entry<Value> {
  at: number;
  value: Value;
}

const cacheOf = memoizeWeak((project: Project) => {
  const cache = new AnswerCache(join(claimCacheFolder(project.repository?.commonFolder ?? project.root), 'tasks.db'));
  project.onClose(() => cache.close());
  return cache;
});

const keyFor = (remote: ForgeRemote, name: string, args: unknown[] = []): string =>
  `1 ${placeOf(remote)} ${name} ${args.join()}`;

function masked<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify({ value }), (_, part) => (typeof part === 'string' ? visible(part) : part)).value;
}

export function ageOf(time: number): string {
  const minutes = Math.max(0, Math.floor((Date.now() - time) / 60_000));
  if (minutes < 120) return count(minutes, 'minute');
  return minutes < 2880 ? count(Math.floor(minutes / 60), 'hour') : count(Math.floor(minutes / 1440), 'day');
}

/** Without a call, it never uses the network. */
export function cachedTracker(project: Project, remote: ForgeRemote, call?: Call): CachedTracker {
  let live: Promise<Tracker> | undefined;
  let down = call && !project.offline ? undefined : 'Offline mode is on';
  const through =
    <Name extends keyof TrackerReads>(name: Name) =>
    async (...args: Parameters<TrackerReads[Name]>): Promise<never> => {
      const key = keyFor(remote, name, args);
      if (call && !down) {
        try {
          live ??= openTracker(project, remote, call);
          const value = masked(await Reflect.apply((await live)[name], undefined, args));
          cacheOf(project).set(key, { at: Date.now(), value });
          return value as never;
        } catch (error) {
          // A refusal is not hidden by the cache, which must not go on showing what the token may no longer read.
          if (!(error instanceof ForgeError) || error.kind === 'rejected') throw error;
          down = error.reason;
        }
      }
      const entry = cacheOf(project).get(key) as Entry<never> | undefined;
      if (!entry) throw new LoreError('forge-failed', `${down}, and this is not in the cache. Try again when online.`);
      reads.stale = { why: down ?? '', since: Math.min(entry.at, reads.stale?.since ?? entry.at) };
      return entry.value;
    };
  const reads: CachedTracker = {
    me: through('me'),
    canWrite: through('canWrite'),
    openIssues: through('openIssues'),
    issue: through('issue'),
    openPulls: through('openPulls'),
    pull: through('pull'),
    comments: through('comments'),
    labellings: through('labellings'),
    milestones: through('milestones'),
  };
  return reads;
}

/** Updates the cache, so that the brief does not offer an issue that was just claimed or closed. */
export function noteChange(project: Project, remote: ForgeRemote, ticket: Ticket): void {
  if (ticket.kind !== 'issue') return;
  const [cache, key, value] = [cacheOf(project), keyFor(remote, 'openIssues'), masked(ticket)];
  cache.set(keyFor(remote, 'issue', [ticket.number]), { at: Date.now(), value });
  const entry = cache.get(key) as Entry<Ticket[]> | undefined;
  const others = entry?.value.filter(({ number }) => number !== ticket.number);
  if (others) cache.set(key, { ...entry, value: ticket.state === 'open' ? [...others, value] : others });
}
