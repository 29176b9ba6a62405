// The tests that reach a change, ordered by how likely they are to fail.

import { isTitle } from '../../core/definitions.ts';
import { subjectOf } from '../../project/test-names.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import type { Stack } from './application/stack.ts';
import type { Edge } from './edges.ts';
import type { Graph } from './graph.ts';
import { pathToStart, type Reach, type Reached, reachOf } from './reach.ts';
import { fileOf, type Place, parentOf, type Sym, symbolsIn } from './symbol.ts';
import { isTest, nearness, testsIn } from './test-cases.ts';
import { wordScorer } from './test-words.ts';

export interface RankedTest {
  test: Sym;
  /** The path to the test. Without `previous`, the test itself has changed. */
  way: Reached;
}

/** The strength of a test that no edge leads to, in a file named after the changed one. */
const NAMESAKE = 0.12;
const NEAR = 0.6;
/** A guess is noise if both its score and its strength are below this share of the best test's for that change. */
const WEAKEST_SHARE = 0.15;
/** Tests with the same path or suite tend to pass or fail together, so each further one counts for less. */
const REPEATED = { start: 0.9, way: 0.75, suite: 0.85 };
const MAX_SPREAD = 30;

/** Expands each file or type to everything that it contains. */
export function withContents(places: readonly Place[]): Place[] {
  const contents = places.flatMap((place) => {
    const { startLine = 0, endLine = Number.POSITIVE_INFINITY } = 'definition' in place ? place.definition : {};
    return symbolsIn(fileOf(place)).filter(
      ({ definition: { line, kind } }) => startLine < line && line <= endLine && kind !== 'section' && kind !== 'impl',
    );
  });
  return [...new Set([...places, ...contents])];
}

/** Finds the tests in files that are named after a changed file or a near dependent. */
function namesakes(graph: Graph, reached: readonly Reached[]): Reached[] {
  const bySubject = new Map<string, IndexedFile[]>();
  for (const file of graph.files.filter(({ purpose }) => purpose === 'test'))
    if (!bySubject.get(subjectOf(file.path))?.push(file)) bySubject.set(subjectOf(file.path), [file]);
  const near = reached.filter(({ strength }) => strength >= NEAR);
  const strongestIn = new Map(near.toReversed().map((step) => [fileOf(step.place), step]));
  return [...strongestIn].flatMap(([file, previous]) => {
    const isSubject = file.purpose !== 'test' && file.language.role !== 'prose';
    const named = (isSubject && bySubject.get(subjectOf(file.path))) || [];
    const nearest = Math.max(...named.map(({ path }) => nearness(path, file.path)));
    const way = { start: previous.start, previous, strength: previous.strength * NAMESAKE, depth: previous.depth + 1 };
    return named
      .filter(({ path }) => nearness(path, file.path) === nearest)
      .flatMap((other) => testsIn(graph, other))
      .map((place): Reached => ({ ...way, place, certainty: 'possible', isNamesake: true }));
  });
}

/** Reorders tests so that each one adds the most coverage to those before it. */
function spread(scored: (RankedTest & { score: number })[]): RankedTest[] {
  const chosen: RankedTest[] = [];
  const left = scored.map((entry) => ({ ...entry, entrance: entry.way.previous?.place }));
  while (chosen.length < MAX_SPREAD && left.length > 0) {
    const next = left.reduce((best, other) => (other.score > best.score ? other : best));
    left.splice(left.indexOf(next), 1);
    chosen.push(next);
    for (const other of left) {
      if (other.way.start === next.way.start) other.score *= REPEATED.start;
      if (other.entrance === next.entrance && other.way.depth > 0) other.score *= REPEATED.way;
      if (other.test.file === next.test.file && parentOf(other.test) === parentOf(next.test))
        other.score *= REPEATED.suite;
    }
  }
  const taken = new Set(chosen.map(({ test }) => test));
  return [...chosen, ...scored.filter(({ test }) => !taken.has(test))];
}

/** `changed` maps a start to its changed text, if only part of it changed. */
export async function rankTests(
  graph: Graph,
  { reached }: Reach,
  changed: ReadonlyMap<Place, string> = new Map(),
): Promise<RankedTest[]> {
  const ways = new Map<Place, Reached>();
  for (const way of [...reached, ...namesakes(graph, reached)]) {
    const known = ways.get(way.place);
    if (known && known.strength >= way.strength) continue;
    if (known && known.certainty !== 'possible') ways.set(way.place, { ...known, strength: way.strength });
    else if (isTest(graph, way.place)) ways.set(way.place, way);
  }
  const wordScore = await wordScorer(graph, [...ways.values()], changed);
  const scored = [...ways.values()].map((way) => {
    const test = way.place as Sym;
    const { path } = fileOf(way.start);
    const naming = subjectOf(test.file.path) === subjectOf(path) ? 1.5 : 1;
    return { test, way, score: way.strength * naming * (1 + nearness(test.file.path, path)) * wordScore(way) };
  });
  scored.sort((a, b) => b.score - a.score);
  const bestFor = new Map(scored.toReversed().map((entry) => [entry.way.start, entry]));
  const isWorthRunning = ({ way, score }: (typeof scored)[number]): boolean => {
    const best = bestFor.get(way.start) ?? { way, score };
    const share = Math.max(score / best.score, way.isNamesake ? 0 : way.strength / best.way.strength);
    return way.certainty !== 'possible' || share >= WEAKEST_SHARE;
  };
  return spread(scored.filter(isWorthRunning));
}

/** For each test, the edge by which it leads towards the places. The test most likely to fail comes first. */
export async function testEdges(
  graph: Graph,
  stack: Stack,
  places: readonly Place[],
): Promise<{ reached: (Edge & { depth: number })[]; cut: boolean }> {
  const reach = reachOf(graph, withContents(places), { stack });
  const reached = (await rankTests(graph, reach)).map(({ test, way }) => {
    // The line that explains the link may be in a hook or a nested function.
    const edge = pathToStart(way).find((step) => step.edge)?.edge;
    const shown = edge?.file === test.file ? edge : undefined;
    const ways = pathToStart(way.previous).map(({ place }) => place);
    const to = shown?.to ?? ways.find((place) => 'definition' in place && !isTitle(place.definition.kind));
    return {
      from: test,
      to: to ?? way.start,
      file: test.file,
      line: shown?.line ?? test.definition.line,
      kind: shown?.kind ?? 'reference',
      through: shown?.through,
      via: shown?.via,
      certainty: way.certainty,
      depth: Math.max(1, way.depth),
    };
  });
  return { reached, cut: reach.cut };
}
