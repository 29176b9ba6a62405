// Parses patterns and expressions, which can contain each other.
import {
  EDGE_PROPERTIES,
  type Expression,
  FUNCTIONS,
  LABELS,
  MAX_HOPS,
  NODE_PROPERTIES,
  type Operator,
  type Pattern,
  type PatternStep,
  RELATIONS,
  type Scalar,
} from './syntax.ts';
import type { Token, Tokens } from './tokens.ts';

export interface Parsing {
  tokens: Tokens;
  variables: Map<string, 'node' | 'edge'>;
  depth: number;
}

const MAX_DEPTH = 40;
const MAX_VARIABLES = 60;
const SIGNS: Record<string, Operator> = {
  '=': '=',
  '<>': '<>',
  '!=': '<>',
  '<': '<',
  '<=': '<=',
  '>': '>',
  '>=': '>=',
};
const CONSTANTS = new Map<string, Scalar>([
  ['TRUE', true],
  ['FALSE', false],
  ['NULL', null],
]);

function literal({ tokens }: Parsing): Scalar {
  if (tokens.peek().kind === 'string') return tokens.next().text;
  const sign = tokens.take('-') ? -1 : 1;
  if (tokens.peek().kind === 'number') return sign * Number(tokens.next().text);
  for (const [word, value] of sign > 0 ? CONSTANTS : []) if (tokens.take(word)) return value;
  throw tokens.unexpected('a value');
}

function known({ tokens, variables }: Parsing, token: Token): string {
  if (!variables.has(token.text)) throw tokens.error(`no MATCH before this defines ${token.text.slice(0, 40)}`, token);
  return token.text;
}

/** A pattern in WHERE is only a test, so it may not introduce names. */
function declare(parsing: Parsing, kind: 'node' | 'edge', isTest: boolean): string {
  const { tokens, variables } = parsing;
  const token = tokens.isName() ? tokens.next() : undefined;
  const name = token ? (isTest ? known(parsing, token) : token.text) : ` ${tokens.at}`;
  if (variables.has(name) && (kind === 'edge' || variables.get(name) === 'edge'))
    throw tokens.error('a relationship needs a name of its own', token);
  if (variables.set(name, kind).size > MAX_VARIABLES)
    throw tokens.error(`a query has at most ${MAX_VARIABLES} nodes and relationships`);
  return name;
}

function property({ tokens, variables }: Parsing, variable: string): Expression {
  const names = variables.get(variable) === 'edge' ? EDGE_PROPERTIES : NODE_PROPERTIES;
  return { kind: 'property', variable, name: tokens.oneOf(names, 'property') };
}

function label({ tokens }: Parsing, variable: string): Expression {
  return { kind: 'label', variable, labels: tokens.list('|', () => tokens.oneOf(LABELS, 'label')) };
}

function properties(parsing: Parsing, variable: string): Expression[] {
  const { tokens } = parsing;
  if (!tokens.take('{') || tokens.take('}')) return [];
  const conditions = tokens.list(',', (): Expression => {
    const left = property(parsing, variable);
    tokens.expect(':');
    return { kind: 'compare', operator: '=', operands: [left, { kind: 'literal', value: literal(parsing) }] };
  });
  tokens.expect('}');
  return conditions;
}

function hopsOf({ tokens }: Parsing): PatternStep['hops'] {
  const star = tokens.peek();
  if (!tokens.take('*')) return undefined;
  const number = (): number | undefined => (tokens.peek().kind === 'number' ? tokens.integer() : undefined);
  const least = number();
  const most = tokens.take('..') ? number() : least;
  if (most === undefined || most > MAX_HOPS || most < (least ?? 1))
    throw tokens.error(`hops need a rising range that ends at ${MAX_HOPS} or less, as in *1..3`, star);
  return { least: least ?? 1, most };
}

function step(parsing: Parsing, conditions: Expression[], isTest: boolean): PatternStep {
  const { tokens } = parsing;
  const isIn = tokens.take('<');
  tokens.expect('-');
  const found: PatternStep = { variable: ` ${tokens.at}`, relations: [], direction: 'both' };
  if (tokens.take('[')) {
    const first = tokens.peek();
    found.variable = declare(parsing, 'edge', isTest);
    if (tokens.take(':'))
      found.relations = tokens.list('|', () => {
        tokens.take(':');
        return tokens.oneOf(RELATIONS, 'relationship');
      });
    found.hops = hopsOf(parsing);
    if (found.hops && (!found.variable.startsWith(' ') || tokens.is('{')))
      throw tokens.error('a relationship of several hops takes no name or properties', first);
    conditions.push(...properties(parsing, found.variable));
    tokens.expect(']');
  }
  tokens.expect('-');
  const isOut = tokens.take('>');
  return { ...found, direction: isIn === isOut ? 'both' : isIn ? 'in' : 'out' };
}

