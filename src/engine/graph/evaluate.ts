// Works out what an expression stands for.

import { isType } from '../../core/definitions.ts';
import { prefer } from '../../core/prefer.ts';
import { OP } from '../../languages/expression.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { argumentOf, parameterOf, resultOf, signaturesOf } from './calls.ts';
import { withExtensions } from './extensions.ts';
import { declarationOf, type Graph, hasTrait, linkingOf } from './graph.ts';
import { basesOf, typeOf } from './hierarchy.ts';
import { withIndirectMembers } from './indirect-members.ts';
import { fieldsSetBy } from './keys.ts';
import { deeper, isSpent, newBudget } from './lookup-budget.ts';
import { contents, membersOf, partOf, underlying } from './members.ts';
import { freeName, providerNamed } from './names.ts';
import { wholeTypes } from './namespaces.ts';
import { symbolsIn } from './symbol.ts';
import { distinct, guessed, NONE, named, outside, through, type Value, type Values } from './value.ts';

/** One question may evaluate this many new expressions, to this depth, before the rest counts as unknown. */
const MAX_STEPS = 4000;
const MAX_DEPTH = 70;

const isOurs = ({ kind }: Value): boolean => kind !== 'foreign';

function instanceOf(graph: Graph, file: IndexedFile, types: Values, holds: Values[]): Values {
  const isTypeName = prefer(types, (type) => type.kind === 'symbol' && isType(type.symbol.definition.kind));
  const classes = prefer(isTypeName, (type) => type.kind === 'symbol' && !hasTrait(graph, type.symbol, 'singleton'));
  // `Box` and `Box<T>` may be two types.
  const fitting = prefer(
    classes,
    (type) =>
      !linkingOf(file).overloads ||
      (type.kind === 'symbol' && (declarationOf(graph, type.symbol).typeParameters?.length ?? 0) === holds.length),
  );
  return through(contents(graph, fitting), (type) => {
    if (type.kind === 'symbol') return [{ kind: 'instance', symbol: type.symbol, holds }];
    if (type.kind !== 'foreign') return type.kind === 'module' ? NONE : [type];
    const isWrapper = holds[0] && linkingOf(file).library?.wrappers?.includes(type.name);
    return isWrapper ? (holds[0] ?? NONE) : [{ kind: 'foreign', name: type.name, path: type.path, holds }];
  });
}

/** `index` picks one of a tuple, or one of several results. */
function elementOf(graph: Graph, values: Values, index: number | undefined, budget = newBudget()): Values {
  return through(contents(graph, values), (value) => {
    if (value.kind === 'foreign' && value.isClosed) return [{ ...value, name: '', isMember: false }];
    if (value.kind === 'foreign') return value.isMember ? NONE : (value.holds.at(-1) ?? NONE);
    if (value.kind === 'shape')
      return graph.links(value.file).op(value.expressionId) === OP.tuple ? partOf(graph, value, index ?? 0) : NONE;
    if (value.kind !== 'instance' || isSpent(budget)) return NONE;
    return elementOf(
      graph,
      [...underlying(graph, value), ...basesOf(graph, value.symbol).flat()],
      index,
      deeper(budget),
    );
  });
}

