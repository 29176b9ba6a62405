// What a compiler's index says that a name refers to. It applies to a file only while the file's content is unchanged.
import { join } from 'node:path';
import { PreciseStore } from '../../platform/store/precise-store.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { indexOf } from '../indexer/index.ts';
import type { Site } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { nameOf } from '../indexer/symbols.ts';
import { hashOf } from '../indexer/terms.ts';
import type { Graph } from './graph.ts';
import { type Sym, symbolsIn } from './symbol.ts';

/** Identifies a definition without its line: by path, qualified name, and its position among those with that name. */
export type Address = [path: string, name: string, position: number, of: number];

export interface PreciseUses {
  addresses: Address[];
  /** For each `useKey`, positions in `addresses`. An empty list means something from outside the project. */
  uses: Record<string, number[]>;
}

export const useKey = ({ line, name }: Pick<Site, 'line' | 'name'>): string => `${line} ${name}`;

export const preciseStoreOf = memoizeWeak((project: Project): PreciseStore => {
  // Paths run from the root, and roots in different folders of a repository share its cache.
  const store = new PreciseStore(join(indexOf(project).folder, `scip-${hashOf(project.repository?.prefix ?? '')}.db`));
  project.onClose(async () => store.close());
  return store;
});

const byQualifiedName = memoizeWeak((file: IndexedFile): Map<string, Sym[]> => {
  const symbols = new Map<string, Sym[]>();
  for (const symbol of symbolsIn(file))
    if (!symbols.get(nameOf(symbol))?.push(symbol)) symbols.set(nameOf(symbol), [symbol]);
  return symbols;
});

export function addressOf(symbol: Sym): Address {
  const same = byQualifiedName(symbol.file).get(nameOf(symbol)) ?? [];
  return [symbol.file.path, nameOf(symbol), same.indexOf(symbol), same.length];
}

/** Empty for something from outside the project. Absent if nothing was imported, or a target has moved or gone. */
export function preciseTargets(graph: Graph, file: IndexedFile, site: Site): Sym[] | undefined {
  const imported = graph.precise(file);
  const symbols = imported?.uses[useKey(site)]?.map((index) => {
    const [path = '', name = '', position = 0, of = 0] = imported.addresses[index] ?? [];
    const holder = graph.snapshot.file(path);
    const same = holder && byQualifiedName(holder).get(name);
    return same?.length === of ? same[position] : undefined;
  });
  return symbols?.every((symbol) => symbol !== undefined) ? symbols : undefined;
}
