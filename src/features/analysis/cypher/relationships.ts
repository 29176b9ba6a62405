// The relationships of a node, worked out when a query first asks for them. Guesses are left out.
import { isType } from '../../../core/definitions.ts';
import { namesOf } from '../../../engine/graph/edges.ts';
import { filesUsing, type Graph, hasTrait, linkingOf, symbolsNamed } from '../../../engine/graph/graph.ts';
import { allMembers, containerOf, isSubtype, overrides, supertypesOf } from '../../../engine/graph/hierarchy.ts';
import { importEdges } from '../../../engine/graph/imports.ts';
import { type Certainty, resolveSite } from '../../../engine/graph/sites.ts';
import { childrenOf, fileOf, type Place, parentOf, type Sym, symbolsIn } from '../../../engine/graph/symbol.ts';
import { SITE } from '../../../engine/indexer/links.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { memoizeWeak } from '../../../project/project.ts';
import { addTo, type Pass } from '../pass.ts';
import type { Relation } from './syntax.ts';

/** There is one for each pair of nodes and type, at the first line that makes it. */
export interface Relationship {
  type: Relation;
  from: Place;
  to: Place;
  path: string;
  line: number;
  certainty: Certainty;
}

export type Relationships = (node: Place, type: Relation, end: 'from' | 'to') => Promise<Relationship[]>;

type Index = Record<'from' | 'to', Map<Place, Relationship[]>>;

const isOwnType = ({ definition: { kind } }: Sym): boolean => isType(kind) && kind !== 'impl';
const typesIn = memoizeWeak(({ files }: Graph) => files.flatMap((file) => symbolsIn(file).filter(isOwnType)));

async function indexed({ pace }: Pass, found: AsyncIterable<Relationship>): Promise<Index> {
  const index: Index = { from: new Map(), to: new Map() };
  for await (const one of found) {
    if (index.from.get(one.from)?.some(({ to, type }) => to === one.to && type === one.type)) continue;
    addTo(index.from, one.from, one);
    addTo(index.to, one.to, one);
    await pace();
  }
  return index;
}

async function* uses({ graph, pace }: Pass, files: readonly IndexedFile[], name?: string): AsyncIterable<Relationship> {
  for (const file of files) {
    for (const site of graph.links(file).sites(name)) {
      for (const { symbol: to, certainty } of site.kind === SITE.import ? [] : resolveSite(graph, file, site).targets) {
        const type = site.kind === SITE.call || hasTrait(graph, to, 'getter') ? 'CALLS' : 'REFERENCES';
        const from = symbolsIn(file)[site.from] ?? file;
        if (certainty !== 'possible') yield { type, from, to, path: file.path, line: site.line, certainty };
      }
      await pace();
    }
    await pace();
  }
}

async function* imports({ graph, pace }: Pass, files: readonly IndexedFile[]): AsyncIterable<Relationship> {
  for (const file of files) {
    for (const { to, line, certainty } of importEdges(graph, file))
      yield { type: 'IMPORTS', from: file, to, path: file.path, line, certainty };
    await pace();
  }
}

/** Each pair is tested separately, since finding all the subtypes of a base at once can take a second. */
async function implementations({ graph, pace }: Pass, node: Sym, end: 'from' | 'to'): Promise<Relationship[]> {
  const { structural, family } = linkingOf(node.file);
  const others = !isOwnType(node)
    ? symbolsNamed(graph, node.definition.name)
    : end === 'from' && !structural
      ? supertypesOf(graph, node)
      : typesIn(graph).filter(({ file }) => linkingOf(file).family === family);
  const found: Relationship[] = [];
  for (const other of others) {
    const [from, to] = end === 'from' ? [node, other] : [other, node];
    const certainty = structural ? 'likely' : 'exact';
    if (from !== to && (isOwnType(node) ? isSubtype : overrides)(graph, from, to))
      found.push({ type: 'IMPLEMENTS', from, to, path: from.file.path, line: from.definition.line, certainty });
    await pace();
  }
  return found;
}

function containment({ graph }: Pass, node: Place, end: 'from' | 'to'): Relationship[] {
  const holding = (from: Place, to: Sym): Relationship => {
    return { type: 'CONTAINS', from, to, path: to.file.path, line: to.definition.line, certainty: 'exact' };
  };
  if (!('definition' in node))
    return end === 'to' ? [] : symbolsIn(node).flatMap((symbol) => (parentOf(symbol) ? [] : holding(node, symbol)));
  if (end === 'to') {
    const holders = new Set([parentOf(node) ?? node.file, containerOf(graph, node) ?? []].flat());
    return [...holders].map((holder) => holding(holder, node));
  }
  const { kind } = node.definition;
  // A Go or Rust type also contains the methods that are declared outside it.
  const members = new Set([...childrenOf(node), ...(isType(kind) && kind !== 'impl' ? allMembers(graph, node) : [])]);
  return [...members].map((member) => holding(node, member));
}

export function relationshipsOf(pass: Pass): Relationships {
  const { graph, pace } = pass;
  const indexes = new Map<unknown, Index>();
  const index = async (key: unknown, find: () => AsyncIterable<Relationship>): Promise<Index> => {
    if (!indexes.has(key)) indexes.set(key, await indexed(pass, find()));
    return indexes.get(key) as Index;
  };
  const load = async (name: string): Promise<void> => {
    for (const file of filesUsing(graph, name)) {
      graph.links(file);
      await pace();
    }
  };

  const indexesFor = async (node: Place, type: Relation, end: 'from' | 'to'): Promise<Index[]> => {
    const file = fileOf(node);
    if (!file.facts.summary.namespaces) return [];
    if (type === 'IMPORTS') {
      if (node !== file) return [];
      const files = end === 'from' ? [file] : graph.files;
      return [await index(end === 'from' ? `imports ${file.path}` : 'imports', () => imports(pass, files))];
    }
    if (end === 'from') return [await index(file, () => uses(pass, [file]))];
    if (!('definition' in node)) return [];
    await load(node.definition.name);
    const found = [];
    for (const alias of namesOf(graph, node))
      found.push(await index(`uses ${alias}`, () => uses(pass, filesUsing(graph, alias), alias)));
    return found;
  };

  return async (node, type, end) => {
    if (type === 'CONTAINS') return containment(pass, node, end);
    if (type === 'IMPLEMENTS') return 'definition' in node ? implementations(pass, node, end) : [];
    const all = (await indexesFor(node, type, end)).flatMap((found) => found[end].get(node) ?? []);
    const others = new Set<Place>();
    return all.filter((one) => {
      const other = end === 'from' ? one.to : one.from;
      return one.type === type && !others.has(other) && others.add(other);
    });
  };
}
