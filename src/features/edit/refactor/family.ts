// Finds a definition's family, which must all keep one name: its overloads, overrides and implementations, and a type's
// constructors.

import { isData, isTitle, isType } from '../../../core/definitions.ts';
import {
  declarationOf,
  type Graph,
  hasTrait,
  linkingOf,
  memoizePerGraph,
  symbolsNamed,
} from '../../../engine/graph/graph.ts';
import { containerOf, isSubtype, overrides, subtypesOf } from '../../../engine/graph/hierarchy.ts';
import { namespaceOf, partsOf } from '../../../engine/graph/namespaces.ts';
import { definitionsOf } from '../../../engine/graph/prototypes.ts';
import { resolveSite } from '../../../engine/graph/sites.ts';
import { parentOf, type Sym } from '../../../engine/graph/symbol.ts';
import { OP } from '../../../languages/expression.ts';
import type { RenameRules } from '../../../languages/refactor-rules.ts';
import { folderOf } from '../../../platform/workspace/paths.ts';

export function isMember(symbol: Sym): boolean {
  const { kind } = symbol.definition;
  const holder = parentOf(symbol)?.definition.kind;
  return kind === 'method' || kind === 'field' || (!!holder && isType(holder));
}

const subtypes = memoizePerGraph(subtypesOf);

/**
 * Whether the member is in an `impl` block. Such a block implements at most one trait, whatever else its type
 * implements.
 */
const isInTraitBlock = (member: Sym): boolean =>
  parentOf(member)?.definition.kind === 'impl' && !!linkingOf(member.file).traitsExtendLibraries;

/** Whether the two are declared in one scope, so that they could not be told apart by name. */
export function shareScope(graph: Graph, a: Sym, b: Sym): boolean {
  if (isMember(a) !== isMember(b)) return false;
  const [type, parent] = [containerOf(graph, a), parentOf(a)];
  const hasTraitOfItsOwn = [a, b].some(
    (one) => isInTraitBlock(one) && declarationOf(graph, parentOf(one) as Sym).bases?.length,
  );
  if (type && !hasTraitOfItsOwn) return type === containerOf(graph, b);
  if (a.file === b.file && parent === parentOf(b) && a.definition.owner === b.definition.owner)
    // The object literals of one function are unrelated.
    return (
      a.definition.kind !== 'method' || (!!parent && (isType(parent.definition.kind) || isData(parent.definition.kind)))
    );
  // A package may have one definition for each platform.
  const isShared = (one: Sym): boolean => !parentOf(one) && !isMember(one) && !hasTrait(graph, one, 'local');
  return (
    linkingOf(a.file).visibility === 'namespace' &&
    isShared(a) &&
    isShared(b) &&
    folderOf(a.file.path) === folderOf(b.file.path) &&
    namespaceOf(graph, a) === namespaceOf(graph, b)
  );
}

/** Whether `member` overrides or implements `declared`. */
export function implementsMember(graph: Graph, member: Sym, declared: Sym): boolean {
  if (isInTraitBlock(member)) {
    const block = parentOf(member) as Sym;
    const traits = declarationOf(graph, block).bases?.flatMap((base) => graph.evaluate(block.file, base)) ?? [];
    return traits.some((trait) => 'symbol' in trait && trait.symbol === parentOf(declared));
  }
  if (overrides(graph, member, declared)) return true;
  // The key of a typed literal defines a method and names the type's member at once.
  const links = graph.links(member.file);
  return links
    .sites(member.definition.name)
    .filter(
      ({ from, line, expressionId }) =>
        from === member.index && line === member.definition.line && links.op(expressionId) === OP.key,
    )
    .some((site) => resolveSite(graph, member.file, site).targets.some(({ symbol }) => symbol === declared));
}

/** Whether some type inherits both members, so that the one from one base implements the one from the other. */
function meetInSubtype(graph: Graph, a: Sym, b: Sym): boolean {
  const [first, second] = [containerOf(graph, a), containerOf(graph, b)];
  if (!first || !second || [a, b].some((one) => isInTraitBlock(one) || hasTrait(graph, one, 'static'))) return false;
  if (linkingOf(a.file).traitsExtendLibraries || isSubtype(graph, first, second) || isSubtype(graph, second, first))
    return false;
  return subtypes(graph, first).some((type) => isSubtype(graph, type, second));
}

function mustShareName(graph: Graph, a: Sym, b: Sym): boolean {
  return (
    partsOf(graph, a).includes(b) ||
    definitionsOf(graph, a).includes(b) ||
    (hasTrait(graph, a, 'constructor') && containerOf(graph, a) === b) ||
    (isMember(a) && isMember(b) && (implementsMember(graph, a, b) || meetInSubtype(graph, a, b)))
  );
}

export function familyOf(graph: Graph, target: Sym, { separatesFields }: RenameRules): Set<Sym> {
  const candidates = symbolsNamed(graph, target.definition.name).filter(
    ({ file, definition: { kind } }) =>
      linkingOf(file).family === linkingOf(target.file).family &&
      !isTitle(kind) &&
      kind !== 'impl' &&
      (!separatesFields || isData(kind) === isData(target.definition.kind)),
  );
  const family = new Set([target]);
  for (const member of family)
    for (const other of candidates)
      if (
        !family.has(other) &&
        (shareScope(graph, member, other) || mustShareName(graph, member, other) || mustShareName(graph, other, member))
      )
        family.add(other);
  return family;
}
