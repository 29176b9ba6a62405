// What a trace says about the things that it does not list.

import { isType } from '../../core/definitions.ts';
import type { Gap } from '../../core/gaps.ts';
import { someOf } from '../../core/phrases.ts';
import { flawGaps } from '../indexer/coverage.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { nameOf } from '../indexer/symbols.ts';
import type { Stack } from './application/stack.ts';
import type { Edge } from './edges.ts';
import { declarationOf, filesUsing, type Graph, hasTrait } from './graph.ts';
import { basesOf, containerOf, overridersOf, supertypesOf } from './hierarchy.ts';
import { importerEdges, importsOf, isDefaultExport } from './imports.ts';
import { isPassedToLibrary } from './passed-to-library.ts';
import { childrenOf, fileOf, isSymbol, type Place, type Sym } from './symbol.ts';
import { renderedWith } from './templates.ts';
import type { TraceRequest } from './trace-result.ts';
import { deadCodeRulesOf, propertyOf } from './visibility.ts';

/** When a target covers many places, only this many are examined. */
const MAX_PLACES = 5;

const LOADED_BY_PATH = 'A framework or a tool may load the file by its path.';

const isLoadedByPath = (graph: Graph, file: IndexedFile): boolean =>
  !!deadCodeRulesOf(file).loadedByPath?.test(file.path) && importerEdges(graph, file).length === 0;

function outsideBaseName(graph: Graph, type: Sym): string | undefined {
  const base = [type, ...supertypesOf(graph, type)]
    .flatMap((one) => basesOf(graph, one).flat())
    .find((value) => value.kind === 'foreign');
  return base && (base.name || 'a type');
}

/** Frameworks find controllers, commands and the like by their folder or their base, so no code names them. */
function outsideUserOfType(graph: Graph, stack: Stack, type: Sym): string | undefined {
  const handled = childrenOf(type).flatMap((member) => stack.routesOf(member).handled);
  if (handled.length > 0) return `Its methods handle ${someOf([...new Set(handled)])}.`;
  const base = outsideBaseName(graph, type);
  if (base) return `It extends ${base} from outside the project, so a framework may find and create it.`;
  const [supertype] = supertypesOf(graph, type);
  if (supertype) return `It is a subtype of ${supertype.definition.name}, by which a framework may find and create it.`;
  return childrenOf(type).some((member) => declarationOf(graph, member).receiver)
    ? 'Its extension methods are called without its name. Trace those.'
    : undefined;
}

function importersRemark(graph: Graph, file: IndexedFile): string | undefined {
  const paths = importerEdges(graph, file).map((edge) => edge.file.path);
  if (paths.length > 0) return `The file is imported by ${someOf(paths)}.`;
  return isLoadedByPath(graph, file) ? LOADED_BY_PATH : undefined;
}

/** Says what may call a definition that the project's code does not. */
function outsideCaller(graph: Graph, stack: Stack, symbol: Sym): string | undefined {
  const { kind, name } = symbol.definition;
  const { overriding, protocolMembers, duckTyped } = deadCodeRulesOf(symbol.file);
  const isCalledImplicitly = (['usedImplicitly', 'test', 'provider'] as const).some((trait) =>
    hasTrait(graph, symbol, trait),
  );
  if (isCalledImplicitly) return 'A framework or the runtime may call it.';
  const isOffered =
    symbol.definition.parent < 0 &&
    (kind === 'component' || hasTrait(graph, symbol, 'exported') || isDefaultExport(graph, symbol));
  if (isOffered && isLoadedByPath(graph, symbol.file)) return LOADED_BY_PATH;
  const hasNoImporter =
    graph.snapshot.pending.length === 0 &&
    isOffered &&
    deadCodeRulesOf(symbol.file).loadsFolder &&
    importerEdges(graph, symbol.file).length === 0;
  const unimported = hasNoImporter
    ? 'No file imports its file by name, but code may load it with its whole folder.'
    : undefined;
  if (isType(kind)) return outsideUserOfType(graph, stack, symbol) ?? unimported;
  const type = kind === 'method' ? containerOf(graph, symbol) : undefined;
  if (!type) return unimported;
  const overriders = overridersOf(graph, symbol).map(nameOf);
  if (overriders.length > 0) return `Calls that name an implementation are not listed. Trace ${someOf(overriders)}.`;
  const property = propertyOf(graph, symbol);
  if (property) return `A form, a serializer or a template may call it for the property "${property}".`;
  const mayOverride = overriding === 'any' || (overriding !== 'marked' && hasTrait(graph, symbol, 'exported'));
  const base = mayOverride && outsideBaseName(graph, type);
  if (base) return `Its type extends ${base} from outside the project, which may call it.`;
  if (mayOverride && duckTyped && isPassedToLibrary(graph, type))
    return 'An object of its type is passed to a library, which may call it.';
  return protocolMembers?.test(name) ? 'A library or the runtime may call it through an interface.' : undefined;
}

export function remarksOn(
  graph: Graph,
  stack: Stack,
  places: readonly Place[],
  { direction }: TraceRequest,
  edges: readonly Edge[],
): string[] {
  if (direction === 'imports') {
    const outside = places.flatMap((place) => importsOf(graph, fileOf(place))).filter(({ resolved }) => !resolved);
    return outside.length > 0
      ? [`From outside the project: ${someOf([...new Set(outside.map(({ specifier }) => specifier))], 20)}.`]
      : [];
  }
  const routes = places.slice(0, MAX_PLACES).map((place) => stack.routesOf(place));
  const [handled, guarded] = [routes.flatMap((found) => found.handled), routes.flatMap((found) => found.guarded)];
  if (/^(?:callers|references)$/.test(direction) && handled.length + guarded.length > 0)
    return [
      ...(handled.length > 0 ? [`Handles ${someOf(handled)}.`] : []),
      ...(guarded.length > 0 ? [`Runs during requests to ${someOf(guarded)}.`] : []),
      'Requests from outside the project, and those whose URL could not be worked out, are not listed.',
    ];
  const isTemplate = (place: Place): boolean =>
    fileOf(place).language.role === 'template' &&
    (!isSymbol(place) || renderedWith(place).definition.kind === 'template');
  if (/^(?:callers|references|importers)$/.test(direction) && places.some(isTemplate))
    return ["Not listed: code that computes the template's name, and a library that renders it by its own convention."];
  if (!/^(?:callers|references)$/.test(direction) || edges.length > 0) return [];
  return [
    ...new Set(
      places
        .slice(0, MAX_PLACES)
        .flatMap(
          (place) => (isSymbol(place) ? outsideCaller(graph, stack, place) : importersRemark(graph, place)) ?? [],
        ),
    ),
  ];
}

export function gapsOf(graph: Graph, places: readonly Place[], cut: boolean, flawed: readonly IndexedFile[]): Gap[] {
  const files = places
    .slice(0, MAX_PLACES)
    .flatMap((place) => ('definition' in place ? [place.file, ...filesUsing(graph, place.definition.name)] : place));
  const unlinked = places.map(fileOf).filter(({ language }) => !language.linking);
  return [
    ...graph.snapshot.gaps,
    ...flawGaps([...files, ...flawed]),
    ...(unlinked.length > 0
      ? [
          {
            code: 'not-linked',
            message: `Calls and imports are not read from ${unlinked[0]?.path}. Use \`search\` with mode "text".`,
          },
        ]
      : []),
    ...(cut
      ? [
          {
            code: 'too-many',
            message:
              'Too much code is connected to follow it all. Only the nearest was followed, so more may be missing.',
          },
        ]
      : []),
  ];
}
