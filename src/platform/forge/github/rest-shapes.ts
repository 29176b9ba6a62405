// The parts of GitHub's REST replies that are used, and their conversion to discussions.
import { z } from 'zod';
import { type Comment, commitHash, type Discussion, time } from '../../../core/discussion.ts';
import { codeInHunk } from '../commented-code.ts';

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');
/** A deleted account is null, or `{}` in some replies. */
const user = z
  .object({ login: z.string().optional() })
  .nullish()
  .transform((account) => account?.login);

export const issueRow = z.object({
  number: z.int(),
  title: z.string(),
  body: text,
  user,
  state: z.enum(['open', 'closed']),
  labels: z.array(z.union([z.string(), z.object({ name: text }).transform(({ name }) => name)])).default([]),
  html_url: z.string(),
  created_at: time,
  updated_at: time,
  comments: z.int().optional(),
  pull_request: z.unknown().optional(),
});

export const pullRow = issueRow.extend({
  base: z.object({ sha: commitHash }),
  head: z.object({ sha: commitHash }),
  merged_at: time.nullish(),
  merge_commit_sha: commitHash.nullish().catch(undefined),
});

export const commentRow = z.object({ id: z.int(), body: text, user, created_at: time, updated_at: time });

export const lineCommentRow = commentRow.extend({
  path: z.string(),
  diff_hunk: text,
  in_reply_to_id: z.int().nullish(),
  original_line: z.int().nullish(),
  original_start_line: z.int().nullish(),
});

export const reviewRow = z.object({ id: z.int(), body: text, user, state: z.string(), submitted_at: time.nullish() });
export const commitRow = z.object({ sha: commitHash, commit: z.object({ message: z.string() }) });

export function issueOf(row: z.output<typeof issueRow>): Discussion {
  const { number, title, body, user: author, state, labels } = row;
  const dates = { createdAt: row.created_at, updatedAt: row.updated_at };
  return { kind: 'issue', number, title, body, author, state, labels, url: row.html_url, ...dates, comments: [] };
}

export function pullOf(row: z.output<typeof pullRow>): Discussion {
  // Before a merge, `merge_commit_sha` names a trial merge that is on no branch.
  const merged = row.merged_at && { mergedAt: row.merged_at, mergeCommit: row.merge_commit_sha ?? undefined };
  const pull = { base: row.base.sha, head: row.head.sha, ...merged };
  return { ...issueOf(row), kind: 'pr', state: merged ? 'merged' : row.state, pull };
}

export function commentOf(row: z.output<typeof commentRow>): Comment {
  return { id: `${row.id}`, author: row.user, body: row.body, createdAt: row.created_at, updatedAt: row.updated_at };
}

export function placeOf(path: string, hunk: string, line?: number | null, first?: number | null): Partial<Comment> {
  const code = codeInHunk(hunk, line && first ? line - first + 1 : 1);
  return { path, line: line ?? undefined, code: code || undefined };
}

export function lineCommentOf(row: z.output<typeof lineCommentRow>): Comment {
  const place = placeOf(row.path, row.diff_hunk, row.original_line, row.original_start_line);
  return { ...commentOf(row), id: `r${row.id}`, thread: `r${row.in_reply_to_id ?? row.id}`, ...place };
}

/**
 * Skips drafts, which are private to their author, and reviews with no text or verdict, which only group line comments.
 */
export function reviewsOf({ id, body, user: author, state, submitted_at: at }: z.output<typeof reviewRow>): Comment[] {
  if (!at || (!body && state === 'COMMENTED')) return [];
  const verdict = state.toLowerCase().replaceAll('_', ' ');
  return [{ id: `v${id}`, author, body, verdict, createdAt: at, updatedAt: at }];
}
