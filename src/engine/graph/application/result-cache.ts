// Caches the frameworks' results between commands. A result is stored with every query that went into it, and is reused
// only if each query still has the same answer. So it always equals a fresh result, and an edit repeats only the work
// that it may have changed.
import type { Gap } from '../../../core/gaps.ts';
import type { Sources } from '../../../ecosystems/frameworks/framework.ts';
import { ranOutOfSteps } from '../../../ecosystems/frameworks/shared/evaluation/budget.ts';
import { type Graph, memoizePerGraph } from '../graph.ts';
import { type Ask, QUERIES } from './queries.ts';
import { createSources } from './sources.ts';
import { digestOf, renewEntries } from './store.ts';

export interface Work<Found> {
  /**
   * Identifies this work among others of its kind. It must include whatever the work depends on besides its sources.
   */
  key: string;
  /** Must return plain data, since the result is stored. */
  run(sources: Sources): Promise<Found[]>;
}

interface Entry<Found> {
  found: Found[];
  isCut: boolean;
  /** Each query as JSON, with the digest of its answer, in the order in which they were first asked. */
  queries: [string, string][];
}

/** The steps that are allowed for work on the whole project, and for work on one file. */
export const MAX_STEPS = { project: 1_500_000, file: 200_000 };

const CUT: Gap = {
  code: 'too-many',
  message: 'The application is too large to work out all its URLs, so some routes and requests are missing.',
};

const answerTo = memoizePerGraph((graph, query: string): unknown => {
  const [name, ...args] = JSON.parse(query) as [keyof typeof QUERIES, ...unknown[]];
  return Reflect.apply(QUERIES[name], undefined, [graph, ...args]);
});

const digestFor = memoizePerGraph(async (graph, query: string) =>
  digestOf(JSON.stringify([await answerTo(graph, query)])),
);

async function stillHolds(graph: Graph, { queries }: Entry<unknown>): Promise<boolean> {
  for (const [query, digest] of queries) if ((await digestFor(graph, query)) !== digest) return false;
  return true;
}

async function perform<Found>(graph: Graph, work: Work<Found>, maxSteps: number): Promise<Entry<Found>> {
  const asked = new Set<string>();
  const ask = (...parts: unknown[]): unknown => {
    const query = JSON.stringify(parts);
    asked.add(query);
    return answerTo(graph, query);
  };
  const sources = createSources(graph, ask as Ask, maxSteps);
  const entry: Entry<Found> = { found: await work.run(sources), isCut: ranOutOfSteps(sources), queries: [] };
  for (const query of asked) entry.queries.push([query, await digestFor(graph, query)]);
  return entry;
}

/** Returns the results of each piece of work, from the cache if possible. Results of one `kind` are stored together. */
export async function cachedResults<Found>(
  graph: Graph,
  kind: string,
  works: readonly Work<Found>[],
  maxSteps = MAX_STEPS.project,
): Promise<{ results: Found[][]; gaps: Gap[] }> {
  const keys = works.map(({ key }) => key);
  const entries = await renewEntries<Entry<Found>>(graph, kind, keys, async (index, stored) => {
    // Lets the process serve other requests.
    await new Promise(setImmediate);
    return stored && (await stillHolds(graph, stored)) ? stored : perform(graph, works[index] as Work<Found>, maxSteps);
  });
  return { results: entries.map(({ found }) => found), gaps: entries.some(({ isCut }) => isCut) ? [CUT] : [] };
}
