// Finds the commits whose message answers a question, and the code that the question seems to be about.

import type { Call } from '../../core/call.ts';
import type { Gap } from '../../core/gaps.ts';
import { indexOf } from '../../engine/indexer/index.ts';
import { coverage } from '../../engine/search/prose.ts';
import { languageOf } from '../../languages/registry.ts';
import { logCommits } from '../../platform/git/log.ts';
import type { Project } from '../../project/project.ts';
import { commitCandidate } from './commit-evidence.ts';
import { revertedBy, shownCommit } from './commits.ts';
import type { Found } from './evidence.ts';
import { questionWords } from './question.ts';
import { rankCommits } from './ranking.ts';
import { commitsAbout } from './search.ts';
import type { Subject } from './subject.ts';

/** The threshold is lower than for a search, since a question has words that its answer does not repeat. */
const MIN_SHARE = 0.45;

/** Looks among the commits of the subject's file or folder, or of the whole project. */
export async function questionEvidence(
  project: Project,
  subject: Subject | undefined,
  tip: string,
  question: string,
  call: Call,
): Promise<Found> {
  const own =
    subject && (await logCommits(project.root, ['-n1000', tip, '--', subject.path || '.'], { signal: call.signal }));
  const { commits, gaps } = own
    ? { commits: own.map(shownCommit), gaps: [] }
    : await commitsAbout(project, tip, undefined, call);
  const { ranked, wanted } = await rankCommits(commits, question, MIN_SHARE);
  const best = ranked[0]?.score ?? 0;
  const chosen = ranked.filter(({ score }) => score >= 0.7 * best).slice(0, subject?.span ? 2 : 4);
  const reverts = commits.filter((commit) => revertedBy(commit));
  const candidates = chosen.flatMap(({ commit, share, score }, index) => {
    const relevance = (subject ? 1.5 : 1) * share * (score / best);
    const revert = reverts.find((other) => commit.hash.startsWith(revertedBy(other) ?? '-'));
    const fit = share < 0.7 ? 'has only some words of the question' : subject?.span ? 'changed this file' : '';
    const description = revert ? `tried, then reverted by ${revert.ref}` : fit;
    const candidate = commitCandidate(commit, description, relevance, wanted, index < 2 ? 500 : 280);
    if (!revert) return candidate;
    const tried = { ...candidate, score: relevance - 0.01, outdated: true as const };
    return [commitCandidate(revert, 'a revert', relevance, wanted, 400), tried];
  });
  return { candidates, commits: [...chosen.map(({ commit }) => commit), ...reverts], gaps };
}

/** Finds the line of code that best matches the question, if it contains most of the question's words. */
export async function lineAskedAbout(
  project: Project,
  question: string,
  call: Call,
): Promise<{ line?: string; gaps: readonly Gap[] }> {
  const { searchCode } = await import('../../engine/search/search.ts');
  // Word matches are enough here, so this waits for the index but never for vectors.
  const { gaps } = await indexOf(project).snapshot(call);
  const { hits } = await searchCode(project, { query: question, mode: 'auto', limit: 10 }, { ...call, maxWaitMs: 0 });
  const wanted = questionWords(question);
  const lines = hits
    .filter(({ path }) => languageOf(path).role !== 'prose')
    .flatMap(({ path, text, startLine }) =>
      text.split('\n').map((line, index) => ({ path, line: startLine + index, share: coverage(line, wanted) })),
    );
  const best = lines.sort((a, b) => b.share - a.share)[0];
  return { gaps, ...(best && best.share > 0.6 && { line: `${best.path}:${best.line}` }) };
}
