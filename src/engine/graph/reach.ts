// Finds what a change reaches, by walking the edges backwards, the most certain path first, within a fixed amount of
// work.

import { isData, isTitle, isType } from '../../core/definitions.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import type { Stack } from './application/stack.ts';
import { type Edge, edgesInto } from './edges.ts';
import { type Graph, hasTrait, symbolsNamed } from './graph.ts';
import { containerOf } from './hierarchy.ts';
import { importerEdges } from './imports.ts';
import { CERTAINTIES, type Certainty } from './sites.ts';
import { fileOf, type Place, parentOf, type Sym } from './symbol.ts';
import { renderedWith } from './templates.ts';
import { isTest, isTestCode, nearness, testsAround } from './test-cases.ts';

export interface Reached {
  place: Place;
  /** From 0 to 1: roughly, the chance that running this place runs the start. */
  strength: number;
  /** The weakest certainty on the path. */
  certainty: Certainty;
  /** The number of edges between this place and the start. */
  depth: number;
  start: Place;
  /** The step before, nearer to the start. */
  previous?: Reached;
  /** Absent if this place contains the previous step, or a test runner runs that step for it. */
  edge?: Edge;
  /** Set for a test that is linked to the previous step only by its file's name. */
  isNamesake?: true;
}

export interface Reach {
  /** Includes the starts. Ordered strongest first. */
  reached: Reached[];
  /** Whether the walk reached its work limit before it had seen everything. */
  cut: boolean;
}

type WeightedHop = { place: Place; weight: number; edge?: Edge; certainty?: Certainty };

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
  /** On top of the certainty, for a request that only passes through. */
  middleware: 0.8,
  setUp: 0.8,
  imported: 0.3,
};
const WEAKEST = 0.02;
/** Work is counted and not timed, so that an answer never depends on the machine. */
const MOST_VISITS = 600;
const MOST_BYTES = 4_000_000;

function weightOf(graph: Graph, { to, kind, certainty, through, via }: Edge): number {
  const use = kind === 'call' ? 1 : WEIGHT.passed;
  if (certainty !== 'possible') return use * WEIGHT[certainty];
  if (through || via || !('definition' in to)) return use * WEIGHT.dispatched;
  return (use * WEIGHT.guessed) / Math.sqrt(symbolsNamed(graph, to.definition.name).length || 1);
}

/** Steps out to whatever contains a symbol, as a substitute for callers that cannot be seen. */
function outwards(graph: Graph, symbol: Sym, isUsed: boolean): WeightedHop[] {
  const type = containerOf(graph, symbol);
  if (type) {
    const isHook = hasTrait(graph, symbol, 'hooked') || !isUsed;
    if (hasTrait(graph, symbol, 'constructor') && isUsed) return [];
    return [{ place: type, weight: isHook ? WEIGHT.hook : WEIGHT.member, certainty: 'possible' }];
  }
  const parent = parentOf(symbol);
  if (!parent) {
    const isLoaded = isData(symbol.definition.kind) || (hasTrait(graph, symbol, 'hooked') && !isUsed);
    return isLoaded ? [{ place: symbol.file, weight: WEIGHT.member, certainty: 'possible' }] : [];
  }
  if (isTest(graph, parent)) return [{ place: parent, weight: 1 }];
  const isScope = isTitle(parent.definition.kind) || parent.definition.kind === 'module';
  if (isScope && !isData(symbol.definition.kind)) return [];
  return [{ place: parent, weight: isScope ? WEIGHT.imported : WEIGHT.nested, certainty: 'likely' }];
}

/** Makes the walk open the files nearest to a symbol first, and limits how many new ones it opens. */
function fileBudget(): { choose(symbol: Sym, files: readonly IndexedFile[]): IndexedFile[]; cut: boolean } {
  const opened = new Set<IndexedFile>();
  let left = MOST_BYTES;
  const budget = {
    cut: false,
    choose(symbol: Sym, files: readonly IndexedFile[]): IndexedFile[] {
      opened.add(symbol.file);
      const keep = left / 2;
      const fresh = files
        .filter((file) => !opened.has(file))
        .map((file) => ({ file, near: nearness(file.path, symbol.file.path) + Number(file.purpose === 'test') / 10 }));
      for (const { file } of fresh.sort((a, b) => b.near - a.near)) {
        if (left - file.size < keep) budget.cut = true;
        else if (opened.add(file)) left -= file.size;
      }
      return files.filter((file) => opened.has(file));
    },
  };
  return budget;
}

