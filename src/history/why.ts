// Answers `why`: gathers commits, the discussions behind them and design records, and ranks them as one story.
import type { Call } from '../core/call.ts';
import { LoreError } from '../core/errors.ts';
import type { Gap } from '../core/gaps.ts';
import { pageOf } from '../core/pages.ts';
import { clip } from '../core/text.ts';
import { discussionEvidence } from '../discussions/evidence.ts';
import { logCommits } from '../git/log.ts';
import type { Project } from '../project/project.ts';
import { treeAt } from '../workspace/commit-tree.ts';
import { confine } from '../workspace/paths.ts';
import { noHistory } from './checkout.ts';
import { commitCandidate, commitEvidence } from './commit-evidence.ts';
import { type Commit, revertedBy, shownCommit } from './commits.ts';
import { designEvidence } from './design-evidence.ts';
import { designTexts } from './design-records.ts';
import type { Candidate, Found, WhyRequest, WhyResult } from './evidence.ts';
import { traceOf } from './lineage/trace.ts';
import { type Moment, momentOf } from './moment.ts';
import { wantedBy } from './relevance.ts';
import { commitsAbout, rankCommits } from './search.ts';
import { namesOf, type Subject, subjectsOf } from './subject.ts';

type Commits = Found & { commits: Commit[] };

const DEFAULT_LIMIT = 20;
const LEADING_COMMITS = 4;

function linesOf({ file, span }: Subject, above = 0): string[] {
  return (span && file?.source.lines.slice(Math.max(0, span.startLine - 1 - above), span.endLine)) || [];
}

async function behindSubject(
  project: Project,
  subject: Subject,
  moment: Moment,
  question: string | undefined,
  call: Call,
): Promise<Commits> {
  const { commit } = moment;
  if (!commit || !project.repository) return { candidates: [], commits: [], gaps: [] };
  const trace = await traceOf(project, project.repository, subject, { ...moment, commit }, call.signal);
  const wanted = {
    question: wantedBy(question),
    code: wantedBy(linesOf(subject).slice(0, 5).join('\n').slice(0, 1000)),
  };
  const found = await commitEvidence(project, subject, trace, wanted, call.signal);
  return { ...found, gaps: trace.gaps };
}

/** Commits whose message answers the question: of the subject's file or folder, or of the whole project. */
async function behindQuestion(
  project: Project,
  subject: Subject | undefined,
  tip: string,
  question: string,
  call: Call,
): Promise<Commits> {
  const { commits, gaps } = subject
    ? {
        commits: (
          await logCommits(project.root, ['-n1000', tip, '--', subject.path || '.'], { signal: call.signal })
        ).map(shownCommit),
        gaps: [],
      }
    : await commitsAbout(project, tip, undefined, call);
  const { ranked, wanted } = await rankCommits(commits, question);
  const best = ranked[0]?.score ?? 0;
  const chosen = ranked.filter(({ score }) => score >= 0.6 * best).slice(0, subject?.span ? 2 : 5);
  const reverts = commits.flatMap((commit) => {
    const undone = revertedBy(commit);
    return undone ? { undone, commit } : [];
  });
  const candidates = chosen.flatMap(({ commit, share, score }, index) => {
    const standing = (subject?.span ? 0.9 : subject ? 1.6 : 1) * share * (score / best);
    const revert = reverts.find(({ undone }) => commit.hash.startsWith(undone))?.commit;
    const deeds = revert
      ? `tried, then reverted by ${revert.ref}`
      : subject?.span
        ? 'elsewhere in the file, or since rewritten'
        : '';
    const candidate = commitCandidate(commit, deeds, standing, wanted, index < 2 ? 500 : 280);
    if (!revert) return candidate;
    return [
      commitCandidate(revert, 'a revert', standing, wanted, 400),
      { ...candidate, score: standing - 0.01, outdated: true as const },
    ];
  });
  return { candidates, commits: [...chosen.map(({ commit }) => commit), ...reverts.map(({ commit }) => commit)], gaps };
}

/** Each reference once: as it was first described, with its best score. */
function ranked(candidates: readonly Candidate[]): Candidate[] {
  const byRef = new Map<string, Candidate>();
  for (const candidate of candidates) {
    const key = candidate.kind + candidate.ref;
    const known = byRef.get(key);
    byRef.set(
      key,
      known && !known.mechanical ? { ...known, score: Math.max(known.score, candidate.score) } : candidate,
    );
  }
  return [...byRef.values()].sort((a, b) => b.score - a.score);
}

