// Commits as answers show them: masked, with a reference, and with the part of the message worth quoting.
import { LoreError } from '../../core/errors.ts';
import { clip } from '../../core/text.ts';
import { bestPassage, coverage, type QueryWords } from '../../engine/search/prose.ts';
import { commitsByHash, type LoggedCommit } from '../../platform/git/log.ts';
import { resolveCommit } from '../../platform/git/repository.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { personName } from './people.ts';

export interface Commit extends LoggedCommit {
  ref: string;
}

const TRAILER = /^(?:[\w-]+-(?:by|id|on|to)|cc): |^\(cherry picked from|^-{3,}$|^#? ?Conflicts:/im;
const REVERTED_HASH = /\breverts? (?:commit )?([0-9a-f]{7,64})\b/i;
const REASON =
  /\b(?:because|since|so that|otherwise|in order to|avoids?|prevents?|due to|caus(?:e[sd]?|ing)|work ?around|needed|required|expects?)\b/i;

export function shownCommit(commit: LoggedCommit): Commit {
  return {
    ...commit,
    ref: `commit:${commit.short}`,
    author: personName(commit.author),
    message: maskSecrets(commit.message),
  };
}

export async function commitNamed(root: string, revision: string, signal: AbortSignal): Promise<Commit> {
  const [logged] = await commitsByHash(root, [await resolveCommit(root, revision)], signal);
  if (!logged) throw new LoreError('bad-revision', `There is no commit "${revision}". Fetch it.`);
  return shownCommit(logged);
}

/** The line above a quote. It includes the commit's subject if the quote does not. */
export function aboutOf(commit: Commit, action: string, quote: string): string {
  const subject = !commit.message.startsWith(quote) && `"${clip(subjectOf(commit), 80)}"`;
  return [`${commit.date} ${commit.author}`, action, subject].filter(Boolean).join(', ');
}

export function subjectOf({ message }: Pick<Commit, 'message'>): string {
  return message.split('\n', 1)[0] ?? '';
}

function withoutTrailers(message: string): string {
  const subject = subjectOf({ message });
  const end = message.slice(subject.length).search(TRAILER);
  return end < 0 ? message : message.slice(0, subject.length + end).trimEnd();
}

/** A verbatim quote: the start of the message, or the passage with most of the wanted words. */
export function quoteOf({ message }: Commit, wanted: QueryWords, width: number): string {
  const text = withoutTrailers(message);
  const [subject = '', ...body] = text.slice(0, 20_000).split(/\n+/);
  // A squashed branch lists the subjects of its commits. They are quoted only if they contain wanted words.
  const isList = body.every((line) => line.startsWith('* ')) && !REASON.test(text.slice(subject.length));
  const adds = !isList || coverage(text.slice(0, 20_000), wanted) > 1.3 * coverage(subject, wanted);
  return bestPassage(adds ? text : subject, wanted, width);
}

/** Whether the message says more than what was done. A squashed list of subjects does not. */
export function givesReason({ message }: Commit): boolean {
  const [, ...body] = withoutTrailers(message.slice(0, 20_000)).split('\n');
  const prose = body.filter((line) => !/^\* |^This reverts commit/.test(line)).join(' ');
  return REASON.test(message) || prose.trim().split(/\s+/).length >= 6;
}

/**
 * The hash, perhaps shortened, of the commit that this one reverts. Empty if the revert names no commit, and undefined
 * if it is not a revert.
 */
export function revertedBy({ message }: Pick<Commit, 'message'>): string | undefined {
  if (/^(?:\w+(?:\([^)\n]{0,40}\))?: )?revert\b/i.test(message)) return REVERTED_HASH.exec(message)?.[1] ?? '';
  // A squashed branch lists the messages of its commits. A revert among them undid only a part of the branch.
  const listed = message.search(/\n[ \t]*(?:[*-] +revert\b|revert ")|\n\n\* [^\n]*\n\nThis reverts/i);
  return REVERTED_HASH.exec(listed < 0 ? message : message.slice(0, listed))?.[1];
}
