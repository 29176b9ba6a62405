// The connections that frameworks make through jobs, signals and events.
import type { Gap } from '../../../core/gaps.ts';
import type { Connection } from '../../../ecosystems/frameworks/framework.ts';
import { memoizeWeak } from '../../../project/project.ts';
import type { Graph } from '../graph.ts';
import { plainLocation } from './locations.ts';
import { cachedResults, type Work } from './result-cache.ts';
import { frameworksOf } from './routes.ts';

const plain = (one: Connection): Connection => ({ ...one, from: plainLocation(one.from), to: plainLocation(one.to) });

export const connectionsOf = memoizeWeak(async (graph: Graph): Promise<{ connections: Connection[]; gaps: Gap[] }> => {
  const works = (await frameworksOf(graph)).flatMap(({ name, connections }): Work<Connection>[] =>
    connections ? [{ key: name, run: async (sources) => (await connections(sources)).map(plain) }] : [],
  );
  const { results, gaps } = await cachedResults(graph, 'connections', works);
  return { connections: results.flat(), gaps };
});
