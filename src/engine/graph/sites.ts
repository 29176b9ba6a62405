// What one use of a name refers to.

import { isData, isType, type Kind } from '../../core/definitions.ts';
import { prefer } from '../../core/prefer.ts';
import { OP } from '../../languages/expression.ts';
import { SITE, type Site } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { calleesOf, callOperatorsOf, constructorsCalled, typeVariableIn } from './calls.ts';
import { type Graph, hasTrait, linkingOf } from './graph.ts';
import { containerOf, supertypesOf } from './hierarchy.ts';
import { contents, defaultExportOf } from './members.ts';
import { providerNamed } from './names.ts';
import { areAlternatives } from './overloads.ts';
import { preciseTargets } from './precise.ts';
import { parentOf, type Sym } from './symbol.ts';
import { distinct, guessed, type Instance, NONE, named, through, type Value, type Values } from './value.ts';

export const CERTAINTIES = ['exact', 'likely', 'possible'] as const;

export type Certainty = (typeof CERTAINTIES)[number];

export interface Target {
  symbol: Sym;
  certainty: Certainty;
  /** The instance that the member was looked up on. Absent if no subtype's member can run in its place. */
  receiver?: Instance;
  /** Set where the syntax misleads: reading a property may call a getter, and declaring a variable may call nothing. */
  isCall?: boolean;
}

export interface Resolution {
  targets: Target[];
  /** Set for a member that was not found: what is known about its receiver, which may be nothing. */
  unresolvedOn?: Values;
}

/** A name that may mean more definitions than this is a guess. */
const MAX_LIKELY = 3;

const isKind = (value: Value, kind: Kind): boolean => value.kind === 'symbol' && value.symbol.definition.kind === kind;

/** The expression for the name itself: for a call, what is called. */
export const namedBy = (graph: Graph, file: IndexedFile, { kind, expressionId }: Site): number =>
  kind === SITE.call ? (graph.links(file).operands(expressionId)[0] ?? 0) : expressionId;

function targetsIn(graph: Graph, values: Values): Target[] {
  const symbols = values.filter((value) => value.kind === 'symbol');
  const [first] = symbols;
  // Each branch of a union type may declare the field.
  const areOne =
    symbols.length > 1 &&
    (areAlternatives(graph, symbols) ||
      symbols.every(
        ({ symbol }) => symbol.definition.kind === 'field' && parentOf(symbol) === (first && parentOf(first.symbol)),
      ));
  const areOverloads =
    first &&
    linkingOf(first.symbol.file).overloads &&
    !isData(first.symbol.definition.kind) &&
    symbols.every(({ symbol }) => containerOf(graph, symbol) === containerOf(graph, first.symbol));
  const doubt =
    !areOne && symbols.length > (areOverloads ? 1 : MAX_LIKELY)
      ? 'possible'
      : symbols.length > 1
        ? 'likely'
        : undefined;
  return symbols.map(({ symbol, guessed, receiver, isAccessor }) => ({
    symbol,
    isCall: isAccessor || undefined,
    certainty: doubt ?? (guessed ? 'likely' : 'exact'),
    receiver: receiver?.origin === 'exact' || receiver?.origin === 'super' ? undefined : receiver,
  }));
}

function callTargets(graph: Graph, file: IndexedFile, call: number, callees: Values): Target[] {
  // `super(…)` calls the constructor of the first base.
  const types = through(callees, (value) => {
    if (value.kind === 'instance' && value.origin === 'super')
      return named(supertypesOf(graph, value.symbol).slice(0, 1));
    // Which class a `type[T]` is depends on the caller.
    return typeVariableIn(graph, value).length > 0 ? NONE : [value];
  });
  return targetsIn(graph, types).flatMap((target) => {
    if (!isType(target.symbol.definition.kind)) return target;
    const constructors = targetsIn(graph, constructorsCalled(graph, file, call, target.symbol));
    const isDeclaration = linkingOf(file).implicitConstructors && graph.links(file).operands(call).length === 1;
    if (isDeclaration && constructors.length === 0) return { ...target, isCall: false };
    const weaker = (own: Certainty): Certainty =>
      CERTAINTIES.findLast((level) => level === own || level === target.certainty) ?? own;
    return [target, ...constructors.map(({ symbol, certainty }) => ({ symbol, certainty: weaker(certainty) }))];
  });
}

