// Ranks commit messages against a question.
import { coverage, type QueryWords } from '../../engine/search/prose.ts';
import { matchWords } from '../../engine/search/records.ts';
import { inSlices } from '../../platform/process/slices.ts';
import { type Commit, givesReason, subjectOf } from './commits.ts';
import { isBot } from './people.ts';
import { questionWords } from './question.ts';

interface Ranked {
  commit: Commit;
  /** The share of the question that the message contains. */
  share: number;
  score: number;
}

const SCORED_CHARACTERS = 20_000;

/**
 * A match in the subject or in a short message scores higher. A message with less than `minShare` of the question is
 * dropped.
 */
export async function rankCommits(
  commits: readonly Commit[],
  question: string,
  minShare: number,
): Promise<{ ranked: Ranked[]; wanted: QueryWords }> {
  const { matches, wanted } = await matchWords(commits, ({ message }) => message, questionWords(question), minShare);
  const phrase = question.trim().toLowerCase();
  const ranked = await inSlices(matches, ({ record: commit, share, words }): Ranked | [] => {
    // Matching only one word of several is a coincidence, however rare the word is.
    if (wanted.length > 2 && words < 2) return [];
    const text = commit.message.slice(0, SCORED_CHARACTERS);
    const bonus = 0.4 * coverage(subjectOf(commit), wanted) + (text.toLowerCase().includes(phrase) ? 0.3 : 0);
    const prior = isBot(commit.author) ? 0.6 : commit.parents.length > 1 ? 0.8 : givesReason(commit) ? 1.1 : 1;
    return { commit, share, score: ((share + bonus) * prior) / (1 + text.length / 6000) };
  });
  return { ranked: ranked.sort((a, b) => b.score - a.score), wanted };
}
