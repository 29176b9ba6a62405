// Evaluates calls: what they run, what they return, and what they expect of their arguments.

import { isType } from '../../core/definitions.ts';
import { prefer } from '../../core/prefer.ts';
import { CALLBACK_SELF, LAST_ARGUMENT, OP } from '../../languages/expression.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { declarationOf, type Graph, hasTrait, linkingOf } from './graph.ts';
import { allMembers, supertypesOf } from './hierarchy.ts';
import { deeper, isSpent, newBudget } from './lookup-budget.ts';
import { contents, isVariable, membersOf, moduleMember, partOf, underlying } from './members.ts';
import { areAlternatives, chooseOverloads, takesLabels, takesOperands } from './overloads.ts';
import { childrenOf, type Sym } from './symbol.ts';
import {
  type Foreign,
  NONE,
  named,
  outside,
  type Shape,
  substitute,
  through,
  type Value,
  type Values,
} from './value.ts';

const isSymbol = (value: Value): value is Value & { kind: 'symbol' } => value.kind === 'symbol';

const isOperator = (value: Value): value is Value & { kind: 'symbol' } =>
  isSymbol(value) && /^operator\W/.test(value.symbol.definition.name);

function argumentsOf(graph: Graph, file: IndexedFile, call: number): Values[] {
  return graph
    .links(file)
    .operands(call)
    .slice(1)
    .map((expressionId) => contents(graph, graph.evaluate(file, expressionId)));
}

function choose(graph: Graph, file: IndexedFile, call: number, values: Values): Values {
  const links = graph.links(file);
  const hasArguments = links.label(call) === 1;
  const { labels, extensions } = linkingOf(file);
  // An operator looks the same for any operands, so it refers to a definition only if that accepts these operands.
  if (hasArguments && links.op(links.operands(call)[0] ?? 0) === OP.union && values.every(isOperator)) {
    const args = argumentsOf(graph, file, call);
    const fitting = values.filter(({ symbol }) => takesOperands(graph, symbol, args));
    return fitting.length > 0 ? chooseOverloads(graph, fitting, args.length, () => args) : outside();
  }
  if (values.length < (labels ? 1 : 2) || !hasArguments || !values.every(isSymbol)) return values;
  const args = links.operands(call).slice(1);
  const given = args.map((expressionId) =>
    links.op(expressionId) === OP.property ? links.name(expressionId) : undefined,
  );
  const fitting = labels ? values.filter(({ symbol }) => takesLabels(graph, symbol, given)) : values;
  if (fitting.length === 0) return outside();
  const passesReceiver =
    extensions === 'static' &&
    fitting.every(({ symbol, extended }) => !extended && declarationOf(graph, symbol).receiver);
  const skipped = Number(passesReceiver);
  const chosen = chooseOverloads(graph, fitting, args.length - skipped, () =>
    argumentsOf(graph, file, call).slice(skipped),
  );
  // If a function is defined for several platforms or programs, a file that has its own definition uses that one.
  return areAlternatives(graph, chosen) ? prefer(chosen, ({ symbol }) => symbol.file === file) : chosen;
}

/** A value is preferred to a pure type of the same name, and a method to a field. */
function callable(graph: Graph, values: Values): Values {
  const opened = through(values, (value) =>
    value.kind === 'module' ? (moduleMember(graph, value.module, 'default', value.from) ?? NONE) : [value],
  );
  const isKind = (value: Value, kinds: readonly string[]): boolean =>
    isSymbol(value) && kinds.includes(value.symbol.definition.kind);
  const runnable = prefer(opened, (value) => !isKind(value, ['interface', 'type', 'module']));
  const methods = prefer(runnable, (value) => !isKind(value, ['field']));
  return prefer(methods, (value) => !isSymbol(value) || !hasTrait(graph, value.symbol, 'singleton'));
}

/** Calling an object runs its call operator, such as Kotlin's `invoke`. */
export function callOperatorsOf(graph: Graph, file: IndexedFile, callees: Values): Values {
  const { callOperator } = linkingOf(file);
  if (!callOperator) return NONE;
  const objects = contents(
    graph,
    callees.filter((callee) => !isSymbol(callee) || !callee.isAccessor),
  ).filter((value) => value.kind === 'instance' && value.origin !== 'super');
  return membersOf(graph, objects, callOperator).filter(isSymbol);
}

