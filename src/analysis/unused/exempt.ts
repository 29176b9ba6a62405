// The reasons for which a definition without a visible use is still not called dead.
import { isData, isTitle, isType } from '../../core/definitions.ts';
import { type Graph, hasTrait, linkingOf, symbolsNamed } from '../../graph/graph.ts';
import { basesOf, containerOf, isSubtype, overrides, ownMembers, supertypesOf } from '../../graph/hierarchy.ts';
import { parentOf, type Sym } from '../../graph/symbol.ts';
import { conventionsOf, isDeclarationFile } from './conventions.ts';

export const REASON = {
  api: 'public API',
  hooked: 'decorated, or called by a runtime',
  override: 'overrides and interface methods',
  computed: 'with names that code may put together',
  mentioned: 'named in a string, template or setting',
  language: 'in a language whose conventions are not known',
} as const;

export type Reason = (typeof REASON)[keyof typeof REASON];

const HARMLESS_BASE = /(?:Error|Exception|Warning)$/;
const BEAN_ACCESSOR = /^(?:get|set|is)\p{Lu}/u;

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
  const { known, sought, protocol } = conventionsOf(symbol.file);
  const isExported = hasTrait(graph, symbol, 'exported');
  if (!known && (isExported || (kind !== 'function' && kind !== 'method'))) return REASON.language;
  const isHooked = (['hooked', 'test', 'provider', 'constructor'] as const).some((trait) =>
    hasTrait(graph, symbol, trait),
  );
  const isMember = kind === 'method' || symbol.definition.parent >= 0;
  const isPrivate = !isExported && linkingOf(symbol.file).family === 'javascript';
  if (isHooked || (!isPrivate && (isMember ? protocol : sought)?.test(name))) return REASON.hooked;
  return undefined;
}

function isOverride(graph: Graph, member: Sym): boolean {
  const { name } = member.definition;
  const type = containerOf(graph, member);
  if (!type || type.definition.kind === 'interface' || hasTrait(graph, member, 'prototype')) return true;
  const { family, structural } = linkingOf(member.file);
  const mayOverride = hasTrait(graph, member, 'exported') || family === 'python' || !conventionsOf(member.file).known;
  // Rust's members of a trait are marked where they are written.
  if (family !== 'rust' && mayOverride && hasOutsideBase(graph, type)) return true;
  if (supertypesOf(graph, type).some((outer) => ownMembers(graph, outer, name).length > 0)) return true;
  return symbolsNamed(graph, name).some((other) => {
    const holder = other === member ? undefined : containerOf(graph, other);
    if (!holder || holder === type) return false;
    if (holder.definition.kind === 'interface' && (structural || (mayOverride && family === 'javascript'))) return true;
    return overrides(graph, other, member) && isSubtype(graph, holder, type);
  });
}

function isComputed(name: string, prefixes: ReadonlySet<string>): boolean {
  return [...name.matchAll(/(?<=_)[^_]|(?<=[a-z])[A-Z]/g)].some(({ index }) => prefixes.has(name.slice(0, index)));
}

/** Reasons that are sought only for what seems unused. */
export function deeperReason(graph: Graph, symbol: Sym, prefixes: ReadonlySet<string>): Reason | undefined {
  const { name, kind } = symbol.definition;
  const { family } = linkingOf(symbol.file);
  const { reflects } = conventionsOf(symbol.file);
  const isExported = hasTrait(graph, symbol, 'exported');
  if (kind === 'method' && isOverride(graph, symbol)) return REASON.override;
  // Frameworks find Python's classes by their bases, and read its settings, `Meta` and `Config` by name.
  const isFound = isType(kind)
    ? symbol.definition.parent >= 0 || hasOutsideBase(graph, symbol)
    : isData(kind) && isExported;
  if (family === 'python' && isFound) return REASON.hooked;
  if (family === 'jvm' && isExported && BEAN_ACCESSOR.test(name) && !hasTrait(graph, symbol, 'static'))
    return REASON.hooked;
  // Namespaces of types merge with others of their name, as `declare module` and `JSX` do.
  if (family === 'javascript' && parentOf(symbol)?.definition.kind === 'module' && (isExported || isType(kind)))
    return REASON.hooked;
  const holdsHook = symbol.file.facts.definitions.some(
    (definition, index) =>
      definition.parent === symbol.index && family === 'jvm' && hasTrait(graph, { ...symbol, index }, 'hooked'),
  );
  if (holdsHook) return REASON.hooked;
  const isReflected = family === 'python' || (reflects !== 'nothing' && kind === 'method' && isExported);
  return isReflected && isComputed(name, prefixes) ? REASON.computed : undefined;
}
