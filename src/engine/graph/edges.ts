// The edges into and out of a symbol.

import { isData, isType } from '../../core/definitions.ts';
import { memoizeWeak } from '../../project/project.ts';
import { SITE, type Site } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { autoImportNames } from './auto-imports.ts';
import { filesUsing, type Graph, hasTrait, linkingOf, symbolsNamed } from './graph.ts';
import { mayBe } from './guesses.ts';
import { containerOf, isSubtype, overridersOf, overrides, subtypesOf } from './hierarchy.ts';
import { partsOf } from './namespaces.ts';
import { accessorNames, holdersOf, inheritedFields } from './other-names.ts';
import { definitionsOf } from './prototypes.ts';
import { type Certainty, type Resolution, resolveSite, type Target } from './sites.ts';
import { isWithin, type Place, type Sym, symbolsIn } from './symbol.ts';
import type { Instance } from './value.ts';

export interface Edge {
  from: Place;
  to: Place;
  /** The file in which the use is written. */
  file: IndexedFile;
  line: number;
  /** Where the use starts in its line. Absent for the import of a file, and for an implementation. */
  column?: number;
  kind: 'call' | 'reference' | 'import' | 'implements';
  certainty: Certainty;
  /** Set for a call that names a member of a base or an interface, and may dispatch to this one. */
  through?: Sym;
  /** For an edge that crosses the stack: the route, job or event that it goes by. */
  via?: string;
}

/** If a name has more definitions than this, a call on an unknown value is not offered as a guess for any of them. */
const MAX_GUESSES = 3;

type Choice = (files: readonly IndexedFile[]) => readonly IndexedFile[];

/**
 * The last result is cached, since one answer needs the same edges twice: to list them, and to explain the name's
 * occurrences.
 */
const lastAsked = memoizeWeak((_: Graph): { symbol?: Sym; edges: readonly Edge[] } => ({ edges: [] }));

function edgeAt(graph: Graph, file: IndexedFile, site: Site, to: Sym, certainty: Certainty, through?: Sym): Edge {
  const runsWhenRead =
    hasTrait(graph, to, 'getter') || (linkingOf(file).readingCalls && to.definition.kind === 'method');
  const isCall = site.kind === SITE.call || (site.kind === SITE.reference && runsWhenRead);
  const kind = isCall ? 'call' : site.kind === SITE.import ? 'import' : 'reference';
  return {
    from: symbolsIn(file)[site.from] ?? file,
    to,
    file,
    line: site.line,
    column: site.column,
    kind,
    certainty,
    through,
  };
}

function targetEdge(graph: Graph, file: IndexedFile, site: Site, { symbol, certainty, isCall }: Target): Edge {
  const edge = edgeAt(graph, file, site, symbol, certainty);
  return isCall === undefined ? edge : { ...edge, kind: isCall ? 'call' : 'reference' };
}

/** The assignment that defines a field is not a use of it. */
const isDefinedAt = (graph: Graph, field: Sym, file: IndexedFile, site: Site): boolean =>
  field.file === file && site.from === field.index && hasTrait(graph, field, 'assigned');

/** In the languages without overloads, a static method that is called on `this` or `self` is found at run time too. */
function overridesStatic(graph: Graph, member: Sym, declared: Sym): boolean {
  const isStatic = (one: Sym): boolean => one.definition.kind === 'method' && hasTrait(graph, one, 'static');
  const isNamesake = member !== declared && member.definition.name === declared.definition.name;
  return isNamesake && !linkingOf(member.file).overloads && isStatic(member) && isStatic(declared);
}

function mayRun(graph: Graph, member: Sym, declared: Sym, receiver: Instance | undefined): boolean {
  if (!receiver || !(overrides(graph, member, declared) || overridesStatic(graph, member, declared))) return false;
  const type = containerOf(graph, member);
  return !!type && isSubtype(graph, type, receiver.symbol);
}

/** The names under which code may reach the symbol: its own, its aliases, and for a constructor those of its types. */
export function namesOf(graph: Graph, symbol: Sym): Set<string> {
  const type = hasTrait(graph, symbol, 'constructor') ? containerOf(graph, symbol) : undefined;
  const symbols = type ? [symbol, type, ...subtypesOf(graph, type)] : [symbol];
  const names = new Set([
    ...symbols.map(({ definition }) => definition.name),
    ...(type ? ['super'] : accessorNames(graph, symbol)),
  ]);
  const isOurs = (file: IndexedFile, expressionId: number): boolean =>
    graph.evaluate(file, expressionId).some((value) => {
      if (value.kind === 'module') return symbols.some((own) => value.module.files?.includes(own.file.path));
      return value.kind === 'symbol' && symbols.includes(value.symbol);
    });
  for (const name of names) {
    if (name === 'default') for (const other of autoImportNames(graph, symbol.file)) names.add(other);
    for (const file of filesUsing(graph, name)) {
      for (const [from, to, expressionId] of graph.links(file).stored.aliases)
        if (from === name && !names.has(to) && isOurs(file, expressionId)) names.add(to);
    }
  }
  return names;
}

