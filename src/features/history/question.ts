// The words of a question about history that an answer should contain.
import { IDENTIFIER, isStopWord } from '../../core/words.ts';
import { type QueryWords, queryWords } from '../../engine/search/prose.ts';

/** Words that only phrase a question about history, and that its answer need not repeat. */
const QUESTION_PHRASING = /\b(?:reasons?|rationale|decided?|cho(?:se|sen|ose)|use[sd]?|using|code|commits?)\b/gi;

export function questionWords(question = ''): QueryWords {
  const rest = question.replace(QUESTION_PHRASING, '');
  return queryWords(rest.match(IDENTIFIER)?.some((word) => !isStopWord(word.toLowerCase())) ? rest : question);
}
