// Answers `why` with quotes from commits, their discussions and design records, ranked together.
// subject.ts resolves the target and as-of.ts the date. lineage/ follows the lines back past reformats and moves. The
// *-evidence.ts files turn commits, design records and a question's matches into scored candidates.
// The folder also serves the `git` operation (git-views.ts) and search in commit messages (search.ts).

import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { pageOf } from '../../core/pages.ts';
import { parseCodeReference, parseRecordReference } from '../../core/references.ts';
import { clip } from '../../core/text.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import { confine } from '../../platform/workspace/paths.ts';
import type { Tree } from '../../platform/workspace/tree.ts';
import type { Project } from '../../project/project.ts';
import { type DiscussionEvidence, discussionEvidence } from '../discussions/evidence.ts';
import { type AsOf, resolveAsOf } from './as-of.ts';
import { noHistory } from './checkout.ts';
import { commitCandidate, commitEvidence } from './commit-evidence.ts';
import { commitNamed } from './commits.ts';
import { designEvidence } from './design-evidence.ts';
import { designTexts } from './design-records.ts';
import type { Candidate, Found, WhyRequest, WhyResult } from './evidence.ts';
import { questionWords } from './question.ts';
import { lineAskedAbout, questionEvidence } from './question-evidence.ts';
import { namesOf, onlyLineOf, type Subject, subjectLines, subjectsOf } from './subject.ts';

const DEFAULT_LIMIT = 20;
const LEADING_COMMITS = 4;
/** If a commit scores this much for the question alone, it answers it, and the code need not be searched. */
const SUFFICIENT_SCORE = 0.8;