/**
 * Every call, reference and import that does or may refer to the symbol, in file order. `choose` selects which of the
 * files that use one of its names are examined.
 */
export function edgesInto(graph: Graph, symbol: Sym, choose?: Choice): Edge[] {
  if (choose) return findEdgesInto(graph, symbol, choose);
  const last = lastAsked(graph);
  if (last.symbol !== symbol) Object.assign(last, { symbol, edges: findEdgesInto(graph, symbol, (files) => files) });
  return [...last.edges];
}

function findEdgesInto(graph: Graph, symbol: Sym, choose: Choice): Edge[] {
  const parts = isType(symbol.definition.kind)
    ? partsOf(graph, symbol)
    : [symbol, ...definitionsOf(graph, symbol), ...inheritedFields(graph, symbol)];
  const names = namesOf(graph, symbol);
  const holders = holdersOf(graph, symbol, names);
  const ownNames = [
    symbol.definition.name,
    ...(symbol.definition.kind === 'method' && hasTrait(graph, symbol, 'accessors')
      ? accessorNames(graph, symbol)
      : []),
  ];
  const edgeOf = (file: IndexedFile, site: Site, { targets, unresolvedOn }: Resolution): Edge | undefined => {
    const direct = targets.find((target) => parts.includes(target.symbol));
    if (direct) return targetEdge(graph, file, site, { ...direct, symbol });
    const declared = targets.find((target) =>
      parts.some((part) => mayRun(graph, part, target.symbol, target.receiver)),
    );
    if (declared) return edgeAt(graph, file, site, symbol, 'possible', declared.symbol);
    const isCallInFamily = site.kind === SITE.call && linkingOf(file).family === linkingOf(symbol.file).family;
    const holder = isCallInFamily ? holders.get(site.name) : undefined;
    const field = targets.find((target) => holder?.fields.includes(target.symbol));
    if (field) return edgeAt(graph, file, site, symbol, 'possible', field.symbol);
    if (holder?.escapes && unresolvedOn?.every(({ kind }) => kind !== 'instance'))
      return edgeAt(graph, file, site, symbol, 'possible');
    const isGuess = unresolvedOn && ownNames.includes(site.name) && mayBe(graph, symbol, file, site, unresolvedOn);
    return isGuess ? edgeAt(graph, file, site, symbol, 'possible') : undefined;
  };
  return [...new Set([...names, ...holders.keys()])].flatMap((name) =>
    choose(filesUsing(graph, name)).flatMap((file) =>
      graph
        .links(file)
        .sites(name)
        .filter((site) => (site.kind === SITE.call || names.has(name)) && !isDefinedAt(graph, symbol, file, site))
        .flatMap((site) => edgeOf(file, site, resolveSite(graph, file, site)) ?? []),
    ),
  );
}

function siteEdges(graph: Graph, file: IndexedFile, site: Site, withPossible: boolean): Edge[] {
  const { targets, unresolvedOn } = resolveSite(graph, file, site);
  const direct = targets
    .filter(({ symbol }) => !isDefinedAt(graph, symbol, file, site))
    .map((target) => targetEdge(graph, file, site, target));
  if (!withPossible) return direct;
  const overriding = targets.flatMap(({ symbol, receiver }) => {
    const members = receiver && !isData(symbol.definition.kind) ? overridersOf(graph, symbol) : [];
    return members
      .filter((member) => mayRun(graph, member, symbol, receiver))
      .map((member) => edgeAt(graph, file, site, member, 'possible', symbol));
  });
  const guesses = unresolvedOn
    ? symbolsNamed(graph, site.name).filter((member) => mayBe(graph, member, file, site, unresolvedOn))
    : [];
  return [
    ...direct,
    ...overriding,
    ...(guesses.length > MAX_GUESSES ? [] : guesses.map((member) => edgeAt(graph, file, site, member, 'possible'))),
  ];
}

/** Every use that is written in the place, nested definitions included. Leaving out guesses, or giving `names`, is much faster. */
export function edgesOutOf(graph: Graph, place: Place, withPossible = true, names?: ReadonlySet<string>): Edge[] {
  const file = 'definition' in place ? place.file : place;
  const isInside = ({ from }: Site): boolean => !('definition' in place) || isWithin(symbolsIn(file)[from], place);
  return graph
    .links(file)
    .sites()
    .filter((site) => (names?.has(site.name) ?? true) && isInside(site))
    .flatMap((site) => siteEdges(graph, file, site, withPossible));
}

/** The types that extend or implement a type or include a module, the members that override a member, or a prototype's definitions. */
export function implementationEdges(graph: Graph, symbol: Sym): Edge[] {
  const { kind } = symbol.definition;
  const found = isType(kind) || kind === 'module' ? subtypesOf(graph, symbol) : overridersOf(graph, symbol);
  // A type that merely has the methods may not be meant to implement the interface.
  const certainty = linkingOf(symbol.file).structural ? 'likely' : 'exact';
  return [...definitionsOf(graph, symbol), ...found].map((from) => ({
    from,
    to: symbol,
    file: from.file,
    line: from.definition.line,
    kind: 'implements',
    certainty,
  }));
}
