// What one use of a name refers to.
import { isData, isType } from '../../core/definitions.ts';
import { OP } from '../../languages/expression.ts';
import { SITE, type Site } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { calleesOf, constructorsCalled } from './calls.ts';
import { type Graph, hasTrait, linkingOf } from './graph.ts';
import { containerOf, supertypesOf } from './hierarchy.ts';
import { contents } from './members.ts';
import { providerNamed } from './names.ts';
import { preciseTargets } from './precise.ts';
import type { Sym } from './symbol.ts';
import { type Instance, named, through, type Values } from './value.ts';

export const CERTAINTIES = ['exact', 'likely', 'possible'] as const;

export type Certainty = (typeof CERTAINTIES)[number];

export interface Target {
  symbol: Sym;
  certainty: Certainty;
  /** What the member was looked up on. Absent if no subtype's member can run in its place. */
  receiver?: Instance;
}

export interface Resolution {
  targets: Target[];
  /** Set for a member that was not found: what is known of the value that it was asked of, which may be nothing. */
  unresolvedOn?: Values;
}

/** A name that may mean more definitions than this is a guess. */
const MOST_LIKELY = 3;

function targetsIn(graph: Graph, values: Values): Target[] {
  const symbols = values.filter((value) => value.kind === 'symbol');
  const [first] = symbols;
  const areOverloads =
    first &&
    linkingOf(first.symbol.file).overloads &&
    symbols.every(({ symbol }) => containerOf(graph, symbol) === containerOf(graph, first.symbol));
  const doubt =
    symbols.length > (areOverloads ? 1 : MOST_LIKELY) ? 'possible' : symbols.length > 1 ? 'likely' : undefined;
  return symbols.map(({ symbol, guessed, receiver }) => ({
    symbol,
    certainty: doubt ?? (guessed ? 'likely' : 'exact'),
    receiver: receiver?.origin === 'exact' || receiver?.origin === 'super' ? undefined : receiver,
  }));
}

function callTargets(graph: Graph, file: IndexedFile, call: number, callees: Values): Target[] {
  // `super(…)` calls the constructor of the first base.
  const types = through(callees, (value) =>
    value.kind === 'instance' && value.origin === 'super'
      ? named(supertypesOf(graph, value.symbol).slice(0, 1))
      : [value],
  );
  return targetsIn(graph, types).flatMap((target) => {
    if (!isType(target.symbol.definition.kind)) return target;
    const constructors = targetsIn(graph, constructorsCalled(graph, file, call, target.symbol));
    const weaker = (own: Certainty): Certainty =>
      CERTAINTIES.findLast((level) => level === own || level === target.certainty) ?? own;
    return [target, ...constructors.map(({ symbol, certainty }) => ({ symbol, certainty: weaker(certainty) }))];
  });
}

function infer(graph: Graph, file: IndexedFile, { expressionId, kind }: Site): Resolution {
  const links = graph.links(file);
  if (links.op(expressionId) === OP.provided)
    return { targets: targetsIn(graph, providerNamed(graph, file, links.name(expressionId))) };
  const isCall = kind === SITE.call;
  const values = isCall ? calleesOf(graph, file, expressionId) : graph.evaluate(file, expressionId);
  const targets = isCall ? callTargets(graph, file, expressionId, values) : targetsIn(graph, values);
  const used = isCall ? (links.operands(expressionId)[0] ?? 0) : expressionId;
  if (values.length > 0 || links.op(used) !== OP.member) return { targets };
  return { targets, unresolvedOn: contents(graph, graph.evaluate(file, links.operands(used)[0])) };
}

export function resolveSite(graph: Graph, file: IndexedFile, site: Site): Resolution {
  const inferred = infer(graph, file, site);
  const precise = preciseTargets(graph, file, site);
  if (!precise) return inferred;
  // What lies outside the index may still be another package of the project, which only a sure edge can tell.
  if (precise.length === 0) return { targets: inferred.targets.filter(({ certainty }) => certainty === 'exact') };
  // A compiler names the variable or prototype; inference goes on to the function that is run.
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
