// Finds what a change reaches, by walking the edges backwards, the most certain path first, within a fixed amount of
// work.

import type { IndexedFile } from '../indexer/snapshot.ts';
import { emptyStack, type Stack } from './application/stack.ts';
import type { Edge } from './edges.ts';
import type { Graph } from './graph.ts';
import { type ChooseFiles, stepsFrom, WEAKEST } from './reach-steps.ts';
import { CERTAINTIES, type Certainty } from './sites.ts';
import { fileOf, type Place, type Sym } from './symbol.ts';
import { isTest, nearness } from './test-cases.ts';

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

/** Work is counted and not timed, so that an answer never depends on the machine. */
const MAX_VISITS = 600;
const MAX_BYTES = 4_000_000;

/** Makes the walk open the files nearest to a symbol first, and limits how many new ones it opens. */
function fileBudget(): { choose: ChooseFiles; cut: boolean } {
  const opened = new Set<IndexedFile>();
  let left = MAX_BYTES;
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
  { stack = emptyStack(graph), wanted }: { stack?: Stack; wanted?: (place: Place) => boolean } = {},
): Reach {
  const budget = fileBudget();
  const best = new Map<Place, Reached>(
    starts.map((place) => [place, { place, start: place, strength: 1, certainty: 'exact', depth: 0 }]),
  );
  const waiting = new Set(starts.filter((place) => fileOf(place).language.linking && !isTest(graph, place)));
  for (let visits = 0; waiting.size > 0 && visits < MAX_VISITS; visits++) {
    const previous = [...waiting]
      .map((place) => best.get(place) as Reached)
      .reduce((strongest, other) => (other.strength > strongest.strength ? other : strongest));
    waiting.delete(previous.place);
    for (const { place, weight, edge, certainty: own } of stepsFrom(graph, previous, budget.choose, stack)) {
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
export function pathToStart(reached: Reached | undefined): Reached[] {
  return reached ? [reached, ...pathToStart(reached.previous)] : [];
}
