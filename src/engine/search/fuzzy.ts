// How well a loosely typed name fits a real one.
import { distance } from 'fastest-levenshtein';
import { squash, wordsOf } from '../../core/words.ts';

function isSubsequence(letters: string, text: string): boolean {
  let matched = 0;
  for (let index = 0; index < text.length && matched < letters.length; index++)
    if (text[index] === letters[matched]) matched++;
  return matched === letters.length;
}

/** Each typed word abbreviates one word of the name, in order: `usr_auth` and `userAuth`. */
function abbreviates(typed: readonly string[], words: readonly string[]): boolean {
  let next = 0;
  return typed.every((short) => {
    next = words.findIndex((word, index) => index >= next && word[0] === short[0] && isSubsequence(short, word)) + 1;
    return next > 0;
  });
}

/** Gives a function from a name to its fit: 1 for the same text, 0 for none. */
export function fuzzyMatcher(query: string): (name: string) => number {
  const wanted = squash(query);
  const typed = wordsOf(query);
  const slips = wanted.length >= 9 ? 2 : wanted.length >= 5 ? 1 : 0;
  return (name) => {
    if (name === query) return 1;
    const flat = squash(name);
    if (!wanted || !flat) return 0;
    if (flat === wanted) return 0.95;
    const share = Math.min(1, wanted.length / flat.length);
    if (isSubsequence(wanted, flat)) {
      if (flat.startsWith(wanted)) return 0.6 + 0.3 * share;
      if (abbreviates(typed, wordsOf(name))) return 0.5 + 0.3 * share;
      if (flat.includes(wanted)) return 0.4 + 0.3 * share;
      if (flat[0] === wanted[0] && share >= 0.5) return 0.3 + 0.3 * share;
    }
    // A swap of two letters counts as two edits, and is one slip.
    const swapped = flat.length === wanted.length && slips > 0 && [...flat].sort().join() === [...wanted].sort().join();
    return Math.abs(flat.length - wanted.length) <= slips && distance(flat, wanted) <= slips + Number(swapped)
      ? 0.45
      : 0;
  };
}
