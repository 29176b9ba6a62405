// Stored discussions as a project may show them, and the facts that go above a quote.

import { type Claim, type Discussion, type Passage, passagesOf, refOf } from '../../core/discussion.ts';
import { clip } from '../../core/text.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';
import { hiddenPaths } from '../../platform/workspace/access.ts';
import type { Project } from '../../project/project.ts';

export type View = (ref: string) => Discussion | undefined;

/** Converts a path relative to the repository's top into one relative to the root. Undefined if it is outside. */
export function belowRoot({ repository }: Project, path: string): string | undefined {
  const prefix = repository?.prefix ?? '';
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}

/** A review comment quotes and rewrites the code that it is on, so it is hidden with that file. */
export function viewOf(project: Project, store: DiscussionStore): View {
  const { repository } = project;
  const inRoot = hiddenPaths(project);
  const atTop = repository?.prefix ? hiddenPaths({ root: repository.top, repository: undefined }) : inRoot;
  const isShown = (path: string): boolean => !atTop(path) && !inRoot(belowRoot(project, path) ?? '');
  return (ref) => {
    const discussion = store.get(ref);
    return discussion && { ...discussion, comments: discussion.comments.filter(({ path }) => !path || isShown(path)) };
  };
}

export function verbatim(claims: readonly Claim[], discussion: Discussion): Claim[] {
  const texts = new Map(passagesOf(discussion).map(({ ref, text }) => [ref, text]));
  return claims.filter(({ ref, quote }) => texts.get(ref)?.includes(quote));
}

/** The stored claims whose quotes appear in the text that may currently be shown. */
export function claimsOf(store: DiscussionStore, discussion: Discussion): Claim[] {
  return verbatim(store.digest(refOf(discussion))?.claims ?? [], discussion);
}

/** Quotes someone's text within a line, so that it can neither close the quotation marks nor end the line. */
export function inline(text: string, width: number): string {
  return JSON.stringify(clip(text.replace(/\s+/g, ' '), width));
}

export function aboutOf(discussion: Discussion, { comment }: Pick<Passage, 'comment'>): string {
  const { author = 'a deleted account' } = comment ?? discussion;
  const by = `${dateOf(discussion, { comment })} ${author}`;
  const state = discussion.kind === 'pr' && discussion.state === 'closed' ? 'closed unmerged' : discussion.state;
  if (!comment) return `${by}, ${state}: ${inline(discussion.title, 80)}`;
  const place = comment.path && `review of ${comment.path}${comment.line ? `:${comment.line}` : ''}`;
  const what = place ?? (comment.verdict && `review (${comment.verdict})`);
  return `${by}, ${what ? `${what} ` : ''}in ${refOf(discussion)} (${state})`;
}

export function isByBot(discussion: Discussion, { comment }: Passage): boolean {
  return (comment ?? discussion).author?.endsWith('[bot]') ?? false;
}

/** A merged pull request counts from its merge. */
export function dateOf(discussion: Discussion, { comment }: Pick<Passage, 'comment'>): string {
  return (comment?.createdAt ?? discussion.pull?.mergedAt ?? discussion.createdAt).slice(0, 10);
}
