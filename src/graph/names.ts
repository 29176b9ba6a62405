// Looks up a name that no scope of its file declares.
import { isType } from '../core/definitions.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { type Graph, hasTrait, linkingOf, symbolsNamed } from './graph.ts';
import { typeOf } from './hierarchy.ts';
import { membersOf, moduleMember, typeMember } from './members.ts';
import { namespacesAbove, namespacesOf } from './namespaces.ts';
import { parentOf, type Sym } from './symbol.ts';
import { type Instance, named, outside, type Values } from './value.ts';

function inEnclosing(graph: Graph, inner: Sym | undefined, name: string): Values | undefined {
  for (let outer = inner; outer; outer = parentOf(outer)) {
    const { kind, owner } = outer.definition;
    const symbol = isType(kind) || kind === 'module' || owner ? typeOf(graph, outer) : undefined;
    if (!symbol) continue;
    const self: Instance = { kind: 'instance', symbol, holds: [], origin: 'self' };
    const found = typeMember(graph, self, name, self).found.filter(
      (value) => value.kind !== 'symbol' || !hasTrait(graph, value.symbol, 'constructor'),
    );
    if (found.length > 0) return found;
  }
  return undefined;
}

function inWildcards(graph: Graph, file: IndexedFile, name: string): Values | undefined {
  for (const { term, wildcard } of graph.links(file).stored.imports) {
    if (!wildcard || wildcard === 'exported') continue;
    for (const value of graph.evaluate(file, term)) {
      const found =
        value.kind === 'module'
          ? moduleMember(graph, { ...value.module, below: undefined }, name, file)
          : membersOf(graph, [value], name);
      if (found?.length && (value.kind === 'module' || found[0]?.kind === 'symbol')) return found;
    }
  }
  return undefined;
}

function inNamespaces(
  graph: Graph,
  file: IndexedFile,
  namespaces: readonly string[],
  name: string,
): Values | undefined {
  for (const namespace of namespaces) {
    const found = moduleMember(graph, { namespace }, name, file);
    if (found) return found;
  }
  return undefined;
}

/** `enclosing` is the type around the name, and `imported` the term that the file's own scope has for it. */
export function freeName(
  graph: Graph,
  file: IndexedFile,
  name: string,
  enclosing: Sym | undefined,
  imported: number | undefined,
): Values {
  const member = inEnclosing(graph, enclosing, name);
  if (member || imported !== undefined) return member ?? graph.evaluate(file, imported);
  const { visibility, implicitModules } = linkingOf(file);
  const own = visibility === 'namespace' ? namespacesOf(file) : [];
  const module = implicitModules ? graph.resolve(name, file) : undefined;
  return (
    inNamespaces(graph, file, own, name) ??
    (module ? [{ kind: 'module', module, from: file }] : undefined) ??
    inWildcards(graph, file, name) ??
    inNamespaces(graph, file, own.flatMap(namespacesAbove), name) ??
    outside(name)
  );
}

/** The provider that a parameter of this name gets its value from. */
export function providerNamed(graph: Graph, file: IndexedFile, name: string): Values {
  const providers = symbolsNamed(graph, name).filter((symbol) => hasTrait(graph, symbol, 'provider'));
  const nearest = linkingOf(file)
    .providers?.(file.path)
    .map((path) => providers.filter((symbol) => symbol.file.path === path));
  return named(nearest?.find((symbols) => symbols.length > 0) ?? []);
}
