// A language-neutral description of the value of an expression or a type. The linker evaluates these.

export const OP = {
  unknown: 0,
  /** A name that no scope of the file declares. Operands: the enclosing type if `self` is implicit, then a fallback. */
  free: 1,
  definition: 2,
  module: 3,
  /** Operands: the object, then a fallback for the case that it has no such member. */
  member: 4,
  /** Operands: the callee, then the arguments if the language's rules passed them. */
  call: 5,
  instance: 6,
  element: 7,
  item: 8,
  tuple: 9,
  /** One of the operands, according to a declared type. */
  union: 10,
  /** One of the operands, according to inference. */
  guess: 11,
  object: 12,
  property: 13,
  /** Operands: the result, then the parameters. */
  function: 14,
  /** The type that a callee expects for the argument at a position. */
  argument: 15,
  /** One parameter of the function type that the context expects. */
  parameter: 16,
  foreign: 17,
  self: 18,
  selfType: 19,
  super: 20,
  typeVariable: 21,
  provided: 22,
  /** A placeholder for a name until the whole file is read and its scopes are known. */
  name: 23,
  /** The first operand that resolves to something in the project, or else the last operand. */
  either: 24,
  /** Like `free`, in a position where only a type is allowed. */
  freeType: 25,
  /** A placeholder for the type that the context expects, until the whole file is read. */
  expected: 26,
  /** A field that is named by a literal's key or a named argument. Operand: the value being built, or the callee. */
  key: 27,
} as const;

export type Op = (typeof OP)[keyof typeof OP];

export interface Expression {
  op: Op;
  label: string | number;
  operands: readonly Expression[];
}

const make = (op: Op, operands: readonly Expression[], label: string | number = 0): Expression => ({
  op,
  label,
  operands,
});

export const UNKNOWN = make(OP.unknown, []);

/** A value of a type from outside the project, such as a literal. For a collection, pass its element types. */
export const foreign = (name = '', ...holds: Expression[]): Expression => make(OP.foreign, holds, name);

/** `null`, `None` and the like. Assigning it says nothing about a variable's type. */
export const NOTHING = foreign('null');

/** The module that the language's resolver finds for the specifier. */
export const moduleNamed = (specifier: string): Expression => make(OP.module, [], specifier);

/** A value of that type. `holds` are its type arguments, each as a value. */
export const instance = (type: Expression, ...holds: Expression[]): Expression => make(OP.instance, [type, ...holds]);

export const typeVariable = (name: string, bound?: Expression): Expression =>
  make(OP.typeVariable, bound ? [bound] : [], name);

/** The result of indexing, iterating over or unwrapping a value. */
export const element = (of: Expression): Expression => make(OP.element, [of]);

/** The first type argument of a library type that has several: a map's key, or a result's error. */
export const firstTypeArgument = (of: Expression): Expression => make(OP.element, [of], 1);

export const tuple = (items: readonly Expression[]): Expression => make(OP.tuple, items);

/** One item of a tuple or of multiple results. For any other collection, it is an element. */
export const item = (of: Expression, index: number): Expression => make(OP.item, [of], index);

function anyOf(op: Op, all: readonly Expression[]): Expression {
  const known = all.filter((one) => one !== NOTHING && one !== UNKNOWN);
  if (known.length === 0) return all.includes(UNKNOWN) || all.length === 0 ? UNKNOWN : NOTHING;
  return op === OP.union && known.length === 1 ? (known[0] ?? UNKNOWN) : make(op, known.slice(0, 8));
}

export const union = (all: readonly Expression[]): Expression => anyOf(OP.union, all);

/** An inferred value. Calls through it are `likely`, not `exact`. */
export const guess = (all: readonly Expression[]): Expression => anyOf(OP.guess, all);

/** For a name that a language looks up in several places, one after the other. */
export const either = (...all: Expression[]): Expression => make(OP.either, all);

/** An argument that is passed under a label, where `Linking.labels` is set. */
export const labelled = (label: string, value: Expression): Expression => make(OP.property, [value], label);

/**
 * For a callback that rebinds `this`: the parameter index of `this`, and the external type name that marks such a
 * callback.
 */
export const CALLBACK_SELF = { index: -1, type: 'callback on' } as const;

export const LAST_ARGUMENT = -1;

/** The type that the callee expects for a trailing callback, which is written after the brackets. */
export const lastArgumentOf = (callee: Expression): Expression => make(OP.argument, [callee], LAST_ARGUMENT);

/** The type that the callee expects at that position. */
export const argumentOf = (callee: Expression, index: number): Expression => make(OP.argument, [callee], index);

/** A function that takes any arguments and returns `result`, such as one that a library creates. */
export const returning = (result: Expression): Expression => make(OP.function, [result, UNKNOWN], 1);

/** The field with this key in a literal of the type. No use is recorded. */
export const keyIn = (type: Expression, name: string): Expression => make(OP.key, [type], name);

/** An object literal or a structural type. A property with an empty name spreads its value into the object. */
export const object = (properties: readonly (readonly [string, Expression])[]): Expression =>
  make(
    OP.object,
    properties.map(([name, value]) => make(OP.property, [value], name)),
  );

/** The result of a call that the language makes implicitly. No call is recorded. */
export const resultOf = (callee: Expression): Expression => make(OP.call, [callee]);

/** A member of a value. No use is recorded. */
export const memberOf = (of: Expression, name: string): Expression => make(OP.member, [of], name);

/** The same type with type arguments, as in `List<Disk>`. */
export const applied = (type: Expression, holds: readonly Expression[]): Expression =>
  type.op === OP.instance ? instance(type.operands[0] ?? UNKNOWN, ...holds) : type;

/**
 * A name that no identifier can collide with, such as a tag's. Once a file exports it, every file of that language
 * family can use it without an import.
 */
export const globalName = (name: string): string => `<${name}>`;

/** The value of a global name. No use is recorded. */
export const globalValue = (name: string): Expression => make(OP.free, [], name);

export const isGlobalName = (name: string): boolean => /^<[^=].*>$/.test(name);

/** Whether it is a module or a member of one, as `require('a').b` is. */
export function isImported({ op, operands: [of] }: Expression): boolean {
  return op === OP.module || (op === OP.member && of !== undefined && isImported(of));
}
