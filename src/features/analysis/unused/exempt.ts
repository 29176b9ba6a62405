// The reasons why a definition without a visible use is still not reported as dead.

import { isData, isTitle } from '../../../core/definitions.ts';
import { wordsOf } from '../../../core/words.ts';
import { type Graph, hasTrait, linkingOf, symbolsNamed } from '../../../engine/graph/graph.ts';
import {
  containerOf,
  isSubtype,
  overrides,
  ownMembers,
  subtypesOf,
  supertypesOf,
} from '../../../engine/graph/hierarchy.ts';
import { isPassedToLibrary } from '../../../engine/graph/passed-to-library.ts';
import { childrenOf, parentOf, type Sym, symbolsIn } from '../../../engine/graph/symbol.ts';
import { deadCodeRulesOf, isGlobalScript } from '../../../engine/graph/visibility.ts';
import { isDeclarationFile, isInProgram, isSmallBundle } from './file-kinds.ts';
import { callsSuper, hasOutsideBase, hasUnknownCallers, includesOutsideMixin, isOnlyCreated } from './library-bases.ts';
import type { Survey } from './survey.ts';

export const REASON = {
  api: 'public API',
  usedImplicitly: 'decorated, or called by a runtime',
  route: 'handlers of routes, jobs and events',
  override: 'overrides and interface methods',
  computed: 'names that code may build at run time',
  mentioned: 'named in a string, template or setting',
  kept: 'marked as unused on purpose',
  language: 'in a language whose conventions are not known',
} as const;

export type Reason = (typeof REASON)[keyof typeof REASON];

export function isJudgedKind(symbol: Sym): boolean {
  const { kind, name } = symbol.definition;
  if (isTitle(kind) || kind === 'impl' || kind === 'module' || kind === 'field' || name === '_') return false;
  for (let outer = parentOf(symbol); outer; outer = parentOf(outer))
    if (outer.definition.kind === 'test' || (outer.definition.kind === 'enum' && isData(kind))) return false;
  return !isDeclarationFile(symbol.file) && !isSmallBundle(symbol.file);
}

/** Checks the reasons that are cheap to find. */
export function cheapReason(graph: Graph, symbol: Sym): Reason | undefined {
  const { name, kind } = symbol.definition;
  const { complete, hostNames, protocolMembers, hooksMustBeExported } = deadCodeRulesOf(symbol.file);
  const isExported = hasTrait(graph, symbol, 'exported');
  const isFunction = kind === 'function' || kind === 'method';
  if (!complete && (!isFunction || (isExported && !isInProgram(graph, symbol.file)))) return REASON.language;
  // A framework renders a page or layout by its path, even if code imports a helper from the same file.
  if (kind === 'component' && deadCodeRulesOf(symbol.file).loadedByPath?.test(symbol.file.path))
    return REASON.usedImplicitly;
  const isCalledImplicitly = (['usedImplicitly', 'test', 'provider', 'constructor'] as const).some((trait) =>
    hasTrait(graph, symbol, trait),
  );
  const isMember = kind === 'method' || symbol.definition.parent >= 0;
  const isPrivate = !isExported && hooksMustBeExported;
  if (isCalledImplicitly || (!isPrivate && (isMember ? protocolMembers : hostNames)?.test(name)))
    return REASON.usedImplicitly;
  return undefined;
}

