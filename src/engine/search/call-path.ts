// Where the hits of a search call each other, the longest chain of them.
import type { Project } from '../../project/project.ts';
import { edgesOutOf } from '../graph/edges.ts';
import { graphOf } from '../graph/open.ts';
import { refOf, type Sym, symbolsIn } from '../graph/symbol.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { postingsOf, useTerm } from '../indexer/terms.ts';
import type { CallStep, Hit } from './hit.ts';

function functionOf(snapshot: Snapshot, { path, symbol }: Hit): Sym[] {
  const file = snapshot.file(path);
  if (!file || file.purpose === 'test' || (symbol?.kind !== 'function' && symbol?.kind !== 'method')) return [];
  return symbolsIn(file).filter(({ definition }) => definition.line === symbol.line && definition.kind === symbol.kind);
}

/** Only sure, direct calls count. It tries every order, so pass a handful of hits. */
export async function callPathOf(project: Project, snapshot: Snapshot, hits: readonly Hit[]): Promise<CallStep[]> {
  const functions = [...new Set(hits.flatMap((hit) => functionOf(snapshot, hit)))];
  // Resolving calls is the costly part, so it is done only where a file uses another hit's name.
  const callers = functions.filter((caller) =>
    functions.some((other) => other !== caller && postingsOf(caller.file.facts.terms, useTerm(other.definition.name))),
  );
  if (callers.length === 0) return [];
  const graph = await graphOf(project, snapshot);
  const names = new Set(functions.map(({ definition }) => definition.name));
  const edges = new Map(callers.map((caller) => [caller, edgesOutOf(graph, caller, false, names)]));
  const longest = (paths: CallStep[][]): CallStep[] =>
    paths.reduce((best, path) => (path.length > best.length ? path : best), []);
  const pathFrom = (caller: Sym, others: Sym[]): CallStep[] => {
    const ref = refOf(caller);
    const rest = others.filter((other) => other !== caller);
    const onward = rest.flatMap((next) => {
      const call = edges
        .get(caller)
        ?.find(({ to, kind, certainty }) => to === next && kind === 'call' && certainty !== 'possible');
      return call ? [[{ ref, line: call.line }, ...pathFrom(next, rest)]] : [];
    });
    return longest([[{ ref }], ...onward]);
  };
  const path = longest(callers.map((caller) => pathFrom(caller, functions)));
  return path.length > 1 ? path : [];
}