function compute(graph: Graph, file: IndexedFile, expressionId: number): Values {
  const links = graph.links(file);
  const op = links.op(expressionId);
  const operands = links.operands(expressionId);
  const first = (): Values => graph.evaluate(file, operands[0]);
  const held = (expressionIds: number[]): Values[] =>
    expressionIds.map((operand) => contents(graph, graph.evaluate(file, operand)));
  switch (op) {
    case OP.free:
    case OP.freeType:
      return wholeTypes(
        graph,
        file,
        freeName(
          graph,
          file,
          links.name(expressionId),
          operands[0] ? symbolsIn(file)[links.label(operands[0])] : undefined,
          operands[1],
          op === OP.freeType,
        ),
      );
    case OP.definition:
      return named(symbolsIn(file).slice(links.label(expressionId), links.label(expressionId) + 1));
    case OP.module: {
      const module = graph.resolve(links.name(expressionId), file);
      return module ? [{ kind: 'module', module, from: file }] : outside('', links.name(expressionId));
    }
    case OP.member: {
      const [holders, name] = [first(), links.name(expressionId)];
      const own = wholeTypes(graph, file, membersOf(graph, holders, name));
      const members = withIndirectMembers(graph, file, holders, name, own);
      if (linkingOf(file).extensions) return withExtensions(graph, file, holders, name, members);
      const otherwise = operands[1] && !members.some(isOurs) ? graph.evaluate(file, operands[1]) : NONE;
      return otherwise.some(isOurs) ? otherwise : members;
    }
    case OP.key:
      return fieldsSetBy(graph, first(), links.name(expressionId));
    case OP.property:
      return first();
    case OP.either: {
      let values = NONE;
      for (const operand of operands) if (!values.some(isOurs)) values = graph.evaluate(file, operand);
      return values;
    }
    case OP.call:
      return resultOf(graph, file, expressionId);
    case OP.instance:
      return instanceOf(graph, file, first(), held(operands.slice(1)));
    case OP.element:
      return links.label(expressionId) === 0
        ? elementOf(graph, first(), undefined)
        : through(
            contents(graph, first()),
            (value) => (value.kind === 'foreign' && value.holds[1] && value.holds[0]) || NONE,
          );
    case OP.item:
      return elementOf(graph, first(), links.label(expressionId));
    case OP.union:
    case OP.guess: {
      const any = distinct(operands.flatMap((operand) => graph.evaluate(file, operand)));
      return op === OP.guess ? guessed(any) : any;
    }
    case OP.tuple:
    case OP.object:
    case OP.function:
      return [{ kind: 'shape', file, expressionId }];
    case OP.argument:
      return argumentOf(graph, first(), links.label(expressionId));
    case OP.parameter:
      return guessed(parameterOf(graph, first(), links.label(expressionId)));
    case OP.foreign:
      return [{ kind: 'foreign', name: links.name(expressionId), holds: held(operands) }];
    case OP.typeVariable:
      return [{ kind: 'variable', name: links.name(expressionId), bound: first() }];
    case OP.provided: {
      const signatures = signaturesOf(graph, providerNamed(graph, file, links.name(expressionId)));
      return guessed(
        through(signatures, (signature) => (signature.kind === 'shape' ? partOf(graph, signature, 0) : NONE)),
      );
    }
    case OP.self:
    case OP.selfType:
    case OP.super: {
      const holder = symbolsIn(file)[links.label(expressionId)];
      const symbol = holder && typeOf(graph, holder);
      if (!holder || (!symbol && op !== OP.self)) return NONE;
      // An `impl` block may state the type's arguments, with bounds that the type's own declaration lacks.
      const { owner, value } = declarationOf(graph, holder);
      const stated = op === OP.self && holder.definition.kind === 'impl' ? graph.evaluate(file, value) : NONE;
      // It extends a library's type.
      if (!symbol)
        return stated.length > 0
          ? stated
          : graph.evaluate(file, owner).filter((type) => !isOurs(type) || type.kind === 'variable');
      if (op === OP.super) return [{ kind: 'instance', symbol, holds: [], origin: 'super' }];
      const holds = stated[0]?.kind === 'instance' ? stated[0].holds : [];
      return op === OP.self ? [{ kind: 'instance', symbol, holds, origin: 'self' }] : named([symbol]);
    }
    default:
      return NONE;
  }
}

/**
 * An expression that depends on itself is unknown while it is being evaluated. Results that relied on that are not
 * cached, so an answer does not depend on which questions came before it.
 */
export function createEvaluator(graph: Graph): Graph['evaluate'] {
  const known = new Map<IndexedFile, Map<number, Values | number>>();
  let [depth, steps] = [0, 0];
  /** The shallowest evaluation in progress on which the present one depends. */
  let dependsOn = Number.POSITIVE_INFINITY;
  return (file, expressionId) => {
    if (!expressionId) return NONE;
    let results = known.get(file);
    if (!results) {
      results = new Map();
      known.set(file, results);
    }
    const result = results.get(expressionId);
    if (typeof result === 'object') return result;
    if (depth === 0) steps = 0;
    if (result !== undefined || depth >= MAX_DEPTH || ++steps > MAX_STEPS) {
      dependsOn = Math.min(dependsOn, result ?? 0);
      return NONE;
    }
    const outer = dependsOn;
    const level = depth++;
    dependsOn = Number.POSITIVE_INFINITY;
    results.set(expressionId, level);
    try {
      const values = compute(graph, file, expressionId);
      if (dependsOn >= level) results.set(expressionId, values);
      return values;
    } finally {
      if (results.get(expressionId) === level) results.delete(expressionId);
      dependsOn = Math.min(outer, dependsOn >= level ? outer : dependsOn);
      depth--;
    }
  };
}
