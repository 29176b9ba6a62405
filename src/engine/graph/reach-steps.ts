// One step of the walk in `reach.ts`: finds the code that runs a place, each with a rough probability that it does.
import { isData, isTitle, isType } from '../../core/definitions.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import type { Stack } from './application/stack.ts';
import { type Edge, edgesInto } from './edges.ts';
import { type Graph, hasTrait, symbolsNamed } from './graph.ts';
import { containerOf } from './hierarchy.ts';
import { importerEdges } from './imports.ts';
import { type Certainty, resolveSite } from './sites.ts';
import { childrenOf, isSymbol, type Place, parentOf, type Sym, symbolsIn } from './symbol.ts';
import { renderedWith } from './templates.ts';
import { isTest, isTestCode, testsAround } from './test-cases.ts';
import { isDistinctive } from './visibility.ts';

export interface Step {
  place: Place;
  weight: number;
  edge?: Edge;
  certainty?: Certainty;
}

/** A place that the walk has reached, with its strength and the edge that led there. */
interface Arrival {
  place: Place;
  strength: number;
  edge?: Edge;
}

/** Picks which of the files that use a symbol's name are looked at. */
export type ChooseFiles = (symbol: Sym, files: readonly IndexedFile[]) => IndexedFile[];

const WEIGHT = {
  exact: 0.8,
  likely: 0.7,
  dispatched: 0.5,
  guessed: 0.4,
  /** An extra factor for a use that is not a call. */
  passed: 0.7,
  /** Calling a function probably runs the functions nested in it. */
  nested: 0.7,
  /** Using an object may trigger its hooks. Its other members seldom run without a visible call. */
  hook: 0.4,
  member: 0.1,
  /** An extra factor for a request that only passes through the place as middleware. */
  middleware: 0.8,
  /** An extra factor for a request to a handler in a class or a file whose other code changed. */
  sameClass: 0.7,
  sameFile: 0.2,
  /** An extra factor for a request whose URL is unknown. */
  unknownUrl: 0.4,
  /** For the steps beyond a request that a page makes. A front end's own tests seldom run the server. */
  beyondPage: 0.15,
  setUp: 0.8,
  imported: 0.3,
};

/** The walk drops whatever it reaches with less strength than this. */
export const WEAKEST = 0.02;

function weightOf(graph: Graph, { to, kind, certainty, through, via }: Edge): number {
  const use = kind === 'call' ? 1 : WEIGHT.passed;
  if (certainty !== 'possible') return use * WEIGHT[certainty];
  if (through || via || !('definition' in to)) return use * WEIGHT.dispatched;
  return (use * WEIGHT.guessed) / Math.sqrt(symbolsNamed(graph, to.definition.name).length || 1);
}

function stepAlong(graph: Graph, edge: Edge, factor = 1): Step {
  return { place: edge.from, weight: factor * weightOf(graph, edge), edge, certainty: edge.certainty };
}

const isDecoratedAt = ({ definition }: Sym, line: number): boolean =>
  definition.startLine <= line && line < definition.line;

/** A decorator is applied by the code around a definition, but its wrapper runs for the definition's callers. */
function toDecorated(graph: Graph, edge: Edge): Step[] {
  if (isSymbol(edge.from) && !isType(edge.from.definition.kind)) return [];
  const from = symbolsIn(edge.file).find((symbol) => symbol !== edge.from && isDecoratedAt(symbol, edge.line));
  return from ? [stepAlong(graph, { ...edge, from })] : [];
}

/** After `@auth.error_handler`, a function is run by a library for whatever uses `auth`. */
function toRegistries(graph: Graph, symbol: Sym, choose: ChooseFiles): Step[] {
  return graph
    .links(symbol.file)
    .sites()
    .filter(({ line }) => isDecoratedAt(symbol, line))
    .flatMap((site) => resolveSite(graph, symbol.file, site).targets)
    .filter((target) => isData(target.symbol.definition.kind))
    .flatMap((target) => edgesInto(graph, target.symbol, (files) => choose(target.symbol, files)))
    .flatMap((edge) => [stepAlong(graph, edge), ...toDecorated(graph, edge)])
    .filter(({ place }) => isSymbol(place))
    .map(({ place, weight }) => ({ place, weight: WEIGHT.hook * weight, certainty: 'possible' }));
}