/** On the command line, a question without a target arrives in the target's position. */
function isQuestion(root: string, target: string): boolean {
  if (!/\s/.test(target) || /\.\w+#|\/[^/]*\.\w+$/.test(target)) return false;
  return !parseCodeReference(target).span && !confine(root, target.slice(0, 200)).exists;
}

async function gatherCommits(
  project: Project,
  { target, question }: WhyRequest,
  moment: AsOf,
  past: Tree | undefined,
  call: Call,
): Promise<{ subjects: Subject[]; found: Found[] }> {
  const record = target ? parseRecordReference(target) : undefined;
  if (record) {
    if (record.kind !== 'commit')
      throw new LoreError('invalid-input', `why explains code and commits. Open ${target} with read.`);
    const commit = await commitNamed(project.root, record.id, call.signal);
    const candidates = [commitCandidate(commit, '', 1, questionWords(question), 1000)];
    return { subjects: [], found: [{ candidates, commits: [commit], gaps: [] }] };
  }
  const subjects = target ? await subjectsOf(project, target, call, past) : [];
  const { commit } = moment;
  if (!commit) return { subjects, found: [] };
  const behind = (subject: Subject): Promise<Found> =>
    commitEvidence(project, subject, { ...moment, commit }, question, call.signal);
  const asked = question ? [questionEvidence(project, subjects[0], commit, question, call)] : [];
  const found = await Promise.all([...subjects.map(behind), ...asked]);
  const isAnswered = found[0]?.candidates.some(({ score }) => score >= SUFFICIENT_SCORE);
  if (target || !question || past || isAnswered) return { subjects, found };
  const { line, gaps } = await lineAskedAbout(project, question, call);
  const [guessed] = line ? await subjectsOf(project, line, call) : [];
  if (!guessed) return { subjects, found: [...found, { candidates: [], commits: [], gaps: [...gaps] }] };
  // The line is only a guess, so a commit that answers the question directly may rank higher.
  const own = await behind(guessed);
  const candidates = own.candidates.map((candidate) => ({
    ...candidate,
    score: Math.min(0.75, candidate.score * 0.75),
  }));
  return { subjects: [guessed], found: [{ ...own, candidates }, ...found] };
}

/**
 * Keeps each reference once, with its first description and its best score. Among equal commits the latest comes first.
 */
function ranked(candidates: readonly Candidate[]): Candidate[] {
  const byRef = new Map<string, Candidate>();
  for (const candidate of candidates) {
    const key = candidate.kind + candidate.ref;
    const known = byRef.get(key);
    byRef.set(
      key,
      known ? { ...known, score: known.mechanical ? known.score : Math.max(known.score, candidate.score) } : candidate,
    );
  }
  return [...byRef.values()].sort((a, b) => b.score - a.score || (b.time ?? 0) - (a.time ?? 0));
}

/** A discussion ranks just below the commit through which it was found. */
function discussionCandidate(
  { score, ...evidence }: DiscussionEvidence,
  leading: readonly Candidate[],
  loose: number,
): Candidate {
  const lead = leading.find(({ commit }) => commit === evidence.commit);
  return {
    ...evidence,
    about: lead ? `${evidence.about}, behind ${lead.ref}` : evidence.about,
    kind: 'discussion',
    score: lead ? lead.score * (0.8 + 0.19 * score) : loose * score,
    explains: evidence.quote.split(/\s+/).length > 8,
  };
}

function reasonGap(candidates: readonly Candidate[]): Gap[] {
  if (candidates.length === 0 || candidates.some(({ explains }) => explains)) return [];
  return [{ code: 'no-reason', message: 'No reason is recorded beyond what is quoted. Any other would be a guess.' }];
}

export async function explain(project: Project, given: WhyRequest, call: Call): Promise<WhyResult> {
  const asks = given.target && isQuestion(project.root, given.target);
  const request = asks
    ? { ...given, target: undefined, question: `${given.target} ${given.question ?? ''}`.trim() }
    : given;
  const { target, question, asOf } = request;
  if (!target && !question)
    throw new LoreError('invalid-input', 'Give a target such as src/cache.ts:10, a question, or both.');
  const moment = await resolveAsOf(project, asOf, call.signal);
  const past = moment.until && moment.commit ? await treeAt(project, moment.commit) : undefined;
  const isTooEarly = moment.until && !past;

  const [today, { subjects, found }] = await Promise.all([
    designTexts(project),
    gatherCommits(project, request, moment, past, call),
  ]);
  const fromCommits = ranked(found.flatMap(({ candidates }) => candidates));
  const known = new Map(found.flatMap(({ commits }) => commits).map((commit) => [commit.hash, commit]));
  const leading = fromCommits.filter(({ mechanical }) => !mechanical).slice(0, LEADING_COMMITS);
  const commits = leading.flatMap(({ commit = '' }) => known.get(commit) ?? []);

  const fromDesign = async (): Promise<Candidate[]> => {
    const records = past ? await designTexts(project, past) : isTooEarly ? [] : today;
    if (records.length === 0) return [];
    const concern = {
      paths: subjects.map(({ path }) => path),
      names: (await Promise.all(subjects.map((subject) => namesOf(project, subject)))).flat(),
      commits: commits.slice(0, 2),
      code: subjects.flatMap((subject) => subjectLines(subject, 5)).join('\n'),
      question: questionWords(question),
    };
    const candidates = await designEvidence(project, { records, today, past }, concern, call.signal);
    // The commit comes first, unless a question favours other evidence.
    const scale = question ? 1 : Math.min(1, leading[0]?.score ?? 1);
    return candidates.map((candidate) => ({ ...candidate, score: candidate.score * scale }));
  };
  const lines = subjects.flatMap((subject) => subjectLines(subject));
  const [design, discussed] = await Promise.all([
    fromDesign(),
    discussionEvidence(project, { commits, path: subjects[0]?.path, lines, question, asOf: moment.until }, call),
  ]);
  const fromDiscussions = discussed.evidence.map((evidence) =>
    discussionCandidate(evidence, leading, target ? 0.6 : 1),
  );
  const all = ranked([...fromCommits, ...fromDiscussions, ...design]);

  const early = { code: 'not-yet', message: `This clone has no commit as early as ${asOf}. Give a later asOf.` };
  const gaps = [
    ...reasonGap(all),
    ...(moment.commit ? [] : [isTooEarly && project.repository ? early : noHistory(project)]),
    ...found.flatMap((part) => part.gaps),
    ...discussed.gaps,
  ];
  const { items, ...page } = pageOf(all, request.cursor, request.limit ?? DEFAULT_LIMIT);
  return {
    subjects: await Promise.all(
      subjects.map(async (subject) => {
        const text = await onlyLineOf(project, subject, past, call.signal);
        return { ref: subject.ref, ...(text && { text: clip(text.trim(), 160) }) };
      }),
    ),
    ...(past && { asOf: `commit:${moment.commit?.slice(0, 10)}` }),
    evidence: items.map(({ score: _score, explains: _explains, time: _time, ...evidence }) => evidence),
    ...page,
    gaps: [...new Map(gaps.map((gap) => [gap.message, gap])).values()],
  };
}