function reasonGap(candidates: readonly Candidate[]): Gap[] {
  if (candidates.length === 0 || candidates.some(({ explains }) => explains)) return [];
  return [{ code: 'no-reason', message: 'No reason is recorded beyond what is quoted. Any other would be a guess.' }];
}

export async function explain(project: Project, request: WhyRequest, call: Call): Promise<WhyResult> {
  const { target, asOf } = request;
  let { question } = request;
  if (!target && !question)
    throw new LoreError('invalid-input', 'Give a target such as src/cache.ts:10, a question, or both.');
  const moment = await momentOf(project, asOf, call.signal);
  const past = moment.until && moment.commit ? await treeAt(project, moment.commit) : undefined;
  const isTooEarly = moment.until && !past;
  let subjects: Subject[] = [];
  // On the command line a question alone stands where the target would.
  if (target && /\s/.test(target) && !/[#:]\S/.test(target) && !confine(project.root, target.slice(0, 200)).exists)
    question = `${target} ${question ?? ''}`.trim();
  else if (target) subjects = await subjectsOf(project, target, call, past);

  const [today, found] = await Promise.all([
    designTexts(project),
    Promise.all([
      ...subjects.map((subject) => behindSubject(project, subject, moment, question, call)),
      ...(question && moment.commit ? [behindQuestion(project, subjects[0], moment.commit, question, call)] : []),
    ]),
  ]);
  const fromCommits = ranked(found.flatMap(({ candidates }) => candidates));
  const known = new Map(found.flatMap(({ commits }) => commits).map((commit) => [commit.hash, commit]));
  const leading = fromCommits.filter(({ mechanical }) => !mechanical).slice(0, LEADING_COMMITS);
  const commits = leading.flatMap(({ commit = '' }) => known.get(commit) ?? []);

  const records = past ? await designTexts(project, past) : isTooEarly ? [] : today;
  const fromDesign = async (): Promise<Candidate[]> => {
    if (records.length === 0) return [];
    const concern = {
      paths: subjects.map(({ path }) => path),
      names: (await Promise.all(subjects.map((subject) => namesOf(project, subject)))).flat(),
      commits: commits.slice(0, 2),
      code: subjects.flatMap((subject) => linesOf(subject, 5)).join('\n'),
      question: wantedBy(question),
    };
    return designEvidence(project, { records, today, past }, concern, call.signal);
  };
  const lines = subjects.flatMap((subject) => linesOf(subject));
  const [design, discussed] = await Promise.all([
    fromDesign(),
    discussionEvidence(project, { commits, path: subjects[0]?.path, lines, question, asOf: moment.until }, call),
  ]);
  // A discussion follows the commit that led to it.
  const fromDiscussions = discussed.evidence.map(({ score, ...evidence }): Candidate => {
    const lead = leading.find(({ commit }) => commit === evidence.commit);
    const standing = lead ? lead.score * (0.8 + 0.19 * score) : subjects.length > 0 ? 0.7 * score : score;
    const about = lead ? `${evidence.about}, behind ${lead.ref}` : evidence.about;
    return {
      ...evidence,
      about,
      kind: 'discussion',
      score: standing,
      explains: evidence.quote.split(/\s+/).length > 8,
    };
  });
  // Unless a question steers elsewhere, the story opens with the commit.
  const ceiling = question || !leading[0] ? Number.POSITIVE_INFINITY : leading[0].score * 0.79;
  const others = design.map((candidate) => ({
    ...candidate,
    score: Math.min(candidate.score, ceiling * candidate.score + 0.1),
  }));
  const all = ranked([...fromCommits, ...fromDiscussions, ...others]);

  const early = { code: 'not-yet', message: `This clone has no commit as early as ${asOf}. Give a later asOf.` };
  const gaps = [
    ...reasonGap(all),
    ...(moment.commit ? [] : [isTooEarly && project.repository ? early : noHistory(project)]),
    ...found.flatMap((part) => part.gaps),
    ...discussed.gaps,
  ];
  const { items, ...page } = pageOf(all, request.cursor, request.limit ?? DEFAULT_LIMIT);
  return {
    subjects: subjects.map((subject) => {
      const [text, more] = linesOf(subject);
      return { ref: subject.ref, ...(text && more === undefined && { text: clip(text.trim(), 160) }) };
    }),
    ...(past && { asOf: `commit:${moment.commit?.slice(0, 10)}` }),
    evidence: items.map(({ score: _score, explains: _explains, ...evidence }) => evidence),
    ...page,
    gaps: [...new Map(gaps.map((gap) => [gap.message, gap])).values()],
  };
}
