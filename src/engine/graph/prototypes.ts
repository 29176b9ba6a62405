// Matches a prototype, such as a function's declaration in a header, with its definitions.

import { prefer } from '../../core/prefer.ts';
import { nameOf } from '../indexer/symbols.ts';
import { declarationOf, type Graph, hasTrait, linkingOf, parameterCount, symbolsNamed } from './graph.ts';
import { namespaceOf } from './namespaces.ts';
import type { Sym } from './symbol.ts';

/**
 * Returns the overloads with the prototype's parameter types. An alias may hide a match, and then the number of
 * parameters decides.
 */
export function declaredBy(graph: Graph, prototype: Sym, defined: readonly Sym[]): readonly Sym[] {
  const { signature } = declarationOf(graph, prototype);
  return prefer(
    defined.filter((symbol) => parameterCount(graph, symbol) === parameterCount(graph, prototype)),
    (symbol) => declarationOf(graph, symbol).signature === signature,
  );
}

/** The definitions that a prototype declares. */
export function definitionsOf(graph: Graph, prototype: Sym): Sym[] {
  const { family, visibility, overloads } = linkingOf(prototype.file);
  if (visibility !== 'namespace' || !hasTrait(graph, prototype, 'prototype')) return [];
  const fullName = (symbol: Sym): string => [namespaceOf(graph, symbol), nameOf(symbol)].filter(Boolean).join('.');
  const isLocal = (symbol: Sym): boolean => hasTrait(graph, symbol, 'local');
  const found = symbolsNamed(graph, prototype.definition.name).filter(
    (symbol) =>
      linkingOf(symbol.file).family === family &&
      !hasTrait(graph, symbol, 'prototype') &&
      (symbol.file === prototype.file || !(isLocal(symbol) || isLocal(prototype))) &&
      fullName(symbol) === fullName(prototype),
  );
  return overloads ? [...declaredBy(graph, prototype, found)] : found;
}
