// Decides whether a library may call a method, because the method's type extends or implements a type of that library.
import { type Edge, edgesInto } from '../../../engine/graph/edges.ts';
import { declarationOf, type Graph, hasTrait, memoizePerGraph, symbolsNamed } from '../../../engine/graph/graph.ts';
import { basesOf, supertypesOf } from '../../../engine/graph/hierarchy.ts';
import { partsOf } from '../../../engine/graph/namespaces.ts';
import { childrenOf, type Sym } from '../../../engine/graph/symbol.ts';
import type { Values } from '../../../engine/graph/value.ts';
import { deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import { type Links, SITE } from '../../../engine/indexer/links.ts';
import { OP } from '../../../languages/expression.ts';

const HARMLESS_BASE = /(?:Error|Exception|Warning)$/;

const isOutside = (base: Values): boolean =>
  !base.some((value) => value.kind === 'instance' || (value.kind === 'foreign' && HARMLESS_BASE.test(value.name)));

export const hasOutsideBase = (graph: Graph, type: Sym): boolean =>
  [type, ...supertypesOf(graph, type)].some((outer) => basesOf(graph, outer).some(isOutside));

/** The path by which a base is named, with dots between its parts. */
function writtenPath(links: Links, expressionId: number): string {
  const inner = (): string => writtenPath(links, links.operands(expressionId)[0] ?? 0);
  if (links.op(expressionId) === OP.instance) return inner();
  return links.op(expressionId) === OP.member ? `${inner()}.${links.name(expressionId)}` : links.name(expressionId);
}

/** Whether the body of the type calls a macro of a library, which may add any module to the type. */
function callsUnknownMacro(graph: Graph, { file, index }: Sym, plainMacros: RegExp): boolean {
  const links = graph.links(file);
  return links.sites().some((site) => {
    if (site.from !== index || site.kind !== SITE.call || plainMacros.test(site.name)) return false;
    const callee = links.operands(site.expressionId)[0] ?? 0;
    if (links.op(callee) !== OP.member || symbolsNamed(graph, site.name).length > 0) return false;
    const receivers = graph.evaluate(file, links.operands(callee)[0]);
    return receivers.some((value) => value.kind === 'symbol' && value.symbol.file === file);
  });
}

const addsUnknownCallers = memoizePerGraph((graph, type: Sym): boolean => {
  const { knownBases, plainMacros, patchFiles } = deadCodeRulesOf(type.file);
  if (!knownBases) return basesOf(graph, type).some(isOutside);
  return partsOf(graph, type).some((part) => {
    const { file } = part;
    const isUnknown = (base: number): boolean => {
      const values = graph.evaluate(file, base);
      const isReopened = values.some((value) => 'symbol' in value && patchFiles?.test(value.symbol.file.path));
      return (isReopened || isOutside(values)) && !knownBases.test(writtenPath(graph.links(file), base));
    };
    return (
      !!declarationOf(graph, part).bases?.some(isUnknown) ||
      (!!plainMacros && !patchFiles?.test(file.path) && callsUnknownMacro(graph, part, plainMacros))
    );
  });
});

/** Whether a library may call methods of the type besides those that the language's rules list. */
export const hasUnknownCallers = (graph: Graph, type: Sym): boolean =>
  [type, ...supertypesOf(graph, type)].some((outer) => addsUnknownCallers(graph, outer));

/** A method that calls `super` is an override, even if its base cannot be found. */
export function callsSuper(graph: Graph, { file, index, definition }: Sym): boolean {
  const links = graph.links(file);
  return links.sites(definition.name).some(({ from, kind, expressionId }) => {
    const callee = (kind === SITE.call && from === index && links.operands(expressionId)[0]) || 0;
    return links.op(callee) === OP.member && links.op(links.operands(callee)[0] ?? 0) === OP.super;
  });
}

/** Whether the type's body names a base from outside the project, as it does to include a trait. */
export function includesOutsideMixin(graph: Graph, type: Sym): boolean {
  const links = graph.links(type.file);
  const outside = (declarationOf(graph, type).bases ?? []).filter((base) => isOutside(graph.evaluate(type.file, base)));
  const written = new Set(outside.map((base) => links.operands(base)[0]));
  return links.sites().some(({ expressionId, line }) => written.has(expressionId) && line > type.definition.line);
}

/** Whether the project creates objects of the type but is not seen to use them, so that a library must use them. */
export const isOnlyCreated = memoizePerGraph((graph, type: Sym): boolean => {
  // A template's values have no known type, so there a guess counts as a use.
  const counts = ({ file, certainty }: Edge): boolean =>
    file !== type.file && file.purpose !== 'test' && (certainty !== 'possible' || file.language.role === 'template');
  const usesOf = (symbol: Sym): Edge[] => edgesInto(graph, symbol).filter(counts);
  const isConstructor = (member: Sym): boolean => hasTrait(graph, member, 'constructor');
  const members = childrenOf(type);
  const isCreated = [type, ...members.filter(isConstructor)].flatMap(usesOf).some(({ kind }) => kind === 'call');
  return isCreated && members.every((member) => isConstructor(member) || usesOf(member).length === 0);
});
