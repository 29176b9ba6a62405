// What an expression evaluates to. A list of values means any of them, and an empty one means unknown.

import type { Module } from '../../languages/language.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import type { Sym } from './symbol.ts';

/** The values of type variables, by name. */
export type Bindings = ReadonlyMap<string, Values>;

export interface Instance {
  kind: 'instance';
  symbol: Sym;
  /** Its type arguments. */
  holds: readonly Values[];
  /** `self`: the type of whatever the method is called on. `exact`: this type and no subtype. `super`: only its bases. */
  origin?: 'self' | 'exact' | 'super';
}

/** A function, object or tuple that has no name. Its parts are evaluated when they are needed. */
export interface Shape {
  kind: 'shape';
  file: IndexedFile;
  expressionId: number;
  bindings?: Bindings;
}

export interface Named {
  kind: 'symbol';
  symbol: Sym;
  /** The instance that it was looked up on. */
  receiver?: Instance;
  /** It is an extension function, which was called as if it were a member. */
  extended?: boolean;
  /** What methods assign to the field, besides the value that its declaration gives. */
  assigned?: Values;
  /** It was reached under a generated name: a field by its getter's name, or a getter by its property's. */
  isAccessor?: boolean;
  bindings?: Bindings;
}

/** Something from outside the project. A member keeps the type arguments of its receiver. */
export interface Foreign {
  kind: 'foreign';
  name: string;
  holds: readonly Values[];
  /** The names by which it was reached, as in `requests.get`. Calls are not part of the path. */
  path?: string;
  isMember?: boolean;
  /** Nothing that is reached from it can be the project's. */
  isClosed?: boolean;
}

export type Value = { guessed?: boolean } & (
  | Named
  | Instance
  | Shape
  | Foreign
  | { kind: 'module'; module: Module; from: IndexedFile }
  | { kind: 'variable'; name: string; bound: Values }
);

export type Values = readonly Value[];

export const NONE: Values = [];
/** The key under which bindings hold the receiver. */
export const RECEIVER = ' ';
const MAX_VALUES = 12;

export const outside = (name = '', path = name): Values => [{ kind: 'foreign', name, path, holds: [] }];

export const named = (symbols: readonly Sym[]): Values => symbols.map((symbol) => ({ kind: 'symbol', symbol }));

export function guessed(values: Values): Values {
  return values.map((value) => (value.guessed ? value : { ...value, guessed: true }));
}

function identityOf(value: Value): unknown {
  if (value.kind === 'symbol' || value.kind === 'instance') return value.symbol;
  return value.kind === 'foreign' && value.holds.length === 0 ? value.name : value;
}

/** Maps each value to further values. Anything derived from a guess is a guess too. */
export function through(values: Values, step: (value: Value) => Values): Values {
  const [only] = values;
  if (!only) return NONE;
  if (values.length === 1) return only.guessed ? guessed(step(only)) : step(only);
  return distinct(values.flatMap((value) => (value.guessed ? guessed(step(value)) : step(value))));
}

export function distinct(values: Values): Values {
  if (values.length < 2) return values;
  const kept: Value[] = [];
  for (const value of values) {
    if (!kept.some((other) => other.kind === value.kind && identityOf(other) === identityOf(value))) kept.push(value);
    // Symbols are kept beyond the limit, since a function may have many overloads and each of them counts.
    if (kept.length >= MAX_VALUES && value.kind !== 'symbol') break;
  }
  return kept;
}

export function substitute(values: Values, bindings: Bindings | undefined, depth = 0): Values {
  if (!bindings || bindings.size === 0 || depth > 3) return values;
  return through(values, (value) => {
    if (value.kind === 'variable') return bindings.get(value.name) ?? [value];
    if (value.kind === 'shape') {
      const own = [...(value.bindings ?? [])].map(
        ([name, bound]) => [name, substitute(bound, bindings, depth + 1)] as const,
      );
      return [{ ...value, bindings: new Map([...bindings, ...own]) }];
    }
    if (value.kind === 'instance' && value.origin === 'self') return bindings.get(RECEIVER) ?? [value];
    if (!('holds' in value) || value.holds.length === 0) return [value];
    return [{ ...value, holds: value.holds.map((held) => substitute(held, bindings, depth + 1)) }];
  });
}
