// Ranks commit messages against a question.
import { stemmer } from 'stemmer';
import { parseQuery } from '../search/query.ts';
import { type Commit, givesReason, subjectOf } from './commits.ts';
import { inSlices } from './messages.ts';
import { isBot } from './people.ts';
import { coverage, termsIn, type Wanted, withoutAsking } from './relevance.ts';

interface Ranked {
  commit: Commit;
  /** The share of the question that the message has. */
  share: number;
  score: number;
}

const MAX_WORDS = 30;
const SEARCHED_CHARACTERS = 20_000;

/** What every form of the word begins with. */
function rootOf(word: string): string {
  const stem = stemmer(word);
  return word.startsWith(stem) && !stem.endsWith('e') ? stem : stem.slice(0, Math.max(2, stem.length - 1));
}

/**
 * Rare words weigh more, and a match in the subject or in a short message counts for more. A message
 * with less than the share `least` of the question is no match.
 */
export async function rankCommits(
  commits: readonly Commit[],
  question: string,
  least: number,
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
    return weight * Math.log(2 + commits.length / Math.max(holders, commits.length < 100 ? 3 : 1));
  });
  const wanted = new Map(words.map(({ hash }, index) => [hash, weights[index] ?? 0]));
  const all = weights.reduce((sum, weight) => sum + weight, 0);
  const phrase = question.trim().toLowerCase();
  const ranked = await inSlices(sieved, ({ commit, has }): Ranked | [] => {
    if (weights.reduce((sum, weight, index) => sum + (has[index] ? weight : 0), 0) < least * all) return [];
    const text = commit.message.slice(0, SEARCHED_CHARACTERS);
    const share = coverage(text, wanted);
    const own = termsIn(text);
    // One word of several is chance, however rare it is.
    if (share < least || (words.length > 2 && words.filter(({ hash }) => own.has(hash)).length < 2)) return [];
    const joined = terms.some((term) => term.joined && own.has(term.hash));
    const bonus =
      0.4 * coverage(subjectOf(commit), wanted) + (joined ? 0.15 : 0) + (text.toLowerCase().includes(phrase) ? 0.3 : 0);
    const prior = isBot(commit.author) ? 0.6 : commit.parents.length > 1 ? 0.8 : givesReason(commit) ? 1.1 : 1;
    return { commit, share, score: ((share + bonus) * prior) / (1 + text.length / 6000) };
  });
  return { ranked: ranked.sort((a, b) => b.score - a.score), wanted };
}
