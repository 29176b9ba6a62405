// Reads SQL as statements that create things and refer to others. No single grammar covers all dialects' procedures.
import { words } from '../forms.ts';
import type { Tree } from '../language.ts';
import { Node } from '../node.ts';
import { type Token, tokensOf } from './tokens.ts';

const ROUTINES = new Set(words('function procedure proc trigger package'));
const CREATED = new Set([...ROUTINES, ...words('table view type domain sequence index')]);
/** A table's name follows these. */
const BEFORE_TABLE = new Set(words('from join into update references table view truncate using like inherits setof'));
const BEFORE_ROUTINE = new Set(words('call exec execute perform'));
const NOISE = new Set(words('if not exists only concurrently body lateral'));
const CONSTRAINTS = new Set(
  words('constraint primary foreign unique check key index fulltext spatial exclude like period'),
);

const isName = (token: Token | undefined): token is Token => token?.kind === 'word' || token?.kind === 'quoted';
const keyword = (token: Token | undefined): string => (token?.kind === 'word' ? token.text : '');

/** The position of the last part of the name that starts at `from`: its schema is left out. */
function nameAt(tokens: readonly Token[], from: number): number {
  let at = from;
  while (at < from + 4 && NOISE.has(keyword(tokens[at]))) at++;
  while (at < from + 12 && tokens[at + 1]?.text === '.' && isName(tokens[at + 2])) at += 2;
  return at;
}

/** The position of the word that says what a statement creates, or -1. */
function createdAt(tokens: readonly Token[], start: number): number {
  if (keyword(tokens[start]) !== 'create') return -1;
  const found = tokens
    .slice(start + 1, start + 14)
    .findIndex((token) => CREATED.has(keyword(token)) || /^(?:[;(]|as|on)$/.test(token.text));
  return found >= 0 && CREATED.has(keyword(tokens[start + 1 + found])) ? start + 1 + found : -1;
}

/** The position of a statement's last token. A routine's body holds semicolons of its own. */
function endOf(tokens: readonly Token[], start: number): number {
  const isRoutine = ROUTINES.has(keyword(tokens[createdAt(tokens, start)]));
  let [depth, declares] = [0, false];
  let dollars: string | undefined;
  for (let at = start; at < tokens.length; at++) {
    const [token, next] = [tokens[at] as Token, tokens[at + 1]];
    if (token.kind === 'dollars' && (dollars ? dollars === token.text : /^(?:as|do)$/.test(keyword(tokens[at - 1]))))
      dollars = dollars ? undefined : token.text;
    else if (dollars) continue;
    else if (token.kind === 'dollars') return at;
    const word = keyword(token);
    if (
      isRoutine &&
      (word === 'begin' || word === 'case') &&
      keyword(tokens[at - 1]) !== 'end' &&
      !/^tran/.test(keyword(next))
    )
      [depth, declares] = [depth + 1, declares && word === 'case'];
    if (isRoutine && word === 'end' && !/^(?:if|loop|while|repeat|for)$/.test(keyword(next))) depth--;
    if (
      isRoutine &&
      depth === 0 &&
      (word === 'is' || word === 'as' || word === 'declare') &&
      isName(next) &&
      keyword(next) !== 'begin'
    )
      declares = true;
    const endsBatch =
      next?.opensLine && (tokens[at + 2]?.opensLine ?? true) && (next.text === '/' || keyword(next) === 'go');
    const startsAnew = next?.opensLine && /^(?:create|delimiter)$/.test(keyword(next)) && depth <= 0;
    if (!dollars && (endsBatch || startsAnew || (token.text === ';' && depth <= 0 && !declares))) return at;
  }
  return tokens.length - 1;
}

export function read(source: string): Tree {
  const all = tokensOf(source);
  const tokens = all.filter(({ kind }) => kind !== 'comment');
  const root = new Node(source, 0, 'file', '', undefined, 0, source.length, 1, all.at(-1)?.endLine ?? 1);
  let nodeCount = 1;
  const add = (type: string, parent: Node | undefined, first: Token, last = first): Node => {
    const node = new Node(source, nodeCount++, type, '', parent, first.start, last.end, first.line, last.endLine);
    if (parent?.first) (parent.children as Node[]).push(node);
    else if (parent) parent.children = [node];
    return node;
  };

  function readStatement(words: readonly Token[]): void {
    const created = createdAt(words, 0);
    const own = created < 0 ? -1 : nameAt(words, created + 1);
    const kind = isName(words[own]) && keyword(words[own]) !== 'on' ? keyword(words[created]) : 'statement';
    const statement = add(kind, root, words[0] as Token, words.at(-1));
    if (kind !== 'statement') add('name', statement, words[own] as Token);
    // `with recent as (…)` hides a table of that name.
    const hidden = new Set(
      words
        .filter((_, at) => at > own && keyword(words[at + 1]) === 'as' && words[at + 2]?.text === '(')
        .map(({ text }) => text),
    );
    const clauses = [''];
    let seenOn = false;
    for (let at = own + 1; at < words.length; at++) {
      const [token, before] = [words[at] as Token, words[at - 1]];
      const previous = keyword(before) || before?.text;
      if (token.text === '(' && token.kind === 'mark')
        clauses.push(/^(?:extract|substring|trim|overlay)$/.test(previous ?? '') ? 'value' : '');
      else if (token.text === ')' && clauses.length > 1) clauses.pop();
      else if (
        clauses.at(-1) !== 'value' &&
        /^(?:from|select|where|group|order|set|values|having|returning|;)$/.test(token.text) &&
        token.kind !== 'quoted'
      )
        clauses[clauses.length - 1] = token.text;
      if (!isName(token)) continue;
      const opensColumn = (position: number): boolean =>
        kind === 'table' &&
        clauses.length === 2 &&
        words[own + 1]?.text === '(' &&
        (position === own + 2 || words[position - 1]?.text === ',') &&
        !CONSTRAINTS.has(keyword(words[position]));
      if (opensColumn(at)) {
        add('column', statement, token);
        continue;
      }
      const isTarget: boolean =
        previous === 'on' &&
        !seenOn &&
        /^(?:index|trigger|grant|policy)$/.test(kind === 'statement' ? keyword(words[0]) : kind);
      seenOn ||= isTarget;
      const isTable =
        isTarget ||
        (clauses.at(-1) !== 'value' && BEFORE_TABLE.has(keyword(before))) ||
        (previous === ',' && clauses.at(-1) === 'from');
      const isType = opensColumn(at - 1) || previous === 'returns' || (previous === ':' && words[at - 2]?.text === ':');
      const last = isTable || !NOISE.has(token.text) ? nameAt(words, at) : at;
      const name = words[last];
      const isCall =
        BEFORE_ROUTINE.has(keyword(before)) ||
        (words[last + 1]?.text === '(' && !isType && (!isTable || previous === 'from' || previous === 'join'));
      if (isName(name) && !hidden.has(name.text) && (isCall || isTable || isType))
        add(isCall ? 'call' : 'reference', statement, name);
      at = last;
    }
  }

  for (let start = 0; start < tokens.length; ) {
    const end = endOf(tokens, start);
    readStatement(tokens.slice(start, end + 1));
    start = end + 1;
  }
  const comments = all.filter(({ kind }) => kind === 'comment').map((token) => add('comment', undefined, token));
  return { root, nodeCount, comments };
}
