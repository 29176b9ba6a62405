// How many routes, tables and jobs an application has, and in which files.
import { count } from '../../../core/phrases.ts';
import type { Graph } from '../graph.ts';
import { connectionsOf } from './connections.ts';
import { routeTableOf } from './routes.ts';
import { tablesOf } from './tables.ts';

/** For each route, table and job, the file that handles or declares it. */
export type ApplicationParts = Record<'route' | 'table' | 'job', string[]>;

export async function partsOf(graph: Graph): Promise<ApplicationParts> {
  const [{ routes }, { connections }] = [await routeTableOf(graph), await connectionsOf(graph)];
  const jobs = new Map(connections.filter(({ via }) => via.startsWith('job ')).map(({ via, to }) => [via, to.path]));
  return {
    route: [
      ...new Map(
        routes.filter(({ isAlias }) => !isAlias).map(({ ref, handler }) => [ref, handler?.path ?? '']),
      ).values(),
    ],
    table: (await tablesOf(graph)).map(({ symbol, file }) => (symbol?.file ?? file).path),
    job: [...jobs.values()],
  };
}

/** As in `12 routes, 3 tables`. Empty if there are none. */
export function describeParts(parts: ApplicationParts, isCounted: (path: string) => boolean = () => true): string {
  return Object.entries(parts)
    .map(([kind, paths]) => [kind, paths.filter(isCounted).length] as const)
    .flatMap(([kind, number]) => (number > 0 ? [count(number, kind)] : []))
    .join(', ');
}