/** Returns the type variable that the value names, such as Python's `T` after `T = TypeVar("T")`. */
export function typeVariableIn(graph: Graph, value: Value): Values {
  if (!isSymbol(value) || value.symbol.definition.kind === 'field' || !isVariable(value.symbol)) return NONE;
  const declared = declarationOf(graph, value.symbol).value ?? 0;
  const isNamed = graph.links(value.symbol.file).op(declared) === OP.typeVariable;
  return isNamed ? graph.evaluate(value.symbol.file, declared) : NONE;
}

export function calleesOf(graph: Graph, file: IndexedFile, call: number): Values {
  const values = graph.evaluate(file, graph.links(file).operands(call)[0]);
  return choose(graph, file, call, callable(graph, values));
}

/** The type's own constructors, or else inherited ones if the language allows that. */
export function constructorsOf(graph: Graph, type: Sym): Sym[] {
  const { overloads, openTypes } = linkingOf(type.file);
  for (const holder of overloads ? [type] : [type, ...supertypesOf(graph, type)]) {
    const members = openTypes || overloads ? allMembers(graph, holder) : childrenOf(holder);
    const found = members.filter((member) => hasTrait(graph, member, 'constructor'));
    if (found.length > 0) return [...prefer(found, (member) => !hasTrait(graph, member, 'prototype'))];
  }
  return [];
}

export function constructorsCalled(graph: Graph, file: IndexedFile, call: number, type: Sym): Values {
  return choose(graph, file, call, named(constructorsOf(graph, type)));
}

/** The signatures by which the values can be called. */
export function signaturesOf(graph: Graph, values: Values, budget = newBudget()): Values {
  if (isSpent(budget)) return NONE;
  return through(values, (value) => {
    if (value.kind === 'shape') return graph.links(value.file).op(value.expressionId) === OP.function ? [value] : NONE;
    if (value.kind === 'instance') return signaturesOf(graph, underlying(graph, value), deeper(budget));
    if (value.kind === 'variable') return signaturesOf(graph, value.bound, deeper(budget));
    if (value.kind !== 'symbol') return NONE;
    const { symbol, bindings } = value;
    if (isType(symbol.definition.kind))
      return signaturesOf(graph, named(constructorsOf(graph, symbol)), deeper(budget));
    const stated = substitute(graph.evaluate(symbol.file, declarationOf(graph, symbol).value), bindings);
    return signaturesOf(
      graph,
      hasTrait(graph, symbol, 'getter') && !isVariable(symbol) ? contents(graph, [value]) : stated,
      deeper(budget),
    );
  });
}

const isAllOutside = (values: Values): boolean =>
  values.length > 0 && values.every((value) => value.kind === 'foreign' && value.holds.every(isAllOutside));

function libraryResult(graph: Graph, file: IndexedFile, call: number, callee: Foreign): Values {
  const { name, path, holds, isMember } = callee;
  const { element, same, mapping, results, capitalised, returnsOwnTypes, ownResults } = linkingOf(file).library ?? {};
  const held = holds.at(-1);
  const result = results && Object.hasOwn(results, name) ? results[name] : undefined;
  if (isMember && held && element?.includes(name)) return held;
  if (isMember && held && same?.includes(name)) return [{ kind: 'foreign', name: result ?? '', holds }];
  if (isMember && mapping?.includes(name)) {
    const callbacks = signaturesOf(graph, argumentsOf(graph, file, call)[0] ?? NONE);
    const mapped = through(callbacks, (callback) => (callback.kind === 'shape' ? partOf(graph, callback, 0) : NONE));
    return [{ kind: 'foreign', name: '', holds: [contents(graph, mapped)] }];
  }
  if (result !== undefined) return outside(result);
  if (path && ownResults?.test(path)) return outside('', path);
  // A library can return one of the project's types only if it was passed one.
  if (returnsOwnTypes && [...holds, ...argumentsOf(graph, file, call)].every(isAllOutside))
    return [{ kind: 'foreign', name: '', holds: [], isClosed: true }];
  if (capitalised) return NONE;
  // By convention such a name is a type's, so the result is an instance of an external type.
  return /^[A-Z][a-z]/.test(name) && !linkingOf(file).structural ? outside(name, path) : NONE;
}

