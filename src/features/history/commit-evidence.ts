// Scores and describes the commits behind some code. The one that gave the code its meaning ranks first, and those that
// only touched it rank last.

import { count } from '../../core/phrases.ts';
import { clip } from '../../core/text.ts';
import { coverage, type QueryWords } from '../../engine/search/prose.ts';
import { commitsByHash } from '../../platform/git/log.ts';
import { resolveCommit } from '../../platform/git/repository.ts';
import { hiddenPaths } from '../../platform/workspace/access.ts';
import type { Project } from '../../project/project.ts';
import type { AsOf } from './as-of.ts';
import { aboutOf, type Commit, givesReason, quoteOf, revertedBy, shownCommit, subjectOf } from './commits.ts';
import type { Candidate, Found } from './evidence.ts';
import type { Action, LineChange } from './lineage/follow.ts';
import { historyOf } from './lineage/lineage.ts';
import { announcesStyle, type Mechanical } from './lineage/mechanical.ts';
import { questionWords } from './question.ts';
import { type Subject, subjectLines } from './subject.ts';

const MECHANICAL: Record<Mechanical, string> = {
  reformatted: 'only reformatted it',
  moved: 'only moved it',
  renamed: 'only changed a name',
  commented: 'only changed a comment',
  tidied: 'only tidied it, by its message',
  listed: 'listed in .git-blame-ignore-revs',
};

const isMechanical = (action: Action): action is Mechanical => action in MECHANICAL;

function describeStep({ action, depth, lines }: LineChange, asked: number): string {
  const what = asked > 1 && lines > 0 ? `${lines} of ${count(asked, 'line')}` : 'it';
  // This describes only the lines asked about. The commit may have changed others, which have since been rewritten.
  if (isMechanical(action))
    return what === 'it' || lines >= asked ? MECHANICAL[action] : `in ${what}, ${MECHANICAL[action]}`;
  if (action === 'oldest') return 'the oldest commit in this clone; the real origin may be earlier';
  if (action === 'unexamined') return `last touched ${what}`;
  if (action === 'copied') return 'earlier, wrote a line like it';
  if (action === 'respaced')
    return `changed ${what === 'it' ? 'its indentation or spacing' : `the indentation or spacing of ${what}`}`;
  if (action === 'removed') return `removed ${count(lines, 'line')} here`;
  if (action === 'created' || action === 'touched') return action === 'created' ? 'created it' : 'a recent change';
  if (action === 'restored') return `a revert that restored ${what}`;
  return depth > 0 ? `earlier, ${action} ${what}` : `${action} ${what}`;
}

function stepScore({ action, depth, lines }: LineChange, commit: Commit, most: number): number {
  if (isMechanical(action)) return 0.05;
  if (action === 'created') return 1.05;
  if (action === 'touched' || action === 'copied' || action === 'respaced') return 0.2;
  const share = Math.sqrt(Math.min(1, lines / most));
  if (action === 'removed') return revertedBy(commit) === undefined ? 0.25 + 0.2 * share : 0.6;
  if (depth > 0) return (0.25 + 0.15 * share + (action === 'added' ? 0.05 : 0)) / (1 + (depth - 1) / 4);
  // A small fix that gives a reason is often more useful than a large commit that gives none.
  const worth = (givesReason(commit) ? 0.5 : 0.3) * (announcesStyle(commit.message) ? 0.4 : 1);
  return 0.5 + worth * (0.25 + 0.75 * share);
}

export function commitCandidate(
  commit: Commit,
  deeds: string,
  score: number,
  wanted: QueryWords,
  width: number,
): Candidate {
  const quote = quoteOf(commit, wanted, width);
  return {
    ref: commit.ref,
    quote,
    kind: 'commit',
    date: commit.date,
    time: commit.time,
    about: aboutOf(commit, deeds, quote),
    commit: commit.hash,
    score,
    explains: givesReason(commit),
  };
}

async function commitsOf(root: string, hashes: readonly string[], signal: AbortSignal): Promise<Commit[]> {
  return (await commitsByHash(root, [...new Set(hashes)], signal)).map(shownCommit);
}

export async function commitEvidence(
  project: Project,
  subject: Subject,
  moment: AsOf & { commit: string },
  asked: string | undefined,
  signal: AbortSignal,
): Promise<Found> {
  const { root, repository } = project;
  const { steps, lines, gaps } = await historyOf(project, subject, moment, signal);
  const question = questionWords(asked);
  const commits = await commitsOf(
    root,
    steps.map(({ commit }) => commit),
    signal,
  );
  const most = steps.reduce((max, step) => (isMechanical(step.action) ? max : Math.max(max, step.lines)), 1);
  const hidden = hiddenPaths(project);
  // Without a question, the code's own words choose which passage of a long message is quoted.
  const wanted = asked ? question : questionWords(subjectLines(subject).slice(0, 5).join('\n').slice(0, 1000));
  const prefix = repository?.prefix ?? '';
  const candidates = commits.map((commit): Candidate => {
    const own = steps.filter((step) => step.commit === commit.hash);
    const step = own.reduce((a, b) => (stepScore(b, commit, most) > stepScore(a, commit, most) ? b : a));
    const path = step.path.slice(prefix.length);
    const place = step.path.startsWith(prefix) && path !== subject.path && !hidden(path) ? ` in ${path}` : '';
    if (isMechanical(step.action)) {
      const quote = clip(subjectOf(commit), 100).replace(/…$/, '');
      const score = 0.05 + 0.6 * coverage(quote, question);
      return {
        ...commitCandidate(commit, describeStep(step, lines), score, [], 100),
        quote,
        mechanical: true,
        explains: false,
      };
    }
    const score = stepScore(step, commit, most) + coverage(commit.message.slice(0, 20_000), question);
    const candidate = commitCandidate(
      commit,
      describeStep(step, lines) + place,
      score,
      wanted,
      score >= 0.9 ? 600 : 280,
    );
    // An earlier version's reason is not the reason for the change that followed.
    return { ...candidate, explains: candidate.explains && step.depth === 0 };
  });

  for (const [index, revert] of [...commits.entries()]) {
    const named = revertedBy(revert);
    const hash = named && !candidates[index]?.mechanical && (await resolveCommit(root, named).catch(() => undefined));
    const [undone] = hash ? await commitsOf(root, [hash], signal) : [];
    if (!undone) continue;
    const known = candidates.find(({ commit }) => commit === undone.hash);
    // The revert left some of these lines in place, so the commit still explains them.
    if (known && steps.some(({ commit, depth }) => commit === undone.hash && depth === 0)) {
      known.about += `; reverted at least in part by ${revert.ref}`;
      continue;
    }
    const score =
      Math.min(0.48, (candidates[index]?.score ?? 0) - 0.01) + coverage(undone.message.slice(0, 20_000), question);
    const tried = commitCandidate(undone, `tried, then reverted by ${revert.ref}`, score, wanted, 280);
    if (known) Object.assign(known, tried, { outdated: true, explains: false });
    else candidates.push({ ...tried, outdated: true, explains: false });
  }
  return { candidates, commits, gaps };
}
