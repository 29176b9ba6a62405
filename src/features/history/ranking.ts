// Ranks commit messages against a question.
import { stemmer } from 'stemmer';
import { type Commit, givesReason, subjectOf } from './commits.ts';
import { inSlices } from './messages.ts';
import { isBot } from './people.ts';
import { coverage, type Wanted, wantedBy, weightOf, wordsIn } from './relevance.ts';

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
  const words = wantedBy(question).slice(0, MAX_WORDS);
  const roots = words.map(({ text }) => rootOf(text));
  // Substrings are a cheap first sieve; the messages that pass are split into words.
  const sieved = await inSlices(commits, (commit) => {
    const lower = commit.message.slice(0, SEARCHED_CHARACTERS).toLowerCase();
    const has = roots.map((root) => lower.includes(root));
    return has.includes(true) ? { commit, has } : [];
  });
  const wanted = words.map((word, index) => {
    const holders = sieved.reduce((sum, { has }) => sum + Number(has[index]), 0);
    // In a short history most words are in no message, which must not make them outweigh the rest.
    const rarity = Math.log(2 + commits.length / Math.max(holders, commits.length < 100 ? 3 : 1));
    return { ...word, weight: word.weight * rarity };
  });
  const all = weightOf(wanted);
  const phrase = question.trim().toLowerCase();
  const ranked = await inSlices(sieved, ({ commit, has }): Ranked | [] => {
    if (weightOf(wanted.filter((_, index) => has[index])) < least * all) return [];
    const text = commit.message.slice(0, SEARCHED_CHARACTERS);
    const found = wordsIn(text, wanted);
    const share = weightOf(found) / all;
    // One word of several is chance, however rare it is.
    if (share < least || (wanted.length > 2 && found.length < 2)) return [];
    const bonus = 0.4 * coverage(subjectOf(commit), wanted) + (text.toLowerCase().includes(phrase) ? 0.3 : 0);
    const prior = isBot(commit.author) ? 0.6 : commit.parents.length > 1 ? 0.8 : givesReason(commit) ? 1.1 : 1;
    return { commit, share, score: ((share + bonus) * prior) / (1 + text.length / 6000) };
  });
  return { ranked: ranked.sort((a, b) => b.score - a.score), wanted };
}
