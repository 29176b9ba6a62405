// Top-level definitions of languages in which a package or namespace, not a file, is the unit.

import { isTitle, isType } from '../../core/definitions.ts';
import { prefer } from '../../core/prefer.ts';
import { fileName } from '../../platform/workspace/paths.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { nameOf } from '../indexer/symbols.ts';
import { declarationOf, type Graph, hasTrait, linkingOf, memoizePerGraph, symbolsNamed } from './graph.ts';
import { narrowByIncludes } from './includes.ts';
import type { Sym } from './symbol.ts';
import { through, type Values } from './value.ts';

const qualify = (file: IndexedFile, declared: string): string =>
  linkingOf(file).namespaceOf?.(file.path, declared) ?? declared;

export function namespacesOf(file: IndexedFile): string[] {
  return (file.facts.summary.namespaces ?? []).map((declared) => qualify(file, declared));
}

export function namespaceOf(graph: Graph, symbol: Sym): string {
  const [main = '', ...others] = symbol.file.facts.summary.namespaces ?? [];
  return qualify(symbol.file, (others.length > 0 ? declarationOf(graph, symbol).namespace : undefined) ?? main);
}

/** `a.b.c` gives `a.b`, `a` and the global namespace. */
export function namespacesAbove(namespace: string): string[] {
  const outer = namespace.slice(0, Math.max(0, namespace.lastIndexOf('.')));
  return namespace ? [outer, ...namespacesAbove(outer)] : [];
}

export const knownNamespaces = memoizePerGraph((graph, family: string): ReadonlySet<string> => {
  const declared = new Set(graph.files.filter((file) => linkingOf(file).family === family).flatMap(namespacesOf));
  return new Set([...declared].flatMap((namespace) => [namespace, ...namespacesAbove(namespace)]));
});

const topLevel = memoizePerGraph((graph, name: string): ReadonlyMap<string, Sym[]> => {
  const byNamespace = new Map<string, Sym[]>();
  for (const symbol of symbolsNamed(graph, name)) {
    const { parent, owner, kind } = symbol.definition;
    if (
      (parent >= 0 && !(kind === 'constant' && hasTrait(graph, symbol, 'unscoped'))) ||
      kind === 'impl' ||
      isTitle(kind)
    )
      continue;
    // A name's qualifier, as in `void io::flush() {}`, may be a namespace.
    const key = `${linkingOf(symbol.file).family} ${[namespaceOf(graph, symbol), owner].filter(Boolean).join('.')}`;
    if (!byNamespace.get(key)?.push(symbol)) byNamespace.set(key, [symbol]);
  }
  return byNamespace;
});

export function sharedFolders(a: string, b: string): number {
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
  const all = (topLevel(graph, name).get(`${family} ${namespace}`) ?? []).filter(
    (symbol) => symbol.file === from || !hasTrait(graph, symbol, 'local'),
  );
  if (all.length < 2) return all;
  const implemented = prefer(narrowByIncludes(graph, all, from), (symbol) => !hasTrait(graph, symbol, 'prototype'));
  const defined = prefer(implemented, (symbol) => !overloads && hasTrait(graph, symbol, 'local'));
  const visible = prefer(defined, (symbol) => symbol.file === from || hasTrait(graph, symbol, 'exported'));
  if (overloads && visible.every(({ definition }) => definition.kind === 'function' || definition.kind === 'method'))
    return visible;
  const own = prefer(visible, ({ file }) => file === from);
  const nearest = own.reduce((most, { file }) => Math.max(most, sharedFolders(file.path, from.path)), 0);
  return own.filter(({ file }) => sharedFolders(file.path, from.path) === nearest);
}

const partsNamed = memoizePerGraph((graph, name: string): ReadonlyMap<Sym, readonly Sym[]> => {
  const groups = new Map<string, Sym[]>();
  for (const symbol of symbolsNamed(graph, name)) {
    const { openTypes, family } = linkingOf(symbol.file);
    const { kind } = symbol.definition;
    if (!openTypes || !(isType(kind) || kind === 'module')) continue;
    if (openTypes === 'marked' && !hasTrait(graph, symbol, 'partial')) continue;
    const arity = declarationOf(graph, symbol).typeParameters?.length;
    const key = [family, kind, namespaceOf(graph, symbol), nameOf(symbol), arity].join(' ');
    if (!groups.get(key)?.push(symbol)) groups.set(key, [symbol]);
  }
  // The main part is in the file that is named after the type.
  const isMain = ({ file }: Sym): number =>
    Number(
      fileName(file.path)
        .replace(/\.\w+$|_/g, '')
        .toLowerCase() === name.toLowerCase(),
    );
  for (const parts of groups.values()) parts.sort((a, b) => isMain(b) - isMain(a));
  return new Map([...groups.values()].flatMap((parts) => parts.map((part) => [part, parts] as const)));
});

/** Every declaration of a type or module that several files may add to. The first represents them all. */
export function partsOf(graph: Graph, symbol: Sym): readonly Sym[] {
  return (linkingOf(symbol.file).openTypes && partsNamed(graph, symbol.definition.name).get(symbol)) || [symbol];
}

/** Counts the parts of one type as one value. */
export function wholeTypes(graph: Graph, file: IndexedFile, values: Values): Values {
  if (!linkingOf(file).openTypes) return values;
  return through(values, (value) => [
    value.kind === 'symbol' ? { ...value, symbol: partsOf(graph, value.symbol)[0] ?? value.symbol } : value,
  ]);
}