/** Steps out to whatever contains a symbol, as a substitute for callers that cannot be seen. */
function outwards(graph: Graph, symbol: Sym, isUsed: boolean, choose: ChooseFiles): Step[] {
  const type = containerOf(graph, symbol);
  if (type) {
    const isHook = hasTrait(graph, symbol, 'usedImplicitly') || !isUsed;
    if (hasTrait(graph, symbol, 'constructor') && isUsed) return [];
    return [{ place: type, weight: isHook ? WEIGHT.hook : WEIGHT.member, certainty: 'possible' }];
  }
  const parent = parentOf(symbol);
  if (!parent) {
    const toFile: Step = { place: symbol.file, weight: WEIGHT.member, certainty: 'possible' };
    if (hasTrait(graph, symbol, 'usedImplicitly') && !isUsed) return [toFile, ...toRegistries(graph, symbol, choose)];
    return isData(symbol.definition.kind) ? [toFile] : [];
  }
  if (isTest(graph, parent)) return [{ place: parent, weight: 1 }];
  const isScope = isTitle(parent.definition.kind) || parent.definition.kind === 'module';
  if (isScope && !isData(symbol.definition.kind)) return [];
  return [{ place: parent, weight: isScope ? WEIGHT.imported : WEIGHT.nested, certainty: 'likely' }];
}

function requestsInto(graph: Graph, stack: Stack, place: Place, factor = 1): Step[] {
  return [
    ...stack
      .into(place)
      .filter(({ kind }) => kind === 'call')
      .map((edge) => stepAlong(graph, edge, factor)),
    ...stack.through(place).map((edge) => stepAlong(graph, edge, factor * WEIGHT.middleware)),
    ...stack.guessedInto(place).map((edge) => stepAlong(graph, edge, factor * WEIGHT.unknownUrl)),
  ];
}

/** A framework creates a handler's object and loads its file, and no edge shows that. */
function requestsWithin(graph: Graph, stack: Stack, place: Place): Step[] {
  if (isSymbol(place) && !isType(place.definition.kind)) return [];
  const [held, factor] = isSymbol(place) ? [childrenOf(place), WEIGHT.sameClass] : [symbolsIn(place), WEIGHT.sameFile];
  return held.flatMap((symbol) => requestsInto(graph, stack, symbol, factor));
}

function stepsInCode(
  graph: Graph,
  { place, strength }: Arrival,
  choose: ChooseFiles,
  { isConnected, isRequestedByTest }: { isConnected: boolean; isRequestedByTest: boolean },
): Step[] {
  const around = isTestCode(graph, place) || !isSymbol(place) ? testsAround(graph, place) : [];
  const toTests = around.map((test) => ({ place: test, weight: WEIGHT.setUp }));
  if (!isSymbol(place)) {
    // Finding importers reads the imports of every file, so it is skipped if the step would be too weak to keep.
    const importers = strength * WEIGHT.imported < WEAKEST ? [] : importerEdges(graph, place);
    return [...toTests, ...importers.map((edge) => ({ place: edge.from, weight: WEIGHT.imported, edge }))];
  }
  if (renderedWith(place) !== place) return [{ place: renderedWith(place), weight: 1 }];
  const isNamed = !isTitle(place.definition.kind);
  const uses = (isNamed ? edgesInto(graph, place, (files) => choose(place, files)) : []).filter(
    ({ kind, from }) => kind !== 'import' && from !== place,
  );
  // A guess is nearly sure if the name is distinctive and nothing else has it, as with a template's `user.is_staff`.
  const isUnmistakable = (): boolean =>
    isDistinctive(place.definition.name) && symbolsNamed(graph, place.definition.name).length === 1;
  const isUsed =
    isConnected || uses.some(({ certainty, through }) => certainty !== 'possible' || through || isUnmistakable());
  // A fixture that tests request by name does not run for the other tests.
  const isAsked = isUsed && !isType(place.definition.kind) && hasTrait(graph, place, 'provider');
  return [
    ...uses.flatMap((edge) => [stepAlong(graph, edge), ...toDecorated(graph, edge)]),
    ...(isAsked ? [] : toTests),
    // If a handler's own tests are known, the tests of its neighbours are not added as guesses.
    ...(isNamed && around.length === 0 && !isRequestedByTest ? outwards(graph, place, isUsed, choose) : []),
  ];
}

export function stepsFrom(graph: Graph, arrival: Arrival, choose: ChooseFiles, stack: Stack): Step[] {
  const { place, edge } = arrival;
  const requests = requestsInto(graph, stack, place);
  const { handled, guarded } = stack.routesOf(place);
  const isConnected = requests.length + handled.length + guarded.length > 0;
  const isRequestedByTest = requests.some((step) => step.certainty !== 'possible' && isTestCode(graph, step.place));
  const steps = [
    ...stepsInCode(graph, arrival, choose, { isConnected, isRequestedByTest }),
    ...requests,
    ...requestsWithin(graph, stack, place),
  ];
  const isPage = /^[A-Z]+ \//.test(edge?.via ?? '') && !isTestCode(graph, place);
  return isPage ? steps.map((step) => ({ ...step, weight: WEIGHT.beyondPage * step.weight })) : steps;
}
