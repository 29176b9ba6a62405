// Which type a member belongs to, and how types extend one another.
import { isType } from '../../core/definitions.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import {
  declarationOf,
  filesUsing,
  findUsers,
  type Graph,
  hasTrait,
  linkingOf,
  memoizePerGraph,
  parameterCount,
  symbolsNamed,
} from './graph.ts';
import { partsOf } from './namespaces.ts';
import { childrenNamed, childrenOf, parentOf, type Sym, symbolsIn } from './symbol.ts';
import type { Values } from './value.ts';

const MAX_RELATIVES = 2000;

const isSame = (graph: Graph, a: Sym, b: Sym): boolean => a === b || partsOf(graph, a)[0] === partsOf(graph, b)[0];

const namesOwner = ({ definition: { owner } }: Sym, { definition: { name } }: Sym): boolean =>
  owner !== undefined && (owner === name || owner.endsWith(`.${name}`));

function ownerOf(graph: Graph, symbol: Sym): Sym | undefined {
  const owners = graph
    .evaluate(symbol.file, declarationOf(graph, symbol).owner)
    .flatMap((value) => ('symbol' in value ? value.symbol : []));
  return owners.find(({ definition }) => isType(definition.kind)) ?? owners[0];
}

/** The type that a definition is or adds to. For an `impl` block, it is the block's type. */
export function typeOf(graph: Graph, symbol: Sym): Sym | undefined {
  const { kind, owner } = symbol.definition;
  if (kind !== 'impl' && (isType(kind) || kind === 'module')) return partsOf(graph, symbol)[0];
  return owner || kind === 'impl' || declarationOf(graph, symbol).owner ? ownerOf(graph, symbol) : symbol;
}

/** The type, or other named thing, that a member is reached through. */
export function containerOf(graph: Graph, member: Sym): Sym | undefined {
  if (member.definition.owner) return ownerOf(graph, member);
  const parent = parentOf(member);
  const isMixin = parent?.definition.kind === 'module' && member.definition.kind === 'method';
  return parent && (isMixin || isType(parent.definition.kind)) ? typeOf(graph, parent) : undefined;
}

/** The type's declarations, and the blocks that add to it. */
function blocksOf(graph: Graph, type: Sym): readonly Sym[] {
  const adds = (block: Sym): boolean => {
    const owner = block.definition.kind === 'impl' ? ownerOf(graph, block) : undefined;
    return !!owner && isSame(graph, owner, type);
  };
  return [...partsOf(graph, type), ...symbolsNamed(graph, type.definition.name).filter(adds)];
}

/** Members of that name that the type itself has, wherever they are written. */
export function ownMembers(graph: Graph, type: Sym, name: string): readonly Sym[] {
  const { kind } = type.definition;
  const nests = isType(kind) || kind === 'module' || kind === 'component' || kind === 'template';
  const nested = nests ? blocksOf(graph, type).flatMap((block) => childrenNamed(block, name)) : [];
  const isAttached = (member: Sym): boolean => {
    const owner = namesOwner(member, type) ? ownerOf(graph, member) : undefined;
    return !!owner && isSame(graph, owner, type);
  };
  // A variant of an enum may have fields.
  const fields =
    kind === 'constant' ? childrenNamed(type, name).filter(({ definition }) => definition.kind === 'field') : [];
  return [
    ...fields,
    ...nested.filter(({ definition }) => !definition.owner),
    ...symbolsNamed(graph, name).filter(isAttached),
  ];
}

const namingAsOwner = memoizePerGraph((graph, type: Sym): Sym[] =>
  filesUsing(graph, type.definition.name)
    .flatMap(symbolsIn)
    .filter((member) => namesOwner(member, type)),
);

/** All the members that the type itself has. */
export function allMembers(graph: Graph, type: Sym): Sym[] {
  const attached = namingAsOwner(graph, type).filter((member) => ownerOf(graph, member) === type);
  return [...blocksOf(graph, type).flatMap(childrenOf), ...attached];
}

/** One entry for each base, as instances. An empty entry is an unknown base. */
export function basesOf(graph: Graph, type: Sym): Values[] {
  return blocksOf(graph, type).flatMap(
    (block) => declarationOf(graph, block).bases?.map((base) => graph.evaluate(block.file, base)) ?? [],
  );
}

const symbolsOf = (values: Values): Sym[] => values.flatMap((value) => (value.kind === 'instance' ? value.symbol : []));

function closure(start: Sym, step: (type: Sym) => readonly Sym[]): Sym[] {
  const found = new Set([start]);
  for (const type of found) if (found.size < MAX_RELATIVES) for (const next of step(type)) found.add(next);
  return [...found].slice(1);
}

/** Returns the nearest first. */
export function supertypesOf(graph: Graph, type: Sym): Sym[] {
  return closure(type, (inner) => basesOf(graph, inner).flatMap(symbolsOf));
}

