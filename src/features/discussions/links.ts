// Finds the pull request behind a commit, however it was merged, and the issues that a text closes.
import { type Discussion, type Origin, subjectOf } from '../../core/discussion.ts';
import { tryGit } from '../../platform/git/git.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';
import { termsOf } from './quote.ts';
import type { View } from './view.ts';

export interface LinkedCommit {
  hash: string;
  message: string;
}

const CLOSING =
  /\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)):? +(?:#|GH-|([\w./-]{1,200})#|https?:\/\/[^/\s]+\/([\w./-]{1,200}?)(?:\/-)?\/issues\/)(\d{1,9})\b/gi;
const NAMED_PULL = /^Merge pull request #(\d+)|^[^\n]*\([#!](\d+)\) *(?:\n|$)|\nSee merge request [\w./-]*!(\d+)/;

/** Only issues of this project count, and none in a template's comment. */
export function issuesClosedBy(text: string, origin: Origin | undefined): number[] {
  return Array.from(text.replace(/<!--[\s\S]*?(?:-->|$)/g, '').matchAll(CLOSING)).flatMap(([, short, long, number]) => {
    const path = short ?? long;
    return !path || path.toLowerCase() === origin?.path.toLowerCase() ? Number(number) : [];
  });
}

/** A rebase creates new hashes, and the forge reports only the last. The others are its direct ancestors. */
async function wasRebased(root: string, { pull }: Discussion, hash: string, signal: AbortSignal): Promise<boolean> {
  if (!pull?.mergeCommit || !pull.commits) return false;
  const args = ['log', '--first-parent', `-${pull.commits.length}`, '--format=%H %s', pull.mergeCommit, '--'];
  const lines = (await tryGit(root, args, { signal })).stdout.toString().split('\n');
  const position = lines.findIndex((line) => line.startsWith(hash));
  const isOwn = (line: string): boolean =>
    pull.commits?.some(({ subject }) => line.slice(line.indexOf(' ') + 1).startsWith(subject)) ?? false;
  return position >= 0 && lines.slice(0, position + 1).every(isOwn);
}

export async function pullRequestOf(
  root: string,
  store: DiscussionStore,
  view: View,
  { hash, message }: LinkedCommit,
  signal: AbortSignal,
): Promise<Discussion | undefined> {
  // A commit also appears in later pull requests between branches. Its own is the first that was merged.
  const earliestFirst = (refs: string[]): Discussion[] =>
    refs
      .flatMap((ref) => view(ref) ?? [])
      .sort((a, b) => (a.pull?.mergedAt ?? 'z').localeCompare(b.pull?.mergedAt ?? 'z') || a.number - b.number);
  const holding = earliestFirst(store.linked('commit', hash));
  if (holding[0]?.state === 'merged') return holding[0];

  const [, merged, squashed, seen] = NAMED_PULL.exec(message) ?? [];
  const named = view(`pr:${merged ?? squashed ?? seen}`);
  // History imported from another repository has its own numbers, so the title's words must match too.
  const said = termsOf(message);
  if (named?.state === 'merged' && [...termsOf(named.title)].some((term) => said.has(term))) return named;

  for (const candidate of earliestFirst(store.linked('subject', subjectOf(message))).slice(0, 20))
    if (await wasRebased(root, candidate, hash, signal)) return candidate;
  // An unmerged pull request with a wrong base lists many commits that are not its own.
  return holding.find(({ pull }) => (pull?.commits?.length ?? 0) <= 30);
}
