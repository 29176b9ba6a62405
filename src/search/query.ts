// Turns a query into weighted terms.
import { IDENTIFIER, isStopWord, wordsOf } from '../core/words.ts';
import { identifierTerm, wordTerm } from '../indexer/terms.ts';

export interface Term {
  hash: number;
  /** As it stands in the query, for explanations. */
  text: string;
  weight: number;
  /** A joined form is a bonus where it occurs, and says nothing where it does not. */
  joined: boolean;
}

export interface Query {
  text: string;
  terms: Term[];
  /** Whether the whole query could be a symbol's name. */
  isName: boolean;
}

const MAX_TERMS = 400;

export function parseQuery(input: string): Query {
  const text = input.trim();
  const terms = new Map<number, Term & { times: number }>();
  const add = (hash: number, word: string, weight: number, joined: boolean): void => {
    const known = terms.get(hash);
    if (known)
      Object.assign(known, {
        times: known.times + 1,
        weight: Math.max(known.weight, weight),
        joined: known.joined && joined,
      });
    else if (terms.size < MAX_TERMS) terms.set(hash, { hash, text: word, weight, joined, times: 1 });
  };
  const identifiers = text.match(IDENTIFIER) ?? [];
  const onlyStopWords = identifiers.every((identifier) => isStopWord(identifier.toLowerCase()));
  let previous = '';
  for (const identifier of identifiers) {
    const words = wordsOf(identifier);
    const meaningful = words.filter((word) => onlyStopWords || !isStopWord(word));
    for (const word of meaningful) add(wordTerm(word), word, words.length > 1 ? 0.6 : 1, false);
    if (words.length > 1) add(identifierTerm(identifier), identifier, 1, true);
    // "body limit" should find `bodyLimit`, and "log in" `login`.
    const word = words.length === 1 ? (words[0] ?? '') : '';
    if (word && previous && !(isStopWord(word) && isStopWord(previous)))
      add(wordTerm(previous + word), previous + word, 0.4, true);
    previous = word;
  }
  return {
    text,
    terms: [...terms.values()].map(({ times, weight, ...term }) => ({
      ...term,
      weight: weight * (1 + Math.log(times)),
    })),
    isName:
      text.length <= 200 && /^[\p{L}_$#][\p{L}\p{N}_$#]*(?:(?:\.|::|->)[\p{L}\p{N}_$#]+)*[?!]?(?:\(\))?$/u.test(text),
  };
}