function methodsRequiredBy(graph: Graph, type: Sym): Sym[] {
  const isInterface = type.definition.kind === 'interface' && linkingOf(type.file).structural;
  return isInterface ? [type, ...supertypesOf(graph, type)].flatMap(childrenOf) : [];
}

function labelsOf(graph: Graph, symbol: Sym): string {
  const links = graph.links(symbol.file);
  const parameters = links.operands(declarationOf(graph, symbol).value ?? 0).slice(1);
  return parameters.map((expressionId) => links.name(expressionId).replace('?', '')).join();
}

/** Whether two methods take different project structs at the same position of their signatures. */
function takeOtherStructs(graph: Graph, a: Sym, b: Sym): boolean {
  const structsOf = (method: Sym): (Sym | undefined)[] =>
    graph
      .links(method.file)
      .operands(declarationOf(graph, method).value ?? 0)
      .slice(1)
      .map((type) => symbolsOf(graph.evaluate(method.file, type)))
      .map(([only, other]) => (!other && only?.definition.kind === 'struct' ? only : undefined));
  const others = structsOf(b);
  return structsOf(a).some((struct, index) => struct && others[index] && struct !== others[index]);
}

/** Whether a value of `type` can be used where `other` is expected. */
export function isSubtype(graph: Graph, type: Sym, other: Sym): boolean {
  const line = [type, ...supertypesOf(graph, type)];
  if (line.some((outer) => isSame(graph, outer, other))) return true;
  const required = methodsRequiredBy(graph, other);
  const has = (method: Sym): boolean =>
    line.some((outer) =>
      ownMembers(graph, outer, method.definition.name).some(
        (own) => parameterCount(graph, own) === parameterCount(graph, method) && !takeOtherStructs(graph, own, method),
      ),
    );
  return required.length > 0 && required.every(has);
}

/** Maps each type that the file names as a base to the blocks that extend it. */
const extensionsIn = memoizePerGraph((graph, file: IndexedFile): ReadonlyMap<Sym, Sym[]> => {
  const blocks = new Map<Sym, Sym[]>();
  for (const block of symbolsIn(file)) {
    if (!isType(block.definition.kind) && block.definition.kind !== 'module') continue;
    const bases = declarationOf(graph, block).bases?.flatMap((base) => symbolsOf(graph.evaluate(file, base))) ?? [];
    for (const base of bases.map((part) => partsOf(graph, part)[0] ?? part))
      if (!blocks.get(base)?.push(block)) blocks.set(base, [block]);
  }
  return blocks;
});

function directSubtypes(graph: Graph, type: Sym): Sym[] {
  const { name } = type.definition;
  const renamed = filesUsing(graph, name).flatMap((file) =>
    graph
      .links(file)
      .stored.aliases.filter(([from]) => from === name)
      .map(([, to]) => to),
  );
  const files = new Set([type.file, ...[name, ...renamed].flatMap((known) => filesUsing(graph, known))]);
  const whole = partsOf(graph, type)[0] ?? type;
  const declared = [...files].flatMap((file) => extensionsIn(graph, file).get(whole) ?? []);
  const [method] = methodsRequiredBy(graph, type);
  const holders = method
    ? symbolsNamed(graph, method.definition.name).flatMap((own) => containerOf(graph, own) ?? [])
    : [];
  const structural = holders.filter((holder) => holder !== type && isSubtype(graph, holder, type));
  return [...declared.map((block) => typeOf(graph, block) ?? block), ...structural];
}

/** Returns the nearest first. */
export function subtypesOf(graph: Graph, type: Sym): Sym[] {
  const waiting: string[] = [];
  const prepared = new Set<string>();
  return closure(type, (outer) => {
    if (!prepared.has(outer.definition.name)) {
      findUsers(graph, waiting);
      for (const name of waiting.splice(0)) prepared.add(name);
    }
    const found = directSubtypes(graph, outer);
    for (const { definition } of found) waiting.push(definition.name);
    return found;
  });
}

/** Whether a call of `declared` may run `member` instead. */
export function overrides(graph: Graph, member: Sym, declared: Sym): boolean {
  if (member === declared || member.definition.name !== declared.definition.name) return false;
  if (hasTrait(graph, member, 'constructor') || hasTrait(graph, member, 'static')) return false;
  if (hasTrait(graph, declared, 'static') || hasTrait(graph, member, 'prototype')) return false;
  const [type, outer] = [containerOf(graph, member), containerOf(graph, declared)];
  if (!type || !outer || type === outer || !isSubtype(graph, type, outer)) return false;
  if (linkingOf(member.file).labels) return labelsOf(graph, member) === labelsOf(graph, declared);
  return !linkingOf(member.file).overloads || parameterCount(graph, member) === parameterCount(graph, declared);
}

export function overridersOf(graph: Graph, declared: Sym): Sym[] {
  const { family } = linkingOf(declared.file);
  return symbolsNamed(graph, declared.definition.name).filter(
    (member) => linkingOf(member.file).family === family && overrides(graph, member, declared),
  );
}
