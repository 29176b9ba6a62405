// Parses a query's clauses. Names are checked here, so that a typing mistake is an error and not an empty answer.
import { expression, type Parsing, pattern } from './parse-expression.ts';
import type { Column, Expression, Query } from './syntax.ts';
import { Tokens } from './tokens.ts';

const conjuncts = (found: Expression): Expression[] =>
  found.kind === 'and' ? found.operands.flatMap(conjuncts) : [found];

function column(parsing: Parsing): Column {
  const { tokens } = parsing;
  const { start } = tokens.peek();
  const written = (): string => tokens.source.slice(start, tokens.peek(-1).end);
  if (!(tokens.is('COUNT') && tokens.is('(', 1))) return { value: expression(parsing), name: written() };
  tokens.at += 2;
  const count = tokens.take('DISTINCT') ? 'distinct' : 'all';
  const value = count === 'all' && tokens.take('*') ? undefined : expression(parsing);
  tokens.expect(')');
  return { value, count, name: written() };
}

function returned(parsing: Parsing): Column[] {
  const { tokens, variables } = parsing;
  const named = [...variables.keys()].filter((name) => !name.startsWith(' '));
  if (named.length > 0 && tokens.take('*'))
    return named.map((name) => ({ name, value: { kind: 'variable', variable: name } }));
  return tokens.list(',', () => {
    const found = column(parsing);
    return tokens.take('AS') ? { ...found, name: tokens.name('a name').text } : found;
  });
}

/** Returns the column's index, and adds the column if the query does not return it. */
function sortKey(parsing: Parsing, columns: Column[], isGrouped: boolean): number {
  const { tokens } = parsing;
  const first = tokens.peek();
  const alias = tokens.isName() && !tokens.is('.', 1) ? columns.findIndex(({ name }) => name === first.text) : -1;
  if (alias >= 0 && tokens.next()) return alias;
  const key = column(parsing);
  const spelling = ({ value, count }: Column): string => JSON.stringify([value, count]);
  const same = columns.findIndex((other) => spelling(other) === spelling(key));
  if (same >= 0) return same;
  const { value } = key;
  // Sorting by a property of a returned node does not change the grouping.
  const isOfReturned =
    value?.kind === 'property' &&
    columns.some(
      (other) => !other.count && other.value?.kind === 'variable' && other.value.variable === value.variable,
    );
  if (key.count || (isGrouped && !isOfReturned))
    throw tokens.error('with DISTINCT or count(), ORDER BY takes only what RETURN gives', first);
  return columns.push(key) - 1;
}

export function parseQuery(source: string): Query {
  const tokens = new Tokens(source);
  const parsing: Parsing = { tokens, variables: new Map(), depth: 0 };
  const [matches, where]: [Query['matches'], Expression[]] = [[], []];
  tokens.expect('MATCH');
  do {
    matches.push(tokens.list(',', () => pattern(parsing)));
    if (tokens.take('WHERE')) where.push(...conjuncts(expression(parsing)));
  } while (tokens.take('MATCH'));
  tokens.expect('RETURN');
  const distinct = tokens.take('DISTINCT');
  const columns = returned(parsing);
  const shown = columns.length;
  let order: Query['order'] = [];
  if (tokens.take('ORDER')) {
    tokens.expect('BY');
    order = tokens.list(',', () => ({
      column: sortKey(parsing, columns, distinct || columns.some(({ count }) => count)),
      descending: ['DESC', 'DESCENDING', 'ASC', 'ASCENDING'].find((word) => tokens.take(word))?.[0] === 'D',
    }));
  }
  const skip = tokens.take('SKIP') ? tokens.integer() : 0;
  const limit = tokens.take('LIMIT') ? tokens.integer() : Number.POSITIVE_INFINITY;
  tokens.take(';');
  if (tokens.peek().kind !== 'end') throw tokens.unexpected('the end of the query');
  return { matches, where, distinct, columns, shown, order, skip, limit };
}