export function pattern(parsing: Parsing, isTest = false): Pattern {
  const { tokens } = parsing;
  if (tokens.isName() && tokens.is('=', 1))
    throw tokens.error('a path cannot be named; `trace` with `to` gives the path between two symbols');
  const found: Pattern = { nodes: [], steps: [], conditions: [] };
  for (;;) {
    tokens.expect('(');
    const variable = declare(parsing, 'node', isTest);
    while (tokens.take(':')) found.conditions.push(label(parsing, variable));
    found.conditions.push(...properties(parsing, variable));
    tokens.expect(')');
    found.nodes.push(variable);
    if (!tokens.is('-') && !tokens.is('<')) return found;
    found.steps.push(step(parsing, found.conditions, isTest));
  }
}

/** Only what follows the bracket tells `(a)-->()` from `(a.line > 1)`. */
function startsPattern({ tokens }: Parsing): boolean {
  let end = 1;
  while (!tokens.is(')', end) && !tokens.is('(', end) && tokens.peek(end).kind !== 'end') end++;
  const dash = end + (tokens.is('<', end + 1) ? 2 : 1);
  return (
    tokens.is('(') &&
    tokens.is(')', end) &&
    tokens.is('-', dash) &&
    (tokens.is('-', dash + 1) || tokens.is('[', dash + 1))
  );
}

function enclosed(parsing: Parsing, open: string, close: string, inner: (parsing: Parsing) => Expression): Expression {
  parsing.tokens.expect(open);
  const found = inner(parsing);
  parsing.tokens.expect(close);
  return found;
}

function exists(parsing: Parsing): Expression {
  parsing.tokens.take('MATCH');
  return { kind: 'exists', pattern: pattern(parsing, true) };
}

function operand(parsing: Parsing): Expression {
  const { tokens, variables } = parsing;
  const first = tokens.peek();
  if (tokens.is('(')) return startsPattern(parsing) ? exists(parsing) : enclosed(parsing, '(', ')', expression);
  if (tokens.take('EXISTS'))
    return tokens.is('{') ? enclosed(parsing, '{', '}', exists) : enclosed(parsing, '(', ')', exists);
  if (!tokens.isName() || [...CONSTANTS.keys()].some((word) => tokens.is(word)))
    return { kind: 'literal', value: literal(parsing) };
  const refusal = variables.has(first.text) ? undefined : tokens.unsupported();
  if (refusal) throw refusal;
  if (tokens.is('(', 1)) {
    const kind = tokens.oneOf(FUNCTIONS, 'function');
    if (kind === 'count') throw tokens.error('count() can only be a whole column of RETURN or ORDER BY', first);
    return { kind, operands: [enclosed(parsing, '(', ')', expression)] };
  }
  const variable = known(parsing, tokens.next());
  if (tokens.take('.')) return property(parsing, variable);
  return variables.get(variable) === 'node' && tokens.take(':')
    ? label(parsing, variable)
    : { kind: 'variable', variable };
}

function comparison(parsing: Parsing): Expression {
  const { tokens } = parsing;
  const left = operand(parsing);
  if (tokens.take('IS')) {
    const isNegated = tokens.take('NOT');
    tokens.expect('NULL');
    const test: Expression = { kind: 'null', operands: [left] };
    return isNegated ? { kind: 'not', operands: [test] } : test;
  }
  if (tokens.take('IN')) {
    tokens.expect('[');
    const values = tokens.is(']') ? [] : tokens.list(',', () => literal(parsing));
    tokens.expect(']');
    return { kind: 'in', operands: [left], values };
  }
  const word = (['CONTAINS', 'STARTS', 'ENDS'] as const).find((one) => tokens.take(one));
  if (word && word !== 'CONTAINS') tokens.expect('WITH');
  const operator = word ?? Object.entries(SIGNS).find(([sign]) => tokens.take(sign))?.[1];
  return operator ? { kind: 'compare', operator, operands: [left, operand(parsing)] } : left;
}

function negation(parsing: Parsing): Expression {
  if (++parsing.depth > MAX_DEPTH) throw parsing.tokens.error(`expressions nest at most ${MAX_DEPTH} deep`);
  const found: Expression = parsing.tokens.take('NOT')
    ? { kind: 'not', operands: [negation(parsing)] }
    : comparison(parsing);
  parsing.depth--;
  return found;
}

export function expression(parsing: Parsing): Expression {
  const joined = (kind: 'and' | 'or', part: () => Expression): Expression => {
    const operands = parsing.tokens.list(kind.toUpperCase(), part);
    return operands.length === 1 ? (operands[0] as Expression) : { kind, operands };
  };
  return joined('or', () => joined('and', () => negation(parsing)));
}
