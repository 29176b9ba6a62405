// How much each of a query's words says about where the answer is.
import type { Query, Term } from './query.ts';

/** Words that say what should happen to the code. The file to change has them no more often than any other. */
const REQUEST_WORDS = new Set(
  `add added adding adds adjust adjusted allow allowed allows avoid avoids better broken bug bugs change changed changes
  correct correctly currently didn doesn don ensure ensures fix fixed fixes fixing implement implementation implemented
  improve improved improves incorrect incorrectly isn made make makes minor missing need needed needs new now prevent
  prevents previously problem proper properly remove removed removes support supports tweak unnecessary update updated
  updates use used uses using wasn working works wrong`.split(/\s+/),
);
/** A query of at least this many words is a sentence. In a shorter one, such as "remove member", each word was chosen. */
const SENTENCE = /^(?:\S+\s+){4}\S/;
const FACTORS = { requestWord: 0.25, writtenAsCode: 1.5, namesNothing: 0.7 };

export const isRequestWord = ({ text }: Query, term: Term): boolean =>
  !term.joined && REQUEST_WORDS.has(term.text) && SENTENCE.test(text);

/** `namesSomething` says whether a path or the name of a definition has the term. */
export function emphasisOf(query: Query, term: Term, namesSomething: boolean): number {
  const lower = term.text.toLowerCase();
  const isCode = query.identifiers.some((name) => name.toLowerCase() === lower);
  return (
    (isRequestWord(query, term) ? FACTORS.requestWord : 1) *
    (isCode ? FACTORS.writtenAsCode : 1) *
    (namesSomething ? 1 : FACTORS.namesNothing)
  );
}
