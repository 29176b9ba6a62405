// An issue or pull request with all its comments, in one shape for every forge, the store and exports.
import { z } from 'zod';

export const time = z.iso.datetime({ offset: true }).transform((text) => new Date(text).toISOString());
export const commitHash = z.string().regex(/^[0-9a-f]{40,64}$/);

const comment = z.object({
  /** GitHub numbers three kinds of comment separately, so those on lines start with `r` and reviews with `v`. */
  id: z.string().regex(/^[rv]?\d{1,20}$/),
  /** Absent if the account is gone. A bot's name ends in `[bot]`. */
  author: z.string().optional(),
  body: z.string(),
  createdAt: time,
  updatedAt: time,
  /** A review's verdict, such as "approved". */
  verdict: z.string().optional(),
  /** The id of the first comment of its thread. */
  thread: z.string().optional(),
  /** The commented file, relative to the top of the repository. */
  path: z.string().optional(),
  line: z.int().optional(),
  /** The commented code, which ends with `line`. */
  code: z.string().optional(),
});

const pull = z.object({
  base: commitHash.optional(),
  head: commitHash.optional(),
  /** The merge or squash commit, or the last of a rebase. */
  mergeCommit: commitHash.optional(),
  squashCommit: commitHash.optional(),
  mergedAt: time.optional(),
  commits: z.array(z.object({ hash: commitHash, subject: z.string() })).optional(),
  paths: z.array(z.string()).optional(),
  /** The issues that the forge says it closes. */
  closes: z.array(z.int()).optional(),
});

export const discussion = z.object({
  kind: z.enum(['pr', 'issue']),
  number: z.int().positive(),
  title: z.string(),
  body: z.string(),
  author: z.string().optional(),
  state: z.enum(['open', 'closed', 'merged']),
  labels: z.array(z.string()),
  url: z.string(),
  createdAt: time,
  updatedAt: time,
  pull: pull.optional(),
  comments: z.array(comment),
});

/** What a model extracted from a discussion. */
export const digest = z.object({
  /** A hash of the text that the model saw. */
  source: z.string(),
  model: z.string(),
  summary: z.string().optional(),
  claims: z.array(
    z.object({
      kind: z.enum(['decision', 'reason', 'rejected', 'constraint']),
      statement: z.string(),
      ref: z.string(),
      quote: z.string().min(1),
    }),
  ),
});

/** The forge project whose discussions a store holds. `id` is the forge's id for it, which survives a rename. */
export const origin = z.object({
  kind: z.enum(['github', 'gitlab']),
  host: z.string(),
  path: z.string(),
  id: z.number(),
});

export type Discussion = z.output<typeof discussion>;
export type Comment = z.output<typeof comment>;
export type Digest = z.output<typeof digest>;
export type Claim = Digest['claims'][number];
export type Origin = z.output<typeof origin>;
export type Key = Pick<Discussion, 'kind' | 'number'>;

/** The opening text or one comment. A reference names a passage, and each quote comes from one. */
export interface Passage {
  ref: string;
  text: string;
  comment?: Comment;
}

export function refOf({ kind, number }: Key): string {
  return `${kind}:${number}`;
}

export function passagesOf(discussion: Discussion): Passage[] {
  return [
    { ref: refOf(discussion), text: `${discussion.title}\n\n${discussion.body}`.trimEnd() },
    ...discussion.comments.map((comment) => ({ ref: `comment:${comment.id}`, text: comment.body, comment })),
  ];
}

/** When it or any of its comments last changed. */
export function lastChange({ updatedAt, comments }: Discussion): string {
  return [updatedAt, ...comments.map((comment) => comment.updatedAt)].sort().at(-1) ?? updatedAt;
}

export function isSameOrigin(a: Origin, b: Origin): boolean {
  return a.kind === b.kind && a.host === b.host && a.id === b.id;
}

export function subjectOf(message: string): string {
  return message.split('\n', 1)[0]?.trim() ?? '';
}
