// The Cypher subset: its vocabulary, and a query once it is parsed.

import { KINDS } from '../../../core/definitions.ts';
import { capitalised } from '../../../core/phrases.ts';

export const LABELS = ['File', 'Symbol', ...KINDS.filter((kind) => kind !== 'section').map(capitalised)];
export const RELATIONS = ['CALLS', 'REFERENCES', 'IMPORTS', 'IMPLEMENTS', 'CONTAINS'] as const;
export const NODE_PROPERTIES = [
  ...['name', 'qualifiedName', 'ref', 'path', 'kind', 'language'],
  ...['line', 'startLine', 'endLine', 'lines', 'exported', 'test'],
];
export const EDGE_PROPERTIES = ['path', 'line', 'certainty'];
export const FUNCTIONS = ['count', 'toLower', 'toUpper', 'size', 'type'] as const;
export const MAX_HOPS = 10;

export type Relation = (typeof RELATIONS)[number];
export type Scalar = string | number | boolean | null;
export type Operator = '=' | '<>' | '<' | '<=' | '>' | '>=' | 'CONTAINS' | 'STARTS' | 'ENDS';

export type Expression =
  | { kind: 'literal'; value: Scalar }
  | { kind: 'variable'; variable: string }
  | { kind: 'property'; variable: string; name: string }
  | { kind: 'label'; variable: string; labels: string[] }
  | { kind: 'compare'; operator: Operator; operands: [Expression, Expression] }
  | { kind: 'in'; operands: [Expression]; values: Scalar[] }
  | { kind: 'and' | 'or' | 'not' | 'null' | Exclude<(typeof FUNCTIONS)[number], 'count'>; operands: Expression[] }
  | { kind: 'exists'; pattern: Pattern };

/** An unnamed node or relationship gets an internal name that no query can use. */
export interface PatternStep {
  variable: string;
  /** Empty if any relationship matches. */
  relations: Relation[];
  direction: 'out' | 'in' | 'both';
  /** Absent for a single relationship. */
  hops?: { least: number; most: number };
}

/** Step `n` joins the nodes `n` and `n + 1`. Labels and properties in the pattern are among its conditions. */
export interface Pattern {
  nodes: string[];
  steps: PatternStep[];
  conditions: Expression[];
}

export interface Column {
  name: string;
  /** Absent for `count(*)`. */
  value?: Expression;
  count?: 'all' | 'distinct';
}

export interface Query {
  /** The patterns of each MATCH. */
  matches: Pattern[][];
  where: Expression[];
  distinct: boolean;
  /** The columns after the first `shown` are used only for ordering. */
  columns: Column[];
  shown: number;
  order: { column: number; descending: boolean }[];
  skip: number;
  limit: number;
}

export function variablesOf(expression: Expression): string[] {
  if ('variable' in expression) return [expression.variable];
  if (expression.kind === 'exists') return expression.pattern.nodes.filter((name) => !name.startsWith(' '));
  return 'operands' in expression ? expression.operands.flatMap(variablesOf) : [];
}
