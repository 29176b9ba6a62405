// Search in commit messages.
import { stemmer } from 'stemmer';
import type { Call } from '../core/call.ts';
import type { Gap } from '../core/gaps.ts';
import type { RecordHits, RecordQuery } from '../core/records.ts';
import { clip } from '../core/text.ts';
import { git } from '../git/git.ts';
import { resolveCommit } from '../git/repository.ts';
import type { Project } from '../project/project.ts';
import { grepTexts } from '../search/grep.ts';
import { parseQuery } from '../search/query.ts';
import { headOf, noHistory, SHALLOW, shallowEnds } from './checkout.ts';
import { type Commit, givesReason, quoteOf, subjectOf } from './commits.ts';
import { inSlices, MAX_MESSAGES, messagesUpTo } from './messages.ts';
import { pathspecsOf, WITH_PATTERNS } from './pathspec.ts';
import { isBot } from './people.ts';
import { coverage, termsIn, type Wanted, withoutAsking } from './relevance.ts';

export interface Ranked {
  commit: Commit;
  /** The share of the question that the message has. */
  share: number;
  score: number;
}

const MAX_WORDS = 30;
const SEARCHED_CHARACTERS = 20_000;
/** A message with less of the question than this is no match. */
const LEAST_SHARE = 0.55;

/** What every form of the word begins with. */
function rootOf(word: string): string {
  const stem = stemmer(word);
  return word.startsWith(stem) && !stem.endsWith('e') ? stem : stem.slice(0, Math.max(2, stem.length - 1));
}

/** Rare words weigh more, and a match in the subject or in a short message counts for more. */
export async function rankCommits(
  commits: readonly Commit[],
  question: string,
): Promise<{ ranked: Ranked[]; wanted: Wanted }> {
  const { terms } = parseQuery(withoutAsking(question));
  const words = terms.filter(({ joined }) => !joined).slice(0, MAX_WORDS);
  const roots = words.map(({ text }) => rootOf(text));
  // Substrings are a cheap first sieve; the messages that pass are split into words.
  const sieved = await inSlices(commits, (commit) => {
    const lower = commit.message.slice(0, SEARCHED_CHARACTERS).toLowerCase();
    const has = roots.map((root) => lower.includes(root));
    return has.includes(true) ? { commit, has } : [];
  });
  const weights = words.map(({ weight }, index) => {
    const holders = sieved.reduce((sum, { has }) => sum + Number(has[index]), 0);
    // In a short history most words are in no message, which must not make them outweigh the rest.
    return weight * Math.log(2 + commits.length / Math.max(1, holders));
  });
  const wanted = new Map(words.map(({ hash }, index) => [hash, weights[index] ?? 0]));
  const all = weights.reduce((sum, weight) => sum + weight, 0);
  const least = commits.length < 100 ? LEAST_SHARE - 0.15 : LEAST_SHARE;
  const phrase = question.trim().toLowerCase();
  const ranked = await inSlices(sieved, ({ commit, has }): Ranked | [] => {
    if (weights.reduce((sum, weight, index) => sum + (has[index] ? weight : 0), 0) < least * all) return [];
    const text = commit.message.slice(0, SEARCHED_CHARACTERS);
    const share = coverage(text, wanted);
    if (share < least) return [];
    const own = termsIn(text);
    const joined = terms.some((term) => term.joined && own.has(term.hash));
    const bonus =
      0.4 * coverage(subjectOf(commit), wanted) + (joined ? 0.15 : 0) + (text.toLowerCase().includes(phrase) ? 0.3 : 0);
    const prior = isBot(commit.author) ? 0.6 : commit.parents.length > 1 ? 0.8 : givesReason(commit) ? 1.1 : 1;
    return { commit, share, score: ((share + bonus) * prior) / (1 + text.length / 6000) };
  });
  return { ranked: ranked.sort((a, b) => b.score - a.score), wanted };
}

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
  const gaps = shallowEnds(project).length > 0 ? [SHALLOW] : [];
  if (commits.length >= MAX_MESSAGES)
    gaps.push({
      code: 'history-cut',
      message: 'Only the latest 200,000 commits were searched. Give a revision for older ones.',
    });
  const hashes = touching && new Set(touching.toString().split('\n'));
  return { commits: hashes ? commits.filter(({ hash }) => hashes.has(hash)) : commits, gaps };
}

async function literalMatches(
  commits: readonly Commit[],
  query: RecordQuery,
  signal: AbortSignal,
): Promise<Map<Commit, string>> {
  const texts = new Map(commits.map(({ message }, index) => [String(index), message.split('\n')]));
  const pattern = { query: query.query, regex: query.mode === 'regex', caseSensitive: query.caseSensitive ?? false };
  const found = new Map<Commit, string>();
  for (const { path, line, column } of await grepTexts(texts, pattern, signal)) {
    const commit = commits[Number(path)];
    if (commit && !found.has(commit))
      found.set(
        commit,
        clip(texts.get(path)?.[line - 1] ?? '', 300, column)
          .replace(/^…|…$/g, '')
          .trim(),
      );
  }
  return found;
}

export async function searchHistory(project: Project, query: RecordQuery, call: Call): Promise<RecordHits> {
  const tip = query.revision ? await resolveCommit(project.root, query.revision) : await headOf(project);
  if (!tip) return { hits: [], total: 0, gaps: [noHistory(project)] };
  const { commits, gaps } = await commitsAbout(project, tip, query.path, call);
  const answer = (matches: readonly Commit[], textOf: (commit: Commit) => string): RecordHits => ({
    hits: matches.slice(0, query.limit).map((commit) => {
      const text = textOf(commit);
      const subject = commit.message.startsWith(text.slice(0, 20)) ? '' : `, "${clip(subjectOf(commit), 80)}"`;
      return { ref: commit.ref, text, about: `${commit.date} ${commit.author}${subject}` };
    }),
    total: matches.length,
    gaps,
  });
  const hash = /^(?:commit:)?([0-9a-f]{7,64})$/.exec(query.query.trim())?.[1];
  const named = hash ? commits.filter((commit) => commit.hash.startsWith(hash) || commit.message.includes(hash)) : [];
  if (named.length > 0) return answer(named.reverse(), (commit) => quoteOf(commit, new Map(), 300));
  if (query.mode !== 'text' && query.mode !== 'regex') {
    const { ranked, wanted } = await rankCommits(commits, query.query);
    // A query of punctuation, such as `&&`, has no words to rank by.
    if (wanted.size > 0)
      return answer(
        ranked.map(({ commit }) => commit),
        (commit) => quoteOf(commit, wanted, 300),
      );
  }
  const found = await literalMatches(commits, query, call.signal);
  return answer([...found.keys()], (commit) => found.get(commit) ?? '');
}
