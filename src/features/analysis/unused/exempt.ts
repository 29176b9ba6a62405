// The reasons for which a definition without a visible use is still not called dead.
import { isData, isTitle, isType } from '../../../core/definitions.ts';
import { type Graph, hasTrait, linkingOf, symbolsNamed } from '../../../engine/graph/graph.ts';
import {
  basesOf,
  containerOf,
  isSubtype,
  overrides,
  ownMembers,
  supertypesOf,
} from '../../../engine/graph/hierarchy.ts';
import { childrenOf, parentOf, type Sym } from '../../../engine/graph/symbol.ts';
import { conventionsOf, isDeclarationFile, isScript } from './conventions.ts';
import type { Survey } from './survey.ts';

export const REASON = {
  api: 'public API',
  hooked: 'decorated, or called by a runtime',
  override: 'overrides and interface methods',
  computed: 'names that code may put together',
  mentioned: 'named in a string, template or setting',
  kept: 'marked as unused on purpose',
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

/** By family of languages, what a compiler, framework or page uses without naming it in code. */
const USED_UNSEEN: Record<string, (graph: Graph, symbol: Sym, isExported: boolean) => boolean> = {
  javascript(graph, symbol, isExported) {
    const { kind, name, owner } = symbol.definition;
    // Interfaces and namespaces merge with others of their name, as in `declare global` and `JSX`.
    const merges =
      parentOf(symbol)?.definition.kind === 'module' ? isExported || isType(kind) : kind === 'interface' && !isExported;
    // A class that is not at the top may be an expression, whose name need not be used.
    const isExpression = kind === 'class' && (name === 'class' || symbol.definition.parent >= 0);
    return (
      merges || isExpression || owner !== undefined || (symbol.definition.parent < 0 && isScript(graph, symbol.file))
    );
  },
  // Frameworks find classes by their bases, and read settings, `Meta` and `Config` by name.
  python(graph, symbol, isExported) {
    const { kind, parent } = symbol.definition;
    if (isType(kind)) return parent >= 0 || hasOutsideBase(graph, symbol);
    const type = kind === 'method' ? parentOf(symbol) : undefined;
    return type ? parentOf(type) !== undefined : isData(kind) && isExported;
  },
  // A constant in a group may hold the place that gives the next their values.
  go: (_graph, { file, index, definition }) =>
    definition.kind === 'constant' && file.facts.definitions[index + 1]?.startLine === definition.endLine + 1,
  jvm: (graph, symbol, isExported) =>
    (isExported && BEAN_ACCESSOR.test(symbol.definition.name) && !hasTrait(graph, symbol, 'static')) ||
    childrenOf(symbol).some((member) => hasTrait(graph, member, 'hooked') && isType(symbol.definition.kind)),
};

/** Reasons that are sought only for what seems unused. */
export function deeperReason(graph: Graph, symbol: Sym, { prefixes, pasted }: Survey): Reason | undefined {
  const { kind, name } = symbol.definition;
  const { family } = linkingOf(symbol.file);
  const isExported = hasTrait(graph, symbol, 'exported');
  if (kind === 'method' && isOverride(graph, symbol)) return REASON.override;
  if (USED_UNSEEN[family]?.(graph, symbol, isExported)) return REASON.hooked;
  const isPasted = (_: string, index: number): boolean =>
    pasted.starts.has(name.slice(0, index)) || (index > 0 && pasted.ends.has(name.slice(index)));
  if (family === 'c' && [...name].some(isPasted)) return REASON.computed;
  const isReflected =
    family === 'python' || (conventionsOf(symbol.file).reflects !== 'nothing' && kind === 'method' && isExported);
  return isReflected && isComputed(graph, symbol, prefixes) ? REASON.computed : undefined;
}