function isOverride(graph: Graph, member: Sym): boolean {
  const { name } = member.definition;
  const type = containerOf(graph, member);
  if (!type || type.definition.kind === 'interface' || hasTrait(graph, member, 'prototype')) return true;
  const { structural } = linkingOf(member.file);
  const { overriding, implicitInterfaces, duckTyped, mixinsSeePrivate } = deadCodeRulesOf(member.file);
  const mayOverride = overriding === 'any' || hasTrait(graph, member, 'exported');
  // A mixin overrides the members of whichever bases it is combined with.
  const combined = [type, ...subtypesOf(graph, type)];
  if (overriding !== 'marked' && mayOverride && combined.some((one) => hasUnknownCallers(graph, one))) return true;
  if (callsSuper(graph, member) || (mixinsSeePrivate && includesOutsideMixin(graph, type))) return true;
  if (mayOverride && duckTyped && isOnlyCreated(graph, type)) return true;
  if (mayOverride && duckTyped && combined.some((one) => isPassedToLibrary(graph, one))) return true;
  if (supertypesOf(graph, type).some((outer) => ownMembers(graph, outer, name).length > 0)) return true;
  return symbolsNamed(graph, name).some((other) => {
    const holder = other === member ? undefined : containerOf(graph, other);
    if (!holder || holder === type) return false;
    if (holder.definition.kind === 'interface' && (structural || (mayOverride && implicitInterfaces))) return true;
    return overrides(graph, other, member) && isSubtype(graph, holder, type);
  });
}

/**
 * Whether code may build the name at run time, as with `'visit_' + kind`, `"#{kind}_url"`, or a visitor's
 * `print_Circle` beside a class `Circle`.
 */
function isComputed(graph: Graph, { definition: { name, kind } }: Sym, { prefixes, suffixes }: Survey): boolean {
  // Code may change the case of a name that it builds, as in `Str::camel('filter_' . $key)`.
  const isPrefix = (start: string): boolean => prefixes.has(start) || prefixes.has(`${wordsOf(start).join('_')}_`);
  const namesType = (index: number): boolean =>
    kind === 'method' &&
    name[index - 1] === '_' &&
    symbolsNamed(graph, name.slice(index)).some(({ definition }) => /^[A-Z]/.test(definition.name));
  return [...name.matchAll(/(?<=_)[^_]|(?<=[a-z])[A-Z]/g)].some(
    ({ index }) =>
      isPrefix(name.slice(0, index)) || suffixes.has(name.slice(index - 1)) || (index > 1 && namesType(index)),
  );
}

/** Whether a compiler, framework or page uses the definition without naming it in code. */
function isUsedImplicitly(graph: Graph, symbol: Sym): boolean {
  const { file, definition } = symbol;
  if (definition.parent < 0 && isGlobalScript(graph, file)) return true;
  return !!deadCodeRulesOf(file).isUsedImplicitly?.({
    path: file.path,
    definition,
    definitions: file.facts.definitions,
    isExported: hasTrait(graph, symbol, 'exported'),
    isStatic: hasTrait(graph, symbol, 'static'),
    hasOutsideBase: () => hasOutsideBase(graph, symbol),
    hasImplicitlyUsedMember: () => childrenOf(symbol).some((member) => hasTrait(graph, member, 'usedImplicitly')),
    hasSubtype: (type) => symbolsIn(file).some((one) => one.definition === type && subtypesOf(graph, one).length > 0),
  });
}

/** Checks the costlier reasons, which is done only for definitions that seem unused. */
export function costlyReason(graph: Graph, symbol: Sym, survey: Survey): Reason | undefined {
  const { pasted } = survey;
  const { kind, name } = symbol.definition;
  const { pastedParts, computesAnyName, reflects } = deadCodeRulesOf(symbol.file);
  const isExported = hasTrait(graph, symbol, 'exported');
  if (kind === 'method' && isOverride(graph, symbol)) return REASON.override;
  if (isUsedImplicitly(graph, symbol)) return REASON.usedImplicitly;
  const isPasted = (_: string, index: number): boolean =>
    pasted.starts.has(name.slice(0, index)) || (index > 0 && pasted.ends.has(name.slice(index)));
  if (pastedParts && [...name].some(isPasted)) return REASON.computed;
  const isReflected = computesAnyName || (reflects !== 'nothing' && kind === 'method' && isExported);
  return isReflected && isComputed(graph, symbol, survey) ? REASON.computed : undefined;
}