/** The functions that run because a called variable or field holds them, or holds an object with a call operator. */
function heldTargets(graph: Graph, file: IndexedFile, callees: Values): Target[] {
  const held = through(callees, (callee) => {
    if (callee.kind !== 'symbol' || !isData(callee.symbol.definition.kind)) return NONE;
    const given = distinct([...(callee.assigned ?? NONE), ...contents(graph, [callee])]);
    const functions = given.filter((value) => isKind(value, 'function') || isKind(value, 'method'));
    return callee.symbol.definition.kind === 'constant' ? functions : guessed(functions);
  });
  return targetsIn(graph, [...held, ...callOperatorsOf(graph, file, callees)]);
}

/** After `const Cart = require('./cart')`, the name stands for the module's only export, if that has the same name. */
function soleExport(graph: Graph, [value]: Values, name: string): Values | undefined {
  const exported = value && defaultExportOf(graph, value);
  const isSole = (one: Value): boolean =>
    one.kind === 'symbol' &&
    one.symbol.definition.name === name &&
    graph.links(one.symbol.file).stored.exports.length === 1;
  return exported?.some(isSole) ? exported : undefined;
}

/** Where a field and a method share a name, `disk.size` reads the field and `Disk::size` names the method. */
function referenced(values: Values): Values {
  if (values.length < 2 || !values.some((value) => isKind(value, 'field'))) return values;
  return prefer(values, (value) => !isKind(value, value.kind === 'symbol' && value.receiver ? 'method' : 'field'));
}

/** In a class method, `cls.check()` runs the override of whichever subclass the method was called on. */
function withOwnClass(graph: Graph, file: IndexedFile, member: number, targets: Target[]): Target[] {
  const links = graph.links(file);
  const [holder = 0] = links.operands(member);
  const [type] = links.op(holder) === OP.selfType ? graph.evaluate(file, holder) : NONE;
  if (type?.kind !== 'symbol') return targets;
  return targets.map((target) => ({ ...target, receiver: { kind: 'instance', symbol: type.symbol, holds: [] } }));
}

function infer(graph: Graph, file: IndexedFile, site: Site): Resolution {
  const { expressionId, kind, name } = site;
  const links = graph.links(file);
  if (links.op(expressionId) === OP.provided)
    return { targets: targetsIn(graph, providerNamed(graph, file, links.name(expressionId))) };
  const isCall = kind === SITE.call;
  const values = isCall ? calleesOf(graph, file, expressionId) : graph.evaluate(file, expressionId);
  const targets = isCall
    ? [...callTargets(graph, file, expressionId, values), ...heldTargets(graph, file, values)]
    : targetsIn(graph, referenced(soleExport(graph, values, name) ?? values));
  const used = namedBy(graph, file, site);
  const isMember = (links.op(used) === OP.member || links.op(used) === OP.key) && links.name(used) === name;
  if (isCall && isMember && targets.length > 0) return { targets: withOwnClass(graph, file, used, targets) };
  if (values.length > 0 || !isMember) return { targets };
  return { targets, unresolvedOn: contents(graph, graph.evaluate(file, links.operands(used)[0])) };
}

export function resolveSite(graph: Graph, file: IndexedFile, site: Site): Resolution {
  const inferred = infer(graph, file, site);
  const precise = preciseTargets(graph, file, site);
  if (!precise) return inferred;
  // A target outside the index may still be in another package of the project, so exact inferred edges are kept.
  if (precise.length === 0) return { targets: inferred.targets.filter(({ certainty }) => certainty === 'exact') };
  // A compiler names the variable or prototype, whereas inference continues to the function that is run.
  const standsIn = (symbol: Sym): boolean => isData(symbol.definition.kind) || hasTrait(graph, symbol, 'prototype');
  const isFollowed = inferred.targets.some(
    ({ symbol, certainty }) => !precise.includes(symbol) && certainty === 'exact',
  );
  if (isFollowed && precise.every(standsIn)) return inferred;
  const targets = precise.flatMap((symbol): Target[] => {
    if (site.kind === SITE.call && isType(symbol.definition.kind))
      return callTargets(graph, file, site.expressionId, named([symbol]));
    const known = inferred.targets.find((target) => target.symbol === symbol);
    const type = hasTrait(graph, symbol, 'static') ? undefined : containerOf(graph, symbol);
    const receiver: Instance | undefined = known
      ? known.receiver
      : type && { kind: 'instance', symbol: type, holds: [] };
    return [{ symbol, certainty: 'exact', receiver }];
  });
  return { targets };
}
