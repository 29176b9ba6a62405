// Usability scores. They are comments on one issue, so that the whole team sees the same last score.
import type { Note, Ticket, Tracker } from '../../platform/forge/tracker.ts';
import { isOurs } from './forge.ts';
import { SCORE_LABEL } from './labels.ts';
import { lastTraced } from './posts.ts';

export async function scoreIssues(tracker: Tracker): Promise<Ticket[]> {
  const found: Ticket[] = [];
  for (const issue of await tracker.labelled(SCORE_LABEL)) if (await isOurs(tracker, issue.author)) found.push(issue);
  return found;
}

export async function lastScore(tracker: Tracker): Promise<{ score: number; date: string } | undefined> {
  const notes: Note[] = [];
  // Whoever opened the issue may have left since, so only each comment's author is checked.
  for (const { number } of await tracker.labelled(SCORE_LABEL))
    notes.push(...(await tracker.comments('issue', number)));
  notes.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  const last = await lastTraced(tracker, notes, ({ type }) => type === 'score');
  return last && { score: Number(last.trace.value), date: last.post.createdAt.slice(0, 10) };
}
