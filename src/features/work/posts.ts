// Posts at most once. A write that failed may still have arrived, so each is first looked for on the forge.
import { join } from 'node:path';
import type { Note, Ticket, Tracker, TrackerReads } from '../../platform/forge/tracker.ts';
import { withLock } from '../../platform/store/lock.ts';
import { dataFolder } from '../../project/data-folder.ts';
import type { Project } from '../../project/project.ts';
import { isOurs } from './forge.ts';
import { type Origin, readTrace, type Trace, withFooter } from './post-text.ts';

/** The last of these posts that has a matching trace and a trusted author. */
export async function lastTraced<Post extends Pick<Note, 'author' | 'body'>>(
  tracker: TrackerReads,
  posts: readonly Post[],
  matches: (trace: Trace) => boolean,
): Promise<{ post: Post; trace: Trace } | undefined> {
  for (const post of posts.toReversed()) {
    const { trace } = readTrace(post.body);
    if (trace && matches(trace) && (await isOurs(tracker, post.author))) return { post, trace };
  }
  return undefined;
}

/**
 * A status or a score may legitimately return to an earlier value, so only the latest of its type counts as a repeat.
 */
const RECURRING = new Set(['status', 'score']);

export async function commentOnce(
  tracker: Tracker,
  { kind, number }: Ticket,
  text: string,
  trace: Trace,
  origin: Origin,
): Promise<{ comment: number; repeated: boolean }> {
  const earlier = await lastTraced(tracker, await tracker.comments(kind, number), ({ type, key }) =>
    RECURRING.has(trace.type) ? type === trace.type : key === trace.key,
  );
  if (earlier?.trace.key === trace.key) return { comment: earlier.post.id, repeated: true };
  return { comment: (await tracker.comment(number, withFooter(text, trace, origin))).id, repeated: false };
}

/** Without the lock, two concurrent calls would both find nothing, and both post. */
export async function withTrackerLock<Result>(
  project: Project,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  return withLock(join(await dataFolder(project), 'tracker.lock'), work, signal);
}
