// Search in commit messages.

import type { Call } from '../../core/call.ts';
import type { Gap } from '../../core/gaps.ts';
import type { RecordHits, RecordQuery } from '../../core/records.ts';
import { excerptAt } from '../../engine/search/prose.ts';
import { isLiteral, matchLiterally } from '../../engine/search/records.ts';
import { git } from '../../platform/git/git.ts';
import { resolveCommit } from '../../platform/git/repository.ts';
import type { Project } from '../../project/project.ts';
import { headOf, noHistory, SHALLOW, shallowBoundary } from './checkout.ts';
import { aboutOf, type Commit, quoteOf } from './commits.ts';
import { MAX_MESSAGES, messagesUpTo } from './messages.ts';
import { pathspecsOf, WITH_PATTERNS } from './pathspec.ts';
import { rankCommits } from './ranking.ts';

const MIN_SHARE = 0.55;

/** The commits up to `tip`, or only those that changed `path`. */
export async function commitsAbout(
  project: Project,
  tip: string,
  path: string | undefined,
  { signal }: Call,
): Promise<{ commits: Commit[]; gaps: Gap[] }> {
  const { root } = project;
  const [commits, touching] = await Promise.all([
    messagesUpTo(project, tip),
    path && git(root, ['rev-list', tip, '--', ...pathspecsOf(root, path)], { signal, env: WITH_PATTERNS }),
  ]);
  const gaps = shallowBoundary(project).length > 0 ? [SHALLOW] : [];
  if (commits.length >= MAX_MESSAGES)
    gaps.push({
      code: 'history-cut',
      message: 'Only the latest 200,000 commits were searched. Give a revision for older ones.',
    });
  const hashes = touching && new Set(touching.toString().split('\n'));
  return { commits: hashes ? commits.filter(({ hash }) => hashes.has(hash)) : commits, gaps };
}

export async function searchHistory(project: Project, query: RecordQuery, call: Call): Promise<RecordHits> {
  const tip = query.revision ? await resolveCommit(project.root, query.revision) : await headOf(project);
  if (!tip) return { hits: [], total: 0, gaps: [noHistory(project)] };
  const { commits, gaps } = await commitsAbout(project, tip, query.path, call);
  const answer = (matches: readonly Commit[], textOf: (commit: Commit) => string): RecordHits => ({
    hits: matches.slice(0, query.limit).map((commit) => {
      const text = textOf(commit);
      return { ref: commit.ref, text, about: aboutOf(commit, '', text) };
    }),
    total: matches.length,
    gaps,
  });
  const hash = /^(?:commit:)?([0-9a-f]{7,64})$/.exec(query.query.trim())?.[1];
  const named = hash ? commits.filter((commit) => commit.hash.startsWith(hash) || commit.message.includes(hash)) : [];
  if (named.length > 0) return answer(named.reverse(), (commit) => quoteOf(commit, [], 300));
  if (!isLiteral(query)) {
    const { ranked, wanted } = await rankCommits(commits, query.query, MIN_SHARE);
    // A query of punctuation, such as `&&`, has no words to rank by.
    if (wanted.length > 0)
      return answer(
        ranked.map(({ commit }) => commit),
        (commit) => quoteOf(commit, wanted, 300),
      );
  }
  const matches = await matchLiterally(commits, ({ message }) => message, query, call.signal);
  const offsets = new Map(matches.map(({ record, offset }) => [record, offset]));
  return answer([...offsets.keys()], (commit) => excerptAt(commit.message, offsets.get(commit) ?? 0, 300));
}
