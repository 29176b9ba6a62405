// Detects issues that were deleted or moved, which no list of changes reports. An up-to-date store holds as many issues
// as the forge counts, unless some are gone. Only when the counts differ are all the numbers listed.
import type { Source } from '../../platform/forge/source.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';

/** If the forge gives no count, a list up to this long (five requests) is read on every sync. */
const MAX_WITHOUT_COUNT = 500;
/**
 * The state key for the difference in counts that the last listing left, such as from an issue that was both purged and
 * deleted.
 */
const SURPLUS = 'issue-surplus';

const isIssue = (ref: string): boolean => ref.startsWith('issue:');

/**
 * This only queues them, since a list can shift while it is read. Each is removed once the forge confirms that it is
 * gone.
 */
export async function queueMissingIssues(
  store: DiscussionStore,
  source: Source,
  total: number | undefined,
): Promise<void> {
  const refs = store.refs();
  const held = refs.filter(isIssue);
  const surplus = total === undefined ? undefined : held.length + store.purged().filter(isIssue).length - total;
  if (surplus === undefined ? refs.length > MAX_WITHOUT_COUNT : surplus === (store.state<number>(SURPLUS) ?? 0)) return;
  const listed = new Set((await source.issueNumbers()).map((number) => `issue:${number}`));
  const missing = held.filter((ref) => !listed.has(ref));
  store.atomically(() => {
    for (const ref of missing) store.queue(ref, store.freshness(ref)?.changedAt ?? '');
    if (surplus !== undefined) store.setState(SURPLUS, surplus - missing.length);
  });
}
