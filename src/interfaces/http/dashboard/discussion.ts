// An issue or pull request in its parts, so that the dashboard can show each comment on its own.
import type { Call } from '../../../core/call.ts';
import { type Comment, refOf } from '../../../core/discussion.ts';
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { groupBy } from '../../../core/group-by.ts';
import { parseRecordReference } from '../../../core/references.ts';
import { readDiscussion } from '../../../features/discussions/read.ts';
import { readStore } from '../../../features/discussions/store.ts';
import { belowRoot, viewOf } from '../../../features/discussions/view.ts';
import type { Project } from '../../../project/project.ts';

export interface DiscussionView {
  ref: string;
  /** The reference that was asked for, in its full form. For a comment it differs from `ref`. */
  asked: string;
  title: string;
  body: string;
  /** The lines of facts that `read` gives: author, state, merge commit and so on. */
  notes: string[];
  /** Each is a comment and its replies. `path` is relative to the root, and absent for a file outside it. */
  threads: Comment[][];
  gaps: Gap[];
}

/** The reference of a comment gives the whole discussion that holds it. */
export async function discussionView(project: Project, wanted: string, call: Call): Promise<DiscussionView> {
  const missing = new LoreError('not-found', `${wanted} is not a synced pull request, issue or comment.`);
  // `read` resolves short forms, and refuses what was purged or is withheld.
  const read = async (ref: string): Promise<{ ref: string; notes?: string[]; gaps: Gap[] }> => {
    const record = parseRecordReference(ref);
    const result = record && (await readDiscussion(project, record, call));
    if (!result?.items[0]) throw missing;
    return { ...result.items[0], gaps: result.gaps };
  };
  const asked = await read(wanted);
  const discussion = await readStore(project, (store) => viewOf(project, store)(store.parentOf(asked.ref) ?? ''));
  if (!discussion) throw missing;
  const { ref, notes = [], gaps } = asked.ref === refOf(discussion) ? asked : await read(refOf(discussion));
  const comments = discussion.comments.map((one) => ({ ...one, path: one.path && belowRoot(project, one.path) }));
  const threads = [...groupBy(comments, ({ id, thread = id }) => thread).values()];
  return { ref, asked: asked.ref, title: discussion.title, body: discussion.body, notes, threads, gaps };
}
