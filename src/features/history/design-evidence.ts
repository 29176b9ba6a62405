// The passages of design records that govern some code or answer a question.
import { spanReference } from '../../core/references.ts';
import { bestPassage, coverage } from '../../engine/search/prose.ts';
import { blame } from '../../platform/git/blame.ts';
import { git, recordsOf } from '../../platform/git/git.ts';
import { commitsByHash } from '../../platform/git/log.ts';
import { fileName } from '../../platform/workspace/paths.ts';
import type { Tree } from '../../platform/workspace/tree.ts';
import type { Project } from '../../project/project.ts';
import type { Commit } from './commits.ts';
import { type CodeInQuestion, cites, type Match, matchOf, textOf } from './design-match.ts';
import type { DesignText } from './design-records.ts';
import type { Candidate } from './evidence.ts';
import { questionWords } from './question.ts';

const MAX_RECORDS = 3;
const QUOTE_WIDTH = 400;
/**
 * A record on the same topic contains, on average, a third of the words of the question and of the rejected record's
 * title.
 */
const SAME_TOPIC = 0.33;

/** The one or two records that a commit wrote along with the code. */
async function recordsAddedBy(root: string, commits: readonly Commit[], signal: AbortSignal): Promise<string[]> {
  const args = ['diff-tree', '--stdin', '-r', '-z', '--name-only', '--no-commit-id', '--relative', '--diff-filter=A'];
  const added = await Promise.all(commits.map(({ hash }) => git(root, args, { input: `${hash}\n`, signal })));
  return added
    .map((output) => recordsOf(output).filter((path) => path.endsWith('.md')))
    .filter(({ length }) => length <= 2)
    .flat();
}

function statusOf({ path, status, successor, current }: DesignText): string {
  if (successor) return `SUPERSEDED by ${successor.path === path ? `"${successor.title}"` : successor.path}`;
  return current ? (status ?? '') : `${status?.toUpperCase()}, not in force`;
}

/**
 * Finds the accepted record on the same topic as a rejected one. A question often uses only the rejected record's
 * words.
 */
function acceptedInstead(
  rejected: DesignText,
  records: readonly DesignText[],
  { question }: CodeInQuestion,
): DesignText | undefined {
  if (rejected.status !== 'rejected' || question.length === 0) return undefined;
  const topic = questionWords(rejected.title.replace(/\badr\b|\d+/gi, ''));
  const shareIn = (text: string): number => (coverage(text, question) + coverage(text, topic)) / 2;
  return records
    .filter(({ current, status }) => current && status)
    .map((record) => ({ record, share: shareIn(record.lines.join('\n')), inTitle: shareIn(record.title) }))
    .filter(({ share }) => share >= SAME_TOPIC)
    .sort((a, b) => b.share + b.inTitle - a.share - a.inTitle)[0]?.record;
}

/** Records are compared by file name and title, since their folder may have moved. */
const isSame = (a: DesignText, b: DesignText): boolean => fileName(a.path) === fileName(b.path) && a.title === b.title;

/** A quote from an earlier version is cited at its current position, or else by the commit that wrote it. */
async function cite(
  project: Project,
  match: Match,
  quote: string,
  today: readonly DesignText[],
  past: string | undefined,
  signal: AbortSignal,
): Promise<{ ref: string; quote: string } | undefined> {
  const { path } = match.record;
  for (const record of past ? today.filter((other) => isSame(other, match.record)) : [match.record]) {
    const text = record.lines.join('\n');
    const at = text.indexOf(quote);
    const startLine = record.startLine + text.slice(0, at).split('\n').length - 1;
    if (at >= 0)
      return {
        ref: spanReference(record.path, { startLine, endLine: startLine + quote.split('\n').length - 1 }),
        quote,
      };
  }
  const { top = project.root, prefix = '' } = project.repository ?? {};
  const [written] = await blame(top, past ?? 'HEAD', prefix + path, [match.paragraph.line], {
    signal,
  });
  const [commit] = await commitsByHash(top, written ? [written.commit] : [], signal);
  const firstLine = bestPassage(match.paragraph.text.split('\n', 1)[0] ?? '', [], QUOTE_WIDTH);
  return commit && { ref: `commit:${commit.short}`, quote: firstLine };
}

/** `records` are those of `past`, if it is given, and `today` those of the work tree. */
export async function designEvidence(
  project: Project,
  { records, today, past }: { records: readonly DesignText[]; today: readonly DesignText[]; past?: Tree },
  concern: CodeInQuestion,
  signal: AbortSignal,
): Promise<Candidate[]> {
  const citing = [concern.code, ...concern.commits.map(({ message }) => message)].join('\n');
  const written = await recordsAddedBy(project.root, concern.commits, signal);
  const link = (record: DesignText): number =>
    cites(citing, record) ? 1 : record.status && written.includes(record.path) ? 0.8 : 0;
  const matches = records
    .flatMap((record) => matchOf(record, concern, link(record)) ?? [])
    .sort((a, b) => b.score - a.score);
  const chosen = matches.filter(({ score }) => score >= 0.6 * (matches[0]?.score ?? 0)).slice(0, MAX_RECORDS);
  // The record that replaces a match applies even if it never names the code. The loop also visits what it appends.
  for (const { record, score } of chosen) {
    const successor = record.successor ?? acceptedInstead(record, records, concern);
    const known = chosen.find((other) => other.record === successor);
    const match = successor && !known && matchOf(successor, concern, 1);
    if (match) chosen.push({ ...match, score });
    else if (known) known.score = Math.max(known.score, score);
  }
  const candidates: Candidate[] = [];
  for (const match of chosen) {
    const { record, paragraph, score } = match;
    const cited = await cite(
      project,
      match,
      bestPassage(textOf(record, paragraph), concern.question, QUOTE_WIDTH),
      today,
      past?.commit,
      signal,
    );
    const now = past && today.find((other) => isSame(other, record));
    const since = record.current && now && !now.current ? `since then ${statusOf(now)}` : '';
    const about = [`design record "${record.title}"`, record.date, statusOf(record), since].filter(Boolean).join(', ');
    // The reason for rejecting something still holds; the reason for a superseded choice does not.
    const holds = record.current || record.status === 'rejected';
    const ranking = { score: score * (record.current ? 1 : holds ? 0.9 : 0.5), explains: holds && score > 0.4 };
    if (cited)
      candidates.push({
        ...cited,
        kind: 'design',
        date: record.date,
        about,
        ...ranking,
        ...(!record.current && { outdated: true }),
      });
  }
  return candidates;
}
