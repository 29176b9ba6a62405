// Whether a member that the linker could not find on a value may still be a given definition.

import { isType } from '../../core/definitions.ts';
import { OP } from '../../languages/expression.ts';
import { SITE, type Site } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { type Graph, hasTrait, linkingOf } from './graph.ts';
import { containerOf, isSubtype, subtypesOf } from './hierarchy.ts';
import { takes } from './overloads.ts';
import type { Sym } from './symbol.ts';
import type { Value, Values } from './value.ts';
import { canSee } from './visibility.ts';

/** The type whose members are looked up on the value, if that is known for certain. */
function knownTypeOf(value: Value): Sym | undefined {
  if (value.guessed || (value.kind !== 'instance' && value.kind !== 'symbol')) return undefined;
  const { kind } = value.symbol.definition;
  // If the member was not found in an alias, the alias's target could not be determined.
  if (kind === 'type') return undefined;
  return value.kind === 'instance' || isType(kind) || kind === 'module' ? value.symbol : undefined;
}

function mayHold(graph: Graph, value: Value, known: Sym, member: Sym): boolean {
  const type = containerOf(graph, member);
  if (!type) return false;
  if (value.kind === 'symbol') {
    const isForInstances = linkingOf(member.file).separateStatics && !hasTrait(graph, member, 'static');
    // A module's methods become those of a class that extends it.
    return type.definition.kind === 'module' || (!isForInstances && isSubtype(graph, type, known));
  }
  if (isSubtype(graph, type, known)) return true;
  if (value.kind !== 'instance' || value.origin !== 'self') return false;
  // A mixin may call members of any class that includes it, and a class may call those of a mixin that was not linked
  // to it.
  const subtypes = subtypesOf(graph, known);
  return (
    subtypes.length === 0 ||
    type.definition.kind === 'module' ||
    subtypes.some((subtype) => isSubtype(graph, subtype, type))
  );
}

/** `receivers` is what is known of the value, which may be nothing. */
export function mayBe(graph: Graph, member: Sym, file: IndexedFile, site: Site, receivers: Values): boolean {
  const { kind } = member.definition;
  if ((kind !== 'method' && kind !== 'field') || !canSee(graph, file, member)) return false;
  const links = graph.links(file);
  // A key of an object whose type is unknown defines a method of its own, if anything.
  if (kind === 'method' && links.op(site.expressionId) === OP.key) return false;
  const countsArguments = site.kind === SITE.call && links.label(site.expressionId) === 1;
  if (countsArguments && !takes(graph, member, links.operands(site.expressionId).length - 1)) return false;
  const known = receivers.flatMap((value) => {
    const type = knownTypeOf(value);
    return type ? [{ value, type }] : [];
  });
  return known.length === 0 || known.some(({ value, type }) => mayHold(graph, value, type, member));
}
