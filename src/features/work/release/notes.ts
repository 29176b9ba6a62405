// Release notes: the issues that were closed as done since the last release, or else the commits.
import { clip } from '../../../core/text.ts';
import type { Ticket, Tracker } from '../../../platform/forge/tracker.ts';
import { logCommits } from '../../../platform/git/log.ts';
import { isBug, isFeature, isNotATask } from '../labels.ts';
import { postableLine } from '../post-text.ts';
import { lastTraced } from '../posts.ts';
import type { Tag } from './refs.ts';

const MAX_LINES = 100;
/** A first release may follow thousands, and on GitLab each costs a request. */
const MAX_ISSUES = 300;

/** A title is someone else's text, so it is escaped to keep it from linking, embedding or mentioning anything. */
const asText = (title: string): string =>
  postableLine(clip(title, 250).replace(/[\\`*_[\]<>]/g, '\\$&')).replace(/@(?=\w)/g, '@&#8203;');

async function wasDone(tracker: Tracker, issue: Ticket): Promise<boolean> {
  if (isNotATask(issue)) return false;
  if (issue.dropped !== undefined) return !issue.dropped;
  const said = await lastTraced(
    tracker,
    await tracker.comments('issue', issue.number),
    ({ type }) => type === 'close-reason',
  );
  return (said?.trace.value ?? 'fixed') === 'fixed';
}

function listed(heading: string, lines: readonly string[]): string[] {
  const more = lines.length > MAX_LINES ? [`and ${lines.length - MAX_LINES} more`] : [];
  const shown = [...lines.slice(0, MAX_LINES), ...more].map((line) => `- ${line}`);
  return lines.length > 0 ? [`## ${heading}\n\n${shown.join('\n')}`] : [];
}

export async function writeNotes(
  root: string,
  tracker: Tracker | undefined,
  last: Tag | undefined,
  range: string,
): Promise<{ notes: string; until: string; hasFeature: boolean }> {
  const since = last?.until ?? new Date(0).toISOString();
  const timeOf = ({ closedAt = since }: Ticket): number => Date.parse(closedAt);
  const closed = ((await tracker?.closedIssues(last?.until)) ?? []).filter(
    (issue) => timeOf(issue) > Date.parse(since),
  );
  // By the forge's clock, so that each issue is in exactly one release.
  const until = new Date(
    closed.reduce((time, issue) => Math.max(time, timeOf(issue)), Date.parse(since)),
  ).toISOString();
  const done: Ticket[] = [];
  const latest = closed.toSorted((a, b) => timeOf(a) - timeOf(b)).slice(-MAX_ISSUES);
  for (const issue of latest) if (tracker && (await wasDone(tracker, issue))) done.push(issue);
  if (done.length === 0) {
    const commits = await logCommits(root, ['--no-merges', '--reverse', range, '--'], {});
    const subjects = commits.map(({ message }) => message.split('\n', 1)[0] ?? '');
    const notes = listed('Changes', subjects.map(asText)).join() || 'No changes are listed.';
    return { notes, until, hasFeature: subjects.some((subject) => /^feat\b/.test(subject)) };
  }
  const headingOf = (issue: Ticket): string =>
    isBug(issue) ? 'Fixes' : isFeature(issue) ? 'Features' : 'Other changes';
  // A bug's title describes the fault, so alone it would read as what the release does.
  const lineOf = (issue: Ticket): string => `${isBug(issue) ? 'Fixed: ' : ''}${asText(issue.title)} (#${issue.number})`;
  const sections = ['Features', 'Fixes', 'Other changes'].flatMap((heading) =>
    listed(heading, done.filter((issue) => headingOf(issue) === heading).map(lineOf)),
  );
  if (closed.length > latest.length) sections.push(`${closed.length - latest.length} earlier issues are not listed.`);
  return { notes: sections.join('\n\n'), until, hasFeature: done.some((issue) => headingOf(issue) === 'Features') };
}
