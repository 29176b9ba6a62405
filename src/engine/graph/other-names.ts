// The names, besides its own and those of its imports, under which a definition can be used.
import { isData } from '../../core/definitions.ts';
import type { StoredFunction } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { filesUsing, type Graph, hasTrait, linkingOf } from './graph.ts';
import { containerOf, subtypesOf } from './hierarchy.ts';
import { contents, membersOf } from './members.ts';
import { type Sym, symbolsIn } from './symbol.ts';
import { named, type Values } from './value.ts';

/** The variables, fields and properties of one name that are assigned a function. */
export interface Holders {
  /** The declared fields among them. A call of one may run the function. */
  fields: Sym[];
  /** Whether one of them is a property of an object that may be passed anywhere. */
  escapes: boolean;
}

const symbolsOf = (values: Values): Sym[] => values.flatMap((value) => (value.kind === 'symbol' ? value.symbol : []));

function storedUnder(graph: Graph, name: string): { file: IndexedFile; stored: StoredFunction }[] {
  return filesUsing(graph, name).flatMap((file) =>
    graph.links(file).stored.storedFunctions.flatMap((stored) => (stored.from === name ? { file, stored } : [])),
  );
}

/** The names of the variables and fields whose type has this call operator. */
function callableNames(graph: Graph, operator: Sym): string[] {
  const type = containerOf(graph, operator);
  const types = type ? [type, ...subtypesOf(graph, type)] : [];
  const isOfType = (values: Values): boolean =>
    contents(graph, values).some((value) => value.kind === 'instance' && types.includes(value.symbol));
  return types.flatMap(({ definition: { name } }) => [
    ...filesUsing(graph, name)
      .flatMap(symbolsIn)
      .filter((symbol) => isData(symbol.definition.kind) && isOfType(named([symbol])))
      .map(({ definition }) => definition.name),
    ...storedUnder(graph, name).map(({ stored }) => stored.to),
  ]);
}

/** Finds the variables and fields that hold the function, by their name. `names` are the function's own names. */
export function holdersOf(graph: Graph, symbol: Sym, names: Iterable<string>): Map<string, Holders> {
  const { kind, name } = symbol.definition;
  const holders = new Map<string, Holders>();
  if (kind !== 'function' && kind !== 'method') return holders;
  if (name === linkingOf(symbol.file).callOperator)
    for (const to of callableNames(graph, symbol)) holders.set(to, { fields: [], escapes: false });
  for (const { file, stored } of [...names].flatMap((known) => storedUnder(graph, known))) {
    const values = graph.evaluate(file, stored.value);
    // A member of an unknown value may be this function, as in `return { warn: toaster.warning }`.
    const mayBeOurs =
      values.length === 0 &&
      stored.escapes &&
      stored.from !== stored.to &&
      linkingOf(file).family === linkingOf(symbol.file).family;
    if (!mayBeOurs && !symbolsOf(values).includes(symbol)) continue;
    const { fields = [], escapes = false } = holders.get(stored.to) ?? {};
    holders.set(stored.to, {
      fields: [...fields, ...symbolsOf(graph.evaluate(file, stored.key))],
      escapes: escapes || !!stored.escapes,
    });
  }
  return holders;
}

/** The names of a field's generated getter and setter, or the name of the property that a getter can be read as. */
export function accessorNames(graph: Graph, symbol: Sym): string[] {
  const { accessors, family } = linkingOf(symbol.file);
  const { kind, name } = symbol.definition;
  if (!accessors) return [];
  if (hasTrait(graph, symbol, 'accessors')) return accessors.namesOf(name);
  const readsAsProperty = (file: IndexedFile): boolean =>
    linkingOf(file).family === family && !!linkingOf(file).accessors?.readsGettersAsProperties;
  return (kind === 'method' ? accessors.fieldsOf(name) : []).filter(
    (property) => accessors.namesOf(property)[0] === name && filesUsing(graph, property).some(readsAsProperty),
  );
}

/** The fields of its bases that an assignment such as `self.size = 0` sets, if it makes no field of its own. */
export function inheritedFields(graph: Graph, field: Sym): Sym[] {
  const type = hasTrait(graph, field, 'assigned') ? containerOf(graph, field) : undefined;
  return type
    ? symbolsOf(membersOf(graph, [{ kind: 'instance', symbol: type, holds: [] }], field.definition.name))
    : [];
}
