// Extension functions, which are called on a value as if they were its members.
import { prefer } from '../../core/prefer.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { declarationOf, type Graph, hasTrait, linkingOf, symbolsNamed } from './graph.ts';
import { contents } from './members.ts';
import { namespaceOf, namespacesAbove, namespacesOf } from './namespaces.ts';
import { FIT, fitOf } from './overloads.ts';
import type { Sym } from './symbol.ts';
import { distinct, NONE, type Value, type Values } from './value.ts';

function isInScope(graph: Graph, file: IndexedFile, extension: Sym): boolean {
  const namespace = namespaceOf(graph, extension);
  if (namespacesOf(file).some((own) => own === namespace || namespacesAbove(own).includes(namespace))) return true;
  const { name } = extension.definition;
  return graph
    .links(file)
    .stored.imports.some(
      ({ text, wildcard }) =>
        (text === namespace && wildcard) ||
        (text.startsWith(`${namespace}.`) && (wildcard || text.endsWith(`.${name}`))),
    );
}

/** Adds to a value's own members the extensions of that name whose receiver it fits best. */
export function withExtensions(
  graph: Graph,
  file: IndexedFile,
  holders: Values,
  name: string,
  members: Values,
): Values {
  const own = members.filter((member) => member.kind !== 'foreign');
  if (own.some((member) => member.kind !== 'symbol' || member.symbol.definition.kind !== 'method')) return members;
  const { family, overloads = {} } = linkingOf(file);
  const candidates = symbolsNamed(graph, name).filter(
    (symbol) =>
      linkingOf(symbol.file).family === family &&
      declarationOf(graph, symbol).receiver &&
      (symbol.file === file || !hasTrait(graph, symbol, 'local')),
  );
  const [held] = candidates.length > 0 ? contents(graph, holders) : NONE;
  if (!held || held.kind === 'module') return members;
  const isObject = held.kind === 'symbol' && hasTrait(graph, held.symbol, 'singleton');
  if (held.kind === 'symbol' && !isObject) return members;
  const given: Value = held.kind === 'symbol' ? { kind: 'instance', symbol: held.symbol, holds: [] } : held;
  const fits = prefer(candidates, (symbol) => isInScope(graph, file, symbol)).map((symbol) => {
    const [wanted] = graph.evaluate(symbol.file, declarationOf(graph, symbol).receiver);
    const takesAny = wanted?.kind === 'variable' && wanted.bound.length === 0;
    const bindings = new Map<string, Values>(wanted?.kind === 'variable' ? [[wanted.name, [given]]] : []);
    const fit = fitOf(graph, given, wanted, overloads);
    const isSure = takesAny || fit === FIT.any || fit > FIT.any + 1;
    // By convention a `SqlConnection` is a `Connection`, or an `IConnection`.
    const isNamedAlike =
      !isSure &&
      fit > FIT.any &&
      given.kind === 'foreign' &&
      wanted?.kind === 'foreign' &&
      given.name.endsWith(wanted.name.replace(/^I(?=[A-Z])/, ''));
    return { symbol, bindings, fit, isSure, isNamedAlike };
  });
  const sure = fits.filter(({ isSure, isNamedAlike }) => isSure || isNamedAlike).sort((a, b) => b.fit - a.fit);
  // How external types relate to each other is not known, so the call is left unresolved.
  if (sure.length === 0) return own.length === 0 && fits.some(({ fit }) => fit > FIT.none) ? NONE : members;
  const found = sure
    .filter(({ fit }) => fit === sure[0]?.fit)
    .map(
      ({ symbol, bindings, isSure }): Value => ({
        kind: 'symbol',
        symbol,
        bindings,
        extended: true,
        guessed: held.guessed || !isSure,
      }),
    );
  return distinct([...own, ...found]);
}