/** With `stack`, it crosses requests, jobs and events too. It ends early once it meets a place that is `wanted`. */
export function reachOf(
  graph: Graph,
  starts: readonly Place[],
  { stack, wanted }: { stack?: Stack; wanted?: (place: Place) => boolean } = {},
): Reach {
  const budget = fileBudget();
  const across = (place: Place): WeightedHop[] => [
    ...(stack?.into(place) ?? [])
      .filter(({ kind }) => kind === 'call')
      .map((edge) => ({
        place: edge.from,
        weight: weightOf(graph, edge),
        edge,
        certainty: edge.certainty,
      })),
    ...(stack?.through(place) ?? []).map((edge) => ({
      place: edge.from,
      weight: WEIGHT.middleware * weightOf(graph, edge),
      edge,
      certainty: edge.certainty,
    })),
  ];
  const stepsFrom = (place: Place): WeightedHop[] => {
    const around = isTestCode(graph, place) || !('definition' in place) ? testsAround(graph, place) : [];
    if (!('definition' in place)) {
      return [
        ...around.map((test) => ({ place: test, weight: WEIGHT.setUp })),
        ...importerEdges(graph, place).map((edge) => ({ place: edge.from, weight: WEIGHT.imported, edge })),
      ];
    }
    if (renderedWith(place) !== place) return [{ place: renderedWith(place), weight: 1 }];
    const isNamed = !isTitle(place.definition.kind);
    const uses = (isNamed ? edgesInto(graph, place, (files) => budget.choose(place, files)) : []).filter(
      ({ kind, from }) => kind !== 'import' && from !== place,
    );
    const isUsed =
      uses.some(({ certainty, through }) => certainty !== 'possible' || through) || across(place).length > 0;
    // A fixture that tests request by name does not run for the other tests.
    const isAsked = isUsed && !isType(place.definition.kind) && hasTrait(graph, place, 'provider');
    return [
      ...uses.map((edge) => ({ place: edge.from, weight: weightOf(graph, edge), edge, certainty: edge.certainty })),
      ...(isAsked ? [] : around).map((test) => ({ place: test, weight: WEIGHT.setUp })),
      ...(isNamed && around.length === 0 ? outwards(graph, place, isUsed) : []),
    ];
  };

  const best = new Map<Place, Reached>(
    starts.map((place) => [place, { place, start: place, strength: 1, certainty: 'exact', depth: 0 }]),
  );
  const waiting = new Set(starts.filter((place) => fileOf(place).language.linking && !isTest(graph, place)));
  for (let visits = 0; waiting.size > 0 && visits < MOST_VISITS; visits++) {
    const previous = [...waiting]
      .map((place) => best.get(place) as Reached)
      .reduce((strongest, other) => (other.strength > strongest.strength ? other : strongest));
    waiting.delete(previous.place);
    for (const { place, weight, edge, certainty: own } of [...stepsFrom(previous.place), ...across(previous.place)]) {
      const strength = previous.strength * weight;
      if (strength < WEAKEST || strength <= (best.get(place)?.strength ?? 0)) continue;
      const certainty = CERTAINTIES.findLast((level) => level === own || level === previous.certainty) ?? 'possible';
      const depth = previous.depth + (edge ? 1 : 0);
      best.set(place, { place, strength, certainty, depth, start: previous.start, previous, edge });
      if (wanted?.(place)) return { reached: [...best.values()], cut: false };
      if (!isTest(graph, place)) waiting.add(place);
    }
  }
  const reached = [...best.values()].sort((a, b) => b.strength - a.strength);
  return { reached, cut: budget.cut || waiting.size > 0 };
}

/** The path from a step back to its start. */
export function wayOf(reached: Reached | undefined): Reached[] {
  return reached ? [reached, ...wayOf(reached.previous)] : [];
}
