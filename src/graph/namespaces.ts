// Top-level definitions of languages in which a package or namespace, not a file, is the unit.
import { isTitle } from '../core/definitions.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { nameOf } from '../indexer/symbols.ts';
import { declarationOf, type Graph, hasTrait, linkingOf, remembered, symbolsNamed } from './graph.ts';
import type { Sym } from './symbol.ts';
import { prefer } from './value.ts';

const qualify = (file: IndexedFile, declared: string): string =>
  linkingOf(file).namespaceOf?.(file.path, declared) ?? declared;

export function namespacesOf(file: IndexedFile): string[] {
  return (file.facts.summary.namespaces ?? []).map((declared) => qualify(file, declared));
}

function namespaceOf(graph: Graph, symbol: Sym): string {
  const [main = '', ...others] = symbol.file.facts.summary.namespaces ?? [];
  return qualify(symbol.file, (others.length > 0 ? declarationOf(graph, symbol).namespace : undefined) ?? main);
}

/** `a.b.c` gives `a.b`, `a` and the global namespace. */
export function namespacesAbove(namespace: string): string[] {
  const outer = namespace.slice(0, Math.max(0, namespace.lastIndexOf('.')));
  return namespace ? [outer, ...namespacesAbove(outer)] : [];
}

export const knownNamespaces = remembered((graph, family: string): ReadonlySet<string> => {
  const declared = new Set(graph.files.filter((file) => linkingOf(file).family === family).flatMap(namespacesOf));
  return new Set([...declared].flatMap((namespace) => [namespace, ...namespacesAbove(namespace)]));
});

const topLevel = remembered((graph, name: string): ReadonlyMap<string, Sym[]> => {
  const byNamespace = new Map<string, Sym[]>();
  for (const symbol of symbolsNamed(graph, name)) {
    const { parent, owner, kind } = symbol.definition;
    if (parent >= 0 || owner || kind === 'impl' || isTitle(kind)) continue;
    const key = `${linkingOf(symbol.file).family} ${namespaceOf(graph, symbol)}`;
    if (!byNamespace.get(key)?.push(symbol)) byNamespace.set(key, [symbol]);
  }
  return byNamespace;
});

function sharedFolders(a: string, b: string): number {
  const folders = b.split('/').slice(0, -1);
  const differs = a
    .split('/')
    .slice(0, -1)
    .findIndex((folder, index) => folder !== folders[index]);
  return differs < 0 ? Math.min(folders.length, a.split('/').length - 1) : differs;
}

/** Several programs may share a repository and reuse a name, so the definitions nearest to `from` win. */
export function namespaceMembers(graph: Graph, namespace: string, name: string, from: IndexedFile): readonly Sym[] {
  const { family, overloads } = linkingOf(from);
  const all = topLevel(graph, name).get(`${family} ${namespace}`) ?? [];
  if (all.length < 2) return all;
  const defined = prefer(all, (symbol) => !hasTrait(graph, symbol, 'prototype'));
  const visible = prefer(defined, (symbol) => symbol.file === from || hasTrait(graph, symbol, 'exported'));
  if (overloads && visible.every(({ definition }) => definition.kind === 'function')) return visible;
  const own = prefer(visible, ({ file }) => file === from);
  const nearest = Math.max(...own.map(({ file }) => sharedFolders(file.path, from.path)));
  return own.filter(({ file }) => sharedFolders(file.path, from.path) === nearest);
}

/** Every declaration of a type or module that several files may add to, the first being the one that stands for all. */
export const partsOf = remembered((graph, symbol: Sym): readonly Sym[] => {
  const { openTypes, family } = linkingOf(symbol.file);
  if (!openTypes) return [symbol];
  const isPart = (other: Sym): boolean =>
    other.definition.kind === symbol.definition.kind &&
    linkingOf(other.file).family === family &&
    nameOf(other) === nameOf(symbol) &&
    namespaceOf(graph, other) === namespaceOf(graph, symbol);
  return symbolsNamed(graph, symbol.definition.name).filter(isPart);
});
