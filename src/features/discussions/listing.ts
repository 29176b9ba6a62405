// Reads a forge's lists of changes, newest first. Each page is stored together with the position reached, so a sync
// that is killed loses nothing and repeats only that page.
import { refOf } from '../../core/discussion.ts';
import { hasStatus } from '../../platform/forge/failure.ts';
import type { Change, Feed } from '../../platform/forge/source.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';
import { saveDiscussion } from './save.ts';

/** A range of a feed that is still to be read, from `cursor` back to `since`. */
interface UnreadRange {
  since?: string;
  cursor?: string;
  /** The cursor of the previous page. */
  previous?: string;
  /** The time of the last change read. */
  reached?: string;
}

interface FeedState {
  /** Every change up to this time has been read, or is in one of the unread ranges. */
  newest?: string;
  stretches: UnreadRange[];
}

export interface Listener {
  /** By the forge's clock. */
  now(): string;
  onPage(): void;
}

/** GitLab updates a discussion's time at most once a minute, so a comment can be later than that time. */
const OVERLAP_MS = 120_000;
const BEGINNING = '2000-01-01T00:00:00.000Z';

const shifted = (time: string, milliseconds: number): string => new Date(Date.parse(time) + milliseconds).toISOString();

function isCurrent(store: DiscussionStore, ref: string, changedAt: string): boolean {
  const known = store.freshness(ref);
  return !!known?.fetchedAt && known.changedAt >= changedAt && known.fetchedAt >= shifted(changedAt, OVERLAP_MS);
}

function storeChange(store: DiscussionStore, feed: Feed, change: Change, now: string): void {
  const { discussion, whole, changedAt } = change;
  const ref = refOf(change);
  const known = store.freshness(ref);
  if (discussion && whole) saveDiscussion(store, discussion, now);
  else if ((known || !feed.editsOnly) && !isCurrent(store, ref, changedAt)) {
    if (discussion && !known?.fetchedAt) saveDiscussion(store, discussion, null);
    store.queue(ref, changedAt);
  }
}

export async function readFeeds(store: DiscussionStore, feeds: readonly Feed[], listener: Listener): Promise<void> {
  const open = feeds.flatMap((feed) => {
    const state = store.state<FeedState>(`feed:${feed.name}`) ?? { stretches: [] };
    const fresh: UnreadRange = { since: state.newest && shifted(state.newest, -OVERLAP_MS) };
    // A deletion since the last run shifts rows onto the previous numbered page, so step back one page.
    for (const range of state.stretches) if (/[?&]page=/.test(range.cursor ?? '')) range.cursor = range.previous;
    return [fresh, ...state.stretches].map((range) => ({ feed, state, range }));
  });
  for (;;) {
    const [next] = open.sort((a, b) => (b.range.reached ?? 'z').localeCompare(a.range.reached ?? 'z'));
    if (!next) return;
    const { feed, state, range } = next;
    const { since, cursor } = range;
    const page = await feed.page(since, cursor).catch((error: unknown) => {
      // A cursor can expire.
      if (!cursor || !hasStatus(error, 400, 422)) throw error;
      store.setState(`feed:${feed.name}`, { stretches: [] });
      throw error;
    });
    const changes = page.changes.filter(({ changedAt }) => !since || changedAt >= since);
    const onlyMarksPlace = feed.editsOnly && !state.newest;
    const goesOn = page.next && page.next !== cursor && changes.length === page.changes.length && !onlyMarksPlace;
    const times = changes.map(({ changedAt }) => changedAt).sort();
    if (!state.stretches.includes(range)) {
      state.newest = [state.newest ?? BEGINNING, ...times].sort().at(-1);
      state.stretches.unshift(range);
    }
    Object.assign(range, { cursor: page.next, previous: cursor, reached: times[0] });
    if (!goesOn) {
      state.stretches.splice(state.stretches.indexOf(range), 1);
      open.shift();
    }
    store.atomically(() => {
      for (const change of changes) storeChange(store, feed, change, listener.now());
      store.setState(`feed:${feed.name}`, state);
    });
    listener.onPage();
  }
}
