// Which definitions are tests, and which tests a piece of test code is run for.
import { isType } from '../../core/definitions.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { type Graph, hasTrait, linkingOf, memoizePerGraph } from './graph.ts';
import { subtypesOf } from './hierarchy.ts';
import { fileOf, isWithin, type Place, parentOf, type Sym, symbolsIn } from './symbol.ts';

/** The enclosing symbols, from the parent outwards. */
export function holdersOf(symbol: Sym): Sym[] {
  const parent = parentOf(symbol);
  return parent ? [parent, ...holdersOf(parent)] : [];
}

export function isTest(graph: Graph, place: Place): boolean {
  if (!('definition' in place) || !hasTrait(graph, place, 'test') || hasTrait(graph, place, 'provider')) return false;
  if (place.definition.kind === 'test') return true;
  // A product's own `test_client` is exported, whereas a test that is kept beside the tested code is not.
  if (place.file.purpose !== 'test' && hasTrait(graph, place, 'exported')) return false;
  return !holdersOf(place).some(({ definition: { kind } }) => kind === 'function' || kind === 'method');
}

/** Whether it is a test, or code that only tests use. */
export function isTestCode(graph: Graph, place: Place): boolean {
  if (fileOf(place).purpose === 'test') return true;
  return (
    'definition' in place &&
    [place, ...holdersOf(place)].some((symbol) => symbol.definition.kind === 'test' || isTest(graph, symbol))
  );
}

export const testsIn = memoizePerGraph((graph, file: IndexedFile): readonly Sym[] =>
  file.language.linking ? symbolsIn(file).filter((symbol) => isTest(graph, symbol)) : [],
);

/** The tests for which a runner runs this code implicitly, because it is a suite, a hook or a file's top level. */
export function testsAround(graph: Graph, place: Place): readonly Sym[] {
  const within = (outer: Sym): Sym[] => testsIn(graph, outer.file).filter((test) => isWithin(test, outer));
  if (!('definition' in place)) return testsIn(graph, place);
  const { file, definition } = place;
  if (definition.kind === 'test' || isType(definition.kind)) return within(place);
  const parent = parentOf(place);
  const isHook = hasTrait(graph, place, 'usedImplicitly') || hasTrait(graph, place, 'constructor');
  if (parent && isType(parent.definition.kind))
    return isHook || definition.kind === 'field' ? [parent, ...subtypesOf(graph, parent)].flatMap(within) : [];
  if (parent || !isHook) return [];
  const own = testsIn(graph, file);
  if (own.length > 0) return own;
  return graph.files
    .filter((other) => other.purpose === 'test' && linkingOf(other).providers?.(other.path).includes(file.path))
    .flatMap((other) => testsIn(graph, other));
}

/** How much two paths' folders have in common, from 0 to 1. Folders such as `src` and `tests` are ignored. */
export function nearness(a: string, b: string): number {
  const foldersOf = (path: string): Set<string> =>
    new Set(
      path
        .split('/')
        .slice(0, -1)
        .filter((name) => !/^(?:src|lib|main|_*tests?_*|specs?)$/.test(name)),
    );
  const [first, second] = [foldersOf(a), foldersOf(b)];
  const shared = [...first].filter((name) => second.has(name)).length;
  return (shared + 1) / (first.size + second.size - shared + 1);
}
