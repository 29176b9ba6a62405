// The graph of one snapshot. No edge is stored: each is worked out from the files' facts when it is asked for, and
// remembered only as long as the snapshot. So an edit costs no relinking, and cannot leave a stale edge behind.
//
// `open.ts` makes a graph. A site is one use of a name, stored with an expression for what it means. From the bottom up:
// - `evaluate.ts` turns an expression into values (`value.ts`), by looking up names (`names.ts`, `namespaces.ts`),
//   members (`members.ts`, `hierarchy.ts`, `keys.ts`) and the results of calls (`calls.ts`, `overloads.ts`).
// - `sites.ts` says which definitions a site means, and how surely. `guesses.ts` says what an unresolved one may mean.
// - `edges.ts` and `imports.ts` collect the edges into and out of a definition or a file.
// - `account.ts` explains every other occurrence of a name. `trace.ts` and `reach.ts` walk the edges.

import type { AutoImports, Linking, Module } from '../../languages/language.ts';
import { TRAIT } from '../../languages/recorder.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import type { Declaration, Links } from '../indexer/links.ts';
import type { IndexedFile, Snapshot } from '../indexer/snapshot.ts';
import { definitionTerm, positionOf, postingsOf, useTerm } from '../indexer/terms.ts';
import type { PreciseUses } from './precise.ts';
import { type Sym, symbolsIn } from './symbol.ts';
import type { Values } from './value.ts';

export interface Graph {
  project: Project;
  snapshot: Snapshot;
  /** The files of languages that are linked. */
  files: readonly IndexedFile[];
  links(file: IndexedFile): Links;
  /** The uses that were imported from a compiler's index for the file's current content. */
  precise(file: IndexedFile): PreciseUses | undefined;
  resolve(specifier: string, from: IndexedFile): Module | undefined;
  autoImports(): readonly (AutoImports & { family: string | undefined })[];
  evaluate(file: IndexedFile, expressionId: number | undefined): Values;
}

const UNLINKED: Linking = { family: '', visibility: 'exports' };
/** After this many lookups by name, a table of all names is cheaper than asking each file. */
const LOOKUPS_BEFORE_TABLE = 300;

export const linkingOf = ({ language }: IndexedFile): Linking => language.linking ?? UNLINKED;

export function declarationOf(graph: Graph, { file, index }: Sym): Declaration {
  return graph.links(file).stored.declarations[index] ?? {};
}

export function hasTrait(graph: Graph, symbol: Sym, trait: keyof typeof TRAIT): boolean {
  return ((declarationOf(graph, symbol).traits ?? 0) & TRAIT[trait]) !== 0;
}

export function parameterCount(graph: Graph, symbol: Sym): number {
  return graph.links(symbol.file).operands(declarationOf(graph, symbol).value ?? 0).length - 1;
}

/** Caches a function of the graph and a key. The function must not depend on an evaluation in progress. */
export function memoizePerGraph<Key, Result>(
  work: (graph: Graph, key: Key) => Result,
): (graph: Graph, key: Key) => Result {
  const results = memoizeWeak((_: Graph) => new Map<Key, Result>());
  return (graph, key) => {
    const known = results(graph);
    if (!known.has(key)) known.set(key, work(graph, key));
    return known.get(key) as Result;
  };
}

const tablesOf = memoizeWeak(({ files }: Graph) => files.map(({ facts }) => facts.terms));

function holdersOf(graph: Graph, termHash: number): IndexedFile[] {
  const tables = tablesOf(graph);
  const holders: IndexedFile[] = [];
  for (let index = 0; index < tables.length; index++)
    if (positionOf(tables[index] as Int32Array, termHash) > 0) holders.push(graph.files[index] as IndexedFile);
  return holders;
}

const lookups = memoizeWeak((_: Graph) => ({ count: 0 }));

const nameTable = memoizeWeak(({ files }: Graph): Map<string, Sym[]> => {
  const table = new Map<string, Sym[]>();
  for (const symbol of files.flatMap(symbolsIn)) {
    if (!table.get(symbol.definition.name)?.push(symbol)) table.set(symbol.definition.name, [symbol]);
  }
  return table;
});

export const symbolsNamed = memoizePerGraph((graph, name: string): readonly Sym[] => {
  if (lookups(graph).count++ > LOOKUPS_BEFORE_TABLE) return nameTable(graph).get(name) ?? [];
  const termHash = definitionTerm(name);
  return holdersOf(graph, termHash).flatMap((file) =>
    [...(postingsOf(file.facts.terms, termHash) ?? [])]
      .flatMap((index) => symbolsIn(file)[index] ?? [])
      .filter(({ definition }) => definition.name === name),
  );
});

const users = memoizeWeak((_: Graph) => new Map<string, IndexedFile[]>());

/**
 * Fills the cache of `filesUsing`. Asking each file for many names at once keeps its table in the processor's cache.
 */
export function findUsers(graph: Graph, names: readonly string[]): void {
  const known = users(graph);
  const wanted = [...new Set(names)]
    .filter((name) => !known.has(name))
    .map((name) => ({ name, termHash: useTerm(name), files: [] as IndexedFile[] }));
  if (wanted.length === 0) return;
  for (const file of graph.files) {
    const { terms } = file.facts;
    for (const { termHash, files } of wanted) if (positionOf(terms, termHash) > 0) files.push(file);
  }
  for (const { name, files } of wanted) known.set(name, files);
}

/** The files whose code uses the name. */
export function filesUsing(graph: Graph, name: string): readonly IndexedFile[] {
  const known = users(graph);
  if (!known.has(name)) known.set(name, holdersOf(graph, useTerm(name)));
  return known.get(name) ?? [];
}
