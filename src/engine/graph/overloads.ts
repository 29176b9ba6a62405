// Chooses among functions of one name by the number and types of a call's arguments.
import { prefer } from '../../core/prefer.ts';
import { OP } from '../../languages/expression.ts';
import { declarationOf, type Graph, hasTrait, linkingOf, symbolsNamed } from './graph.ts';
import { basesOf, containerOf, isSubtype, overrides, ownMembers, supertypesOf } from './hierarchy.ts';
import type { Sym } from './symbol.ts';
import type { Named, Value, Values } from './value.ts';

type PassedAs = Record<string, readonly string[]>;

/** Scores for how well an argument fits. They are added up, and one mismatch rules an overload out. */
export const FIT = { same: 10, near: 9, any: 3, perhaps: 2, unknown: 0, none: Number.NEGATIVE_INFINITY };
const ANY_TYPE = /^(?:Object|object|Any|AnyRef)$/;

function outsideFit(given: string, wanted: string, passedAs: PassedAs): number {
  if (given === wanted) return FIT.same;
  const others = Object.hasOwn(passedAs, given) ? passedAs[given] : undefined;
  const distance = others?.indexOf(wanted) ?? -1;
  if (distance >= 0) return FIT.near - distance / 4;
  if (ANY_TYPE.test(wanted)) return FIT.any;
  // A listed type is final, or else all its subtypes that matter are listed too.
  const isFinal =
    Object.hasOwn(passedAs, wanted) &&
    !Object.values(passedAs).some((types) => types.includes(wanted) && /^[A-Z]/.test(wanted));
  return others || isFinal ? FIT.none : FIT.any + 0.5;
}

export function fitOf(graph: Graph, given: Value | undefined, wanted: Value | undefined, passedAs: PassedAs): number {
  if (!given || !wanted) return FIT.unknown;
  // An alias may stand for anything.
  if ([given, wanted].some((value) => value.kind === 'instance' && value.symbol.definition.kind === 'type'))
    return 'symbol' in given && 'symbol' in wanted && given.symbol === wanted.symbol ? FIT.same : FIT.perhaps;
  if (given.kind === 'variable')
    return wanted.kind === 'variable'
      ? FIT.same
      : fitOf(graph, given.bound[0] ?? { kind: 'foreign', name: 'Object', holds: [] }, wanted, passedAs);
  if (wanted.kind === 'variable') return wanted.bound[0] ? fitOf(graph, given, wanted.bound[0], passedAs) : FIT.any;
  if (given.kind === 'foreign' && given.name === 'null')
    return wanted.kind === 'foreign' && /^[a-z]/.test(wanted.name) ? FIT.none : FIT.perhaps;
  if (given.kind === 'foreign' && (given.isMember || !given.name)) return FIT.unknown;
  if (given.kind === 'foreign')
    return wanted.kind === 'foreign' ? outsideFit(given.name, wanted.name, passedAs) : FIT.none;
  if (given.kind !== 'instance')
    return wanted.kind === 'foreign' && Object.hasOwn(passedAs, wanted.name) ? FIT.perhaps - 1 : FIT.perhaps;
  const line = [given.symbol, ...supertypesOf(graph, given.symbol)];
  if (wanted.kind === 'instance')
    return isSubtype(graph, given.symbol, wanted.symbol)
      ? FIT.same - Math.max(0, line.indexOf(wanted.symbol)) / 4
      : FIT.none;
  if (wanted.kind !== 'foreign') return FIT.perhaps;
  const outer = line
    .flatMap((type) => basesOf(graph, type).flat())
    .flatMap((base) => (base.kind === 'foreign' ? base.name : []));
  if (ANY_TYPE.test(wanted.name)) return FIT.any;
  const throughBase = Math.max(FIT.none, ...outer.map((name) => outsideFit(name, wanted.name, passedAs)));
  return throughBase > FIT.any + 1 ? throughBase - 1 : Math.min(throughBase, FIT.perhaps);
}

export function signatureOf(
  graph: Graph,
  symbol: Sym,
): { parameters: number[]; required: number; rest: boolean } | undefined {
  const links = graph.links(symbol.file);
  const expressionId = declarationOf(graph, symbol).value ?? 0;
  if (links.op(expressionId) !== OP.function) return undefined;
  return {
    parameters: links.operands(expressionId).slice(1),
    required: links.label(expressionId) >> 1,
    rest: (links.label(expressionId) & 1) === 1,
  };
}

/** As `fitOf`, with the conversions that the callee's language makes for an argument. */
function argumentFit(
  graph: Graph,
  callee: Sym,
  given: Value | undefined,
  wanted: Value | undefined,
  passedAs: PassedAs,
): number {
  const { library, implicitConstructors } = linkingOf(callee.file);
  if (wanted?.kind === 'foreign' && library?.opaque?.includes(wanted.name))
    return given?.kind === 'foreign' && given.name === wanted.name ? FIT.same : FIT.none;
  const fit = fitOf(graph, given, wanted, passedAs);
  if (fit !== FIT.none || !implicitConstructors || wanted?.kind !== 'instance') return fit;
  const converts = ownMembers(graph, wanted.symbol, wanted.symbol.definition.name).some((converter) => {
    const [first] = signatureOf(graph, converter)?.parameters ?? [];
    const [type] = graph.evaluate(converter.file, first);
    return takes(graph, converter, 1) && fitOf(graph, given, type, passedAs) > FIT.any + 1;
  });
  return converts ? FIT.any + 1 : fit;
}

