// The tests that reach a change, ordered by how likely they are to fail.
import { isTitle } from '../core/definitions.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import type { Edge } from './edges.ts';
import type { Graph } from './graph.ts';
import { type Reach, type Reached, reachOf, wayOf } from './reach.ts';
import { fileOf, type Place, parentOf, type Sym, symbolsIn } from './symbol.ts';
import { isTest, nearness, subjectOf, testsIn } from './test-cases.ts';
import { wordScorer } from './test-words.ts';

export interface RankedTest {
  test: Sym;
  /** Without `previous`, it is itself changed, or was chosen for its file's name. */
  way: Reached;
}

/** The strength of a test that no edge leads to, in a file named after the changed one. */
const NAMESAKE = 0.12;
/** A test this much weaker than the best for the same change is noise. */
const WEAKEST_SHARE = 0.04;
/** Tests that take one way, or stand side by side, tend to pass or fail together; each such test counts for less. */
const REPEATED = { start: 0.9, way: 0.75, suite: 0.85 };
const MOST_SPREAD = 30;

/** A file or a type stands for all that it holds. */
export function withContents(places: readonly Place[]): Place[] {
  const contents = places.flatMap((place) => {
    const { startLine = 0, endLine = Number.POSITIVE_INFINITY } = 'definition' in place ? place.definition : {};
    return symbolsIn(fileOf(place)).filter(
      ({ definition: { line, kind } }) => startLine < line && line <= endLine && kind !== 'section' && kind !== 'impl',
    );
  });
  return [...new Set([...places, ...contents])];
}

function namesakes(graph: Graph, starts: readonly Place[]): Reached[] {
  const bySubject = new Map<string, IndexedFile[]>();
  for (const file of graph.files.filter(({ purpose }) => purpose === 'test'))
    bySubject.set(subjectOf(file.path), [...(bySubject.get(subjectOf(file.path)) ?? []), file]);
  const firstInFile = new Map(starts.toReversed().map((start) => [fileOf(start), start]));
  return [...firstInFile].flatMap(([file, start]) => {
    const named = file.purpose === 'test' || file.language.role === 'prose' ? [] : bySubject.get(subjectOf(file.path));
    const nearest = Math.max(...(named ?? []).map(({ path }) => nearness(path, file.path)));
    return (named ?? [])
      .filter(({ path }) => nearness(path, file.path) === nearest)
      .flatMap((other) => testsIn(graph, other))
      .map((place): Reached => ({ place, start, strength: NAMESAKE, certainty: 'possible', depth: 1 }));
  });
}

/** Puts first the tests that add most to those before them. */
function spread(scored: (RankedTest & { score: number })[]): RankedTest[] {
  const chosen: RankedTest[] = [];
  const left = scored.map((entry) => ({ ...entry, entrance: entry.way.previous?.place }));
  while (chosen.length < MOST_SPREAD && left.length > 0) {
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

/** `changed` gives the text that changed in a start, where that is less than all of it. */
export async function rankTests(
  graph: Graph,
  { reached }: Reach,
  changed: ReadonlyMap<Place, string> = new Map(),
): Promise<RankedTest[]> {
  const starts = reached.filter(({ previous }) => !previous).map(({ place }) => place);
  const ways = new Map<Place, Reached>();
  for (const way of [...reached, ...namesakes(graph, starts)]) {
    const known = ways.get(way.place);
    if (known) ways.set(way.place, { ...known, strength: Math.max(known.strength, way.strength) });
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
  const bestFor = new Map(scored.toReversed().map(({ way, score }) => [way.start, score]));
  return spread(scored.filter(({ way, score }) => score >= WEAKEST_SHARE * (bestFor.get(way.start) ?? 0)));
}

/** For each test, the edge by which it leads towards the places, the most telling test first. */
export async function testEdges(
  graph: Graph,
  places: readonly Place[],
): Promise<{ reached: (Edge & { depth: number })[]; cut: boolean }> {
  const reach = reachOf(graph, withContents(places));
  const reached = (await rankTests(graph, reach)).map(({ test, way }) => {
    // The line that shows why may lie in a hook or a nested function.
    const edge = wayOf(way).find((step) => step.edge)?.edge;
    const shown = edge?.file === test.file ? edge : undefined;
    const ways = wayOf(way.previous).map(({ place }) => place);
    const to = shown?.to ?? ways.find((place) => 'definition' in place && !isTitle(place.definition.kind));
    return {
      from: test,
      to: to ?? way.start,
      file: test.file,
      line: shown?.line ?? test.definition.line,
      kind: shown?.kind ?? 'reference',
      through: shown?.through,
      certainty: way.certainty,
      depth: Math.max(1, way.depth),
    };
  });
  return { reached, cut: reach.cut };
}
