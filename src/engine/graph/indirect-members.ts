// Finds members that a value's own type lacks, but that the language resolves anyway, such as through a smart pointer.

import { prefer } from '../../core/prefer.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { declarationOf, type Graph, hasTrait, linkingOf, symbolsNamed } from './graph.ts';
import { ownMembers } from './hierarchy.ts';
import { contents, membersOf } from './members.ts';
import { namespaceMembers } from './namespaces.ts';
import { parentOf } from './symbol.ts';
import { guessed, NONE, named, through, type Value, type Values } from './value.ts';
import { isDistinctive } from './visibility.ts';

const symbolsOnly = (values: Values): Values => values.filter(({ kind }) => kind === 'symbol');

/**
 * Returns what a smart pointer points at: the result of a method for a project type, or the type argument for a
 * library's.
 */
function pointeeOf(graph: Graph, file: IndexedFile, holder: Value): Values {
  const { method, collections } = linkingOf(file).dereference ?? {};
  if (holder.kind === 'foreign')
    return collections && holder.name && !holder.isMember && !collections.test(holder.name)
      ? (holder.holds.at(-1) ?? NONE)
      : NONE;
  const methods = method && holder.kind === 'instance' ? symbolsOnly(membersOf(graph, [holder], method)) : NONE;
  return contents(
    graph,
    methods.map((found) => ({ ...found, isAccessor: true })),
  );
}

/**
 * Finds a method of a project trait that is implemented for a library's type, or for any type. If the receiver does not
 * determine the implementation, the result is the trait's own declaration.
 */
function traitMethod(graph: Graph, holder: Value | undefined, name: string): Values {
  const typeName = holder?.kind === 'foreign' && !holder.isMember ? holder.name : undefined;
  const namesakes = symbolsNamed(graph, name);
  // Most methods implement a library's trait, such as `default`, and evaluating all their blocks is slow.
  if (!namesakes.some((method) => parentOf(method)?.definition.kind === 'interface')) return NONE;
  const found = namesakes.flatMap((method) => {
    const block = parentOf(method);
    if (block?.definition.kind !== 'impl') return [];
    const { owner, bases = [] } = declarationOf(graph, block);
    const [type] = bases.length > 0 ? graph.evaluate(block.file, owner) : NONE;
    const applies =
      type?.kind === 'variable' || (type?.kind === 'foreign' && (holder?.kind ?? 'foreign') === 'foreign');
    const [trait] = applies ? graph.evaluate(block.file, bases[0]) : NONE;
    return trait?.kind === 'instance' ? { method, trait: trait.symbol, block } : [];
  });
  const fitting = prefer(found, ({ block }) => block.definition.name === typeName);
  const traits = new Set(fitting.map(({ trait }) => trait));
  return named(
    holder && fitting.length === 1
      ? fitting.map(({ method }) => method)
      : [...traits].flatMap((trait) => ownMembers(graph, trait, name)),
  );
}

/** Kotlin reads Java's `getName()` as the property `name`, which is often the name of a private field too. */
function getterOf(graph: Graph, file: IndexedFile, holders: Values, name: string, members: Values): Values {
  const isHidden = (member: Value): boolean =>
    member.kind !== 'symbol' ||
    (member.symbol.file.language !== file.language && !hasTrait(graph, member.symbol, 'exported'));
  const [getter] = linkingOf(file).accessors?.namesOf(name) ?? [];
  if (!getter || !members.every(isHidden)) return NONE;
  return symbolsOnly(membersOf(graph, holders, getter)).map((found) => ({ ...found, isAccessor: true }));
}

/** `class Admin::Users` may be the only sign of the module `Admin`, which Rails creates for a folder of that name. */
function qualifiedType(graph: Graph, file: IndexedFile, [holder]: Values, name: string): Values {
  const path = holder?.kind === 'foreign' && /^[A-Z]/.test(name) ? holder.path : undefined;
  return path ? named(namespaceMembers(graph, path, name, file)) : NONE;
}

/** `members` are the receivers' own members. They are returned if nothing else is found. */
export function withIndirectMembers(
  graph: Graph,
  file: IndexedFile,
  holders: Values,
  name: string,
  members: Values,
): Values {
  const { accessors, dereference, traitsExtendLibraries, openTypes } = linkingOf(file);
  const qualified = openTypes === true ? qualifiedType(graph, file, holders, name) : NONE;
  if (qualified.length > 0) return qualified;
  const getters = accessors?.readsGettersAsProperties ? getterOf(graph, file, holders, name, members) : NONE;
  if (getters.length > 0) return getters;
  if (!dereference || members.some(({ kind }) => kind !== 'foreign')) return members;
  const receivers = contents(graph, holders);
  if (receivers.length === 0 && traitsExtendLibraries) {
    // A file imports such a trait only in order to call its methods.
    const isImported = (value: Value): boolean => {
      const trait = value.kind === 'symbol' ? parentOf(value.symbol)?.definition : undefined;
      return trait?.kind === 'interface' && graph.links(file).sites(trait.name).length > 0;
    };
    return isDistinctive(name) ? guessed(traitMethod(graph, undefined, name).filter(isImported)) : members;
  }
  const found = through(receivers, (holder) => {
    const pointed = symbolsOnly(membersOf(graph, pointeeOf(graph, file, holder), name));
    return pointed.length > 0 || !traitsExtendLibraries || holder.kind === 'module'
      ? pointed
      : traitMethod(graph, holder, name);
  });
  return found.length > 0 ? guessed(found) : members;
}
