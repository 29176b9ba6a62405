// Notices issues that were deleted or moved, of which no list of changes tells. Once the store is up to date, it holds
// as many issues as the forge counts, unless some have gone. Only then are all their numbers listed.
import type { Source } from '../../platform/forge/source.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';

/** Where the forge gives no count, the list is read each time if it is this short: five requests. */
const MOST_WITHOUT_COUNT = 500;
/** The state key of the difference that the last listing left, as from an issue that was both purged and deleted. */
const SURPLUS = 'issue-surplus';

const isIssue = (ref: string): boolean => ref.startsWith('issue:');

/** It only queues them. Each is removed once the forge has answered that it is gone, since a list can shift while it is read. */
export async function queueMissingIssues(
  store: DiscussionStore,
  source: Source,
  total: number | undefined,
): Promise<void> {
  const refs = store.refs();
  const held = refs.filter(isIssue);
  const surplus = total === undefined ? undefined : held.length + store.purged().filter(isIssue).length - total;
  if (surplus === undefined ? refs.length > MOST_WITHOUT_COUNT : surplus === (store.state<number>(SURPLUS) ?? 0))
    return;
  const listed = new Set((await source.issueNumbers()).map((number) => `issue:${number}`));
  const missing = held.filter((ref) => !listed.has(ref));
  store.atomically(() => {
    for (const ref of missing) store.queue(ref, store.freshness(ref)?.changedAt ?? '');
    if (surplus !== undefined) store.setState(SURPLUS, surplus - missing.length);
  });
}