export function takes(graph: Graph, symbol: Sym, count: number): boolean {
  const signature = linkingOf(symbol.file).overloads && signatureOf(graph, symbol);
  if (!signature) return true;
  if (count >= signature.required) return signature.rest || count <= signature.parameters.length;
  // Default values may be stated only in the prototype or in the overridden declaration.
  const statesDefaults = (other: Sym): boolean => {
    const stated = other === symbol ? undefined : signatureOf(graph, other);
    if (stated?.parameters.length !== signature.parameters.length || count < stated.required) return false;
    return hasTrait(graph, other, 'prototype') || overrides(graph, symbol, other);
  };
  return symbolsNamed(graph, symbol.definition.name).some(statesDefaults);
}

/** An operator that is a member fits by its own type. A free operator must accept the type of one of the operands. */
export function takesOperands(graph: Graph, operator: Sym, operands: readonly Values[]): boolean {
  const { parameters = [] } = signatureOf(graph, operator) ?? {};
  const fits = operands.map(([given], index) => {
    const [wanted] = graph.evaluate(operator.file, parameters[index]);
    const fit = argumentFit(graph, operator, given, wanted, linkingOf(operator.file).overloads ?? {});
    return { fit, isOwnType: wanted?.kind === 'instance' && fit >= FIT.near };
  });
  if (parameters.length !== operands.length || fits.some(({ fit }) => fit === FIT.none)) return false;
  return containerOf(graph, operator) !== undefined || fits.some(({ isOwnType }) => isOwnType);
}

/** `given` has undefined for a trailing closure, which needs no label. */
export function takesLabels(graph: Graph, symbol: Sym, given: readonly (string | undefined)[]): boolean {
  const signature = linkingOf(symbol.file).labels && signatureOf(graph, symbol);
  if (!signature) return true;
  const wanted = signature.parameters.map((expressionId) => graph.links(symbol.file).name(expressionId));
  const mayLack = (label: string): boolean => /[?*]$/.test(label);
  let next = 0;
  for (const [index, label] of given.entries()) {
    if (label === undefined) {
      const left = wanted.slice(next);
      const closures = given.length - index;
      return left.length >= closures && left.filter((one) => !mayLack(one)).length <= closures;
    }
    if (label === '_' && wanted[next - 1]?.endsWith('*')) continue;
    while (next < wanted.length && wanted[next]?.replace(/[?*]$/, '') !== label)
      if (!mayLack(wanted[next++] ?? '')) return false;
    if (next++ >= wanted.length) return false;
  }
  return wanted.slice(next).every(mayLack);
}

/** Returns several if the arguments do not decide. `args` is called only if their types matter. */
export function chooseOverloads<Candidate extends Named>(
  graph: Graph,
  candidates: readonly Candidate[],
  count: number,
  args: () => Values[],
): readonly Candidate[] {
  const fitting = prefer(candidates, ({ symbol }) => takes(graph, symbol, count));
  const passedAs = fitting[0] && linkingOf(fitting[0].symbol.file).overloads;
  if (fitting.length < 2 || !passedAs) return fitting;
  const given = args();
  const scored = fitting.map((candidate) => {
    const { symbol } = candidate;
    const { parameters = [], rest = false } = signatureOf(graph, symbol) ?? {};
    const wanted = (index: number): Value | undefined =>
      graph.evaluate(symbol.file, parameters[Math.min(index, parameters.length - 1)])[0];
    const fits = given.map(([value], index) => {
      const passesArray = rest && value?.kind === 'foreign' && value.name === '[]';
      return passesArray ? FIT.near : argumentFit(graph, symbol, value, wanted(index), passedAs);
    });
    return { candidate, fit: fits.reduce((sum, fit) => sum + fit, rest ? -0.1 : 0) };
  });
  const best = Math.max(...scored.map(({ fit }) => fit));
  const tied = scored.filter(({ fit }) => fit === best).map(({ candidate }) => candidate);
  // An equal signature in a base type is overridden by the nearest one.
  const nearestType = tied[0] && containerOf(graph, tied[0].symbol);
  return tied.filter(({ symbol }) => containerOf(graph, symbol) === nearestType);
}

/** Whether they are one function that is defined once for each platform or configuration, rather than overloads. */
export function areAlternatives(graph: Graph, candidates: readonly Named[]): boolean {
  const signatures = new Set(candidates.map(({ symbol }) => declarationOf(graph, symbol).signature));
  const files = candidates.flatMap(({ symbol }) => (hasTrait(graph, symbol, 'alternative') ? [] : symbol.file));
  return signatures.size === 1 && !signatures.has(undefined) && new Set(files).size === files.length;
}
