// The reasons for which a definition without a visible use is still not called dead.

import { isData, isTitle } from '../../../core/definitions.ts';
import { type Graph, hasTrait, linkingOf, symbolsNamed } from '../../../engine/graph/graph.ts';
import {
  basesOf,
  containerOf,
  isSubtype,
  overrides,
  ownMembers,
  subtypesOf,
  supertypesOf,
} from '../../../engine/graph/hierarchy.ts';
import { childrenOf, parentOf, type Sym } from '../../../engine/graph/symbol.ts';
import { deadCodeRulesOf, isGlobalScript } from '../../../engine/graph/visibility.ts';
import { isDeclarationFile } from './file-kinds.ts';
import type { Survey } from './survey.ts';

export const REASON = {
  api: 'public API',
  hooked: 'decorated, or called by a runtime',
  route: 'handlers of routes, jobs and events',
  override: 'overrides and interface methods',
  computed: 'names that code may put together',
  mentioned: 'named in a string, template or setting',
  kept: 'marked as unused on purpose',
  language: 'in a language whose conventions are not known',
} as const;

export type Reason = (typeof REASON)[keyof typeof REASON];

const HARMLESS_BASE = /(?:Error|Exception|Warning)$/;

export function isJudgedKind(symbol: Sym): boolean {
  const { kind, name } = symbol.definition;
  if (isTitle(kind) || kind === 'impl' || kind === 'module' || kind === 'field' || name === '_') return false;
  for (let outer = parentOf(symbol); outer; outer = parentOf(outer))
    if (outer.definition.kind === 'test' || (outer.definition.kind === 'enum' && isData(kind))) return false;
  return !isDeclarationFile(symbol.file);
}

function hasOutsideBase(graph: Graph, type: Sym): boolean {
  return [type, ...supertypesOf(graph, type)].some((outer) =>
    basesOf(graph, outer).some(
      (base) =>
        !base.some(
          (value) => value.kind === 'instance' || (value.kind === 'foreign' && HARMLESS_BASE.test(value.name)),
        ),
    ),
  );
}

/** Reasons that cost little to find. */
export function plainReason(graph: Graph, symbol: Sym): Reason | undefined {
  const { name, kind } = symbol.definition;
  const { complete, hostNames, protocolMembers, hooksMustBeExported } = deadCodeRulesOf(symbol.file);
  const isExported = hasTrait(graph, symbol, 'exported');
  if (!complete && (isExported || (kind !== 'function' && kind !== 'method'))) return REASON.language;
  // A framework renders a page or layout by its path, even if code imports a helper from the same file.
  if (kind === 'component' && deadCodeRulesOf(symbol.file).loadedByPath?.test(symbol.file.path)) return REASON.hooked;
  const isHooked = (['hooked', 'test', 'provider', 'constructor'] as const).some((trait) =>
    hasTrait(graph, symbol, trait),
  );
  const isMember = kind === 'method' || symbol.definition.parent >= 0;
  const isPrivate = !isExported && hooksMustBeExported;
  if (isHooked || (!isPrivate && (isMember ? protocolMembers : hostNames)?.test(name))) return REASON.hooked;
  return undefined;
}

function isOverride(graph: Graph, member: Sym): boolean {
  const { name } = member.definition;
  const type = containerOf(graph, member);
  if (!type || type.definition.kind === 'interface' || hasTrait(graph, member, 'prototype')) return true;
  const { structural } = linkingOf(member.file);
  const { overriding, implicitInterfaces } = deadCodeRulesOf(member.file);
  const mayOverride = overriding === 'any' || hasTrait(graph, member, 'exported');
  // A mixin overrides the members of whichever bases it is combined with.
  const combined = [type, ...subtypesOf(graph, type)];
  if (overriding !== 'marked' && mayOverride && combined.some((one) => hasOutsideBase(graph, one))) return true;
  if (supertypesOf(graph, type).some((outer) => ownMembers(graph, outer, name).length > 0)) return true;
  return symbolsNamed(graph, name).some((other) => {
    const holder = other === member ? undefined : containerOf(graph, other);
    if (!holder || holder === type) return false;
    if (holder.definition.kind === 'interface' && (structural || (mayOverride && implicitInterfaces))) return true;
    return overrides(graph, other, member) && isSubtype(graph, holder, type);
  });
}

/** As with `'visit_' + kind`, or a visitor's `print_Circle` beside a class `Circle`. */
function isComputed(graph: Graph, { definition: { name, kind } }: Sym, prefixes: ReadonlySet<string>): boolean {
  const namesType = (index: number): boolean =>
    kind === 'method' &&
    name[index - 1] === '_' &&
    symbolsNamed(graph, name.slice(index)).some(({ definition }) => /^[A-Z]/.test(definition.name));
  return [...name.matchAll(/(?<=_)[^_]|(?<=[a-z])[A-Z]/g)].some(
    ({ index }) => prefixes.has(name.slice(0, index)) || (index > 1 && namesType(index)),
  );
}

/** What a compiler, framework or page uses without naming it in code. */
function isUsedImplicitly(graph: Graph, symbol: Sym): boolean {
  const { file, definition } = symbol;
  if (definition.parent < 0 && isGlobalScript(graph, file)) return true;
  return !!deadCodeRulesOf(file).isUsedImplicitly?.({
    definition,
    definitions: file.facts.definitions,
    isExported: hasTrait(graph, symbol, 'exported'),
    isStatic: hasTrait(graph, symbol, 'static'),
    hasOutsideBase: () => hasOutsideBase(graph, symbol),
    hasHookedMember: () => childrenOf(symbol).some((member) => hasTrait(graph, member, 'hooked')),
  });
}

/** Reasons that are sought only for what seems unused. */
export function deeperReason(graph: Graph, symbol: Sym, { prefixes, pasted }: Survey): Reason | undefined {
  const { kind, name } = symbol.definition;
  const { pastedParts, computesAnyName, reflects } = deadCodeRulesOf(symbol.file);
  const isExported = hasTrait(graph, symbol, 'exported');
  if (kind === 'method' && isOverride(graph, symbol)) return REASON.override;
  if (isUsedImplicitly(graph, symbol)) return REASON.hooked;
  const isPasted = (_: string, index: number): boolean =>
    pasted.starts.has(name.slice(0, index)) || (index > 0 && pasted.ends.has(name.slice(index)));
  if (pastedParts && [...name].some(isPasted)) return REASON.computed;
  const isReflected = computesAnyName || (reflects !== 'nothing' && kind === 'method' && isExported);
  return isReflected && isComputed(graph, symbol, prefixes) ? REASON.computed : undefined;
}
