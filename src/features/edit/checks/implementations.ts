// Finds types that lack a method of their interface or trait, because the edit removed it from the type or added it to
// the interface.
import { filesUsing, type Graph, linkingOf, symbolsNamed } from '../../../engine/graph/graph.ts';
import { basesOf, containerOf, isSubtype, subtypesOf, supertypesOf } from '../../../engine/graph/hierarchy.ts';
import { membersOf } from '../../../engine/graph/members.ts';
import { childrenOf, parentOf, refOf, type Sym, symbolsIn } from '../../../engine/graph/symbol.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { nameOf } from '../../../engine/indexer/symbols.ts';
import type { Finding } from '../result.ts';
import type { Comparison, Edited } from './comparison.ts';
import { hasCodeChecks, type SyntaxTrees } from './syntax-trees.ts';

/** A type that implemented an interface before the edit, and a method that it may lack now. */
interface Suspect {
  type: Sym;
  contract: Sym;
  name: string;
}

const MAX_METHODS = 50;

const isInterface = (symbol: Sym | undefined): symbol is Sym => symbol?.definition.kind === 'interface';

/** The methods of one version of a file that the other version does not have. */
function methodsOnlyIn(file: IndexedFile | undefined, other: IndexedFile | undefined): Sym[] {
  if (!hasCodeChecks(file) || !hasCodeChecks(other)) return [];
  const kept = new Set(symbolsIn(other).map(nameOf));
  return symbolsIn(file).filter((symbol) => symbol.definition.kind === 'method' && !kept.has(nameOf(symbol)));
}

export const addedToInterfaces = ({ old, file }: Edited): Sym[] =>
  methodsOnlyIn(file, old).filter((method) => isInterface(parentOf(method)));

/** The definition of another graph that has the same file and name. */
const counterpartIn = (graph: Graph, symbol: Sym): Sym | undefined =>
  symbolsNamed(graph, symbol.definition.name).find(
    (other) => other.definition.kind === symbol.definition.kind && refOf(other) === refOf(symbol),
  );

function suspectsOf({ before, edited }: Comparison): Suspect[] {
  const removed = edited.flatMap(({ old, file }) => methodsOnlyIn(old, file)).slice(0, MAX_METHODS);
  const added = edited.flatMap(addedToInterfaces).slice(0, MAX_METHODS);
  return [
    ...removed.flatMap((method) => {
      const [{ name }, type] = [method.definition, containerOf(before, method)];
      const contracts = symbolsNamed(before, name).map(parentOf).filter(isInterface);
      return contracts.flatMap((contract) =>
        type && isSubtype(before, type, contract) ? { type, contract, name } : [],
      );
    }),
    ...added.flatMap((method) => {
      const contract = counterpartIn(before, parentOf(method) as Sym);
      return contract
        ? subtypesOf(before, contract).map((type) => ({ type, contract, name: method.definition.name }))
        : [];
    }),
  ];
}

/** Whether the type is still meant to implement the interface, and has nothing of that name but the interface's `method`. */
function lacks(graph: Graph, type: Sym, contract: Sym, method: Sym): boolean {
  const membersNamed = ({ definition }: Sym) =>
    membersOf(graph, [{ kind: 'instance', symbol: type, holds: [] }], definition.name);
  if (linkingOf(type.file).structural) {
    // With structural typing nothing declares the relation, so it must be evident: the type has the other methods, and
    // its file names the interface.
    const others = childrenOf(contract).filter((other) => other !== method);
    return (
      membersNamed(method).length === 0 &&
      others.length > 0 &&
      others.every((other) => membersNamed(other).length > 0) &&
      filesUsing(graph, contract.definition.name).includes(type.file)
    );
  }
  // A class may inherit the method from a base that cannot be read.
  const bases =
    type.definition.kind === 'class' ? [type, ...supertypesOf(graph, type)].flatMap((one) => basesOf(graph, one)) : [];
  return (
    isSubtype(graph, type, contract) &&
    bases.every((base) => base.some(({ kind }) => kind === 'instance')) &&
    membersNamed(method).every((member) => member.kind === 'symbol' && member.symbol === method)
  );
}

export async function missingMethods(comparison: Comparison, trees: SyntaxTrees): Promise<Finding[]> {
  const { after } = comparison;
  const findings: Finding[] = [];
  for (const { name, ...old } of suspectsOf(comparison)) {
    const [type, contract] = [counterpartIn(after, old.type), counterpartIn(after, old.contract)];
    const method = contract && childrenOf(contract).find(({ definition }) => definition.name === name);
    if (!type || !method || !/^(?:class|struct|enum)$/.test(type.definition.kind)) continue;
    if (!hasCodeChecks(type.file) || !lacks(after, type, contract, method)) continue;
    // A method with a body is a default.
    const declaration = await trees.declarationOf(after, method);
    if (!declaration || declaration.field('body') || declaration.field('name')?.followedBy('?')) continue;
    const text = `${type.definition.name} lacks ${name}, which ${contract.definition.name} requires`;
    findings.push({ check: 'members', ref: `${type.file.path}:${type.definition.line}`, text });
  }
  return findings;
}
