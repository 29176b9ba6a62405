// Looks up a name that no scope of its file declares.

import { isType } from '../../core/definitions.ts';
import { isGlobalName } from '../../languages/expression.ts';
import { templateReferenceIn } from '../../languages/template-names.ts';
import { IMPORTS_EVERYWHERE } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { autoImported } from './auto-imports.ts';
import { globalNamed } from './global-names.ts';
import { declarationOf, filesUsing, type Graph, hasTrait, linkingOf, symbolsNamed } from './graph.ts';
import { typeOf } from './hierarchy.ts';
import { membersOf, moduleMember, typeMember } from './members.ts';
import { namespacesAbove, namespacesOf } from './namespaces.ts';
import { childrenNamed, parentOf, type Sym } from './symbol.ts';
import { templatesNamed } from './templates.ts';
import { type Instance, named, outside, type Value, type Values } from './value.ts';

type Wanted = (value: Value) => boolean;

const isTypeLike: Wanted = (value) =>
  value.kind !== 'symbol' || isType(value.symbol.definition.kind) || value.symbol.definition.kind === 'module';

function inEnclosing(graph: Graph, inner: Sym | undefined, name: string, wanted: Wanted): Values | undefined {
  for (let outer = inner; outer; outer = parentOf(outer)) {
    const { kind } = outer.definition;
    const { owner } = declarationOf(graph, outer);
    const symbol = isType(kind) || kind === 'module' || owner ? typeOf(graph, outer) : undefined;
    // Inside an extension of an external type, the extension's other members are in scope.
    if (!symbol && kind === 'impl' && childrenNamed(outer, name).length > 0) return named(childrenNamed(outer, name));
    if (!symbol) continue;
    const self: Instance = { kind: 'instance', symbol, holds: [], origin: 'self' };
    const found = typeMember(graph, self, name, self).found.filter(
      (value) => value.kind !== 'symbol' || (wanted(value) && !hasTrait(graph, value.symbol, 'constructor')),
    );
    if (found.length > 0) return found;
  }
  return undefined;
}

function inWildcards(graph: Graph, file: IndexedFile, name: string): Values | undefined {
  const others = filesUsing(graph, IMPORTS_EVERYWHERE).filter(
    (other) => other !== file && other.language === file.language,
  );
  const imports = [file, ...others].flatMap((holder) =>
    graph
      .links(holder)
      .stored.imports.filter(
        ({ wildcard, everywhere }) => wildcard && wildcard !== 'exported' && (holder === file || everywhere),
      )
      .map(({ expressionId }) => ({ holder, expressionId })),
  );
  for (const { holder, expressionId } of imports) {
    for (const value of graph.evaluate(holder, expressionId)) {
      const found =
        value.kind === 'module'
          ? moduleMember(graph, { ...value.module, below: undefined }, name, file)
          : membersOf(graph, [value], name);
      // A wildcard imports the members of a namespace, but not the namespaces below it.
      const isBelow = found?.[0]?.kind === 'module' && found[0].module.namespace !== undefined;
      if (found?.length && !isBelow && (value.kind === 'module' || found[0]?.kind === 'symbol')) return found;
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

/** `enclosing` is the type around the name, and `imported` the expression that the file's own scope has for it. */
export function freeName(
  graph: Graph,
  file: IndexedFile,
  name: string,
  enclosing: Sym | undefined,
  imported: number | undefined,
  typesOnly = false,
): Values {
  const template = templateReferenceIn(name);
  if (template !== undefined) return templatesNamed(graph, file, template);
  if (isGlobalName(name)) return autoImported(graph, file, name) ?? globalNamed(graph, file, name) ?? outside(name);
  const wanted = typesOnly ? isTypeLike : () => true;
  const member = inEnclosing(graph, enclosing, name, wanted);
  if (member || imported !== undefined) return member ?? graph.evaluate(file, imported);
  const { visibility, implicitModules } = linkingOf(file);
  const own = visibility === 'namespace' ? namespacesOf(file) : [];
  const module = implicitModules ? graph.resolve(name, file) : undefined;
  const found = (
    inNamespaces(graph, file, own, name) ??
    (module ? [{ kind: 'module', module, from: file }] : undefined) ??
    inWildcards(graph, file, name) ??
    autoImported(graph, file, name) ??
    inNamespaces(graph, file, own.flatMap(namespacesAbove), name)
  )?.filter(wanted);
  return found?.length || (found && !typesOnly) ? found : outside(name);
}

/** The provider that a parameter of this name gets its value from. */
export function providerNamed(graph: Graph, file: IndexedFile, name: string): Values {
  const providers = symbolsNamed(graph, name).filter((symbol) => hasTrait(graph, symbol, 'provider'));
  const nearest = linkingOf(file)
    .providers?.(file.path)
    .map((path) => providers.filter((symbol) => symbol.file.path === path));
  return named(nearest?.find((symbols) => symbols.length > 0) ?? []);
}