/** Infers type variables from the arguments: `parse(text, Disk.class)` returns a `Disk`. */
function inferred(graph: Graph, signature: Shape, result: Values, args: () => Values[]): Values {
  const isOpen = (values: Values): boolean =>
    values.some((value) => value.kind === 'variable' || ('holds' in value && value.holds.some(isOpen)));
  if (!isOpen(result)) return result;
  const bindings = new Map<string, Values>();
  const unify = ([wanted]: Values, given: Values): void => {
    const [first] = given;
    if (wanted?.kind === 'variable' && first && !bindings.has(wanted.name)) bindings.set(wanted.name, given);
    if (wanted && 'holds' in wanted && first && 'holds' in first)
      for (const [index, held] of wanted.holds.entries()) unify(held, first.holds[index] ?? NONE);
  };
  for (const [index, given] of args().entries()) unify(partOf(graph, signature, index + 1), given);
  return substitute(result, bindings);
}

export function resultOf(graph: Graph, file: IndexedFile, call: number): Values {
  const written = calleesOf(graph, file, call);
  const operators = callOperatorsOf(graph, file, written);
  // Calling a class that is known only as `type[T]` makes a `T`.
  const made = through(written, (value) => typeVariableIn(graph, value));
  if (made.length > 0) return made;
  const callees = operators.length > 0 ? operators : written;
  // Calling an alias of a class or of an external function calls its target.
  const opened = through(callees, (value) =>
    isSymbol(value) && isVariable(value.symbol) && !value.isAccessor && !hasTrait(graph, value.symbol, 'getter')
      ? contents(graph, [value])
      : [value],
  );
  return through(opened, (value) => {
    if (value.kind === 'foreign') return libraryResult(graph, file, call, value);
    if (isSymbol(value) && isType(value.symbol.definition.kind))
      return [{ kind: 'instance', symbol: value.symbol, holds: [], origin: 'exact' }];
    if (isSymbol(value) && isVariable(value.symbol)) return contents(graph, [value]);
    const results = through(signaturesOf(graph, [value]), (signature) => {
      if (signature.kind !== 'shape') return NONE;
      return inferred(graph, signature, contents(graph, partOf(graph, signature, 0)), () =>
        argumentsOf(graph, file, call),
      );
    });
    // A capitalised function that returns nothing is an old-style constructor function.
    const isConstructor =
      results.length === 0 &&
      isSymbol(value) &&
      /^[A-Z]/.test(value.symbol.definition.name) &&
      value.symbol.definition.kind === 'function';
    return isConstructor ? [{ kind: 'instance', symbol: value.symbol, holds: [], guessed: true }] : results;
  });
}

/** The type of the parameter at that position, of any of the signatures. */
export function parameterOf(graph: Graph, values: Values, index: number): Values {
  return through(values, (value) => {
    const isOnReceiver = value.kind === 'foreign' && value.name === CALLBACK_SELF.type;
    if (isOnReceiver || index === CALLBACK_SELF.index)
      return isOnReceiver ? (value.holds[index - CALLBACK_SELF.index] ?? NONE) : NONE;
    // A collection passes its elements to a callback.
    if (value.kind === 'foreign')
      return index === 0 ? (value.holds[value.isMember ? value.holds.length - 1 : 0] ?? NONE) : NONE;
    // A function may be declared by a library's type that names its parameter, as in `const Row: FC<RowProps>`.
    const [stated] = isSymbol(value)
      ? graph.evaluate(value.symbol.file, declarationOf(graph, value.symbol).value)
      : NONE;
    if (stated?.kind === 'foreign' && !stated.isMember) return parameterOf(graph, [stated], index);
    return through(signaturesOf(graph, [value]), (signature) => {
      if (signature.kind !== 'shape') return NONE;
      const links = graph.links(signature.file);
      const count = links.operands(signature.expressionId).length - 1;
      return partOf(
        graph,
        signature,
        1 + (links.label(signature.expressionId) & 1 ? Math.min(index, count - 1) : index),
      );
    });
  });
}

export function argumentOf(graph: Graph, callees: Values, index: number): Values {
  return through(callable(graph, callees), (callee) => {
    if (callee.kind === 'foreign') return callee.isMember ? [callee] : NONE;
    if (index !== LAST_ARGUMENT) return parameterOf(graph, [callee], index);
    return through(signaturesOf(graph, [callee]), (signature) => {
      const last =
        signature.kind === 'shape' ? graph.links(signature.file).operands(signature.expressionId).length - 1 : 0;
      return signature.kind === 'shape' && last > 0 ? partOf(graph, signature, last) : NONE;
    });
  });
}
