// Turns a query, which may be a whole bug report, into weighted terms and the names and paths that it quotes.
import { IDENTIFIER, isStopWord, wordsOf } from '../../core/words.ts';
import { identifierTerm, wordTerm } from '../indexer/terms.ts';
import { pathParts } from './corpus.ts';

export interface Term {
  hash: number;
  /** As it stands in the query. */
  text: string;
  weight: number;
  /** Two words joined into one, such as `login` for "log in". A match counts, but a miss does not count against a chunk. */
  joined: boolean;
}

export interface Query {
  text: string;
  /** What is embedded: the text with its identifiers split into words. */
  embeddedText: string;
  terms: Term[];
  /** The terms of its first line. */
  title: ReadonlySet<number>;
  /** From 0 for a question of up to ten words, to 1 for a report of forty or more. */
  verbosity: number;
  /** Whether it is a question or a few words, and not a request or a report. */
  wantsOverview: boolean;
  /** Whether the whole query could be a symbol's name. */
  isName: boolean;
  /** Words that are written as code. */
  identifiers: string[];
  /** Each two neighbouring parts of the paths and dotted names in it, as `folder/file`. */
  paths: ReadonlySet<string>;
}

const MAX_TERMS = 400;
const EMBEDDED_CHARACTERS = 20_000;
const MAX_IDENTIFIERS = 40;
/** A report's first line says what it is about; the rest is mostly detail. */
const TITLE_WEIGHT = 2.5;
/** At least six words. */
const STATEMENT = /^(?:\S+\s+){5}\S/;
const QUESTION = /^(?:how|where|what|which|who|why)\b/i;
const NAME = /^[\p{L}_$#][\p{L}\p{N}_$#]*(?:(?:\.|::|->)[\p{L}\p{N}_$#]+)*[?!]?(?:\(\))?$/u;

function termsIn(text: string): Term[] {
  const terms: Term[] = [];
  const identifiers = text.match(IDENTIFIER) ?? [];
  const onlyStopWords = identifiers.every((identifier) => isStopWord(identifier.toLowerCase()));
  let previous = '';
  for (const identifier of identifiers) {
    const words = wordsOf(identifier);
    for (const word of words.filter((one) => onlyStopWords || !isStopWord(one))) {
      terms.push({ hash: wordTerm(word), text: word, weight: words.length > 1 ? 0.6 : 1, joined: false });
    }
    if (words.length > 1) terms.push({ hash: identifierTerm(identifier), text: identifier, weight: 1, joined: true });
    // "body limit" should find `bodyLimit`, and "log in" `login`.
    const word = words.length === 1 ? (words[0] ?? '') : '';
    if (word && previous && !(isStopWord(word) && isStopWord(previous))) {
      terms.push({ hash: wordTerm(previous + word), text: previous + word, weight: 0.4, joined: true });
    }
    previous = word;
  }
  return terms;
}

function mergeRepeats(all: readonly Term[], title: ReadonlySet<number>, titleWeight: number): Term[] {
  const repeats = new Map<number, Term[]>();
  for (const term of all) if (!repeats.get(term.hash)?.push(term)) repeats.set(term.hash, [term]);
  const terms = [...repeats].map(([hash, same]) => ({
    hash,
    text: same[0]?.text ?? '',
    weight:
      same.reduce((most, { weight }) => Math.max(most, weight), 0) *
      (1 + Math.log(same.length)) *
      (title.has(hash) ? titleWeight : 1),
    joined: same.every(({ joined }) => joined),
  }));
  return terms.length > MAX_TERMS ? terms.sort((a, b) => b.weight - a.weight).slice(0, MAX_TERMS) : terms;
}

function identifiersIn(text: string): string[] {
  const names = Array.from(text.matchAll(/[A-Za-z_]\w{1,80}/g)).filter(({ 0: name, index }) => {
    const [before = '', after = ''] = [text[index - 1], text[index + name.length]];
    return (
      /_|[a-z][A-Z]/.test(name) ||
      /[`.]/.test(before) ||
      /[(`]/.test(after) ||
      (index > 0 && /^[A-Z]/.test(name) && !isStopWord(name.toLowerCase()))
    );
  });
  return [...new Set(names.map(([name]) => name))].slice(0, MAX_IDENTIFIERS);
}

function pathsIn(text: string): Set<string> {
  const written = (text.match(/[\w./\\-]+/g) ?? []).filter((word) => word.length < 400);
  const paths = written.map((word) =>
    /[/\\]/.test(word) ? pathParts(word.replaceAll('\\', '/')).slice(-2) : word.split('.'),
  );
  return new Set(paths.flatMap((parts) => parts.slice(1).map((part, index) => `${parts[index]}/${part}`)));
}

export function parseQuery(input: string): Query {
  const text = input.trim();
  const [firstLine = ''] = text.split('\n', 1);
  const title = new Set(termsIn(firstLine).map(({ hash }) => hash));
  const terms = mergeRepeats(termsIn(text), title, firstLine === text ? 1 : TITLE_WEIGHT);
  const words = terms.filter(({ joined }) => !joined).length;
  return {
    text,
    embeddedText: text.slice(0, EMBEDDED_CHARACTERS).replace(/\w+/g, (name) => wordsOf(name).join(' ')),
    terms,
    title,
    verbosity: Math.max(0, Math.min(1, Math.log(words / 10) / Math.log(4))),
    wantsOverview: !STATEMENT.test(text) || (firstLine === text && QUESTION.test(text)),
    isName: text.length <= 200 && NAME.test(text),
    identifiers: identifiersIn(text),
    paths: pathsIn(text),
  };
}
