// Decides whether a use of a name may refer to a definition. The answer is no only if it certainly refers to something
// else.

import { type Graph, linkingOf } from '../../../engine/graph/graph.ts';
import { containerOf, isSubtype } from '../../../engine/graph/hierarchy.ts';
import { importsOf } from '../../../engine/graph/imports.ts';
import { contents } from '../../../engine/graph/members.ts';
import type { Resolution, Target } from '../../../engine/graph/sites.ts';
import type { Sym } from '../../../engine/graph/symbol.ts';
import { canSee, deadCodeRulesOf, isDistinctive, isVague } from '../../../engine/graph/visibility.ts';
import { SITE, type Site } from '../../../engine/indexer/links.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { nameOf } from '../../../engine/indexer/symbols.ts';
import { OP } from '../../../languages/expression.ts';
import { folderOf } from '../../../platform/workspace/paths.ts';
import { sharesNamespace } from '../dependencies.ts';
import { stemOf } from '../entry-points.ts';

/** Whether an unresolved use of the name counts as a use of this definition. */
export const isExemptByName = ({ definition, file }: Sym): boolean =>
  isDistinctive(definition.name) || !deadCodeRulesOf(file).complete;

/** Overloads, and alternatives that a platform or a condition chooses between, are all used if one of them is. */
function areAlternatives(a: Sym, b: Sym): boolean {
  const placeOf = sharesNamespace(a.file) ? folderOf : stemOf;
  return placeOf(a.file.path) === placeOf(b.file.path) && nameOf(a) === nameOf(b);
}

function mayStandFor(graph: Graph, { symbol: found, certainty }: Target, member: Sym): boolean {
  const [holder, type] = [containerOf(graph, found), containerOf(graph, member)];
  if (certainty !== 'exact' || !type) return true;
  if (deadCodeRulesOf(member.file).duckTyped && found.definition.parent >= 0)
    if (holder?.definition.kind !== 'class' || isExemptByName(member)) return true;
  return !!holder && (isSubtype(graph, type, holder) || isSubtype(graph, holder, type));
}

export function mayUse(graph: Graph, file: IndexedFile, site: Site, resolution: Resolution, symbol: Sym): boolean {
  const { targets, unresolvedOn } = resolution;
  if (targets.some((target) => target.symbol === symbol || areAlternatives(target.symbol, symbol))) return true;
  if (!canSee(graph, file, symbol)) return false;
  const links = graph.links(file);
  const used = site.kind === SITE.call ? (links.operands(site.expressionId)[0] ?? 0) : site.expressionId;
  const isAccess = links.op(used) === OP.member;
  const isMember = containerOf(graph, symbol) !== undefined || symbol.definition.kind === 'method';
  // In a class's own body a bare name may be a member, as in `size = property(get_size)`.
  const isInBody =
    file === symbol.file && !!deadCodeRulesOf(file).classBodyScope && site.from >= symbol.definition.parent;
  if (isMember && !isAccess && !linkingOf(file).implicitSelf) return isInBody && targets.length === 0;
  if (targets.length > 0) return isMember && targets.some((target) => mayStandFor(graph, target, symbol));
  if (isExemptByName(symbol)) return true;
  if (!isAccess) return links.op(used) === OP.free;
  // A function may be reached through its module, once that is held by something of unknown type.
  if (!isMember) return !!unresolvedOn && importsOf(graph, file).some(({ files }) => files.includes(symbol.file));
  const holders = graph.evaluate(file, links.operands(used)[0]);
  // Without type annotations, a variable that starts as null may later be assigned anything.
  if (deadCodeRulesOf(file).untypedVariables && holders.some(({ kind }) => kind === 'symbol')) return true;
  const receivers = contents(graph, holders);
  return (
    !!unresolvedOn ||
    receivers.some((value) => value.guessed || (value.kind === 'foreign' ? isVague(value) : value.kind !== 'module'))
  );
}
